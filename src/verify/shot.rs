//! Frames as tests keep them: whole, or as a short signature.

use std::path::Path;

use base64::alphabet::STANDARD;
use glam::IVec2;
use twox_hash::XxHash3_64;

use crate::import::{Picture, read_file};
use crate::video::{Color, Frame, Rect};

const HASH_LETTERS: usize = 6;

/// The screen is cut into this many columns, and rows.
const BANDS: IVec2 = IVec2::new(8, 6);

/// In base64: 36 bits of the frame's hash, then six bits for each column and row, which say roughly where it changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature([u8; HASH_LETTERS + (BANDS.x + BANDS.y) as usize]);

fn letter(bits: u64) -> u8 {
    STANDARD.as_str().as_bytes()[bits as usize % 64]
}

fn hash_letters(frame: Frame) -> [u8; HASH_LETTERS] {
    let hash = frame.hash();
    std::array::from_fn(|index| letter(hash >> (6 * index)))
}

/// The top left pixel of a column and a row. They differ in size by a pixel, where the screen does not divide evenly.
fn band_corner(band: IVec2, screen: IVec2) -> IVec2 {
    band * screen / BANDS
}

impl Signature {
    pub fn of(frame: Frame) -> Self {
        let size = IVec2::new(frame.width() as i32, frame.height() as i32);
        let width = size.x as usize;
        let edges =
            |band: usize| [band, band + 1].map(|edge| band_corner(IVec2::splat(edge as i32), size).as_usizevec2());
        let column = |band: usize| {
            let [first, end] = edges(band);
            let pieces = frame.rgb565().chunks(width).map(|row| Frame::new(1, &row[first.x..end.x]).hash());
            pieces.fold(0, |all, piece| XxHash3_64::oneshot_with_seed(all, &piece.to_le_bytes()))
        };
        let rows = (0..BANDS.y as usize).map(|band| {
            let [first, end] = edges(band);
            Frame::new(1, &frame.rgb565()[first.y * width..end.y * width]).hash()
        });
        let mut letters =
            hash_letters(frame).into_iter().chain((0..BANDS.x as usize).map(column).chain(rows).map(letter));
        Self(std::array::from_fn(|_| letters.next().expect("there is a letter for each place")))
    }

    pub fn parse(text: &str) -> Option<Self> {
        text.as_bytes().try_into().ok().filter(|_| text.is_ascii()).map(Self)
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("it is ASCII")
    }

    /// Far quicker than making the frame's own.
    pub fn matches(&self, frame: Frame) -> bool {
        self.0[..HASH_LETTERS] == hash_letters(frame)
    }

    /// The columns and rows in which a frame differs. A changed one is missed once in 64 times.
    pub fn locate(&self, frame: Frame) -> Rect {
        let (other, size) = (Self::of(frame), IVec2::new(frame.width() as i32, frame.height() as i32));
        let span = |first: usize, count: i32| {
            let differs = |band: &i32| self.0[first + *band as usize] != other.0[first + *band as usize];
            ((0..count).find(differs).unwrap_or(0), (0..count).rfind(differs).map_or(count, |last| last + 1))
        };
        let ((left, right), (top, bottom)) =
            (span(HASH_LETTERS, BANDS.x), span(HASH_LETTERS + BANDS.x as usize, BANDS.y));
        let [first, end] = [IVec2::new(left, top), IVec2::new(right, bottom)].map(|band| band_corner(band, size));
        Rect { left: first.x, top: first.y, right: end.x, bottom: end.y }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Shot {
    width: u32,
    pixels: Vec<u16>,
}

impl Shot {
    /// What is under a mask is black.
    pub fn of(frame: Frame, masks: &[Rect]) -> Self {
        let mut shot = Self { width: frame.width(), pixels: frame.rgb565().into() };
        let screen = shot.bounds();
        for mask in masks.iter().map(|mask| mask.intersection(screen)).filter(|mask| !mask.is_empty()) {
            let rows =
                shot.pixels.chunks_mut(frame.width() as usize).take(mask.bottom as usize).skip(mask.top as usize);
            rows.for_each(|row| row[mask.left as usize..mask.right as usize].fill(0));
        }
        shot
    }

    pub fn read(path: &Path) -> Option<Self> {
        Self::from_png(&read_file(path).ok()?)
    }

    /// `None` if the file is not the picture of any frame.
    pub fn from_png(file: &[u8]) -> Option<Self> {
        let picture = Picture::from_png(file).ok()?;
        let exact = |&[red, green, blue, _]: &[u8; 4]| {
            let color = Color::from_bytes([red, green, blue]);
            (color.to_hex() == u32::from_be_bytes([0, red, green, blue])).then_some(color.0)
        };
        Some(Self { width: picture.width, pixels: picture.pixels.iter().map(exact).collect::<Option<_>>()? })
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame::new(self.width, &self.pixels)
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width as i32, self.frame().height() as i32)
    }

    /// All of them, if the sizes differ.
    pub fn pixels_unlike(&self, other: &Self) -> Vec<IVec2> {
        let differs = |&(index, _): &(usize, IVec2)| {
            self.width != other.width || other.pixels.get(index) != Some(&self.pixels[index])
        };
        self.bounds().points().enumerate().filter(differs).map(|(_, at)| at).collect()
    }

    /// A dim grey copy, with some pixels in magenta.
    pub fn marked(&self, marks: &[IVec2]) -> Self {
        let gray = |&pixel: &u16| {
            let level = Color(pixel).channels().iter().sum::<u16>() / 12;
            Color::from_channels([level, level * 2, level]).0
        };
        let mut pixels: Vec<u16> = self.pixels.iter().map(gray).collect();
        marks.iter().for_each(|at| pixels[(at.y * self.width as i32 + at.x) as usize] = Color::from_hex(0xff00ff).0);
        Self { width: self.width, pixels }
    }
}
