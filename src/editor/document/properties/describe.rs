//! The properties of each thing that can be selected.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::IVec2;

use super::Type::{Choice, Color, Flag, Number, Text, Whole};
use super::{Entry, Owner, Type, Value};
use crate::editor::document::levels::MAX_SIDE;
use crate::editor::document::{KindInfo, Place, Preview, State, Terrain};
use crate::map::{Cell, CellFlags, MAX_CELL_SIDE};
use crate::value::{self, Properties};

const ANY: Type = Type::ANY_NUMBER;
const FLAG: (&str, Type) = ("bool", Flag);

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Project,
    Level(String),
    Area(PathBuf),
    Layer(Place),
    /// By its number in the map that is shown.
    Tile(u32),
    Cell(Place, IVec2),
    Entity(Place),
    Terrain(Terrain),
}

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub state: &'a State,
    pub root: Option<&'a Path>,
    pub preview: Option<&'a Preview>,
    pub kinds: &'a [KindInfo],
}

/// `None` if the selection is no longer there.
pub fn describe(selection: &Selection, around: Surroundings) -> Option<Entry> {
    match selection {
        Selection::Project => Some(project(around)),
        Selection::Level(name) => level(name, around),
        Selection::Area(map) => area(map, around),
        Selection::Layer(place) => layer(place, around),
        Selection::Tile(number) => tile(*number, around),
        Selection::Cell(layer, at) => cell(layer, *at, around),
        Selection::Entity(place) => entity(place, around),
        Selection::Terrain(terrain) => super::terrain::describe(terrain, around.state),
    }
}

/// Adds the custom properties that `entries` do not show already.
fn with_customs(title: &'static str, mut entries: Vec<Entry>, owner: &Owner, state: &State) -> Option<Entry> {
    fn has(entries: &[Entry], name: &str) -> bool {
        entries.iter().any(|entry| match entry {
            Entry::Property(property) => property.name == name,
            Entry::Group(_, inner) => has(inner, name),
            Entry::Adder(_) => false,
        })
    }
    let own =
        owner.item(state).into_iter().flat_map(|item| item.properties()).filter(|(name, ..)| !has(&entries, name));
    let custom = |(name, stored_as, _)| match Type::CUSTOM.into_iter().find(|(known, _)| *known == stored_as) {
        Some(kind) => owner.custom(state, name, kind, ""),
        None => Entry::read_only(name, format!("a {stored_as}: edit it in Tiled")),
    };
    let customs = own.map(custom).chain([Entry::Adder(owner.clone())]).collect();
    entries.push(Entry::Group("Custom", customs));
    Some(Entry::Group(title, entries))
}

fn project(around: Surroundings) -> Entry {
    let Some(root) = around.root else {
        return Entry::Group("Project", vec![Entry::read_only("Game", "none: this is a map by itself")]);
    };
    let setting = |name, key: &'static str| {
        let (read_from, write_to) = (root.to_owned(), root.to_owned());
        let get = move |state: &State| Value::Text(state.setting(&read_from, key));
        Entry::new(name, Text, get, move |state, value| {
            state.set_setting(&write_to, key, &value.to_string()).map(|()| None)
        })
    };
    Entry::Group(
        "Project",
        vec![setting("Title", "title"), setting("Author", "author"), Entry::read_only("Kinds", around.kinds.len())],
    )
}

fn level(name: &str, around: Surroundings) -> Option<Entry> {
    let (areas, root) = (around.state.maps_of_level(around.root, name).len(), around.root?.to_owned());
    let (shown, old) = (name.to_owned(), name.to_owned());
    let rename = move |state: &mut State, new: Value| {
        state.rename_level(&root, &old, &new.to_string()).map(|()| Some(Selection::Level(new.to_string())))
    };
    let entries =
        vec![Entry::new("Name", Text, move |_| Value::Text(shown.clone()), rename), Entry::read_only("Areas", areas)];
    (areas > 0).then_some(Entry::Group("Level", entries))
}

