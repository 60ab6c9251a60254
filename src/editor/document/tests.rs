//! The document and its edits, with no window.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use glam::{DVec2, IVec2};
use tempfile::TempDir;

use super::properties::{Entry, Property, Selection, Surroundings, Type, describe};
use super::*;
use crate::cart::Cartridge;
use crate::game::Start;
use crate::map::{Axis, Cell, CellFlags, Grid, Projection};
use crate::video::{Orientation, Rect};

const MAIN: &str = r#"world.kind("hero", { shape = { w = 8, h = 8 }, persistent = true, speed = 2, update = function(self) test.watch("x", self.x) end })
function update() if input.pressed("start") then level.load("cave") end end"#;

/// It has what the console does not understand, in each place that can hold it.
const CAVE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- before -->
<map version="1.10" orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16" future="&lt;&#10;">
 <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" columns="8">
  <image source="tiles.png"/>
  <wangsets>
   <wangset name="earth" type="corner"/>
  </wangsets>
 </tileset>
 <!-- between -->
 <layer id="1" name="ground" width="4" height="2">
  <data encoding="csv">
1,0,0,268435458,
2147483651,2,2,2
</data>
 </layer>
 <objectgroup id="2" name="things">
  <object id="7" type="hero" x="4" y="4" width="8" height="8">
   <my:note>a &amp; b</my:note>
  </object>
 </objectgroup>
</map>
"#;

const DEN: &str = r#"{"orientation":"isometric","infinite":true,"width":1,"height":1,"tilewidth":32,"tileheight":16,"future":{"a":[1]},
"tilesets":[{"firstgid":1,"name":"t","tilewidth":16,"tileheight":16,"image":"tiles.png"}],"layers":[{"type":"group","name":"g","layers":[
{"type":"tilelayer","name":"a","encoding":"base64","compression":"zstd","chunks":[]},{"type":"objectgroup","name":"b","objects":[]}]}]}"#;

pub fn game() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let (root, tiles) =
        (folder.path().canonicalize().unwrap(), include_bytes!("../../../roms/glimmerwood/levels/tiles.png"));
    let files = [
        ("main.lua", MAIN.as_bytes()),
        ("levels/cave.tmx", CAVE.as_bytes()),
        ("levels/den.tmj", DEN.as_bytes()),
        ("levels/tiles.png", tiles),
    ];
    files.into_iter().for_each(|(name, bytes)| crate::disk::write(&root.join(name), bytes).unwrap());
    (folder, root)
}

fn open(root: &Path) -> Document {
    let (document, problems) = Document::open(root, Some(root.join(".unsaved"))).unwrap();
    assert_eq!(problems, [""; 0]);
    document
}

fn texts(state: &State) -> BTreeMap<PathBuf, Option<String>> {
    state.0.iter().map(|(path, file)| (path.clone(), file.to_text())).collect()
}

fn ground(root: &Path) -> Place {
    Place::root(&root.join("levels/cave.tmx")).child(2)
}

fn tile(tile: u32) -> Cell {
    Cell { tile, ..Cell::default() }
}

#[test]
fn a_save_changes_only_what_was_edited() {
    let (_folder, root) = game();
    let mut document = open(&root);
    document.edit(|state| state.paint(&ground(&root), [(IVec2::X, tile(9)), (IVec2::splat(50), tile(9))])).unwrap();
    assert_eq!(document.save(), Ok(1));
    let saved = |name| fs::read_to_string(root.join("levels").join(name)).unwrap();
    assert_eq!((saved("cave.tmx"), saved("den.tmj")), (CAVE.replace("1,0,0", "1,9,0"), DEN.into()));
    assert!(document.undo() && document.save() == Ok(1) && saved("cave.tmx") == CAVE);
}

fn settable(entry: Entry, into: &mut Vec<Property>) {
    match entry {
        Entry::Group(_, inner) => inner.into_iter().for_each(|entry| settable(entry, into)),
        Entry::Property(property) if property.set.is_some() => into.push(property),
        _ => {}
    }
}

