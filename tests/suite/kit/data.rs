//! `sys.data`, and what a build checks.

use super::game;
use crate::common::{Game, assert_has, png, rgba, tmx};

const ROWS: &str =
    "{ { name = 'rat', health = 1 }, { name = 'bat, \"big\"\\né', health = 4.5, flies = true }, { name = '007' } }";

fn holds(name: &str, content: impl AsRef<[u8]>, value: &str) {
    let game = game(&format!("test.equal(sys.data('{name}'), {value}) print('same')"));
    assert_eq!(game.with(&format!("data/{name}"), content).says(1), "same");
}

#[test]
fn a_csv_gives_the_same_rows_however_it_was_saved() {
    let clean = "name,health,flies\nrat,1,\n\"bat, \"\"big\"\"\né\",4.5,true\n007,,\n";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    holds("a.csv", utf16, ROWS);
    for text in [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n").replace("true", "TRUE")),
        clean.replace('\n', "\r"),
        clean.replace("flies\n", "flies,,\n\n").replace("rat,1,", " rat , 1") + ",,\n\n",
        clean.trim_end().into(),
    ] {
        holds("a.csv", text, ROWS);
    }
}

#[test]
fn json_toml_and_other_files_are_plain_values() {
    holds(
        "a/b.json",
        r#"{ "a": [1, 2.0, "é", null], /* c */ "b": { "1": true }, }"#,
        "{ a = { 1, 2.0, 'é' }, b = { ['1'] = true } }",
    );
    holds("a.toml", "day = 2001-02-03\n[[foe]]\nspeed = 1.5", "{ day = '2001-02-03', foe = { { speed = 1.5 } } }");
    holds("a.txt", "\u{feff}one\r\ntwo", "'one\\ntwo'");
    holds("a.bin", b"\xff\r\n\0", "'\\xff\\r\\n\\0'");
}

#[test]
fn a_flaw_is_told_with_its_line() {
    for (name, text, parts) in [
        ("a.csv", "a;b\n1,5;2", &["a.csv:1", "semicolons"]),
        ("a.csv", "a,b\n1,2\n\n1,2,3", &["a.csv:4", "has no name"]),
        ("a.csv", "a,b\n1,\"2\n3,4\n", &["a.csv:2", "never closes"]),
        ("a.csv", "a,a\n1,2", &["a.csv:1", "two columns"]),
        ("a.json", "{\n\"a\": 1\n\"b\": 2 }", &["a.json:3", "expected"]),
        ("a.toml", "a = 1\na = 2", &["a.toml:2", "duplicate"]),
    ] {
        assert_has(&game("").with(&format!("data/{name}"), text).refusal(), parts);
    }
    assert_has(&game("sys.data('item.json')").with("data/items.json", "1").fault(), &["items.json"]);
    assert_has(&Game::new("sys.data('a.json')").with("data/a.json", "{").fault(), &["edition = 2"]);
}

fn with_level(game: Game, objects: &str) -> Game {
    let map = tmx((1, 1), 8, "", &format!("<objectgroup>{objects}</objectgroup>"));
    game.with("levels/town/a.tmx", map).with("levels/town/tiles.png", png(8, 8, |_, _| rgba(1)))
}

#[test]
fn a_level_has_data_of_its_own_and_each_call_gives_a_copy() {
    let main = "sys.data('a.json')[1] = 9 print(sys.data('a.json')[1]) level.load('town') print(sys.data('a.json')[1])";
    let game = with_level(game(main), "").with("data/a.json", "[1]").with("levels/town/data/a.json", "[2]");
    assert_eq!(game.says(1), "1 2");
}

#[test]
fn a_build_names_wrong_syntax_a_warp_to_nowhere_and_what_it_leaves_out() {
    let warp = r#"<object id="3" type="warp"><properties><property name="to" value="dor"/></properties></object><object id="4" name="door"/>"#;
    let flawed =
        |game| with_level(game, warp).with("late.lua", "\nif x then").with("art/hero.png", png(1, 1, |_, _| rgba(1)));
    let parts = ["late.lua:2", "object 3 is a warp that leads nowhere", "door", "hero.png"];
    assert_has(&flawed(game("")).command("build . -o a.cart", 2), &parts);
    assert_has(&flawed(Game::new("")).warnings(), &parts);
}
