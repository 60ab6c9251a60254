//! Makes values of the new build in the running game, and gives the game's functions their new code.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lineage::{Mark, Text, Written, mark};
use super::{Fresh, Swapped};
use crate::api::assets::asset_name;
use crate::api::inspect::value_of;
use crate::api::{Lua, assets};
use crate::error::Result;
use crate::game::Library;
use crate::lua::{Code, Datum, Depth, Heap, Object, Sort, Value};

/// Of tables in tables.
const DEEPEST: usize = 100;

/// Somewhere in the running game that holds a value.
#[derive(Clone, Copy)]
pub enum Place<'h> {
    Entry(Object<'h>, Datum<'h>),
    Metatable(Object<'h>),
    Cell(Object<'h>),
}

/// Both texts are compiled in the running game. A file that is new, or has gone, lacks one.
pub struct File<'h> {
    old: Option<Text<'h>>,
    new: Option<Text<'h>>,
    has_changed: bool,
    successors: FxHashMap<Mark, Mark>,
}

pub type Files<'h> = BTreeMap<&'h str, File<'h>>;

/// The cell of each `local` at the top of a file, by that file and its name.
pub type Variables<'h> = BTreeMap<(&'h str, &'h str), Object<'h>>;

fn written<'a, 'h>(files: &'a Files<'h>, code: Code, is_new: bool) -> Option<&'a Written<'h>> {
    let file = files.get(code.file()?)?;
    if is_new { &file.new } else { &file.old }.as_ref()?.functions.get(&mark(code))
}

pub fn script<'a>(library: &'a Library, path: &str) -> Option<&'a [u8]> {
    library.loaded().find_map(|(_, assets)| assets.scripts.get(path)).map(Vec::as_slice)
}

pub fn variables_of<'h>(heap: Heap<'h>, files: &Files<'h>, is_new: bool) -> Variables<'h> {
    let (mut variables, mut seen) = (Variables::new(), FxHashSet::default());
    for function in heap.objects() {
        let Some(code) = function.code().filter(|&code| seen.insert(code)) else { continue };
        let Some((file, written)) = code.file().zip(written(files, code, is_new)) else { continue };
        for ((name, cell), _) in function.captured().zip(&written.of_file).filter(|(_, is_of_file)| **is_of_file) {
            variables.entry((file, name)).or_insert(cell);
        }
    }
    variables
}

pub struct Graft<'a, 'f, 'h> {
    pub lua: &'a mut Lua<'f>,
    heap: Heap<'h>,
    pub new: Fresh<'h>,
    pub files: Files<'h>,
    /// Of the running game, and of the new build.
    pub variables: Variables<'h>,
    pub new_variables: Variables<'h>,
    /// From objects of the new build to those of the running game.
    pub counterparts: FxHashMap<Object<'h>, Object<'h>>,
    /// What takes the place of each function that has been looked at, if anything does.
    replacements: FxHashMap<Object<'h>, Option<Object<'h>>>,
    /// The same for their code, with whether it does anything else.
    successors: FxHashMap<Code<'h>, Option<[Written<'h>; 2]>>,
}

