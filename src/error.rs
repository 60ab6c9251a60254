//! What goes wrong, as data. A tool that needs the kind or the place of an error reads it here, never from the text.

use std::fmt::{self, Display};

use crate::wording;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A Lua error that nothing caught.
    Script,
    Cpu,
    Ram,
    DisplayList,
    /// A `test.never` came true.
    Never,
    /// A file cannot be used: a source, a cartridge, a card or a replay.
    File,
    /// The console itself has a bug.
    Panic,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    /// Counted from 1. A binary file has none.
    pub line: Option<u32>,
}

impl Location {
    pub fn file(file: impl Display) -> Self {
        Self { file: file.to_string(), line: None }
    }

    pub fn line(file: impl Display, line: u32) -> Self {
        Self { file: file.to_string(), line: Some(line) }
    }
}

impl Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}:{line}", self.file),
            None => out.write_str(&self.file),
        }
    }
}

/// One error, as a person is told it and as a tool sorts it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub kind: Kind,
    pub location: Option<Location>,
    /// The whole message. It starts with the location, unless a script raised it and chose otherwise.
    pub text: String,
}

impl Diagnostic {
    pub fn new(kind: Kind, cause: impl Display) -> Self {
        Self { kind, location: None, text: cause.to_string() }
    }

    /// Places it, unless it has a place already or there is none to give.
    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        match (&self.location, location.into()) {
            (None, Some(location)) => {
                Self { kind: self.kind, text: format!("{location}: {}", self.text), location: Some(location) }
            }
            _ => self,
        }
    }
}

/// Why a cartridge, or the folder or file that it is made from, cannot be used.
///
/// Its text names the file, the place in it, the cause and where there is one, the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError(pub(crate) Diagnostic);

impl LoadError {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(Diagnostic::new(Kind::File, cause))
    }

    pub(crate) fn at(self, location: Location) -> Self {
        Self(self.0.at(location))
    }

    pub(crate) fn in_file(self, path: &std::path::Path) -> Self {
        self.at(Location::file(path.display()))
    }
}

impl Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.text)
    }
}

impl std::error::Error for LoadError {}

pub type Result<T> = std::result::Result<T, Error>;

/// Why a call into the running machine has failed. It is boxed, since every Lua function returns one.
#[derive(Debug)]
pub enum Error {
    /// It becomes an ordinary Lua error at the caller's line.
    Mistake(Box<Mistake>),
    /// It stops the console, and `pcall` cannot catch it.
    Fault(Box<Diagnostic>),
    /// The tick's CPU is spent, or a fault has stopped the machine already and taken what was left.
    OutOfFuel,
    /// A script that the machine called has failed, and its error goes on up.
    Thrown,
}

/// Something that a script asked for and cannot have.
#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    /// The CPU that writing the message took. A script may catch the error and ask again, for ever.
    pub work: usize,
}

impl Error {
    pub fn fault(kind: Kind, cause: impl Display) -> Self {
        Self::Fault(Box::new(Diagnostic::new(kind, cause)))
    }

    /// A name that is not among those `known`, with the nearest that is.
    #[cold]
    pub fn unknown<T: AsRef<str>>(what: &str, wanted: &str, known: impl IntoIterator<Item = T>) -> Self {
        let (message, work) = wording::unknown_with_work(what, wanted, known);
        Self::Mistake(Box::new(Mistake { message, work }))
    }

    /// Rewrites the message of a mistake, to say whose it is. Any other error passes as it is.
    pub fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        if let Self::Mistake(mistake) = &mut self {
            mistake.message = reword(&mistake.message);
        }
        self
    }
}

/// Finds a name among a fixed set.
#[inline]
pub fn choose<T: Copy>(what: &str, wanted: &str, choices: &[(&str, T)]) -> Result<T> {
    match choices.iter().find(|(name, _)| *name == wanted) {
        Some(&(_, choice)) => Ok(choice),
        None => Err(Error::unknown(what, wanted, choices.iter().map(|(name, _)| name))),
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::Mistake(Box::new(Mistake { message, work: 0 }))
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::Fault(Box::new(error.0))
    }
}