fn random_edit(state: &mut State, rng: &mut Rng, root: &Path, preview: &Preview) -> Edited {
    let (map, grid) = (Place::root(&preview.file), preview.area().grid);
    let all = state.item(&map).unwrap().all();
    let mut any = |tag: &str| {
        let fitting: Vec<_> =
            all.iter().filter(|(_, item)| item.tag == tag || (tag.is_empty() && item.is_layer())).collect();
        Place { address: rng.choice(fitting).map_or(vec![99], |(address, _)| address.clone()), ..map.clone() }
    };
    let (layer, tiles, objects, object) = (any(""), any("layer"), any("objectgroup"), any("object"));
    let (at, point) = (IVec2::new(rng.i32(-20..20), rng.i32(0..3)), DVec2::new(rng.f64(), rng.f64()) * 99.0);
    match rng.u8(..20) {
        0..=3 => state.paint(&tiles, [(at % 4, tile(rng.u32(..9))), (at, Cell { tile: 2, flags: CellFlags::FLIP_Y })]),
        4 => state
            .add_layer(&layer, rng.choice(["layer", "objectgroup", "imagelayer", "group"]).unwrap(), "new")
            .map(drop),
        5 => state.reorder(&layer, rng.bool()).map(drop),
        6 => state.remove(if rng.u8(..4) == 0 { &layer } else { &object }),
        7 => state
            .add_object(
                &objects,
                &grid,
                if rng.bool() { Newcomer::Kind("hero") } else { Newcomer::Tile(tile(3)) },
                point,
                point,
            )
            .map(drop),
        8 => state.duplicate(&object).map(drop),
        9 => state.set_cell_solidity(&tiles, at % 4, rng.choice([None, Some(true), Some(false)]).unwrap()),
        10 => state.set_tile_solidity(&map, rng.u32(1..9), rng.bool()),
        11 => state.add_area(root, rng.choice(["cave", "den", "hill"]).unwrap(), Some(&map.file)).map(drop),
        12 => state
            .make_tileset(&root.join("levels/tiles.png"), IVec2::splat(8), [0, 0])
            .and_then(|made| state.use_tileset(&map.file, &made, preview.next_tile())),
        _ => {
            let level = Selection::Level(State::names_of(Some(root), &map.file).0);
            let all = [
                Selection::Project,
                level,
                Selection::Area(map.file),
                Selection::Layer(layer),
                Selection::Tile(2),
                Selection::Cell(tiles, at),
                Selection::Entity(object),
            ];
            let (around, mut properties) =
                (Surroundings { state, root: Some(root), preview: Some(preview), kinds: &[] }, Vec::new());
            settable(describe(&rng.choice(all).unwrap(), around).ok_or("gone")?, &mut properties);
            let property = rng
                .choice(properties)
                .filter(|property| !["Picture", "solid_cells", "open_cells"].contains(&&*property.name))
                .ok_or("none")?;
            let typed = match property.kind {
                Type::Choice(choices) => rng.choice(choices).unwrap(),
                Type::Color => "#123456",
                Type::Text => rng.choice(["plain", "<\"&'\\>"]).unwrap(),
                _ => rng.choice(["0", "1", "7"]).unwrap(),
            };
            property.set.unwrap()(state, property.kind.parse(typed)?).map(drop)
        }
    }
}

#[test]
fn any_run_of_edits_undoes_to_the_start_redoes_to_the_end_and_saves_as_it_is() {
    for seed in 0..12 {
        let ((_folder, root), rng, mut previews) = (game(), &mut Rng::with_seed(seed), Previews::default());
        let mut document = open(&root);
        let mut history = vec![texts(&document.state)];
        for _ in 0..70 {
            let map = PathBuf::from(rng.choice(document.state.maps().collect::<Vec<_>>()).unwrap());
            previews.refresh(&document, &map);
            assert_eq!(previews.error, None, "seed {seed}");
            let steps = document.done.len();
            _ = document.edit(|state| random_edit(state, rng, &root, previews.shown.as_ref().unwrap()));
            if document.done.len() > steps {
                history.push(texts(&document.state));
            }
            assert_eq!(history.last(), Some(&texts(&document.state)));
        }
        assert!(history.len() > 25);
        document.save().unwrap();
        history.iter().rev().skip(1).for_each(|earlier| assert!(document.undo() && texts(&document.state) == *earlier));
        assert!(!document.undo());
        history.iter().skip(1).for_each(|later| assert!(document.redo() && texts(&document.state) == *later));
        let reopened = texts(&open(&root).state);
        assert!(reopened.iter().all(|(path, text)| history.last().unwrap()[path] == *text), "seed {seed}");
        Cartridge::open(&root).unwrap();
    }
}

#[test]
fn a_drag_is_one_step_and_a_locked_layer_takes_no_paint() {
    let (_folder, root) = game();
    let (mut document, layer) = (open(&root), ground(&root));
    (0..4).for_each(|x| document.continue_step(|state| state.paint(&layer, [(IVec2::X * x, tile(5))])).unwrap());
    assert!(document.undo() && document.unsaved().is_empty());
    document.edit(|state| state.item_mut(&layer).map(|layer| layer.set_flag("locked", true))).unwrap();
    assert_eq!(document.edit(|state| state.paint(&layer, [(IVec2::X, tile(5))])), Err("the layer is locked".into()));
}

