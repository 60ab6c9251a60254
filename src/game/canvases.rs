//! Images that a game draws on.
//!
//! While one is the target, the screen's display list waits aside, and drawing goes to a list of the canvas's own. That
//! is turned into pixels, and paid for, when the target changes. A canvas is then a new image, so what has been
//! recorded with the old one still shows that.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::{AssetId, Library, Machine, Output, Owner};
use crate::cart::VIDEO_RAM;
use crate::error::Result;
use crate::fuel::Fuel;
use crate::video::{DisplayList, Image, Planes, Rasterizer, Texture};
use crate::wording::bytes;

const MOST_CANVASES: usize = 1024;
const WORK_TO_CHANGE: usize = 200;
const COPIED_PIXELS_PER_UNIT: usize = 16;

#[derive(Clone, Default)]
pub struct Canvases {
    /// No number is used twice, so a handle to one that has been freed names nothing.
    by_number: Arc<BTreeMap<u32, (String, Arc<Image>)>>,
    last_number: u32,
    pub video_bytes: usize,
}

/// The canvas that is being drawn on.
#[derive(Clone)]
pub struct Target {
    pub canvas: AssetId,
    erases: bool,
    screen: DisplayList,
}

/// What is kept from one target to the next.
#[derive(Default)]
pub struct Easel {
    list: Option<DisplayList>,
    pub rasterizer: Option<Box<Rasterizer>>,
}

impl Canvases {
    pub(super) fn get(&self, number: u32) -> Option<&(String, Arc<Image>)> {
        self.by_number.get(&number)
    }

    fn planes(&self, id: AssetId) -> Result<&Arc<Planes>> {
        let (_, image) = match id.owner {
            Owner::MADE => self.get(id.index).ok_or("this canvas has been freed")?,
            _ => return Err("only a canvas can be changed, and this image is from a file. gfx.canvas makes one".into()),
        };
        Ok(image.frames[0].planes().expect("a canvas has planes"))
    }

    /// The copies are paid for whether or not a snapshot shares the originals, since that must not show.
    fn put(&mut self, number: u32, planes: Planes, fuel: &Fuel) {
        fuel.charge(
            WORK_TO_CHANGE
                + 4 * self.by_number.len()
                + planes.size().element_product() as usize / COPIED_PIXELS_PER_UNIT,
        );
        let image = Arc::new(Image::from_frames(vec![Texture::of_canvas(Arc::new(planes))]));
        Arc::make_mut(&mut self.by_number).insert(number, (format!("canvas {number}"), image));
    }

    pub fn edit(&mut self, id: AssetId, fuel: &Fuel, edit: impl FnOnce(&mut Planes) -> Result<()>) -> Result<()> {
        let mut planes = Planes::clone(self.planes(id)?);
        let edited = edit(&mut planes);
        self.put(id.index, planes, fuel);
        edited
    }

    pub fn free(&mut self, id: AssetId, fuel: &Fuel) -> Result<()> {
        self.video_bytes -= video_bytes(self.planes(id)?.size());
        fuel.charge(WORK_TO_CHANGE + 4 * self.by_number.len());
        Arc::make_mut(&mut self.by_number).remove(&id.index);
        Ok(())
    }

    /// Fails unless they fit video RAM beside so many more bytes.
    pub(super) fn check_room(&self, others: usize) -> Result<()> {
        if self.video_bytes + others > VIDEO_RAM {
            let [needed, limit, own] = [self.video_bytes + others, VIDEO_RAM, self.video_bytes].map(bytes);
            return Err(format!(
                "that needs {needed} of video RAM, and there is {limit}. Canvases hold {own}: use one again, or give it to gfx.free"
            )
            .into());
        }
        Ok(())
    }
}

fn video_bytes(size: IVec2) -> usize {
    size.element_product() as usize * Planes::BYTES_PER_PIXEL
}

impl Library {
    pub fn add_canvas(&mut self, size: IVec2, fuel: &Fuel) -> Result<AssetId> {
        self.made.canvases.check_room(self.footprint().video + video_bytes(size))?;
        let canvases = &mut self.made.canvases;
        if canvases.by_number.len() == MOST_CANVASES || canvases.last_number == AssetId::LAST_INDEX {
            return Err(format!("there can be {MOST_CANVASES} canvases. Use one again, or give it to gfx.free").into());
        }
        canvases.last_number += 1;
        canvases.video_bytes += video_bytes(size);
        canvases.put(canvases.last_number, Planes::new(size), fuel);
        Ok(AssetId { owner: Owner::MADE, index: canvases.last_number })
    }
}

impl Output {
    /// The list that makes the frame, whatever the target is.
    pub fn screen(&self) -> &DisplayList {
        self.target.as_ref().map_or(&self.list, |target| &target.screen)
    }
}

impl Machine {
    /// `None` is the screen, which has its camera, clip and palette as they were left.
    pub fn set_target(&mut self, canvas: Option<AssetId>, erases: bool, fuel: &Fuel) -> Result<()> {
        let size =
            canvas.map(|id| self.state.library.made.canvases.planes(id).map(|planes| planes.size())).transpose()?;
        self.flush_target(fuel)?;
        self.drop_target();
        if let Some((canvas, size)) = canvas.zip(size) {
            let mut list = self.scratch.easel.list.take().unwrap_or_else(|| DisplayList::new((0, 0)));
            list.reset_to(size);
            let screen = std::mem::replace(&mut self.output.list, list);
            self.output.target = Some(Box::new(Target { canvas, erases, screen }));
        }
        Ok(())
    }

    /// Gives the target's pixels all that has been drawn on it so far.
    pub fn flush_target(&mut self, fuel: &Fuel) -> Result<()> {
        let Self { state, output: Output { list, target: Some(target), .. }, scratch } = self else { return Ok(()) };
        if list.command_count() > 0 {
            let rasterizer = scratch.easel.rasterizer.get_or_insert_with(|| Box::new(Rasterizer::new()));
            let draw = |planes: &mut Planes| rasterizer.draw_on(planes, list, target.erases, fuel);
            state.library.made.canvases.edit(target.canvas, fuel, draw)?;
            list.forget_commands();
        }
        Ok(())
    }

    /// Goes back to the screen with no more drawn, as after a fault.
    pub fn drop_target(&mut self) {
        if let Some(target) = self.output.target.take() {
            self.scratch.easel.list = Some(std::mem::replace(&mut self.output.list, target.screen));
        }
    }
}
