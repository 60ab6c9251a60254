//! The terminal. All text passes through here, and a closed pipe is not an error.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use crate::import::Observer;
use crate::wording::printable;

static PRINTING_ERROR: OnceLock<io::Error> = OnceLock::new();

/// A message, on stderr.
pub fn say(message: &str) {
    _ = io::stderr().write_all((printable(message) + "\n").as_bytes());
}

pub fn warn(message: &str) {
    say(&format!("warning: {message}"));
}

/// A result, or what a game has printed, on stdout.
pub fn print(text: &str) {
    if text.is_empty() {
        return;
    }
    let written = io::stdout().write_all(printable(text).as_bytes()).and_then(|()| io::stdout().flush());
    if let Err(error) = written
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        PRINTING_ERROR.get_or_init(|| error);
    }
}

/// Whether all that was printed has been written. A command goes on without its output, and fails at its end.
pub fn check_printed() -> Result<(), String> {
    PRINTING_ERROR.get().map_or(Ok(()), |error| Err(format!("the standard output could not be written: {error}")))
}

/// A bar that shows only on a terminal, and only once the work has taken a while.
pub struct Progress {
    bar: ProgressBar,
}

impl Progress {
    const PATIENCE: Duration = Duration::from_millis(400);

    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{elapsed:>4} [{bar:30}] {pos}/{len} {wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
        let watched = bar.downgrade();
        std::thread::spawn(move || {
            std::thread::sleep(Self::PATIENCE);
            if let Some(bar) = watched.upgrade().filter(|bar| !bar.is_finished()) {
                bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
        Self { bar }
    }

    pub fn set(&self, done: usize, total: usize, doing: &str) {
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        self.bar.set_message(printable(doing));
    }

    /// Takes the bar off the screen while `write` uses it.
    pub fn around(&self, write: impl FnOnce()) {
        self.bar.suspend(write);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Observer for Progress {
    fn warn(&self, message: &str) {
        self.around(|| warn(message));
    }

    fn progress(&self, done: usize, total: usize, name: &str) {
        self.set(done, total, name);
    }
}

/// What an author makes by hand, or keeps.
const PRECIOUS: &str = "lua toml replay cart tmx tmj tsx tsj tx tj world tiled-project json ldtk ldtkl aseprite ase png \
    wav ogg mp3 flac mod xm s3m it tune obj mtl glb gltf ttf otf fnt";

/// Parses the name of a file to write. It refuses one that exists and is plainly of another kind, as after a slip.
pub fn file_of_kind(extension: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let given = path.extension().unwrap_or_default().to_ascii_lowercase();
        if given != extension && PRECIOUS.split(' ').any(|kind| given == kind) && path.is_file() {
            return Err(format!("that would write over a .{} file. Give another name", given.display()));
        }
        Ok(path)
    })
}