#[test]
fn no_ones_work_is_lost() {
    let (_folder, root) = game();
    let (mut document, cave) = (open(&root), root.join("levels/cave.tmx"));
    document
        .edit(|state| state.paint(&ground(&root), [(IVec2::X, tile(9))]).and(state.add_area(&root, "new", None)))
        .unwrap();
    document.journal_job()().unwrap();
    let ours = texts(&document.state);
    drop(document);
    let mut document = open(&root);
    assert_eq!((document.leftover(), document.recover(), texts(&document.state)), (Some(false), Ok(()), ours.clone()));

    fs::write(&cave, CAVE.replace("things", "theirs")).unwrap();
    assert!(document.save().unwrap_err().contains("another program") && !root.join("levels/new.tmx").exists());
    document.take_theirs(&cave).unwrap();
    assert!(texts(&document.state)[&cave].as_ref().unwrap().contains("theirs") && document.undo());

    fs::create_dir(root.join("levels/new.tmx")).unwrap();
    assert!(document.save().unwrap_err().contains("still here") && texts(&document.state) == ours);
    fs::remove_dir(root.join("levels/new.tmx")).unwrap();
    document.save().and_then(|_| document.journal_job()()).unwrap();
    drop(document);
    assert_eq!((open(&root).leftover(), texts(&open(&root).state)), (None, ours));
}

#[test]
fn two_editors_keep_their_own_unsaved_work() {
    let (_folder, root) = game();
    let paint = |number| {
        let mut document = open(&root);
        assert_eq!(document.leftover(), None);
        document.edit(|state| state.paint(&ground(&root), [(IVec2::X, tile(number))])).unwrap();
        document.journal_job()().unwrap();
        document
    };
    let [mut first, second, third] = [7, 8, 9].map(paint);
    assert!(first.undo());
    first.journal_job()().unwrap();
    let wanted = [&second, &third].map(|document| texts(&document.state));
    drop((first, second, third));

    let mut after_a_crash = [open(&root), open(&root)];
    after_a_crash.iter_mut().for_each(|document| document.recover().unwrap());
    assert_eq!(after_a_crash.each_ref().map(|document| texts(&document.state)), wanted);
}

#[test]
fn objects_show_where_they_are_put_on_every_grid() {
    let (_folder, root) = game();
    let (mut document, mut previews) = (open(&root), Previews::default());
    for layer in [
        Place::root(&root.join("levels/cave.tmx")).child(3),
        Place::root(&root.join("levels/den.tmj")).child(1).child(1),
    ] {
        previews.refresh(&document, &layer.file);
        let (grid, center) = (previews.shown.as_ref().unwrap().area().grid, DVec2::new(40.0, 24.0));
        let object = document
            .edit(|state| state.add_object(&layer, &grid, Newcomer::Tile(tile(1)), center, DVec2::splat(16.0)))
            .unwrap();
        let mut shown = |document: &Document| {
            previews.refresh(document, &layer.file);
            Pose::of(previews.shown.as_ref().unwrap().object(&object).unwrap().1)
        };
        let (from, to) = (shown(&document), Pose { center: center * 2.0, size: DVec2::new(32.0, 8.0), angle: 1.0 });
        document.edit(|state| state.pose(&object, &grid, from, to)).unwrap();
        let now = shown(&document);
        assert!(
            from.center == center && now.center.abs_diff_eq(to.center, 1e-4) && now.size == to.size,
            "{from:?} {now:?}"
        );
    }
}

#[test]
fn stamps_turn_and_fills_follow_each_grids_neighbours() {
    let (square, mut next) = (Grid::orthogonal(IVec2::splat(8)), 0..);
    let stamp = Stamp::take(Rect::new(0, 0, 2, 1), |_| tile(next.next().unwrap() + 1));
    let (right, left) = (Orientation::empty().turned(1), Orientation::empty().turned(-1));
    let turned = stamp.laid(right, &square);
    assert_eq!(
        turned.placed(&square, IVec2::ONE),
        [(IVec2::X, Cell { tile: 1, flags: right.into() }), (IVec2::ONE, Cell { tile: 2, flags: right.into() })]
    );
    assert_eq!(turned.laid(left, &square), stamp);

    let hexagons = Projection::Hexagonal { axis: Axis::Y, even: false, side: 8 };
    for (projection, neighbours) in
        [(square.projection, 4), (Projection::Staggered { axis: Axis::X, even: true }, 4), (hexagons, 6)]
    {
        let (grid, middle) = (Grid { projection, cell: IVec2::splat(16), rounds_as_tiled: false }, IVec2::splat(3));
        let joined = Rect::new(1, 1, 5, 5).points().filter(|&other| {
            let mut cells = crate::map::Cells::default();
            [middle, other].into_iter().for_each(|at| cells.set(at, tile(1)));
            flood(&cells, &grid, Rect::new(0, 0, 9, 9), middle).unwrap().len() == 2
        });
        assert_eq!(joined.count(), neighbours, "{projection:?}");
    }
}

