//! What `export` writes. `tests/web` plays its pages.

use std::fs::{self, File};
use std::io::Read;

use zip::ZipArchive;

use crate::common::{Game, assert_has, png, read_png, rgba};

const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe dreamtick player, with a window";

fn titled(title: &str) -> Game {
    Game::new("print('hello')").with("cart.toml", format!("title = '{title}'"))
}

fn names(game: &Game, zip: &str) -> Vec<String> {
    let mut archive = ZipArchive::new(File::open(game.path(zip)).unwrap()).unwrap();
    (0..archive.len()).map(|index| archive.by_index(index).unwrap().name().unwrap().to_string()).collect()
}

fn entry(game: &Game, zip: &str, name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    ZipArchive::new(File::open(game.path(zip)).unwrap())
        .unwrap()
        .by_name(name)
        .unwrap()
        .read_to_end(&mut bytes)
        .unwrap();
    bytes
}

#[cfg(feature = "desktop")]
#[test]
fn a_zip_for_this_system_unpacks_to_an_unchanged_player_that_plays_its_game() {
    let game = titled("Moth: the sequel 2.0");
    game.command(&format!("export . --for {} -o .out/game.zip", std::env::consts::OS), 0);
    ZipArchive::new(File::open(game.path(".out/game.zip")).unwrap()).unwrap().extract(game.path(".out")).unwrap();
    let name = "Moth the sequel 2 0";
    let folder = if cfg!(target_os = "macos") { ".app/Contents/MacOS" } else { "" };
    let player = game.path(&format!(".out/{name}{folder}/{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(fs::read(&player).unwrap() == fs::read(env!("CARGO_BIN_EXE_dreamtick")).unwrap());

    let mut command = std::process::Command::new(player);
    command.args(["--headless", "--ticks", "1"]).env("DREAMTICK_HOME", game.path(".home"));
    assert_eq!(command.output().unwrap().stdout, b"hello\n");
}

#[test]
fn an_app_has_the_games_title_and_icon() {
    let game = Game::new("").with("cart.toml", "title = 'Salt & <Light>'\nid = 'org.me.salt'\nicon = 'icon.png'");
    game.write("icon.png", png(32, 32, |x, _| rgba(if x < 16 { 0xff0000 } else { 0x0000ff })));
    game.write(".player", MACH_O);
    game.command("build . -o .game.cart", 0);
    assert!(!game.command("export .game.cart --for macos --player .player -o mac.zip", 0).contains("warning"));

    let part = |name: &str| entry(&game, "mac.zip", &format!("Salt Light.app/Contents/{name}"));
    assert_eq!(part("MacOS/Salt Light"), MACH_O);
    assert_eq!(part("Resources/Salt Light.cart"), fs::read(game.path(".game.cart")).unwrap());
    let properties = String::from_utf8(part("Info.plist")).unwrap();
    assert_has(
        &properties,
        &["<string>Salt &amp; &lt;Light&gt;<", "Executable</key><string>Salt Light<", "org.me.salt"],
    );

    let icns = part("Resources/icon.icns");
    assert_eq!(icns[..12], [&b"icns"[..], &(icns.len() as u32).to_be_bytes(), b"ic08"].concat());
    game.write(".icon.png", &icns[16..]);
    let (width, pixels) = read_png(&game.path(".icon.png"));
    assert_eq!((width, pixels[127], pixels[128]), (256, rgba(0xff0000), rgba(0x0000ff)));
}

#[test]
fn any_title_gives_a_name_that_windows_can_unpack() {
    for (title, name) in [
        ("../..\\a/b?", "a b"),
        ("CON", "CON game"),
        ("com1", "com1 game"),
        ("Dreamtick", "Dreamtick game"),
        ("?!", "game"),
        ("夢 Été", "夢 Été"),
        ("नमस्ते ไม้", "नमस्ते ไม้"),
    ] {
        let game = titled(title).with(".player", "MZ");
        assert_has(
            &game.command("export . --for windows --player .player -o w.zip", 0),
            &["does not look like a player"],
        );
        assert_eq!(names(&game, "w.zip"), [format!("{name}/{name}.exe"), format!("{name}/{name}.cart")]);
    }
}

#[test]
fn a_dot_in_a_folders_name_stays_in_its_page() {
    let game = Game::new("").with("space.v2/main.lua", "");
    game.command("export space.v2 --for web", 0);
    assert_has(&fs::read_to_string(game.path("space.v2.html")).unwrap(), &["<title>space.v2</title>"]);
}

#[test]
fn a_name_decides_the_form_and_never_lies() {
    let game = titled("a");
    game.command("export . -o INDEX.HTML", 0);
    game.command("export . --for web -o itch.zip", 0);
    assert_eq!(names(&game, "itch.zip"), ["index.html"]);
    let page = fs::read(game.path("INDEX.HTML")).unwrap();
    assert!(page.starts_with(b"<!doctype html>") && page == entry(&game, "itch.zip", "index.html"));

    game.write(".elf", b"\x7fELF");
    let mut refusals = vec![
        ("--for web -o out", ".html"),
        ("--for linux -o out.html", ".zip"),
        ("-o out.app", "--for macos"),
        ("--for windows --player .elf -o out.zip", "runs on Linux, not on Windows"),
        ("--for macos --player itch.zip -o out.zip", "unpack it"),
        ("--for macos --player nothing -o out.zip", "nothing: there is no such file"),
    ];
    if !cfg!(windows) {
        refusals.extend([("-o out.exe", "--for windows"), ("--for windows -o out.zip", "dreamtick-windows")]);
    }
    for (arguments, remedy) in refusals {
        assert_has(&game.command(&format!("export . {arguments}"), 2), &[remedy]);
        assert!(!game.path(arguments.rsplit(' ').next().unwrap()).exists());
    }
}
