//! Exact-match edits of Lua's source. One that does not match exactly once stops the build, so an upgrade of Lua
//! cannot lose one in silence.
//!
//! ```text
//! @ lvm.c                    the file that the edits below are for
//! # Why.
//! - luaH_getn(L, h)          the text to find, on one line or several
//! + dt_length(L, h)          what takes its place. $0 stands for the text that was found
//!                            a blank line ends the edit
//! ```

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// The text of each file by its name, with Unix line endings.
pub type Sources = BTreeMap<String, String>;

pub fn read_folder(folder: &Path) -> Sources {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let read = |path: std::path::PathBuf| {
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), text.replace("\r\n", "\n"))
    };
    entries.map(|entry| read(entry.expect("the folder can be listed").path())).collect()
}

/// The error starts with the number of a line of `edits`.
pub fn apply(edits: &str, sources: &mut Sources) -> Result<(), String> {
    let mut file = "";
    let mut old = Vec::new();
    let mut new = Vec::new();
    for (number, line) in (1..).zip(edits.lines().chain([""])) {
        let text = line.get(2..).unwrap_or_default();
        match line.chars().next() {
            Some('#') => {}
            Some('@') => file = text,
            Some('-') => old.push(text),
            Some('+') => new.push(text),
            Some(_) => return Err(format!("{number}: a line starts with @, #, - or +")),
            None if old.is_empty() && new.is_empty() => {}
            None => {
                let source = sources.get_mut(file).ok_or(format!("{number}: Lua has no file \"{file}\""))?;
                replace(source, &old.join("\n"), &new.join("\n")).map_err(|why| format!("{number}: {file} {why}"))?;
                old.clear();
                new.clear();
            }
        }
    }
    Ok(())
}

fn replace(source: &mut String, old: &str, new: &str) -> Result<(), String> {
    let count = source.matches(old).count();
    if count != 1 {
        return Err(format!("has this {count} times, and not once. Read the edit against Lua's source:\n{old}"));
    }
    *source = source.replacen(old, &new.replace("$0", old), 1);
    Ok(())
}
