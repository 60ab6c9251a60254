//! OBJ and MTL files, as tools write them.

use crate::common::{Game, assert_has, png, rgba};
use crate::drawing::art;

const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const FACE: &str = "f 1/1 2/2 3/3 4/4\n";

fn game(model: &str, library: &str) -> Game {
    Game::new(
        "function draw() gfx.view({ eye = { 0, 0, 4 }, dither = false }) gfx.mesh('m', 0, 0, 0, { lit = false }) end",
    )
    .with("models/m.obj", format!("{SQUARE}{model}"))
    .with("models/m.mtl", library)
}

fn painted(library: &str) -> Game {
    game(&format!("mtllib m.mtl\nusemtl a\n{FACE}"), library)
}

/// A little to the left of the square's middle, and to the right, as the screen holds them.
fn colors(game: &Game) -> [u16; 2] {
    let mut console = game.play(1).0;
    [300, 340].map(|x| console.frame().rgb565()[240 * 640 + x])
}

const RED: u16 = 0xf800;
const BLUE: u16 = 0x001f;
const WHITE: u16 = 0xffff;

#[test]
fn a_name_may_hold_a_hash() {
    let game = game(
        &format!("mtllib m.mtl\nusemtl Material #1\n{FACE}"),
        "newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0 0 1",
    );
    assert_eq!(colors(&game), [BLUE; 2]);
    assert_has(&game.warnings(), &["m.obj: in edition 1", "`edition = 2`"]);
    assert_eq!(colors(&game.in_edition_2()), [RED; 2]);
    for library in ["newmtl a # the roof\nKd 1 0 0", "newmtl a #roof\nKd 1 0 0 #red"] {
        assert_eq!(colors(&painted(library).in_edition_2()), [RED; 2]);
    }
}

#[test]
fn the_first_of_several_libraries_counts_wherever_they_are_named() {
    for model in [
        format!("mtllib old kit.mtl m.mtl\nusemtl a\n{FACE}"),
        format!("usemtl a\n{FACE}mtllib old kit.mtl\nmtllib m.mtl"),
    ] {
        let game = game(&model, "newmtl a\nKd 0 0 1").with("models/old kit.mtl", "newmtl a\nKd 1 0 0");
        assert_eq!(colors(&game), [WHITE; 2]);
        assert_eq!(colors(&game.in_edition_2()), [RED; 2]);
    }
}

#[test]
fn a_picture_takes_options_and_may_be_a_jpeg() {
    let with = |line: &str| {
        let game = painted(&format!("newmtl a\nmap_Kd {line}")).with("models/my wood #2.png", art("rb")).in_edition_2();
        colors(&game.with("models/blue.JPG", std::fs::read("tests/pictures/blue-progressive.jpg").unwrap()))
    };
    assert_eq!(with("my wood #2.png"), [RED, BLUE]);
    assert_eq!(with("-bm 1 -s 2 2 1 -blendu off my wood #2.png"), [BLUE, RED]);
    assert_eq!(with("-o 0.5 \"my wood #2.png\""), [BLUE, RED]);
    assert_eq!(with("blue.JPG"), [BLUE; 2]);
}

#[test]
fn colours_come_out_as_their_tool_shows_them() {
    let gray = |game: Game| colors(&game)[0] & 31;
    let blender = || painted("# Blender 4.2.0 MTL File: 'None'\nnewmtl a\nKd 0.2158 0.2158 0.2158");
    assert_eq!(
        [gray(blender()), gray(blender().in_edition_2())],
        [gray(painted("newmtl a\nKd 0.2158")), gray(painted("newmtl a\nKd 0.502"))]
    );
    let bytes = "v -1 -1 0 255 0 1\nv 1 -1 0 255 0 1\nv 0 1 0 255 0 1\nf -3 -2 -1";
    assert_eq!(colors(&game(bytes, "").in_edition_2()), [RED; 2]);
}

#[test]
fn a_flaw_matters_only_where_it_is_used() {
    let library = "newmtl spare\nKd x\nmap_Kd gone.png\nmap_Bump b.png\nnewmtl a\nKd 1 0 0";
    let model = "mtllib m.mtl\nusemap off\nv nan 0 0\nvt inf 0\nvn -nan(ind) 0 0\nusemtl spare\nusemtl a\nf 1//1 2//1 3//1 4//1\n";
    assert_eq!(colors(&game(model, library)), [RED; 2]);
    assert!(!game(model, library).warnings().contains("warning"));
    assert_has(&game(&format!("{model}f 1 2 5"), library).refusal(), &["m.obj:11", "\"nan\" is not a number"]);
    assert_has(&game(&format!("{model}usemtl spare\n{FACE}"), library).refusal(), &["m.mtl:3", "gone.png"]);
}

#[test]
fn a_picture_takes_video_ram_once_whatever_uses_it() {
    let atlas = png(1024, 1024, |x, y| rgba((x % 32) << 19 | (y % 64) << 10));
    let map = r#"<map width="1" height="1" tilewidth="8" tileheight="8"><imagelayer><image source="../models/atlas.png"/></imagelayer></map>"#;
    let game = painted("newmtl a\nmap_Kd atlas.png")
        .with("models/atlas.png", &atlas)
        .with("sprites/copy.png", &atlas)
        .with("levels/a.tmx", map);
    (0..20).for_each(|number| game.write(&format!("models/prop{number}.obj"), game.read("models/m.obj")));
    game.write("main.lua", "level.load('a')");
    assert_eq!(game.play(1).0.meters().video_ram.used, (2 << 20) + 21 * (4 * 32 + 2 * 12));
}

#[test]
fn info_lists_a_picture_once_however_many_parts_use_it() {
    let listing = Game::bundled("bellwether").command("info .", 0);
    let island = listing.lines().find(|line| line.contains("/island")).unwrap();
    assert!((1..20).contains(&island.matches("a picture of").count()), "{island}");
}
