//! The widgets, driven as an author would drive them.

use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{DVec2, IVec2};

use super::*;
use crate::editor::document::tests::game;

type Rig = Harness<'static, Editor>;

fn rig(root: &Path) -> Rig {
    let builder = Harness::builder().with_size([1280.0, 1000.0]).with_accessibility_check(false);
    let rig = builder.build_ui_state(
        |ui, editor: &mut Editor| editor.show(ui),
        Editor::open(root, Some(root.join(".unsaved"))).unwrap(),
    );
    set_style(&rig.ctx);
    rig
}

fn click(rig: &mut Rig, label: &str) {
    rig.get_by_label(label).click();
    rig.run_steps(3);
}

fn press(rig: &mut Rig, modifiers: Modifiers, key: Key) {
    rig.key_press_modifiers(modifiers, key);
    rig.run_steps(2);
}

fn type_in(rig: &mut Rig, label: &str, text: &str) {
    rig.get_by_role_and_label(egui::Role::TextInput, label).focus();
    rig.run_steps(2);
    rig.event(Event::Text(text.into()));
    press(rig, Modifiers::NONE, Key::Enter);
}

/// Between two pixels of the map.
fn drag(rig: &mut Rig, button: PointerButton, ends: [(f64, f64); 2]) {
    for (at, pressed) in ends.into_iter().zip([true, false]) {
        let pos = rig.state().view.to_window(DVec2::from(at));
        rig.event(Event::PointerMoved(pos));
        rig.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        rig.run_steps(2);
    }
}

fn rows(rig: &Rig) -> [[u32; 4]; 2] {
    let cells = rig.state().document.state.cells(rig.state().layer.as_ref().unwrap()).unwrap();
    [0, 1].map(|y| [0, 1, 2, 3].map(|x| cells.get(IVec2::new(x, y)).tile))
}

#[test]
fn each_tool_paints_and_each_stroke_undoes_whole() {
    let (_folder, root) = game();
    let (rig, left) = (&mut rig(&root), PointerButton::Primary);
    drag(rig, left, [(8.0, 24.0), (56.0, 24.0)]);
    assert_eq!(rows(rig), [[1, 0, 0, 2], [1; 4]]);
    press(rig, Modifiers::COMMAND, Key::Z);
    assert_eq!(rows(rig), [[1, 0, 0, 2], [3, 2, 2, 2]]);
    drag(rig, PointerButton::Secondary, [(8.0, 24.0); 2]);
    click(rig, "Fill");
    drag(rig, left, [(24.0, 24.0); 2]);
    assert_eq!(rows(rig), [[1, 0, 0, 2], [3; 4]]);
    press(rig, Modifiers::NONE, Key::R);
    drag(rig, left, [(8.0, 8.0), (24.0, 24.0)]);
    press(rig, Modifiers::NONE, Key::X);
    press(rig, Modifiers::COMMAND, Key::X);
    press(rig, Modifiers::COMMAND, Key::V);
    drag(rig, left, [(56.0, 24.0); 2]);
    assert_eq!(rows(rig), [[0, 0, 0, 1], [0, 0, 3, 3]]);
    click(rig, "ground locked");
    click(rig, "Eraser");
    drag(rig, left, [(56.0, 24.0); 2]);
    rig.get_by_label("the layer is locked");
}

