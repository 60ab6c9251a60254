//! The text of a game's scripts.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;

use crate::cart::{Assets, Cartridge};
use crate::console::Site;
use crate::error::LoadError;
use crate::lua;

/// By path, the levels' own too.
pub struct Scripts {
    sources: BTreeMap<String, Vec<u8>>,
    heading: Regex,
}

impl Scripts {
    pub fn of(cartridge: &Cartridge) -> Result<Self, LoadError> {
        let mut sources = BTreeMap::new();
        let mut add =
            |assets: &Assets| sources.extend(assets.scripts.iter().map(|(path, text)| (path.into(), text.clone())));
        add(cartridge.shared());
        for index in 0..cartridge.level_names().count() {
            add(&cartridge.bundle(index)?.assets);
        }
        let heading = Regex::new(r"function\s+([\w.:]+)|([\w.]+)\s*=\s*function\b").expect("it is well formed");
        Ok(Self { sources, heading })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.sources.keys().map(String::as_str)
    }

    /// Counted from 1. It is empty if there is no such line.
    pub fn line(&self, path: &str, number: u32) -> String {
        let mut lines = self.sources.get(path).into_iter().flat_map(|source| source.split(|&byte| byte == b'\n'));
        String::from_utf8_lossy(lines.nth((number as usize).wrapping_sub(1)).unwrap_or_default()).into()
    }

    pub fn has_text(&self, path: &str, text: &str) -> bool {
        self.sources.get(path).is_some_and(|source| String::from_utf8_lossy(source).lines().eq(text.lines()))
    }

    /// Those that can run.
    pub fn lines_of_code(&self, path: &str) -> BTreeSet<u32> {
        self.sources.get(path).map(|source| lua::lines_of_code(source)).unwrap_or_default()
    }

    /// As its definition has it, since a hook is called by no name.
    pub fn function_name(&self, site: &Site) -> String {
        match site {
            Site::Builtin(name) => name.clone(),
            Site::Line { function: 0, .. } => "(the body of the file)".into(),
            Site::Line { file, function, .. } => {
                let line = self.line(file, *function);
                let name = self.heading.captures(&line).and_then(|found| found.get(1).or(found.get(2)));
                name.map_or("(a function with no name)", |name| name.as_str()).into()
            }
        }
    }
}
