//! The trailing table of a call. Asking for an option is what makes it known, so no list of them can fall behind.
#![deny(unsafe_code)]

use arrayvec::ArrayVec;

use super::convert::LONGEST_NAME;
use super::{FromLua, Stack, Table, Value};
use crate::error::{Error, Result};

/// More than any function knows.
const MOST: usize = 32;

/// An option may be asked for twice.
const MOST_ASKED: usize = 40;

/// Each that is given is compared with each that is asked for.
const WORK_PER_OPTION: usize = 6;

#[derive(Default)]
pub struct Options<'f> {
    /// Each is removed as it is asked for.
    given: ArrayVec<(&'f [u8], Value<'f>), MOST>,
    known: ArrayVec<&'static str, MOST_ASKED>,
    /// Some have come from a table before the one that is being read.
    has_earlier: bool,
    malformed: bool,
}

impl<'f> Options<'f> {
    #[inline]
    pub fn get<T: FromLua<'f>>(&mut self, name: &'static str) -> Result<Option<T>> {
        if self.given.is_empty() {
            return Ok(None);
        }
        self.known.push(name);
        let Some(index) = self.given.iter().position(|&(key, _)| key == name.as_bytes()) else { return Ok(None) };
        let value = T::from_lua(self.given.swap_remove(index).1);
        value.map(Some).map_err(|problem| format!("option \"{name}\" {problem}").into())
    }

    /// Refuses an option that has not been asked for. A reader calls this itself if a misspelt option would otherwise
    /// show as a missing one.
    #[inline]
    pub fn finish(&self) -> Result<()> {
        // The least, since the order in which they were found depends on the collector.
        match self.given.iter().map(|&(name, _)| name).min() {
            Some(name) => Err(Error::unknown(
                "option",
                &String::from_utf8_lossy(&name[..name.len().min(LONGEST_NAME)]),
                &self.known,
            )),
            None => Ok(()),
        }
    }

    /// Replaces `target` if the option is given.
    #[inline]
    pub fn read<T: FromLua<'f> + Into<U>, U>(&mut self, name: &'static str, target: &mut U) -> Result<()> {
        if let Some(value) = self.get::<T>(name)? {
            *target = value.into();
        }
        Ok(())
    }
}

impl<'f> Stack<'f> {
    /// Gives `read` the options in an argument that may be left out. One that it does not ask for is a mistake.
    #[inline]
    pub fn options<T>(&self, number: usize, read: impl FnOnce(&mut Options<'f>) -> Result<T>) -> Result<T> {
        self.read_options(self.arg::<Option<Table>>(number)?, read)
    }

    /// Where several tables give an option, the last of them counts.
    #[inline]
    pub fn read_options<'t, T>(
        &self,
        tables: impl IntoIterator<Item = Table<'t>>,
        read: impl FnOnce(&mut Options<'f>) -> Result<T>,
    ) -> Result<T> {
        let mut options = Options::default();
        for table in tables {
            options.has_earlier = !options.given.is_empty();
            self.collect(table, &mut options, |options, key, value| {
                if options.has_earlier {
                    options.given.retain(|(known, _)| !matches!(key, Value::Text(name) if name == *known));
                }
                options.malformed |= !matches!(key, Value::Text(name) if options.given.try_push((name, value)).is_ok());
                !options.malformed
            });
        }
        self.charge(WORK_PER_OPTION * options.given.len());
        if options.malformed {
            return Err("options must be a few named values, as in { name = 1 }".into());
        }
        let result = read(&mut options)?;
        options.finish().map(|()| result)
    }
}
