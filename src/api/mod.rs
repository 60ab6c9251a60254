//! The functions that games call: arguments in, results out, and no rules of the game. There is a file or folder for
//! each Lua module.
//!
//! To add one, write `fn name(lua: &mut Lua) -> Result<Reply>`, list it in its module's `natives!`, and describe it
//! in `dreamtick.lua`. A test holds the two lists equal.

/// Lists functions under the names that they have in Rust.
macro_rules! natives {
    ($prefix:literal: $($function:ident),+ $(,)?) => {
        &[$($crate::api::Native { name: concat!($prefix, stringify!($function)), run: $function }),+]
    };
}

mod arguments;
mod assets;
mod audio;
mod base;
mod canvas;
mod data;
mod figures;
mod fx;
mod gfx;
mod input;
pub mod inspect;
mod level;
mod light;
mod log;
mod modelling;
mod models;
mod posture;
mod save;
mod script;
mod scripted;
mod space;
mod sprite;
pub mod swap;
mod sys;
mod test;
mod text;
mod triangle;
mod ui;
mod world;

#[cfg(feature = "editor")]
pub use self::world::kind_fields;
use crate::error::Result;
use crate::game::{self, Machine, Script};
use crate::lua::{self, Datum, Host, Registry, Reply};

type Lua<'f> = lua::Lua<'f, Machine>;
type Native = lua::Native<Machine>;

/// The API with LuaLS annotations, for editors.
pub const DEFINITIONS: &str = include_str!("dreamtick.lua");

/// The tables that the API keeps out of a game's reach.
mod registry {
    use crate::lua::Registry;

    pub const MODULES: Registry = Registry(1);
    pub const HANDLES: Registry = Registry(2);
    /// Of handles, by the asset's noun.
    pub const METATABLES: Registry = Registry(3);
    /// The functions that the console's own Lua offers to Rust.
    pub const PRELUDE: Registry = Registry(4);
    /// The table of each entity by its slot, and of each kind by its id, both counted from 1.
    pub const ENTITIES: Registry = Registry(5);
    pub const KINDS: Registry = Registry(6);
    pub const ENTITY_METATABLE: Registry = Registry(7);
    pub const ENTITY_METHODS: Registry = Registry(8);
    /// Those that only entities in space have.
    pub const METHODS_IN_SPACE: Registry = Registry(9);
    /// What a debugger is watching.
    pub const WATCHED: Registry = Registry(10);
}

const NATIVES: &[&[Native]] = &[
    base::NATIVES,
    audio::NATIVES,
    gfx::NATIVES,
    figures::NATIVES,
    canvas::NATIVES,
    sprite::NATIVES,
    text::NATIVES,
    triangle::NATIVES,
    space::NATIVES,
    models::NATIVES,
    modelling::NATIVES,
    light::NATIVES,
    fx::NATIVES,
    input::NATIVES,
    level::NATIVES,
    save::NATIVES,
    sys::NATIVES,
    test::NATIVES,
    #[cfg(test)]
    test::planted::NATIVES,
    log::NATIVES,
    world::NATIVES,
];

/// Runs `main.lua` and then `init`, before the first tick.
pub fn boot(lua: &mut Lua) -> Result<()> {
    install(lua)?;
    base::require_module(lua, "main")?;
    script::call_global(lua, "init")?;
    game::return_to_screen(lua)
}

/// Runs one tick, once the machine has begun it.
pub fn tick(lua: &mut Lua) -> Result<()> {
    /// Letting go takes a whole collection, so it is done only once a second.
    /// Games can see when, so this never changes.
    const TICKS_BETWEEN_LETTING_GO: u64 = 60;
    if lua.state().tick.is_multiple_of(TICKS_BETWEEN_LETTING_GO) {
        lua.let_weak_tables_go();
    }
    game::tick(lua)?;
    scripted::resume(lua)?;
    game::return_to_screen(lua)
}

fn install(lua: &mut Lua) -> Result<()> {
    let globals = lua.globals();
    let in_space = lua.state().library.edition().has_bodies_in_space().then_some(world::space::NATIVES);
    for native in NATIVES.iter().copied().chain(in_space).flatten() {
        lua.scope(|lua| {
            let mut path = native.name.split('.');
            let name = path.next_back().expect("a split has a part");
            let module = path.fold(globals, |outer, name| lua.subtable(outer, name));
            lua.set(module, name, lua.new_function(native));
        });
    }
    lua.send_warnings_to(lua.new_function(&Native { name: "warn", run: log::warn }));
    assets::install(lua);
    world::install(lua)?;
    sys::install(lua)?;
    ui::install(lua)?;
    scripted::install(lua)
}

impl Host for Machine {
    const HOLDINGS: &[(Registry, &str)] =
        &[(registry::ENTITIES, "entities"), (registry::KINDS, "kinds"), (registry::MODULES, "modules")];

    fn glance(lua: &Lua, value: Datum) -> String {
        inspect::glance(lua, value)
    }

    #[inline]
    fn run(lua: &mut Lua, native: &Native) -> Result<Reply> {
        if lua.machine().output.origins.is_some() { run_traced(lua, native) } else { (native.run)(lua) }
    }

    #[inline]
    fn quick_number(&mut self, table: u64, key: usize) -> Option<&mut f64> {
        self.state.quick_number(table, key)
    }
}

/// Notes which line the commands come from that a function draws.
#[cold]
fn run_traced(lua: &mut Lua, native: &Native) -> Result<Reply> {
    // Finding the line is free, since a traced run must spend what any other does.
    let fuel = lua.fuel().left();
    let place = lua.caller().map_or_else(|| "the console".into(), |location| location.to_string());
    lua.fuel().set(fuel);
    let origin = if native.name.is_empty() { place } else { format!("{place} ({})", native.name) };

    let output = &mut lua.machine().output;
    let commands = output.screen().command_count();
    output.origins.as_mut().expect("it is traced").enter(commands, origin);
    let result = (native.run)(lua);
    let output = &mut lua.machine().output;
    let commands = output.screen().command_count();
    output.origins.as_mut().expect("it is traced").leave(commands);
    result
}