fn area(map: &Path, around: Surroundings) -> Option<Entry> {
    let (place, name) = (Place::root(map), State::names_of(around.root, map).1);
    if around.state.is_ldtk(map) {
        return Some(Entry::Group(
            "Area",
            vec![
                Entry::read_only("Name", &around.preview?.area().name),
                Entry::read_only("Format", "LDtk, which is read-only here"),
            ],
        ));
    }
    let (it, root, old) = (Owner::at(&place), around.root.map(PathBuf::from), map.to_owned());
    let rename = move |state: &mut State, new: Value| {
        state.rename_area(root.as_deref(), &old, &new.to_string()).map(|path| Some(Selection::Area(path)))
    };
    let side = |name, axis: usize| {
        let size = |state: &State, map: &Place| {
            IVec2::from(
                ["width", "height"].map(|side| state.item(map).and_then(|map| map.number(side)).unwrap_or(1.0) as i32),
            )
        };
        let (read_from, write_to) = (place.clone(), place.clone());
        Entry::new(
            name,
            Whole(1, MAX_SIDE.into()),
            move |state| Value::Number(size(state, &read_from)[axis].into()),
            move |state, value| {
                let mut size = size(state, &write_to).max(IVec2::ONE);
                size[axis] = value.to_string().parse().unwrap_or(0);
                state.resize(&write_to.file, size).map(|()| None)
            },
        )
    };
    let mut grid = vec![
        it.attribute(
            "Projection",
            "orientation",
            Choice(&["orthogonal", "isometric", "staggered", "hexagonal"]),
            "orthogonal",
        ),
        it.attribute("Cell width", "tilewidth", Whole(1, MAX_CELL_SIDE.into()), "16"),
        it.attribute("Cell height", "tileheight", Whole(1, MAX_CELL_SIDE.into()), "16"),
        it.attribute("Stagger axis", "staggeraxis", Choice(&["y", "x"]), "y"),
        it.attribute("Stagger index", "staggerindex", Choice(&["odd", "even"]), "odd"),
        it.attribute("Hexagon side", "hexsidelength", Whole(0, MAX_CELL_SIDE.into()), "0"),
    ];
    match around.state.item(&place)?.get("orientation") {
        Some("hexagonal") => {}
        Some("staggered") => _ = grid.pop(),
        _ => grid.truncate(3),
    }
    let entries = vec![
        Entry::new("Name", Text, move |_| Value::Text(name.clone()), rename),
        side("Columns", 0),
        side("Rows", 1),
        it.attribute("Class", "class", Text, ""),
        it.attribute("Background", "backgroundcolor", Color, ""),
        Entry::Group("Grid", grid),
    ];
    with_customs("Area", entries, &it, around.state)
}

fn layer(place: &Place, Surroundings { state, preview, .. }: Surroundings) -> Option<Entry> {
    let (item, it) = (state.item(place).filter(|item| item.is_layer())?, Owner::at(place));
    let shown = preview.and_then(|preview| preview.layer(place));
    let flag = |name, is_usual: bool| it.custom(state, name, FLAG, &is_usual.to_string());
    let mut look = vec![
        it.attribute("Opacity", "opacity", Number(0.0, 1.0), "1"),
        it.attribute("Tint", "tintcolor", Color, ""),
        it.custom(state, "blend", ("string", Choice(&["alpha", "add", "subtract", "multiply", "screen"])), "alpha"),
        it.attribute("Offset x", "offsetx", ANY, "0"),
        it.attribute("Offset y", "offsety", ANY, "0"),
        it.attribute("Parallax x", "parallaxx", Number(-100.0, 100.0), "1"),
        it.attribute("Parallax y", "parallaxy", Number(-100.0, 100.0), "1"),
        flag("repeat_x", shown.is_some_and(|layer| layer.repeat[0])),
        flag("repeat_y", shown.is_some_and(|layer| layer.repeat[1])),
    ];
    if item.tag == "imagelayer" {
        let (reader, writer) = (it.clone(), it.clone());
        let get = move |state: &State| {
            Value::Text(reader.item(state).and_then(|item| item.image()).unwrap_or_default().into())
        };
        look.insert(
            0,
            Entry::new("Picture", Text, get, move |state, file| {
                writer.item_mut(state).map(|item| item.set_image(&file.to_string())).map(|()| None)
            }),
        );
    }
    let play = vec![
        flag("solid", false),
        flag("one_way", false),
        flag("sorted", false),
        flag("front", shown.is_some_and(|layer| layer.front)),
    ];
    let entries = vec![
        it.attribute("Name", "name", Text, ""),
        it.attribute("Class", "class", Text, ""),
        it.attribute("Visible", "visible", Flag, "1"),
        it.attribute("Locked", "locked", Flag, "0"),
        Entry::Group("Look", look),
        Entry::Group("In the game", play),
    ];
    with_customs("Layer", entries, &it, state)
}

fn tile(number: u32, Surroundings { state, preview, .. }: Surroundings) -> Option<Entry> {
    let (tileset, id) = state.locate_tile(&Place::root(&preview?.file), number)?;
    let (known, other) = (preview?.level.tile(preview?.area(), number), tileset.clone());
    let it = Owner {
        find: Rc::new(move |state| state.tile(&tileset, id)),
        make: Rc::new(move |state| state.described_tile(&other, id)),
    };
    let entries = vec![
        Entry::read_only("Number", number),
        it.attribute("Class", class_key(&it, state), Text, ""),
        it.custom(state, "solid", FLAG, &known.is_some_and(|tile| tile.is_solid()).to_string()),
        it.custom(state, "one_way", FLAG, "false"),
        it.attribute("Probability", "probability", Number(0.0, 1e6), "1"),
        Entry::read_only("Shapes", known.map_or(0, |tile| tile.shapes.len())),
    ];
    with_customs("Tile", entries, &it, state)
}

