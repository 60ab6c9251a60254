//! The shelf of cartridges, each with a picture of itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use glam::IVec2;

use super::Desktop;
use crate::cart::Cartridge;
use crate::console::Console;
use crate::error::LoadError;
use crate::input::Button;
use crate::player::pen::{DIM, DUSK, GOLD, NIGHT, PALE, Pen, RED};
use crate::player::{HostKey, Press, Viewport};
use crate::video::{Align, Frame, Image, Orientation, Paint, Rasterizer, Rect, SCREEN, TextStyle, Texture};

const SIZE: IVec2 = IVec2::new(SCREEN.0 as i32, SCREEN.1 as i32);
const COVER: IVec2 = IVec2::new(192, 144);
const COLUMNS: usize = 3;
const PER_PAGE: usize = 2 * COLUMNS;

struct Slot {
    path: PathBuf,
    /// `None` until it has been opened.
    contents: Option<Contents>,
}

type Contents = Result<(Cartridge, Arc<Image>), LoadError>;

pub struct Shelf {
    slots: Vec<Slot>,
    opened: Receiver<(usize, Contents)>,
    chosen: usize,
    advice: String,
}

fn open(path: &Path) -> Contents {
    let cartridge = Cartridge::open(path)?;
    let mut console = Console::for_cover(&cartridge);
    Ok((cartridge, Arc::new(cover(console.frame()))))
}

/// Each texel is the mean of nine samples.
fn cover(frame: Frame) -> Image {
    let size = IVec2::new(frame.width() as i32, frame.height() as i32);
    let texel = |at: IVec2| {
        let samples = Rect::new(3 * at.x, 3 * at.y, 3, 3).points().map(|fine| (fine * size / (3 * COVER)).as_uvec2());
        let colors: Vec<[u8; 4]> = samples.map(|at| (frame.pixel(at.x, at.y) << 8 | 255).to_be_bytes()).collect();
        [0, 1, 2, 3].map(|channel| (colors.iter().map(|color| u32::from(color[channel])).sum::<u32>() / 9) as u8)
    };
    let texels: Vec<_> = Rect::new(0, 0, COVER.x, COVER.y).points().map(texel).collect();
    Image::from_frames(vec![Texture::encode(COVER.x as u32, COVER.y as u32, &texels)])
}

fn place(index: usize) -> Rect {
    let (column, row) = ((index % COLUMNS) as i32, (index % PER_PAGE / COLUMNS) as i32);
    Rect::new(16 + column * (COVER.x + 16), 64 + row * (COVER.y + 36), COVER.x, COVER.y)
}

impl Shelf {
    /// `advice` says how to add games. They are opened in the background.
    pub fn new(games: Vec<PathBuf>, advice: String) -> Self {
        let ((sender, opened), paths) = (mpsc::channel(), games.clone());
        std::thread::spawn(move || {
            paths.iter().enumerate().try_for_each(|(index, path)| sender.send((index, open(path))).ok())
        });
        Self { slots: games.into_iter().map(|path| Slot { path, contents: None }).collect(), opened, chosen: 0, advice }
    }

    /// `None` if the player leaves.
    pub fn choose(&mut self, desktop: &mut Desktop) -> Option<(PathBuf, Cartridge)> {
        let mut rasterizer = Rasterizer::new();
        desktop.retitle("Dreamtick");
        loop {
            self.opened.try_iter().for_each(|(index, contents)| self.slots[index].contents = Some(contents));
            let viewport = Viewport::new(SIZE, desktop.window.size());
            for event in desktop.wait()?.0 {
                let Some(press) = desktop.devices.hear(event) else { continue };
                if press == Press::Key(HostKey::ESCAPE) {
                    return None;
                }
                if self.press(press, viewport.pixel_under(desktop.devices.pointer, SIZE))
                    && let Some(Slot { path, contents: Some(Ok((cartridge, _))) }) = self.slots.get(self.chosen)
                {
                    return Some((path.clone(), cartridge.clone()));
                }
            }
            desktop.window.show(rasterizer.draw(&self.draw().0), viewport);
        }
    }

    fn page(&self) -> std::ops::Range<usize> {
        let first = self.chosen / PER_PAGE * PER_PAGE;
        first..self.slots.len().min(first + PER_PAGE)
    }

    /// Returns whether to play the chosen game.
    fn press(&mut self, press: Press, mouse: IVec2) -> bool {
        if let Some(clicked) = self.page().find(|&index| press == Press::Click && place(index).contains(mouse)) {
            self.chosen = clicked;
            return true;
        }
        let step = match press.button() {
            Some(Button::Left) => -1,
            Some(Button::Right) => 1,
            Some(Button::Up) => -(COLUMNS as isize),
            Some(Button::Down) => COLUMNS as isize,
            other => return other == Some(Button::A),
        };
        self.chosen = self.chosen.saturating_add_signed(step).min(self.slots.len().saturating_sub(1));
        false
    }

    fn draw(&self) -> Pen {
        let mut pen = Pen::new(SIZE);
        let screen = pen.0.screen();
        pen.fill(screen, NIGHT, 1.0);
        pen.styled("Dreamtick", (16, 14), GOLD, &TextStyle { size: 32, ..Pen::style() });
        let pages = format!("{} of {}", self.chosen + 1, self.slots.len());
        pen.aligned(&format!("Enter plays    Escape leaves    {pages}"), (screen.right - 16, 26), DIM, Align::Right);
        for index in self.page() {
            let (Slot { path, contents }, area, is_chosen) = (&self.slots[index], place(index), index == self.chosen);
            pen.fill(area.grown(if is_chosen { 4 } else { 1 }), if is_chosen { GOLD } else { DUSK }, 1.0);
            pen.fill(area, DUSK, 1.0);
            let mut title = path.file_stem().unwrap_or_default().to_string_lossy();
            match contents {
                Some(Ok((cartridge, cover))) => {
                    pen.0.sprite(cover, 0, area.origin(), Orientation::empty(), Paint::PLAIN);
                    title = if cartridge.title().is_empty() { title } else { cartridge.title().into() };
                }
                Some(Err(_)) => {
                    pen.aligned("cannot be opened", (area.left + COVER.x / 2, area.top + 64), RED, Align::Center)
                }
                None => {}
            }
            pen.0.set_clip(Some(Rect { bottom: screen.bottom, ..area }));
            pen.text(&title, (area.left, area.bottom + 8), if is_chosen { GOLD } else { PALE });
            pen.0.set_clip(None);
        }
        let (words, color) = match self.slots.get(self.chosen).and_then(|slot| slot.contents.as_ref()) {
            Some(Err(error)) => (&error.0.text, RED),
            _ => (&self.advice, DIM),
        };
        pen.styled(words, (16, 432), color, &TextStyle { width: Some(screen.right - 32), ..Pen::style() });
        pen
    }
}
