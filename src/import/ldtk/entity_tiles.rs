//! The tile of an entity, fitted to its box in the way that its definition says.

use std::rc::Rc;

use glam::{DVec2, IVec2};

use super::tiles::Sheet;
use super::{Importer, schema};
use crate::edition::Edition;
use crate::import::Picture;
use crate::import::level::{Art, TilesetSource};
use crate::import::picture::check_size;
use crate::map::{Cell, Fit};
use crate::video::{Rect, to_pixel};

/// Entities that agree in this share a tile.
#[derive(PartialEq, Eq, Hash)]
pub struct Look {
    definition: i64,
    tileset: i64,
    part: [u16; 4],
    size: IVec2,
}

impl Importer<'_> {
    pub(super) fn entity_tile(
        &mut self,
        entity: &schema::Entity,
        definition: &schema::EntityDefinition,
    ) -> Result<Option<Cell>, String> {
        let Some(tile) = &entity.tile else { return Ok(None) };
        // LDtk's own icons have no picture, and only mark an entity in the editor.
        let Some(Sheet::Ready { picture, .. }) = self.sheets.get(&tile.tileset_uid).cloned() else { return Ok(None) };
        let size = IVec2::new(to_pixel(entity.width), to_pixel(entity.height));
        let numbers = tile.src_rect.unwrap_or([tile.x, tile.y, tile.w, tile.h]);
        let [x, y, width, height] = numbers.map(i32::from);
        let part = Rect::new(x, y, width, height).intersection(picture.bounds());
        if part.is_empty()
            || size.min_element() < 1
            || !self.files.follows(Edition::draws_every_object, self.path, "the tiles of entities are not drawn")
        {
            return Ok(None);
        }

        let look = Look { definition: definition.uid, tileset: tile.tileset_uid, part: numbers, size };
        if let Some(&cell) = self.entity_tiles.get(&look) {
            return Ok(Some(cell));
        }
        let pivot = DVec2::from(entity.pivot).clamp(DVec2::ZERO, DVec2::ONE);
        let tileset =
            TilesetSource { name: entity.identifier.clone(), ..self.fitted(picture, part, size, pivot, definition)? };
        let cell = self.level.add_lone_tile(&mut self.numbering, tileset)?;
        self.entity_tiles.insert(look, cell);
        Ok(Some(cell))
    }

    fn fitted(
        &mut self,
        sheet: Rc<Picture>,
        part: Rect,
        size: IVec2,
        pivot: DVec2,
        definition: &schema::EntityDefinition,
    ) -> Result<TilesetSource, String> {
        let (room, own) = (size.as_dvec2(), part.size().as_dvec2());
        let as_it_is = TilesetSource { art: vec![Art::Part(sheet.clone(), part)], ..TilesetSource::default() };
        // The pivot of the tile lies on that of the box.
        let scaled = |scale: f64| {
            move |at: IVec2| ((at.as_dvec2() + 0.5 - pivot * room) / scale + pivot * own).floor().as_ivec2()
        };
        let source: &dyn Fn(IVec2) -> IVec2 = match definition.tile_render_mode.as_deref().unwrap_or("FitInside") {
            _ if size == part.size() => return Ok(as_it_is),
            "FullSizeUncropped" => {
                let offset = ((pivot - 0.5) * (room - own)).round().as_ivec2();
                return Ok(TilesetSource { offset, fit: Fit { keep_size: true, ..Fit::default() }, ..as_it_is });
            }
            "FitInside" => &scaled((room / own).min_element()),
            "Cover" => &scaled((room / own).max_element()),
            "FullSizeCropped" | "Crop" => &scaled(1.0),
            "Repeat" => &|at| at % part.size(),
            "NineSlice" => &|at| {
                let [top, right, bottom, left] =
                    definition.nine_slice_borders.first_chunk().unwrap_or(&[2; 4]).map(i32::from);
                IVec2::new(
                    sliced(at.x, size.x, part.width(), [left, right]),
                    sliced(at.y, size.y, part.height(), [top, bottom]),
                )
            },
            _ => return Ok(as_it_is),
        };
        check_size(size.x as u32, size.y as u32)
            .map_err(|problem| format!("an entity is too large to have a tile: {problem}"))?;
        let pixel = |at| {
            Some(source(at) + part.origin())
                .filter(|&within| part.contains(within))
                .map_or([0; 4], |within| sheet.at(within))
        };
        Ok(TilesetSource::of_picture("", self.level.adopt(Picture::from_fn(size, pixel), None)?))
    }
}

/// Along one axis, the borders stay at the ends and what is between them repeats.
fn sliced(at: i32, room: i32, own: i32, [first, last]: [i32; 2]) -> i32 {
    if at < first {
        at
    } else if at >= room - last {
        at - room + own
    } else {
        first + (at - first) % (own - first - last).max(1)
    }
}
