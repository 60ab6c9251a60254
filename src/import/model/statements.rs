//! The lines of OBJ and MTL files.

use std::fmt::Display;

use crate::error::LoadError;
use crate::error::Location;
use crate::import::Result;
use crate::import::text::Source;
use crate::wording::shortened;

/// A keyword, and what follows it.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    source: &'a Source,
    pub keyword: &'a str,
    pub rest: &'a str,
}

/// Joins each line that ends in a backslash to the next. The line break moves to the end, so that later lines keep
/// their numbers.
pub fn join_lines(source: &mut Source) {
    let (mut joined, mut owed) = (String::with_capacity(source.text.len()), 0);
    for line in source.text.lines() {
        let continued = line.trim_end().strip_suffix('\\').filter(|_| !line.trim_start().starts_with('#'));
        joined += continued.unwrap_or(line);
        owed += 1;
        match continued {
            Some(_) => joined.push(' '),
            None => joined.extend(std::iter::repeat_n('\n', std::mem::take(&mut owed))),
        }
    }
    source.text = joined;
}

pub fn statements(source: &Source) -> impl Iterator<Item = Statement<'_>> {
    source.text.lines().filter_map(move |line| {
        // A # inside a word is part of a name.
        let is_comment = |&at: &usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
        let line = line[..line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len())].trim();
        let (keyword, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
        (!keyword.is_empty()).then(|| Statement { source, keyword, rest: rest.trim_start() })
    })
}

impl Statement<'_> {
    pub fn place(&self) -> Location {
        self.source.place(self.source.offset_of(self.keyword))
    }

    pub fn error(&self, message: impl Display) -> LoadError {
        self.source.syntax_error(self.source.offset_of(self.keyword), message)
    }

    /// At least `least` numbers, and how many there are. The rest of the array is 0.
    pub fn numbers(&self, least: usize) -> Result<([f32; 7], usize)> {
        let (mut numbers, mut count) = ([0.0; 7], 0);
        for (number, word) in numbers.iter_mut().zip(self.rest.split_whitespace()) {
            *number = word.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
                let hint = if word.contains(',') { ". Write a decimal point, not a comma" } else { "" };
                self.error(format_args!("\"{}\" is not a number{hint}", shortened(word)))
            })?;
            count += 1;
        }
        if count < least {
            return Err(self.error(format_args!("`{}` needs {least} numbers, and has {count}", self.keyword)));
        }
        Ok((numbers, count))
    }
}