/// Tiled 1.9 wrote `class` where the others write `type`.
fn class_key(owner: &Owner, state: &State) -> &'static str {
    if owner.item(state).is_some_and(|item| item.get("class").is_some()) { "class" } else { "type" }
}

fn cell(layer: &Place, at: IVec2, Surroundings { state, preview, .. }: Surroundings) -> Option<Entry> {
    let (preview, index) = preview
        .and_then(|preview| Some((preview, preview.index_of(layer)?)))
        .filter(|_| state.cells(layer).is_some())?;
    let part = |name, kind, get: Box<dyn Fn(Cell) -> Value>, set: Box<dyn Fn(Cell, Value) -> Cell>| {
        let (read_from, write_to) = (layer.clone(), layer.clone());
        let cell =
            move |state: &State, layer: &Place| state.cells(layer).map(|cells| cells.get(at)).unwrap_or_default();
        Entry::new(
            name,
            kind,
            move |state| get(cell(state, &read_from)),
            move |state, value| {
                let new = Some(set(cell(state, &write_to), value)).filter(|new| new.tile != 0).unwrap_or_default();
                state.paint(&write_to, [(at, new)]).map(|()| None)
            },
        )
    };
    let flag = |name, flag: CellFlags| {
        let set = move |cell: Cell, on| Cell {
            flags: if on == Value::Flag(true) { cell.flags | flag } else { cell.flags - flag },
            ..cell
        };
        part(name, Flag, Box::new(move |cell| Value::Flag(cell.flags.contains(flag))), Box::new(set))
    };
    let set_tile = |cell: Cell, number: Value| Cell { tile: number.to_string().parse().unwrap_or(0), ..cell };
    let (is_solid, by_tile, own_layer) =
        (preview.is_solid(index, at), preview.is_solid_by_tile(index, at), layer.clone());
    let set_solid = move |state: &mut State, on| {
        state
            .set_cell_solidity(&own_layer, at, Some(on == Value::Flag(true)).filter(|&on| on != by_tile))
            .map(|()| None)
    };
    let entries = vec![
        Entry::read_only("Column and row", format!("{}, {}", at.x, at.y)),
        part(
            "Tile",
            Whole(0, i64::from(preview.next_tile()) - 1),
            Box::new(|cell| Value::Number(cell.tile.into())),
            Box::new(set_tile),
        ),
        flag("Flip x", CellFlags::FLIP_X),
        flag("Flip y", CellFlags::FLIP_Y),
        flag("Transpose", CellFlags::TRANSPOSE),
        Entry::new("Solid", Flag, move |_| Value::Flag(is_solid), set_solid),
    ];
    Some(Entry::Group("Cell", entries))
}

fn entity(place: &Place, Surroundings { state, preview, kinds, .. }: Surroundings) -> Option<Entry> {
    let (item, it) = (state.item(place).filter(|item| item.tag == "object")?, Owner::at(place));
    let class = preview.and_then(|preview| preview.object(place)).map_or("", |(_, object)| &object.class);
    let (none, kind) = (Properties::new(), kinds.iter().find(|kind| kind.name.eq_ignore_ascii_case(class)));
    let field = |(name, usual): (&String, &value::Value)| {
        let (stored_as, usual) = match usual {
            value::Value::Bool(truth) => ("bool", truth.to_string()),
            value::Value::Integer(number) => ("int", number.to_string()),
            value::Value::Float(number) => ("float", number.to_string()),
            other => ("string", other.as_str().unwrap_or_default().into()),
        };
        let stored_as =
            item.properties().find(|(other, ..)| other == name).map_or(stored_as, |(_, stored_as, _)| stored_as);
        Some(it.custom(state, name, Type::CUSTOM.into_iter().find(|(known, _)| *known == stored_as)?, &usual))
    };
    let position = vec![
        it.attribute("X", "x", ANY, "0"),
        it.attribute("Y", "y", ANY, "0"),
        it.attribute("Width", "width", Number(0.0, 1e6), "0"),
        it.attribute("Height", "height", Number(0.0, 1e6), "0"),
        it.attribute("Degrees", "rotation", Number(-360.0, 360.0), "0"),
    ];
    let entries = vec![
        Entry::read_only("Id", item.get("id").unwrap_or("none")),
        it.attribute("Name", "name", Text, ""),
        it.attribute("Kind", class_key(&it, state), Text, ""),
        it.attribute("Visible", "visible", Flag, "1"),
        Entry::Group("Position", position),
        Entry::Group("Fields of its kind", kind.map_or(&none, |kind| &kind.fields).iter().filter_map(field).collect()),
    ];
    with_customs("Entity", entries, &it, state)
}
