//! Lists the files of the games that go inside the executable.

use std::fs;
use std::path::{Path, PathBuf};

const GAMES: [&str; 5] = ["bellwether", "glimmerwood", "sunspear", "saltlight", "showcase"];

/// An array of each file's name and contents, as Rust.
pub fn listing(roms: &Path) -> String {
    let mut text = String::from("&[");
    for game in GAMES {
        for entry in entries(&roms.join(game)).into_iter().filter(|entry| !entry.ends_with("tests")) {
            println!("cargo:rerun-if-changed={}", entry.display());
            for file in files(entry) {
                let name = file.strip_prefix(roms).expect("it is in there").to_string_lossy().replace('\\', "/");
                text += &format!("({name:?}, include_bytes!({file:?})),\n");
            }
        }
    }
    text + "]"
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let listed = fs::read_dir(folder).expect("the games are in the package").flatten();
    let mut paths: Vec<_> = listed
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() { entries(&path).into_iter().flat_map(files).collect() } else { vec![path] }
}
