//! The table of layers in `docs/architecture.md`, against the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// By module of `src/`, the others that it names.
type Uses = BTreeMap<String, BTreeSet<String>>;

/// Each module's row, counted from the top.
fn rows() -> BTreeMap<&'static str, usize> {
    let lines = include_str!("../../docs/architecture.md").lines();
    let table = lines.skip_while(|line| !line.starts_with("| In `src/`")).skip(2);
    let cells = table.map_while(|line| line.split('|').nth(1)).enumerate();
    cells.flat_map(|(row, cell)| cell.split('`').skip(1).step_by(2).map(move |name| (name, row))).collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => vec![path.into()],
        Err(_) => Vec::new(),
    }
}

/// The first word of each path that starts with `root`, and of each in braces after it.
fn named_after(root: &str, code: &str) -> Vec<String> {
    let word = |text: &str| text.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let words = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(word).collect(),
        None => vec![word(rest)],
    };
    code.split(root).skip(1).flat_map(words).collect()
}

/// Tests may use anything, and so may the links in a comment.
fn uses() -> Uses {
    let mut uses = Uses::new();
    for file in rust_files(Path::new("src")).iter().filter(|file| !file.to_string_lossy().ends_with("tests.rs")) {
        let parts: Vec<_> = file.iter().skip(1).map(|part| part.to_str().unwrap().trim_end_matches(".rs")).collect();
        let text = fs::read_to_string(file).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        let depth = parts.iter().filter(|&&part| part != "mod").count();
        let named = [named_after("crate::", &code), named_after(&"super::".repeat(depth), &code)].concat();
        uses.entry(parts[0].into()).or_default().extend(named.into_iter().filter(|name| name != parts[0]));
    }
    uses.retain(|module, _| !matches!(module.as_str(), "lib" | "main"));
    uses
}

fn breaches(uses: &Uses) -> Vec<String> {
    let rows = rows();
    let mut breaches = Vec::new();
    for (module, used) in uses {
        for other in used {
            match rows.get(other.as_str()) {
                None => breaches.push(format!("{module} takes {other} from the crate's root, and not from its module")),
                Some(&row) if row <= rows[module.as_str()] => breaches.push(format!("{module} uses {other}")),
                Some(_) => {}
            }
        }
    }
    breaches
}

#[test]
fn the_table_lists_every_module() {
    assert_eq!(rows().keys().collect::<Vec<_>>(), uses().keys().collect::<Vec<_>>());
}

#[test]
fn each_module_uses_only_the_rows_below_it() {
    assert_eq!(breaches(&uses()), [""; 0]);
}

#[test]
fn a_planted_use_is_found() {
    let planted = named_after("crate::", "use crate::{error, game::Machine}; fn f(_: crate::api::Lua) {}");
    assert_eq!(breaches(&[("lua".into(), planted.into_iter().collect())].into()), ["lua uses api", "lua uses game"]);
}
