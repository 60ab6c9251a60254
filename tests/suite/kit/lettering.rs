//! Rich text, and fonts that are pictures.

use super::game;
use crate::common::{Game, assert_has};
use crate::drawing::{art, corner};

const BMFONT: &str = include_str!("../../fonts/pair.fnt");

/// Its font "f" has an A of two pixels and a B of one.
fn with_grid(main: &str) -> Game {
    let settings = "edition = 2\n[fonts.f]\nframe = [2, 1]\ncharacters = \"AB\"";
    game(main).with("cart.toml", settings).with("fonts/f.png", art("bb.b")).with("sprites/s.png", art("g"))
}

#[test]
fn tags_colour_the_text_and_put_pictures_in_it() {
    for (text, more, wanted) in [
        ("'AB'", "", "ww.w...."),
        ("'A[color=ff0000]B[/color]B'", "", "ww.r.w.."),
        ("'[color=ff0000]B[image=s]B'", "", "r..g.r.."),
        ("'B[color=ff0000]BB'", "letters = 2", "w.r....."),
    ] {
        let main =
            format!("function draw() gfx.text({text}, 0, 0, 0xffffff, {{ font = 'f', rich = true, {more} }}) end");
        assert_eq!(corner(&with_grid(&main), 1, (8, 1)), wanted, "{text}");
    }
}

#[test]
fn escaped_text_shows_as_plain_text_does() {
    let frames = ["typed, 0, 0, 0xffffff", "gfx.escape(typed), 0, 0, 0xffffff, { rich = true }"].map(|arguments| {
        let main = format!(
            "local typed = '[color=ff0000][[a]] [image=x \\u{{F0000}}[' function draw() gfx.text({arguments}) end"
        );
        game(&main).play(1).0.frame().hash()
    });
    assert_eq!(frames[0], frames[1]);
    assert_has(&game("gfx.measure('[b]', { rich = true })").fault(), &["[b]", "gfx.escape"]);
}

#[test]
fn a_wrapped_line_keeps_its_colour() {
    let main = "print(table.concat(gfx.wrap('[color=ff0000]aa bb[/color] c', { rich = true, width = 20 }), '|'))";
    assert_eq!(game(main).says(1), "[color=ff0000]aa[/color]|[color=ff0000]bb[/color]|c");
}

#[test]
fn a_bmfont_is_placed_and_kerned_as_text_and_as_xml() {
    let element = |line: &str| {
        let quoted = line.split_whitespace().map(|word| match word.split_once('=') {
            Some((name, value)) => format!("{name}=\"{}\"", value.trim_matches('"')),
            None => word.into(),
        });
        format!("<{}/>\r\n", quoted.collect::<Vec<_>>().join(" "))
    };
    let main = "function draw() gfx.text('Aéé', 0, 0, 0xff0000, { font = 'pair' }) end";
    for file in [
        BMFONT.into(),
        format!("<?xml version=\"1.0\"?><font>{}</font>", BMFONT.lines().map(element).collect::<String>()),
    ] {
        let game = game(main).with("fonts/pair.fnt", file).with("levels/tiles.png", art("ww.w w..w"));
        assert_eq!(corner(&game, 1, (8, 3)), "rr...... r..r..r. ...r..r.");
    }
    let outside = game("").with("fonts/pair.fnt", BMFONT).with("levels/tiles.png", art("ww ww"));
    assert_has(&outside.refusal(), &["pair.fnt:6", "outside its picture"]);
}

#[test]
fn the_small_font_fits_a_small_screen() {
    let main = "function draw() gfx.text('T1', 0, 0, 0xffffff, { font = 'small' }) end";
    assert_eq!(corner(&game(main), 1, (7, 6)), "....... www..w. .w..ww. .w...w. .w...w. .w..www");
}
