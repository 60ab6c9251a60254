//! The manual is true: its tutorial works, its reference is current, and its links lead somewhere.

mod bodies;
mod recipes;
mod reference;

use std::fs;
use std::path::Path;

use crate::common::{Game, assert_has};

const SOURCES: [&str; 7] = ["bats.lua", "cart.toml", "levels", "main.lua", "sounds", "sprites", "tests"];

/// The text before each block of code, its language, and the code.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let pieces: Vec<&str> = page.split("```").collect();
    let pairs: Vec<_> =
        pieces.chunks_exact(2).map(|pair| (pair[0].trim_end(), pair[1].split_once('\n').unwrap())).collect();
    pairs.into_iter().map(|(before, (language, code))| (before, language, code))
}

#[test]
fn the_tutorial_works_as_it_is_written() {
    let (page, folder) = (fs::read_to_string("docs/tutorial.md").unwrap(), Game::new(""));
    let (mut inside, mut said, mut commands) = (folder.root().to_owned(), String::new(), 0);
    for (before, language, code) in blocks(&page) {
        let (sentence, file) = before.trim_end_matches("`:").rsplit_once('`').unwrap_or_default();
        if language == "sh" {
            for line in code.lines() {
                let (command, remark) = line.split_once('#').unwrap_or((line, ""));
                let Some(arguments) = command.strip_prefix("dreamtick ") else {
                    inside.push(command.strip_prefix("cd ").unwrap());
                    continue;
                };
                let player = if arguments.starts_with("run") { "--headless --ticks 300 --bot 1" } else { "" };
                let output = folder.dreamtick(&format!("{arguments} {player}")).current_dir(&inside).output().unwrap();
                (said, commands) = (String::from_utf8([output.stdout, output.stderr].concat()).unwrap(), commands + 1);
                assert_eq!(output.status.code(), Some(remark.contains("fails").into()), "{line}\n{said}");
            }
        } else if before.ends_with("It prints:") {
            assert_has(&said, &code.lines().collect::<Vec<_>>());
        } else {
            let old = fs::read_to_string(inside.join(file)).unwrap_or_default();
            let kept = match sentence {
                _ if sentence.ends_with("the end of ") => old,
                _ if sentence.ends_with("the last function of ") => old.rsplit_once("function ").unwrap().0.into(),
                _ => String::new(),
            };
            fs::create_dir_all(inside.join(file).parent().unwrap()).unwrap();
            fs::write(inside.join(file), kept + code).unwrap();
        }
    }
    assert!(commands >= 10);
    folder.command("test moth", 0);
    assert!(!said.contains("warning"), "{said}");

    let ignored = folder.read("moth/.gitignore");
    for name in fs::read_dir(inside).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()) {
        let is_ignored = ignored.lines().any(|pattern| name.ends_with(pattern.trim_start_matches(['/', '*'])));
        let is_source = name.starts_with('.') || SOURCES.contains(&name.as_str());
        assert!(is_ignored != is_source, "{name}");
    }
}

#[test]
fn the_reference_is_made_from_the_definitions() {
    let made = reference::page(&fs::read_to_string("src/api/dreamtick.lua").unwrap());
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        fs::write("docs/reference.md", &made).unwrap();
    }
    assert!(fs::read_to_string("docs/reference.md").unwrap() == made, "run this test with UPDATE_REFERENCE=1");
}

#[test]
fn every_link_leads_to_a_file() {
    let pages = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()).chain(["README.md".into()]);
    for page in pages.filter(|path| path.extension().is_some_and(|kind| kind == "md")) {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let file = link.split([')', '#']).next().unwrap();
            let folder = page.parent().unwrap_or(Path::new(""));
            assert!(
                file.is_empty() || file.starts_with("https:") || folder.join(file).exists(),
                "{}: {file}",
                page.display()
            );
        }
    }
}
