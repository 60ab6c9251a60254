# What the scripts that build for other systems share. They read it from the project's root.

# Installs those of Debian's packages that are missing.
need_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -q
  $sudo apt-get install -qy --no-install-recommends "$@"
}

# Succeeds if Rust has a target's standard library, or rustup can add it.
has_target() {
  [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1" 2>/dev/null
}

# For where rustup can fetch nothing: puts conda-forge's Rust first on the path. It has a standard library for macOS,
# and the source of one for Windows.
use_conda_rust() {
  local folder=$PWD/target/cross-toolchain version=1.96.0
  [ -x "$folder/bin/cargo" ] || micromamba create -qy -p "$folder" -c conda-forge \
    rust=$version rust-src=$version rust-std-aarch64-apple-darwin=$version
  PATH=$folder/bin:$PATH
}
