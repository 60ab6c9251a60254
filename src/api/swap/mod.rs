//! Swaps a new build into a game that is running.
//!
//! It is a three-way merge. Both builds are started afresh, as far as the end of `main.lua`. Where those two differ is
//! what the author has changed, and that is changed in the running game too, unless the game has changed it itself.
//!
//! ```text
//! old build, fresh ─┐
//!                   ├─► merge: what differs, and where that is in the game ─► graft: makes it there ─► relink: every
//! new build, fresh ─┘                                                                          function gets its new code
//! ```

mod graft;
mod kinds;
mod lineage;
mod matching;
mod merge;

use std::collections::{BTreeMap, BTreeSet};

use self::graft::Graft;
use self::kinds::KindFields;
use self::merge::{Three, merge};
use super::{Lua, assets, base, registry};
use crate::cart::Cartridge;
use crate::error::Result;
use crate::game::areas::{self, Destination};
use crate::game::exchange::{self, Renumbering};
use crate::game::{Library, Script, State};
use crate::lua::{Datum, Heap, Object, Sort};

/// A build that has run no further than the bodies of its files.
#[derive(Clone, Copy)]
pub struct Fresh<'h> {
    pub heap: Heap<'h>,
    pub state: &'h State,
    pub started: &'h Started,
}

/// What has come of starting a build.
pub struct Started {
    kinds: KindFields,
    /// The error of each module whose body has failed.
    failures: BTreeMap<String, String>,
}

#[derive(Debug, Default)]
pub struct Swapped {
    pub functions: usize,
    pub values: usize,
    /// What has changed and could not be swapped, each as a clause.
    pub left: BTreeSet<String>,
}

/// What a running game has loaded since it started.
pub struct Loaded {
    modules: Vec<String>,
    /// Only if it has scripts that have run.
    level: Option<(String, Vec<String>)>,
}

impl Loaded {
    pub fn of(heap: Heap, state: &State) -> Self {
        let paths = |is_shared| {
            let modules =
                heap.registry(registry::MODULES).object(Sort::Table).map(|all| all.get(Datum::Bool(is_shared)));
            let entries = modules.and_then(|modules| modules.object(Sort::Table)).into_iter().flat_map(Object::entries);
            let names: BTreeSet<String> =
                entries.filter_map(|(path, _)| Some(path.text()?.strip_suffix(".lua")?.into())).collect();
            Vec::from_iter(names)
        };
        let level = state.library.stage.as_ref().map(|stage| (stage.name.to_string(), paths(false)));
        Self { modules: paths(true), level: level.filter(|(_, modules)| !modules.is_empty()) }
    }
}

/// Starts a build as far as the running game has loaded it, but for `init`.
pub fn start_fresh(lua: &mut Lua, loaded: &Loaded) -> Result<Started> {
    super::install(lua)?;
    base::require_module(lua, "main")?;
    let mut failures = BTreeMap::new();
    let mut require = |lua: &mut Lua, names: &[String]| {
        for name in names {
            let failure = lua.scope(|lua| base::require_module(lua, name).err().map(|error| lua.message_of(error)));
            let still_exists =
                lua.state().library.loaded().any(|(_, assets)| assets.scripts.get(&format!("{name}.lua")).is_some());
            failures.extend(failure.filter(|_| still_exists).map(|message| (format!("{name}.lua"), message)));
        }
    };
    require(lua, &loaded.modules);
    if let Some((level, modules)) = &loaded.level {
        _ = areas::go_to(lua, Destination { level: Some(level), area: None });
        require(lua, modules);
    }
    Ok(Started { kinds: kinds::read_all(lua)?, failures })
}

