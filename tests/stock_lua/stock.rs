//! Unmodified Lua, built from the release that the console's is made from.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use tempfile::TempDir;

const DRIVER: &str = include_str!("stock.c");

static EXECUTABLE: LazyLock<PathBuf> = LazyLock::new(|| {
    // The manifest pins the release.
    let release = include_str!("../../Cargo.toml").lines().find(|line| line.starts_with("lua-src"));
    let mut hasher = DefaultHasher::new();
    (release, DRIVER).hash(&mut hasher);
    let name = format!("stock-lua-{:x}{}", hasher.finish(), env::consts::EXE_SUFFIX);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !path.exists() {
        build(&path);
    }
    path
});

/// All that the `main.lua` in a folder prints in some ticks.
pub fn play(folder: &Path, ticks: usize) -> String {
    let output = Command::new(&*EXECUTABLE).arg(ticks.to_string()).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "stock Lua failed, {}: {}", output.status, output.stderr.escape_ascii());
    String::from_utf8(output.stdout).unwrap().replace("\r\n", "\n")
}

/// Builds elsewhere and then renames, so that another run never finds half a file.
fn build(destination: &Path) {
    let scratch = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let host = host();
    let lua = lua_src::Build::new().target(&host).out_dir(&scratch).debug(false).opt_level("1").build(lua_src::Lua55);
    fs::write(scratch.path().join("stock.c"), DRIVER).unwrap();

    let compiler = cc::Build::new().cargo_metadata(false).target(&host).host(&host).opt_level(1).get_compiler();
    let mut command = compiler.to_command();
    command.current_dir(&scratch).arg("stock.c").arg("-I").arg(lua.include_dir());
    if compiler.is_like_msvc() {
        command.arg(lua.lib_dir().join("lua5.5.lib")).arg("-Festock.exe");
    } else {
        command.arg("-L").arg(lua.lib_dir()).args(["-llua5.5", "-lm", "-o", "stock.exe"]);
    }
    assert!(command.status().unwrap().success(), "{command:?} failed");
    fs::rename(scratch.path().join("stock.exe"), destination).unwrap();
}

/// Cargo tells only build scripts the target.
fn host() -> String {
    let version = Command::new("rustc").arg("-vV").output().unwrap().stdout;
    let version = String::from_utf8(version).unwrap();
    version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap().into()
}
