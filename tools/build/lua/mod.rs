//! Compiles Lua: the source of the `lua-src` crate, with the console's edits, and the console's own C.

mod edits;
mod locate;

use std::path::Path;
use std::{env, fs};

pub use self::locate::play_part;

const OUR_C: &str = "src/lua/c";
const EDITS: &str = "src/lua/edits";

pub fn compile(out: &Path) {
    println!("cargo:rerun-if-changed={OUR_C}");
    println!("cargo:rerun-if-changed={EDITS}");
    let mut sources = edits::read_folder(&locate::source_folder(out));
    for (name, text) in edits::read_folder(Path::new(EDITS)) {
        edits::apply(&text, &mut sources).unwrap_or_else(|problem| panic!("{EDITS}/{name}:{problem}"));
    }
    let edited = out.join("lua");
    fs::create_dir_all(&edited).expect("OUT_DIR is writable");
    for (name, text) in sources {
        fs::write(edited.join(name), text).expect("OUT_DIR is writable");
    }

    let mut build = cc::Build::new();
    build.std("c11").opt_level(2).warnings(false).include(&edited).file(Path::new(OUR_C).join("all.c"));
    if build.get_compiler().is_like_msvc() {
        build.flag("/fp:precise");
    } else {
        // A fused multiply and add rounds once where two operations round twice, and `char` is unsigned on ARM.
        build.flags(["-ffp-contract=off", "-fsigned-char", "-Werror=implicit-function-declaration"]);
    }
    if env::var_os("CARGO_CFG_UNIX").is_some() {
        build.define("LUA_USE_POSIX", None);
    }
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        bring_own_c_library(&mut build, &edited);
    }
    build.compile("dreamtick_lua");
}

fn bring_own_c_library(build: &mut cc::Build, headers: &Path) {
    for name in ["assert", "errno", "locale", "math", "setjmp", "signal", "stdio", "stdlib", "string", "time"] {
        fs::write(headers.join(format!("{name}.h")), "#include \"bare.h\"\n").expect("OUT_DIR is writable");
    }
    build.include(OUR_C).file(Path::new(OUR_C).join("jump.c"));
    build.flags(["-nostdlibinc", "-msimd128", "-mbulk-memory", "-mnontrapping-fptoint"]);
    build.flags(["-mexception-handling", "-mllvm", "-wasm-enable-sjlj"]);
}
