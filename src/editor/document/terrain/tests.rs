//! Whatever is painted, neighbours agree on the terrain that they share.

use fastrand::Rng;

use super::*;
use crate::editor::document::tests::game;
use crate::editor::document::{Document, Previews};
use crate::map::Grid;
use crate::video::Rect;

/// Gives a map's tileset a set of three terrains, with a tile for each pattern.
fn define(document: &mut Document, map: &Place, kind: &str, patterns: &[Pattern]) -> Terrain {
    let (tileset, _) = document.state.locate_tile(map, 1).unwrap();
    let edit = |state: &mut State| {
        let first = state.add_terrain_set(&tileset)?;
        (0..2).try_for_each(|_| state.add_terrain(&first).map(drop))?;
        state.describe_terrain(&Terrain { number: 0, ..first.clone() }, "type", kind)?;
        for (tile, pattern) in (0..).zip(patterns) {
            for (spot, &number) in pattern.iter().enumerate() {
                state.mark_tile(&Terrain { number, ..first.clone() }, tile, spot)?;
            }
        }
        Ok(first)
    };
    document.edit(edit).unwrap()
}

/// Every way to put two terrains on some spots.
fn mixes(spots: &[usize], [one, other]: [u8; 2]) -> impl Iterator<Item = Pattern> {
    let pattern = move |bits: u32| {
        std::array::from_fn(|spot| match spots.iter().position(|&used| used == spot) {
            Some(bit) if bits >> bit & 1 == 1 => other,
            Some(_) => one,
            None => 0,
        })
    };
    (0..1 << spots.len()).map(pattern).filter(|pattern| *pattern != [0; 8])
}

#[test]
fn neighbours_agree_after_any_strokes() {
    let (corners, edges, all) = ([1, 3, 5, 7], [0, 2, 4, 6], [0, 1, 2, 3, 4, 5, 6, 7]);
    let is_blob = |it: &Pattern| corners.iter().all(|&corner| it[corner] <= it[corner - 1].min(it[(corner + 1) % 8]));
    let sets: [(&str, Vec<Pattern>, u8); 3] = [
        // Terrain 2 must lie between the other two.
        ("corner", mixes(&corners, [0, 1]).chain(mixes(&corners, [1, 2])).chain(mixes(&corners, [2, 3])).collect(), 3),
        ("edge", mixes(&edges, [0, 1]).collect(), 1),
        ("mixed", mixes(&all, [0, 1]).filter(is_blob).collect(), 1),
    ];
    for (kind, patterns, last) in sets {
        let ((_folder, root), mut rng) = (game(), Rng::with_seed(7));
        let (mut document, map) = (Document::open(&root, None).unwrap().0, Place::root(&root.join("levels/den.tmj")));
        let terrain = define(&mut document, &map, kind, &patterns);
        let set = document.state.terrain_set(&terrain).unwrap();
        let layer = Place { address: document.state.item(&map).unwrap().layers().remove(0), ..map.clone() };
        let grid = Grid::orthogonal(IVec2::splat(16));
        for _ in 0..60 {
            let point = DVec2::new(rng.f64(), rng.f64()) * 90.0;
            let painted = Terrain { number: rng.u8(..=last), ..terrain.clone() };
            document.edit(|state| state.paint_terrain(&layer, &grid, &painted, &[point])).unwrap();
            let cells = document.state.cells(&layer).unwrap();
            let pattern = |at| cells.get(at).tile.checked_sub(1).map_or([0; 8], |id| set.pattern_of(id));
            let spot = set.spot_at((point / 16.0).fract() * 2.0 - 1.0);
            assert_eq!(pattern(grid.cell_at(point))[spot], painted.number, "{kind}");
            for at in Rect::new(-6, -6, 18, 18).points() {
                let ([_, a, b, c, d, e, ..], right, below) =
                    (pattern(at), pattern(at + IVec2::X), pattern(at + IVec2::Y));
                assert_eq!(
                    [a, b, c, c, d, e],
                    [right[7], right[6], right[5], below[1], below[0], below[7]],
                    "{kind} {at}"
                );
            }
        }
    }
}

#[test]
fn json_keeps_a_set_shapes_and_an_animation_as_tiled_writes_them() {
    let (_folder, root) = game();
    let (mut document, map) = (Document::open(&root, None).unwrap().0, Place::root(&root.join("levels/den.tmj")));
    let tileset = define(&mut document, &map, "edge", &[[1, 0, 2, 0, 0, 0, 0, 0]]).tileset;
    let shape = crate::editor::document::TileShape::Ellipse([DVec2::ONE, DVec2::new(9.0, 5.0)]);
    document.edit(|state| state.add_tile_shape(&tileset, 2, &shape)).unwrap();
    document.edit(|state| state.set_tile_animation(&tileset, 2, &[(3, 100)])).unwrap();
    document.save().unwrap();

    let saved: serde_json::Value = serde_json::from_slice(&std::fs::read(&map.file).unwrap()).unwrap();
    let set = &saved["tilesets"][0]["wangsets"][0];
    assert_eq!(set["wangtiles"], serde_json::json!([{ "tileid": 0, "wangid": [1, 0, 2, 0, 0, 0, 0, 0] }]));
    assert_eq!((&set["type"], &set["colors"][2]["name"]), (&"edge".into(), &"terrain 3".into()));
    let mut previews = Previews::default();
    previews.refresh(&document, &map.file);
    let preview = previews.shown.unwrap();
    let tile = preview.level.tile(preview.area(), 3).unwrap();
    assert_eq!((&tile.shapes[0].outline, tile.shapes[0].center), (&crate::map::Outline::Ellipse, DVec2::new(5.0, 3.0)));
    assert_eq!(tile.animation.as_ref().unwrap().steps(), [(3, 300)]);
}
