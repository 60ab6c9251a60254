//! Finds the source inside the `lua-src` crate, wherever Cargo has put it: a registry, a vendor folder or a patch.
//!
//! The crate only offers to compile it. So it is asked to, with this very program as its C compiler, which notes the
//! path of the first file and fails. That takes two more processes, since the compiler is named in the environment.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

/// Set in both of those processes, to the file that the path is written to.
const ANSWER: &str = "DREAMTICK_LUA_SOURCE_ANSWER";

/// Any that the crate knows will do, since nothing is compiled.
const TARGET: &str = "x86_64-unknown-linux-gnu";

pub fn source_folder(out: &Path) -> PathBuf {
    let answer = out.join("lua-source-folder");
    let this = env::current_exe().expect("the build script knows its own path");
    let asked = Command::new(&this)
        .envs([(ANSWER, &answer), (&format!("CC_{TARGET}"), &this)])
        .env_remove("RUSTC_WRAPPER")
        .output()
        .expect("the build script can run itself");
    let said = String::from_utf8_lossy(&asked.stderr);
    let folder = fs::read_to_string(&answer).unwrap_or_else(|_| panic!("lua-src did not name its source:\n{said}"));
    fs::remove_file(&answer).expect("OUT_DIR is writable");
    folder.into()
}

/// Does nothing in the build script itself. In the other two processes it does their part, and never returns.
pub fn play_part() {
    let Some(answer) = env::var_os(ANSWER) else { return };
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    if arguments.is_empty() {
        _ = lua_src::Build::new().target(TARGET).try_build(lua_src::Lua55).inspect_err(|error| eprintln!("{error}"));
    }
    if let Some(folder) = arguments.iter().find(|path| path.ends_with("lapi.c")).and_then(|file| file.parent()) {
        fs::write(answer, folder.to_string_lossy().as_bytes()).expect("OUT_DIR is writable");
    }
    process::exit(1);
}