/// After an error, the console must be restored.
pub fn swap(lua: &mut Lua, cartridge: &Cartridge, [old, new]: [Fresh; 2]) -> Result<Swapped> {
    // One that fails in the old build too needs the game to have begun. Any other is a broken edit.
    if let Some((_, message)) = new.started.failures.iter().find(|(path, _)| !old.started.failures.contains_key(*path))
    {
        return Err(message.as_str().into());
    }
    let mut swapped = Swapped::default();
    let (fuel, machine) = lua.parts();
    let before: Library = exchange::exchange_assets(&mut machine.state, cartridge, &mut swapped.left, fuel)?;
    let mut renumbering = Renumbering::new(&before, cartridge);
    renumbering.follow_in_entities(&mut machine.state)?;
    assets::renumber(lua, &mut renumbering)?;
    kinds::swap(lua, [old, new], &mut swapped)?;
    let (fuel, machine) = lua.parts();
    exchange::renew_terrain(&mut machine.state, &before, fuel)?;

    let freeze = lua.freeze();
    let heap = freeze.heap();
    let mut graft = Graft::new(lua, heap, &before, new)?;
    let roots = roots(graft.lua.state(), Three { old, new, live: heap });
    merge(&mut graft, old, roots, &mut swapped);
    graft.relink(&mut swapped)?;
    kinds::note_hooks(lua);
    name_effects([old, new], &mut swapped);
    lua.reserve_ram().map(|()| swapped)
}

fn export<'h>(heap: Heap<'h>, name: &str) -> Datum<'h> {
    heap.registry(registry::PRELUDE).object(Sort::Table).map_or(Datum::Nil, |exports| exports.field(name))
}

/// Where a game's definitions are, each with what a message calls it.
fn roots<'h>(state: &State, sides: Three<Fresh<'h>, Heap<'h>>) -> Vec<(String, Three<Datum<'h>>)> {
    let Three { old, new, live } = sides;
    let each =
        |find: &dyn Fn(Heap<'h>) -> Datum<'h>| Three { old: find(old.heap), new: find(new.heap), live: find(live) };
    let kind = |heap: Heap<'h>, state: &State, name: &str| {
        let (tables, id) = heap.registry(registry::KINDS).object(Sort::Table).zip(state.kinds.get(name))?;
        Some(tables.get(Datum::Integer(i64::from(id) + 1)))
    };
    let kinds = new.state.kinds.all().iter().map(|it| {
        let [old, new, live] = [(old.heap, old.state), (new.heap, new.state), (live, state)]
            .map(|(heap, state)| kind(heap, state, &it.name).unwrap_or(Datum::Nil));
        (it.name.to_string(), Three { old, new, live })
    });
    let others = [
        ("", each(&|heap| heap.registry(registry::ENTITY_METATABLE))),
        ("", each(&Heap::globals)),
        ("the scene ", each(&|heap| export(heap, "scenes"))),
        ("ui.skin", each(&|heap| export(heap, "skin"))),
    ];
    let modules = ("the module ".into(), each(&|heap| heap.registry(registry::MODULES)));
    kinds.chain(others.map(|(name, three)| (name.into(), three))).chain([modules]).collect()
}

/// What the bodies of the files do, beside defining things, has been done already.
fn name_effects([old, new]: [Fresh; 2], swapped: &mut Swapped) {
    let timers = |fresh: Fresh| {
        let tasks = export(fresh.heap, "tasks").object(Sort::Table).into_iter().flat_map(Object::entries);
        let due = |(_, task): (_, Datum)| task.object(Sort::Table).map(|task| format!("{:?}", task.field("due")));
        tasks.filter_map(due).collect::<Vec<_>>()
    };
    let init = |fresh: Fresh| {
        Some(fresh.heap.globals().object(Sort::Table)?.field("init").object(Sort::Function)?.code()?.hash())
    };
    let changes = [
        (timers(old) != timers(new), "the timers that the body of a file starts are running already"),
        (
            old.started.kinds.spawned != new.started.kinds.spawned,
            "the entities that the body of a file spawns are there already",
        ),
        (init(old) != init(new), "init has run already"),
    ];
    let [before, now] = [old, new].map(|fresh| &fresh.state.library);
    for path in new.started.failures.keys().filter(|path| graft::script(before, path) != graft::script(now, path)) {
        swapped.left.insert(format!("the body of {path} needs the game to have begun, so only its functions are new"));
    }
    let [before, now] = [before, now].map(|library| library.loaded().flat_map(|(_, assets)| assets.data.iter()));
    if swapped.values == 0 && before.ne(now) {
        swapped.left.insert("what a function has had from sys.data stays, until it asks again".into());
    }
    swapped.left.extend(changes.into_iter().filter(|&(has_changed, _)| has_changed).map(|(_, clause)| clause.into()));
}