impl<'a, 'f: 'h, 'h> Graft<'a, 'f, 'h> {
    /// `before` is the game's library as it was. A file whose syntax is wrong is an error.
    pub fn new(lua: &'a mut Lua<'f>, heap: Heap<'h>, before: &Library, new: Fresh<'h>) -> Result<Self> {
        let mut files = Files::new();
        let now = lua.host().state.library.clone();
        for path in [heap, new.heap].into_iter().flat_map(Heap::objects).filter_map(|it| it.code()?.file()) {
            if !files.contains_key(path) {
                let mut compile = |source: &[u8]| {
                    let body = Value::Function(lua.compile(&format!("@{path}"), source)?);
                    let code = heap.peek(lua, body).object(Sort::Function).and_then(Object::code);
                    Result::Ok(Text::new(code.expect("it is a function of Lua's"), source))
                };
                let sources = [before, &now].map(|library| script(library, path));
                let (old, new) = (sources[0].map(&mut compile).transpose()?, sources[1].map(&mut compile).transpose()?);
                let successors =
                    old.as_ref().zip(new.as_ref()).map(|(old, new)| old.successors(new)).unwrap_or_default();
                files.insert(path, File { old, new, has_changed: sources[0] != sources[1], successors });
            }
        }
        Ok(Self {
            variables: variables_of(heap, &files, false),
            new_variables: variables_of(new.heap, &files, true),
            lua,
            heap,
            new,
            files,
            counterparts: Default::default(),
            replacements: Default::default(),
            successors: Default::default(),
        })
    }

    /// `old` is of the old build, and `other` of the new one, or else of the running game.
    pub fn is_same_code(&self, old: Code, other: Code, is_of_new: bool) -> bool {
        let file = old.file().and_then(|path| self.files.get(path)).filter(|_| is_of_new);
        let wanted = file.map_or(Some(mark(old)), |file| file.successors.get(&mark(old)).copied());
        old.file() == other.file() && wanted == Some(mark(other))
    }

    pub fn set(&mut self, place: Place<'h>, value: Datum<'h>) {
        self.lua.scope(|lua| match (place, value_of(lua, value)) {
            (Place::Cell(cell), value) => lua.set_slot(cell, 0, value),
            (Place::Entry(table, key), value) => {
                if let Value::Table(table) = lua.value_of(table) {
                    lua.set_any(table, value_of(lua, key), value);
                }
            }
            (Place::Metatable(table), metatable) => {
                if let (Value::Table(table), Value::Table(metatable)) = (lua.value_of(table), metatable) {
                    lua.set_metatable(table, metatable);
                }
            }
        });
    }

    /// Gives a value of the new build as one of the running game. An error names what cannot be made.
    pub fn copy(&mut self, value: Datum<'h>, depth: usize) -> std::result::Result<Datum<'h>, &'static str> {
        match value {
            Datum::Handle(handle) => {
                let [theirs, ours] =
                    [&self.new.state.library, &self.lua.host().state.library].map(|it| asset_name(it, handle));
                let is_loaded = ours.1.is_some() && ours == theirs;
                is_loaded
                    .then(|| self.lua.scope(|lua| assets::open_handle(lua, handle)))
                    .map(|()| value)
                    .ok_or("a canvas or a made model")
            }
            Datum::Object(object) => self.copy_object(object, depth + 1).map(Datum::Object),
            _ => Ok(value),
        }
    }

    fn copy_object(&mut self, object: Object<'h>, depth: usize) -> std::result::Result<Object<'h>, &'static str> {
        if let Some(&known) = self.counterparts.get(&object) {
            return Ok(known);
        }
        let copied = match object.sort() {
            _ if depth > DEEPEST => Err("tables that nest too deeply"),
            Sort::Primitive => Ok(object),
            Sort::Table if self.new.state.proxies.get(object.identity()).is_some() => Err("a new entity"),
            Sort::Table => self.copy_table(object, depth),
            Sort::Cell => {
                let cell = self.lua.new_cell(self.heap);
                self.counterparts.insert(object, cell);
                self.copy(object.content(), depth).map(|value| self.set(Place::Cell(cell), value)).map(|()| cell)
            }
            Sort::Function => self.copy_function(object, depth),
            _ => Err("a coroutine, or a function that the console has made"),
        };
        // What is half made must not be found by the next that needs it.
        copied.inspect_err(|_| _ = self.counterparts.remove(&object))
    }

    fn copy_table(&mut self, source: Object<'h>, depth: usize) -> std::result::Result<Object<'h>, &'static str> {
        let table = self.lua.new_table_in(self.heap);
        self.counterparts.insert(source, table);
        let mut entries: Vec<_> = source.entries().collect();
        entries.sort_by(|one, other| one.0.order(other.0));
        for (key, value) in entries {
            let (key, value) = (self.copy(key, depth)?, self.copy(value, depth)?);
            self.set(Place::Entry(table, key), value);
        }
        let metatable = self.copy(source.content(), depth)?;
        self.set(Place::Metatable(table), metatable);
        Ok(table)
    }

    fn copy_function(&mut self, source: Object<'h>, depth: usize) -> std::result::Result<Object<'h>, &'static str> {
        let code = source.code().expect("it is a function of Lua's");
        let written = written(&self.files, code, true).cloned().ok_or("a function that is not written in a file")?;
        let mut cells = Vec::new();
        for ((name, cell), is_of_file) in source.captured().zip(&written.of_file) {
            let known = code.file().filter(|_| *is_of_file).and_then(|file| self.variables.get(&(file, name)).copied());
            let is_shared = code.file().is_some_and(|file| self.new_variables.get(&(file, name)) == Some(&cell));
            cells.push(known.filter(|_| is_shared).map_or_else(|| self.copy_object(cell, depth), Ok)?);
        }
        // A function that calls itself has been made by now, on the way through its own cell.
        Ok(*self.counterparts.entry(source).or_insert_with(|| self.lua.new_closure(written.code, &cells)))
    }

    /// Of a function of the running game whose file has changed: what it is in the old text, and in the new.
    fn successor(&mut self, code: Code<'h>) -> Option<[Written<'h>; 2]> {
        let files = &self.files;
        let find = || {
            let file = files.get(code.file()?).filter(|file| file.has_changed)?;
            let is_new = |text: &Text| text.functions.get(&mark(code)).is_some_and(|written| written.code == code);
            let new =
                file.new.as_ref().filter(|text| !is_new(text))?.functions.get(file.successors.get(&mark(code))?)?;
            Some([written(files, code, false)?.clone(), new.clone()])
        };
        self.successors.entry(code).or_insert_with(find).clone()
    }

    /// A function of the old text that the game still holds, and that nothing in the new text is known to stand for.
    fn name_if_orphaned(&self, code: Code<'h>) -> Option<String> {
        let (path, file) = self.files.get_key_value(code.file()?).filter(|(_, file)| file.has_changed)?;
        let is_orphaned = written(&self.files, code, false).is_some() && !file.successors.contains_key(&mark(code));
        is_orphaned.then(|| format!("the function that was at {path}:{} has no match in the new text", code.lines()[0]))
    }

    /// It has the new code, and the same variables.
    fn replacement(&mut self, value: Datum<'h>, swapped: &mut Swapped) -> Option<Object<'h>> {
        let function = value.object(Sort::Function)?;
        if let Some(&known) = self.replacements.get(&function) {
            return known;
        }
        let Some([old, new]) = self.successor(function.code()?) else {
            swapped.left.extend(self.name_if_orphaned(function.code()?));
            return None;
        };
        let file = new.code.file()?;
        let mut cell_for = |name: &'h str, is_of_file: bool| {
            let own = function
                .captured()
                .zip(&old.of_file)
                .find(|&((other, _), &of_file)| (other, of_file) == (name, is_of_file));
            let of_file = || self.variables.get(&(file, name)).copied().filter(|_| is_of_file);
            own.map(|((_, cell), _)| cell)
                .or_else(of_file)
                .or_else(|| {
                    let source = *self.new_variables.get(&(file, name)).filter(|_| is_of_file)?;
                    self.copy_object(source, 0).ok()
                })
                .ok_or(name)
        };
        let cells: std::result::Result<Vec<_>, _> =
            new.code.captures().zip(&new.of_file).map(|(it, &of_file)| cell_for(it.name, of_file)).collect();
        let place = format!("{file}:{}", new.code.lines()[0]);
        let cells = cells
            .map_err(|name| swapped.left.insert(format!("the function at {place} needs `{name}`, which is not there")));
        let replacement = cells.ok().map(|cells| self.lua.new_closure(new.code, &cells));
        self.replacements.insert(function, replacement);
        replacement
    }

    /// Puts each function's replacement wherever the function is held.
    pub fn relink(mut self, swapped: &mut Swapped) -> Result<()> {
        let (mut waiting, mut seen) = (vec![self.heap.root()], FxHashSet::default());
        while let Some(object) = waiting.pop() {
            // Rust's own values are on the stack of the thread that runs.
            if !seen.insert(object) || object == self.heap.thread() {
                continue;
            }
            for (key, value) in object.entries().collect::<Vec<_>>() {
                let [new_key, new_value] =
                    [key, value].map(|held| self.replacement(held, swapped).map_or(held, Datum::Object));
                if new_key.object(Sort::Function) != key.object(Sort::Function) {
                    self.set(Place::Entry(object, key), Datum::Nil);
                }
                if [new_key, new_value].iter().any(|held| held.object(Sort::Function).is_some()) {
                    self.set(Place::Entry(object, new_key), new_value);
                }
            }
            for (index, held) in
                object.slots().enumerate().filter(|_| matches!(object.sort(), Sort::Cell | Sort::Coroutine))
            {
                if let Some(function) = self.replacement(held, swapped) {
                    self.lua.scope(|lua| lua.set_slot(object, index, lua.value_of(function)));
                }
            }
            if object.is_waiting() {
                self.name_stale_calls(object, swapped);
            }
            let held = object.entries().flat_map(<[Datum; 2]>::from).chain(object.slots());
            waiting.extend(held.filter_map(|held| if let Datum::Object(object) = held { Some(object) } else { None }));
        }
        let changed = self.successors.values().flatten().filter(|[old, new]| old.code.hash() != new.code.hash());
        swapped.functions += changed.map(|[_, new]| new.code).collect::<FxHashSet<_>>().len();
        self.lua.fuel().check()
    }

    fn name_stale_calls(&mut self, coroutine: Object<'h>, swapped: &mut Swapped) {
        let codes: Vec<Code> =
            self.lua.frames(coroutine, Depth::Places).filter_map(|frame| frame.function.code()).collect();
        for [old, new] in codes.into_iter().filter_map(|code| self.successor(code)) {
            if let Some(file) = new.code.file().filter(|_| old.code.hash() != new.code.hash()) {
                swapped.left.insert(format!(
                    "a coroutine finishes the function at {file}:{} in its old code",
                    new.code.lines()[0]
                ));
            }
        }
    }
}
