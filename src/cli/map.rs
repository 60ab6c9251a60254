//! `dreamtick map`.

use std::path::PathBuf;

use glam::IVec2;

use super::Outcome;
use super::output::{Progress, file_of_kind, say};
use crate::fuel::Fuel;
use crate::map::{Area, Content, MapView};
use crate::video::{Color, DisplayList, Rasterizer, Rect, SCREEN, to_pixel};
use crate::wording::unknown;
use crate::{disk, import};

const MAX_SIDE: i32 = 1 << 17;
const MAX_PIXELS: u64 = 1 << 32;

/// Draw a Tiled or LDtk map, of any size, as the console would without parallax
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick map levels/cave.tmx -o cave.png --rect=0,0,640,480")]
pub struct Arguments {
    /// A .tmx, .tmj, .json or .ldtk file
    file: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png", value_parser = file_of_kind("png"))]
    output: PathBuf,
    /// Which level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME")]
    area: Option<String>,
    /// The part to draw, in the map's pixels [default: all]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_rect, allow_hyphen_values = true)]
    rect: Option<Rect>,
    /// The colour behind the layers [default: the map's own, or black]
    #[arg(long, value_name = "RRGGBB", value_parser = parse_color)]
    background: Option<u32>,
    /// Leave out tile objects
    #[arg(long)]
    no_objects: bool,
}

fn parse_rect(text: &str) -> Result<Rect, &'static str> {
    let numbers: Option<Vec<i32>> =
        text.split(',').map(|part| part.trim().parse().ok().filter(|n: &i32| n.unsigned_abs() < 1 << 29)).collect();
    match numbers.as_deref() {
        Some(&[x, y, width, height]) if width.min(height) > 0 => Ok(Rect::new(x, y, width, height)),
        _ => Err("give four whole numbers, the last two above 0, as in 0,0,640,480"),
    }
}

fn parse_color(text: &str) -> Result<u32, &'static str> {
    let digits = Some(text.trim_start_matches('#').trim_start_matches("0x")).filter(|digits| digits.len() == 6);
    digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).ok_or("give six hexadecimal digits, as in 101430")
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let progress = Progress::new();
        let level = import::read_map(&self.file, &progress)?;
        let (file, names) = (self.file.display(), || level.areas.iter().map(|area| area.name.as_str()));
        let is_meant = |name: &str| {
            self.area.as_deref().is_none_or(|wanted| name == wanted || name.ends_with(&format!("/{wanted}")))
        };
        let missing = || format!("{file}: {}", unknown("area", self.area.as_deref().unwrap_or_default(), names()));
        let area = &level.areas[names().position(is_meant).ok_or_else(missing)?];
        if self.area.is_none() && level.areas.len() > 1 {
            progress.around(|| {
                say(&format!(
                    "drawing {}, the first of {} areas. Pick another with --area",
                    area.name,
                    level.areas.len()
                ))
            });
        }
        let is_ldtk = self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ldtk"));
        let whole = self.rect.unwrap_or_else(|| if is_ldtk { area.bounds } else { with_offsets(area) });
        if whole.size().max_element() > MAX_SIDE || whole.area() > MAX_PIXELS {
            let (width, height) = whole.size().into();
            let limit = format!("{MAX_SIDE} a side and {MAX_PIXELS} pixels in all");
            return Err(format!(
                "{file}: the picture would be {width}x{height}, and the limit is {limit}. Pick a part with --rect"
            )
            .into());
        }
        let mut painter = Painter {
            map_view: MapView { level: &level, area, tick: 0, parallax: false },
            background: Color::from_hex(self.background.or(area.background).unwrap_or(0)),
            objects: !self.no_objects,
            rasterizer: Rasterizer::new(),
        };
        Ok(disk::write_png_rows(&self.output, whole.size().as_uvec2().into(), |write| {
            (whole.top..whole.bottom).step_by(SCREEN.1 as usize).try_for_each(|top| {
                progress.set((top - whole.top) as usize, whole.height() as usize, "rows");
                let band = Rect { top, bottom: whole.bottom.min(top + SCREEN.1 as i32), ..whole };
                let mut pixels = vec![0; band.area() as usize];
                painter.paint(band, band, &mut pixels)?;
                pixels.chunks(band.width() as usize).try_for_each(&mut *write)
            })
        })?)
    }
}

/// The area's bounds, widened as Tiled widens them for layers that are moved.
fn with_offsets(area: &Area) -> Rect {
    let offsets = area.layers.iter().map(|layer| IVec2::new(to_pixel(layer.offset.x), to_pixel(layer.offset.y)));
    offsets.fold(area.bounds, |whole, offset| whole.union(area.bounds.moved(offset)))
}

struct Painter<'a> {
    map_view: MapView<'a>,
    background: Color,
    objects: bool,
    rasterizer: Rasterizer,
}

impl Painter<'_> {
    /// Draws `part` into the `pixels` of `band`, in as many pieces as the screen and the display list need.
    fn paint(&mut self, part: Rect, band: Rect, pixels: &mut [u16]) -> std::io::Result<()> {
        let fits_screen = part.width() <= SCREEN.0 as i32;
        if let Some(list) = fits_screen.then(|| self.record(part)).filter(|list| !list.is_overfull()) {
            let rows = self.rasterizer.draw(&list).rgb565().chunks(part.width() as usize);
            for (row, target) in rows.zip(pixels.chunks_mut(band.width() as usize).skip((part.top - band.top) as usize))
            {
                target[(part.left - band.left) as usize..][..row.len()].copy_from_slice(row);
            }
            return Ok(());
        }
        let middle = part.origin() + part.size() / 2;
        let halves = match part.size() {
            size if size.max_element() < 32 => {
                return Err(std::io::Error::other("too much of the map lies on one spot"));
            }
            size if size.x > size.y => [Rect { right: middle.x, ..part }, Rect { left: middle.x, ..part }],
            _ => [Rect { bottom: middle.y, ..part }, Rect { top: middle.y, ..part }],
        };
        halves.into_iter().try_for_each(|half| self.paint(half, band, pixels))
    }

    fn record(&self, part: Rect) -> DisplayList {
        let mut list = DisplayList::new(part.size().as_uvec2().into());
        list.camera = part.origin();
        list.clear(self.background);
        for layer in self.map_view.area.layers.iter().filter(|layer| layer.visible) {
            if self.objects || !matches!(layer.content, Content::Objects(_)) {
                self.map_view.draw_layer(&mut list, layer, &Fuel::unlimited());
            }
        }
        list
    }
}
