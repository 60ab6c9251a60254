//! Plain RGBA pixels, on their way from a file to a texture.

use std::io::Cursor;
use std::path::Path;

use glam::{IVec2, UVec4};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::files::{Files, error_in, extension};
use super::{Result, aseprite};
use crate::video::{MAX_TEXTURE_SIDE, Rect, Rgba, Texture};

/// As many as 8192 by 4096, and twice what video RAM could hold at four bits each.
pub const MAX_PIXELS: u64 = 1 << 25;

const JPEG: &[u8] = b"\xff\xd8\xff";

#[derive(Clone)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Rgba>,
}

pub fn check_size(width: u32, height: u32) -> std::result::Result<(), String> {
    if width.max(height) > MAX_TEXTURE_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(format!(
            "the picture is {width}x{height}, and the limit is {MAX_TEXTURE_SIDE} a side and {MAX_PIXELS} pixels in all"
        ));
    }
    Ok(())
}

impl Picture {
    pub fn clear(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![[0; 4]; width as usize * height as usize] }
    }

    /// A PNG, a JPEG, or the first frame of an Aseprite file.
    pub(super) fn read(files: &Files, path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "ase" | "aseprite" => {
                aseprite::read(files, path, None)?.frame(0).map_err(|problem| error_in(path, problem))
            }
            _ => {
                let bytes = files.read(path)?;
                if bytes.get(..4096).unwrap_or(&bytes).windows(4).any(|name| name == b"acTL") {
                    files.warn(
                        path.display(),
                        "only the first frame of an animated PNG is used. Lay the frames out as a sheet",
                    );
                }
                Self::from_bytes(&bytes).map_err(|problem| error_in(path, problem))
            }
        }
    }

    /// A PNG or a JPEG.
    pub(super) fn from_bytes(bytes: &[u8]) -> std::result::Result<Self, String> {
        if bytes.starts_with(JPEG) { Self::from_jpeg(bytes) } else { Self::from_png(bytes) }
    }

    /// Any colour type and depth. Gamma and colour profiles are not applied, as in the editors of pixel art.
    pub fn from_png(bytes: &[u8]) -> std::result::Result<Self, String> {
        if let Some(format) = other_format(bytes) {
            return Err(format!("this is a {format} picture. Save it as PNG"));
        }
        let damaged = |error: png::DecodingError| format!("this PNG is damaged ({error}). Export it again");
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        check_size(width, height)?;
        let (mut reader, mut picture) = (decoder.read_info().map_err(damaged)?, Self::clear(width, height));
        let frame = reader.next_frame(picture.pixels.as_flattened_mut()).map_err(damaged)?;
        if (frame.width, frame.height) != (width, height) {
            return Err("the first frame of this PNG is smaller than the picture. Export it again".into());
        }
        if frame.color_type == png::ColorType::GrayscaleAlpha {
            // From the end, so that no pixel is overwritten before it is read.
            for index in (0..picture.pixels.len()).rev() {
                let [gray, alpha] = picture.pixels.as_flattened().as_chunks().0[index];
                picture.pixels[index] = [gray, gray, gray, alpha];
            }
        }
        Ok(picture)
    }

    fn from_jpeg(bytes: &[u8]) -> std::result::Result<Self, String> {
        let damaged = |error: DecodeErrors| format!("this JPEG cannot be read ({error}). Save it as PNG");
        let sides = usize::from(u16::MAX);
        let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB).set_strict_mode(true);
        let mut decoder =
            JpegDecoder::new_with_options(Cursor::new(bytes), options.set_max_width(sides).set_max_height(sides));
        decoder.decode_headers().map_err(damaged)?;
        let (width, height) = decoder.info().map_or((0, 0), |info| (info.width.into(), info.height.into()));
        check_size(width, height)?;
        let channels = decoder.decode().map_err(damaged)?;
        let pixels: Vec<Rgba> =
            channels.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect();
        if pixels.len() != (width * height) as usize {
            return Err("this JPEG is in neither grey nor colour. Save it as PNG".into());
        }
        Ok(Self { width, height, pixels })
    }

    /// Each pixel is that of `source`, from its place.
    pub fn from_fn(size: IVec2, source: impl FnMut(IVec2) -> Rgba) -> Self {
        Self {
            width: size.x as u32,
            height: size.y as u32,
            pixels: Rect::new(0, 0, size.x, size.y).points().map(source).collect(),
        }
    }

    /// What lies outside the picture is clear.
    /// Each pixel is the mean of four, by their alpha, so that the colour of clear ones does not bleed.
    pub(super) fn halved(&self) -> Self {
        let size = self.bounds().size();
        Self::from_fn((size + 1) / 2, |at| {
            let four = Rect::new(at.x * 2, at.y * 2, 2, 2)
                .points()
                .map(|at| UVec4::from(self.at(at.min(size - 1)).map(u32::from)));
            let sum: UVec4 = four.map(|pixel| pixel.with_w(1) * pixel.w).sum();
            ((sum + sum.w / 2) / sum.w.max(1)).with_w((sum.w + 2) / 4).to_array().map(|channel| channel as u8)
        })
    }

    pub fn at(&self, pixel: IVec2) -> Rgba {
        if self.bounds().contains(pixel) {
            self.pixels[(pixel.y * self.width as i32 + pixel.x) as usize]
        } else {
            [0; 4]
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width as i32, self.height as i32)
    }

    /// Makes every pixel of the colour `0xRRGGBB` clear.
    pub fn key_out(&mut self, rgb: u32) {
        let key = &rgb.to_be_bytes()[1..];
        self.pixels.iter_mut().filter(|pixel| pixel[..3] == *key).for_each(|pixel| *pixel = [0; 4]);
    }

    pub fn crop(&self, part: Rect) -> Self {
        Self::from_fn(part.size(), |at| self.at(part.origin() + at))
    }

    pub fn to_texture(&self) -> Texture {
        Texture::encode(self.width, self.height, &self.pixels)
    }

    /// The cells of a sheet, row by row, and how many are in a row. The margin need only be at the top and left.
    pub fn cells(
        &self,
        (width, height): (u32, u32),
        margin: u32,
        spacing: u32,
    ) -> (impl ExactSizeIterator<Item = Rect> + use<>, u32) {
        let fit = |whole: u32, side: u32| (whole + spacing).saturating_sub(margin) / side.saturating_add(spacing);
        let (columns, rows) = (fit(self.width, width), fit(self.height, height));
        let cell = move |index: u32| {
            let (x, y) = (margin + index % columns * (width + spacing), margin + index / columns * (height + spacing));
            Rect::new(x as i32, y as i32, width as i32, height as i32)
        };
        ((0..columns * rows).map(cell), columns)
    }
}

fn other_format(bytes: &[u8]) -> Option<&'static str> {
    let signatures: [(&[u8], _); 5] =
        [(JPEG, "JPEG"), (b"GIF8", "GIF"), (b"BM", "BMP"), (b"RIFF", "WebP"), (b"8BPS", "Photoshop")];
    signatures.into_iter().find(|(signature, _)| bytes.starts_with(signature)).map(|(_, name)| name)
}
