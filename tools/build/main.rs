//! Compiles Lua with the console's overrides, draws the built-in font, and lists the bundled games.
#![expect(clippy::disallowed_methods, reason = "a host")]

mod bundle;
mod font;
mod truetype;

use std::path::{Path, PathBuf};
use std::{env, fs};

const OVERRIDES: &str = "src/lua/c";
const FONT: &str = "tools/build/font.txt";

fn main() {
    println!("cargo:rerun-if-changed={OVERRIDES}");
    println!("cargo:rerun-if-changed={FONT}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let art = fs::read_to_string(FONT).expect("the font's art is in the package");
    fs::write(out.join("builtin.ttf"), font::from_art(&art).to_bytes()).expect("OUT_DIR is writable");
    let package = env::current_dir().expect("cargo starts us in the package");
    fs::write(out.join("bundled.rs"), bundle::listing(&package.join("roms"))).expect("OUT_DIR is writable");
    compile_lua(&package.join(OVERRIDES));
}

fn compile_lua(overrides: &Path) {
    let header = overrides.join("overrides.h").display().to_string().replace('\'', r"'\''");
    let flags = match env::var("CARGO_CFG_TARGET_ENV").as_deref() {
        Ok("msvc") => format!("/std:c11 /fp:precise '/FI{header}'"),
        _ => format!("-ffp-contract=off -fsigned-char -include '{header}'"),
    };
    // `lua_src` takes flags only through the environment.
    let users_flags = env::var("CFLAGS").unwrap_or_default();
    set_env("CC_SHELL_ESCAPED_FLAGS", "1");
    set_env("CFLAGS", &format!("{users_flags} {flags}"));
    let lua = lua_src::Build::new().debug(false).opt_level("2").build(lua_src::Lua55);
    set_env("CFLAGS", &users_flags);

    cc::Build::new()
        .std("c11")
        .opt_level(2)
        .include(lua.include_dir())
        .files(["host.c", "sandbox.c"].map(|name| overrides.join(name)))
        .compile("dreamtick_lua");
    lua.print_cargo_metadata();
}

#[expect(unsafe_code)]
fn set_env(name: &str, value: &str) {
    // SAFETY: the build script has one thread.
    unsafe { env::set_var(name, value) }
}
