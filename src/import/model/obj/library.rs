//! MTL files, and which of their lines a material's name stands for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::statements::{Statement, first_word, join_lines, statements};
use crate::edition::Edition;
use crate::import::Result;
use crate::import::files::Files;
use crate::import::text::Source;

pub struct Library {
    source: Source,
    /// Where in the model it is first named.
    pub named_at: usize,
}

/// Those that a model names, in order.
pub fn read_all(files: &Files, model: &Source) -> Result<Vec<Library>> {
    let mut libraries = Vec::new();
    let (mut lines_seen, mut paths_seen) = (BTreeSet::new(), BTreeSet::new());
    for line in statements(model).filter(|line| line.keyword == "mtllib" && lines_seen.insert(line.name())) {
        for path in paths_in(files, line).into_iter().filter(|path| paths_seen.insert(path.clone())) {
            let mut source = files.read_text(&path)?;
            join_lines(&mut source);
            libraries.push(Library { source, named_at: model.offset_of(line.keyword) });
        }
    }
    Ok(libraries)
}

/// The format puts spaces between names, and tools also put them inside names.
fn paths_in(files: &Files, line: Statement) -> Vec<PathBuf> {
    let resolve = |name: &str| files.resolve(line.file(), &|| line.place(), name.trim_matches('"'));
    let missing = match resolve(line.rest) {
        Ok(path) => return vec![path],
        Err(missing) => missing,
    };
    let names = split_after_extensions(line.name());
    let instead = "`mtllib` names one library, whose name ends at \" #\"";
    if names == [line.rest] || !files.follows(Edition::reads_materials_as_written, line.file(), instead) {
        files.warn(missing, "the model is left white");
        return Vec::new();
    }
    let found = |name| resolve(name).map_err(|missing| files.warn(missing, "its materials are left white")).ok();
    names.into_iter().filter_map(found).collect()
}

fn split_after_extensions(mut text: &str) -> Vec<&str> {
    let (mut names, mut unread) = (Vec::new(), text);
    while !unread.is_empty() {
        let (word, rest) = first_word(unread);
        if rest.is_empty() || word.trim_end_matches('"').to_ascii_lowercase().ends_with(".mtl") {
            names.push(text[..text.len() - rest.len()].trim_end());
            text = rest;
        }
        unread = rest;
    }
    names
}

/// The lines of one material. They are only understood once a face uses it, so a flaw in any other does no harm.
pub struct Definition<'a> {
    pub lines: Vec<Statement<'a>>,
    /// Blender writes colours as light, and not as a screen shows them.
    pub is_linear: bool,
    library: usize,
}

#[derive(Default)]
pub struct Definitions<'a> {
    by_name: BTreeMap<&'a str, Definition<'a>>,
    /// From `red` to `red #for the roof`, in case that is a comment.
    whole_names: BTreeMap<&'a str, &'a str>,
    pub library_count: usize,
}

impl<'a> Definitions<'a> {
    pub fn add(&mut self, Library { source, .. }: &'a Library, edition: Edition) {
        let is_linear = source.text.trim_start().starts_with("# Blender");
        let (library, as_written) = (self.library_count, edition.reads_materials_as_written());
        let mut name = "";
        for line in statements(source) {
            if line.keyword == "newmtl" {
                name = if as_written { line.name() } else { line.rest };
                self.whole_names.entry(line.rest).or_insert(name);
            }
            let definition = self.by_name.entry(name).or_insert(Definition { lines: Vec::new(), is_linear, library });
            // By the format, the first library to have a name is the one that counts.
            if definition.library == library || !as_written {
                definition.lines.push(line);
            }
        }
        self.library_count += 1;
    }

    /// The one that a `usemtl` means.
    pub fn find(&self, line: Statement, edition: Edition) -> Option<&Definition<'a>> {
        let name = if edition.reads_materials_as_written() { line.name() } else { line.rest };
        let whole_name = self.whole_names.get(name).copied();
        [Some(name), whole_name, Some(line.rest)].into_iter().find_map(|name| self.by_name.get(name?))
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.by_name.keys().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_libraries_may_hold_spaces() {
        assert_eq!(
            split_after_extensions("a.mtl  old kit.MTL \"b c.mtl\" d"),
            ["a.mtl", "old kit.MTL", "\"b c.mtl\"", "d"]
        );
    }
}