#[test]
fn the_game_sees_solid_cells_and_starts_where_it_is_told() {
    let (_folder, root) = game();
    let mut document = open(&root);
    document.edit(|state| state.set_tile_solidity(&ground(&root), 2, true)).unwrap();
    document.edit(|state| state.set_cell_solidity(&ground(&root), IVec2::ONE, Some(false))).unwrap();
    document.edit(|state| state.set_cell_solidity(&ground(&root), IVec2::X, Some(true))).unwrap();
    document.save().unwrap();
    let cartridge = Cartridge::open(&root).unwrap();
    let replay = opening(&cartridge, Start { level: "cave".into(), area: "cave".into(), x: 99.0, y: 0.0 }).unwrap();
    let mut console = replay.console(&cartridge);
    (1..=replay.end + 1).for_each(|tick| console.tick(replay.input_at(tick)).unwrap());
    let cells = &console.view().area().unwrap().layers[0].tiles().unwrap().cells;
    assert_eq!(
        [(1, 0), (1, 1), (2, 1)].map(|at| cells.get(at.into()).flags.contains(CellFlags::SOLID)),
        [true, false, true]
    );
    assert_eq!(console.watched("x"), Some("99"));
    assert_eq!(kinds_of(&cartridge).0[1].fields["speed"], crate::value::Value::Integer(2));
}

#[test]
fn a_kind_shows_the_fields_that_it_inherits_and_not_how_it_got_them() {
    let (_folder, root) = game();
    let kinds = "world.kind('pest', { sting = 3 }) world.kind('wasp', { extends = 'pest' })";
    std::fs::write(root.join("main.lua"), kinds).unwrap();
    let wasp = kinds_of(&Cartridge::open(&root).unwrap()).0.pop().unwrap();
    assert_eq!(wasp.fields["sting"], crate::value::Value::Integer(3));
    assert!(!wasp.fields.contains_key("extends"));
}

/// Writes over every Tiled map under the folder in `MAPS`, after an edit and its undo, to compare with Tiled's own
/// renderer. `tools/check-editor` runs it on a copy.
#[test]
#[ignore = "needs a folder of maps"]
fn rewrite_maps() {
    let mut rewritten = 0;
    for path in crate::import::sources(Path::new(&std::env::var("MAPS").unwrap())) {
        let Ok((mut document, _)) = Document::open(&path, None) else { continue };
        let Some(map) = document.state.maps().next().map(Place::root).filter(|map| !document.state.is_ldtk(&map.file))
        else {
            continue;
        };
        let (before, layer) =
            (texts(&document.state), document.edit(|state| state.add_layer(&map, "layer", "new")).unwrap());
        document.edit(|state| state.paint(&layer, [(IVec2::ZERO, tile(1))])).unwrap();
        document.save().unwrap();
        assert!(document.undo() && document.undo() && document.save() == Ok(1));
        assert_eq!(texts(&Document::open(&path, None).unwrap().0.state), before, "{}", path.display());
        rewritten += 1;
    }
    assert!(rewritten > 0);
}

#[test]
fn maps_that_come_and_go_are_noticed_and_a_renamed_one_keeps_its_warps() {
    let (_folder, root) = game();
    let (mut document, [cave, den, hill]) =
        (open(&root), ["cave.tmx", "den.tmj", "hill.tmx"].map(|name| root.join("levels").join(name)));
    let warp = r#"<object id="9" type="warp"><properties><property name="level" value="cave"/></properties></object></objectgroup>"#;
    fs::write(&hill, CAVE.replace("</objectgroup>", warp)).unwrap();
    fs::remove_file(&den).unwrap();
    assert_eq!((document.load_newcomers(), document.notice_deletions()), (Ok(Vec::new()), vec![den.clone()]));
    document.edit(|state| state.rename_area(Some(&root), &cave, "pit")).unwrap();
    assert_eq!((document.load_newcomers(), document.save()), (Ok(Vec::new()), Ok(4)));
    assert!(fs::read_to_string(hill).unwrap().contains(r#"value="pit""#) && den.exists() && !cave.exists());
}