#[test]
fn an_entity_is_placed_moved_and_given_fields_and_a_bad_value_is_refused_in_place() {
    let (_folder, root) = game();
    let rig = &mut rig(&root);
    click(rig, "Entities");
    click(rig, "hero");
    drag(rig, PointerButton::Primary, [(24.0, 8.0), (41.0, 23.0)]);
    type_in(rig, "speed", "fast");
    rig.get_by_label_contains("must be a whole number");
    type_in(rig, "speed", "5");
    assert!(rig.query_by_label_contains("must be a whole number").is_none());
    type_in(rig, "New", "mood");
    press(rig, Modifiers::COMMAND, Key::S);
    let saved = std::fs::read_to_string(root.join("levels/cave.tmx")).unwrap();
    for part in
        [r#"id="8" type="hero" x="36" y="20""#, r#"name="speed" type="int" value="5""#, r#"name="mood" type="string""#]
    {
        assert!(saved.contains(part), "{saved}");
    }
}

#[test]
fn a_level_is_made_and_renamed_and_survives_a_closed_window() {
    let (_folder, root) = game();
    let mut first = rig(&root);
    click(&mut first, "File");
    first.get_by_label_contains("New level").click();
    first.run_steps(3);
    type_in(&mut first, "Name", "cave");
    first.get_by_label("that name is taken");
    type_in(&mut first, "Name", "hill");
    click(&mut first, "+ Tileset");
    click(&mut first, "levels/tiles.png");
    click(&mut first, "Add tileset");
    first.into_state().close().unwrap();
    let second = &mut rig(&root);
    click(second, "Restore");
    press(second, Modifiers::COMMAND, Key::S);
    assert!(std::fs::read_to_string(root.join("levels/hill.tmx")).unwrap().contains(r#"source="tiles.tsx""#));
    assert!(root.join("levels/tiles.tsx").exists() && !second.state().title().starts_with('*'));
}

#[test]
fn the_working_layer_stays_the_same_when_a_tileset_is_put_before_it() {
    let (_folder, root) = game();
    let rig = &mut rig(&root);
    let working =
        |rig: &Rig| rig.state().document.state.item(rig.state().layer.as_ref()?)?.get("name").map(String::from);
    click(rig, "things");
    for label in ["+ Tileset", "levels/tiles.png", "Add tileset"] {
        click(rig, label);
    }
    assert_eq!(working(rig).as_deref(), Some("things"));
    press(rig, Modifiers::COMMAND, Key::Z);
    assert_eq!(working(rig).as_deref(), Some("things"));
}

#[test]
fn the_panel_keeps_its_width_beside_a_property_that_can_be_removed() {
    let (_folder, root) = game();
    let rig = &mut rig(&root);
    click(rig, "ground");
    let before = rig.get_by_label("Map").rect();
    type_in(rig, "New", "mood");
    rig.run_steps(20);
    assert_eq!(rig.get_by_label("Map").rect(), before);
}

#[test]
fn what_is_being_typed_is_entered_by_saving_or_by_a_click_elsewhere() {
    let (_folder, root) = game();
    let rig = &mut rig(&root);
    click(rig, "ground");
    for (field, text, next) in [("Class", "muddy", None), ("Name", "soil", Some("things"))] {
        rig.get_by_role_and_label(egui::Role::TextInput, field).focus();
        rig.run_steps(2);
        rig.event(Event::Text(text.into()));
        rig.run_steps(2);
        next.into_iter().for_each(|row| click(rig, row));
        press(rig, Modifiers::COMMAND, Key::S);
        assert!(std::fs::read_to_string(root.join("levels/cave.tmx")).unwrap().contains(text), "{text}");
    }
}

#[test]
fn an_empty_game_neither_plays_nor_takes_paint() {
    let (_folder, root) = game();
    std::fs::remove_dir_all(root.join("levels")).unwrap();
    let rig = &mut rig(&root);
    press(rig, Modifiers::NONE, Key::F5);
    rig.get_by_label_contains("there is no level to play");
    press(rig, Modifiers::COMMAND, Key::N);
    drag(rig, PointerButton::Primary, [(8.0, 8.0); 2]);
    rig.get_by_label_contains("add a tileset");
    assert_eq!(rows(rig), [[0; 4]; 2]);
}

/// Between two places on a widget, each as shares of its size.
fn drag_on(rig: &mut Rig, label: &str, button: PointerButton, ends: [(f32, f32); 2]) {
    for (share, pressed) in ends.into_iter().zip([true, false]) {
        let pos = rig.get_by_label(label).rect().lerp_inside(egui::Vec2::from(share));
        rig.event(Event::PointerMoved(pos));
        rig.run_steps(1);
        rig.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        rig.run_steps(2);
    }
}

fn saved(rig: &mut Rig, root: &Path) -> String {
    press(rig, Modifiers::COMMAND, Key::S);
    std::fs::read_to_string(root.join("levels/cave.tmx")).unwrap()
}

#[test]
fn a_terrain_is_defined_on_the_tiles_and_painted_on_the_map() {
    let (_folder, root) = game();
    let (rig, left) = (&mut rig(&root), PointerButton::Primary);
    click(rig, "+ Terrain set");
    type_in(rig, "Name", "moss");
    drag(rig, left, [(30.0, 14.0); 2]);
    rig.get_by_label_contains("no tile has this terrain yet");
    let tiles = rig.get_by_label("Tiles").rect();
    for (x, y) in [(0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8)] {
        drag_on(rig, "Tiles", left, [((4.0 + x) / 8.0, y * tiles.width() / 8.0 / tiles.height()); 2]);
    }
    drag(rig, left, [(30.0, 14.0); 2]);
    assert_eq!(rows(rig), [[1, 5, 5, 2], [3, 5, 5, 2]]);
    let text = saved(rig, &root);
    assert!(
        text.contains(r#"<wangcolor name="moss""#) && text.contains(r#"tileid="4" wangid="0,1,0,1,0,1,0,1""#),
        "{text}"
    );
    click(rig, "Zoom in");
    assert!(rig.get_by_label("Tiles").rect().width() > 1.9 * tiles.width());
}

#[test]
fn points_polygons_and_paths_are_drawn_and_reshaped() {
    let (_folder, root) = game();
    let (rig, left) = (&mut rig(&root), PointerButton::Primary);
    click(rig, "Entities");
    click(rig, "A point");
    drag(rig, left, [(57.0, 25.0); 2]);
    click(rig, "A path");
    [(24.0, 0.0), (41.0, 1.0)].into_iter().for_each(|at| drag(rig, left, [at; 2]));
    press(rig, Modifiers::NONE, Key::Enter);
    click(rig, "A polygon");
    [(16.0, 16.0), (48.0, 16.0), (48.0, 32.0), (16.0, 16.0)].into_iter().for_each(|at| drag(rig, left, [at; 2]));
    let text = saved(rig, &root);
    for part in ["<point/>", r#"<polyline points="0,0 16,0"/>"#, r#"<polygon points="0,0 32,0 32,16"/>"#] {
        assert!(text.contains(part), "{text}");
    }
    click(rig, "Move");
    drag(rig, left, [(32.0, 16.0), (33.0, 9.0)]);
    drag(rig, left, [(48.0, 32.0), (40.0, 32.0)]);
    drag(rig, PointerButton::Secondary, [(48.0, 16.0); 2]);
    assert!(saved(rig, &root).contains(r#"<polygon points="0,0 16,-8 24,16"/>"#));
}

#[test]
fn a_tile_is_given_shapes_and_an_animation() {
    let (_folder, root) = game();
    let (rig, left, tile) = (&mut rig(&root), PointerButton::Primary, "Shapes of the tile");
    click(rig, "Edit tile");
    drag_on(rig, tile, left, [(0.01, 0.01), (0.5, 0.25)]);
    drag_on(rig, tile, left, [(0.75, 0.01), (0.99, 0.25)]);
    drag_on(rig, tile, PointerButton::Secondary, [(0.9, 0.1); 2]);
    click(rig, "Polygon");
    for at in [(0.01, 0.99), (0.99, 0.5), (0.99, 0.99), (0.01, 0.99)] {
        drag_on(rig, tile, left, [at; 2]);
    }
    ["+ Frame", "+ Frame", "Close"].into_iter().for_each(|label| click(rig, label));
    let preview = rig.state().preview().unwrap();
    let known = preview.level.tile(preview.area(), 1).unwrap();
    let boxes: Vec<_> = known.shapes.iter().map(|shape| [shape.center, shape.size].map(|it| it.to_array())).collect();
    assert_eq!(boxes, [[[4.0, 2.0], [8.0, 4.0]], [[8.0, 12.0], [16.0, 8.0]]]);
    assert_eq!(known.animation.as_ref().unwrap().steps(), [(0, 450), (1, 450)]);
}
