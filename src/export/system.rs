//! The systems that a game is exported for, and their players.

use std::fmt;
use std::path::Path;

use super::own_game;
use crate::import::read_file;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Windows,
    MacOs,
    Linux,
}

impl System {
    pub fn this() -> Option<Self> {
        [Self::Windows, Self::MacOs, Self::Linux].into_iter().find(|system| system.name() == std::env::consts::OS)
    }

    /// As `--for` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Windows => "windows",
            Self::MacOs => "macos",
            Self::Linux => "linux",
        }
    }

    fn of_executable(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [b'M', b'Z', ..] => Some(Self::Windows),
            // Mach-O for one processor, and for several.
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Some(Self::MacOs),
            [0x7f, b'E', b'L', b'F', ..] => Some(Self::Linux),
            _ => None,
        }
    }

    fn how_to_get_a_player(self) -> String {
        format!(
            "A player is the `dreamtick` executable for {self}, of this release or a later one. Run `cargo build --release` \
             in Dreamtick's source on {self}, or take `dreamtick-{}` from a run of the source's GitHub workflow",
            self.name()
        )
    }

    /// The file that is given, or else this very executable.
    pub fn player(self, given: Option<&Path>, warn: impl Fn(&str)) -> Result<Vec<u8>, String> {
        let how = self.how_to_get_a_player();
        let path = match given {
            Some(path) => path.into(),
            None if Self::this() != Some(self) => return Err(format!("a game for {self} needs --player FILE. {how}")),
            None if !cfg!(feature = "desktop") => {
                return Err(format!("this console was built without a window, so give --player FILE. {how}"));
            }
            None => std::env::current_exe().map_err(|error| format!("the console cannot find itself: {error}"))?,
        };
        let refusal = |problem: &str| format!("{}: {problem}. {how}", path.display());
        let bytes = read_file(&path).map_err(|problem| refusal(&problem))?;
        match Self::of_executable(&bytes) {
            None => return Err(refusal("this is not an executable. If it is an archive, unpack it")),
            Some(other) if other != self => return Err(refusal(&format!("this runs on {other}, not on {self}"))),
            Some(_) if own_game::is_in(&bytes) => return Err(refusal("this has a game in it already")),
            Some(_) if !own_game::is_player(&bytes) => warn(&refusal("this does not look like a player with a window")),
            Some(_) => {}
        }
        Ok(bytes)
    }
}

impl fmt::Display for System {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Windows => "Windows",
            Self::MacOs => "macOS",
            Self::Linux => "Linux",
        })
    }
}
