//! The lines of OBJ and MTL files.

use std::fmt::Display;
use std::path::Path;

use crate::error::LoadError;
use crate::error::Location;
use crate::import::text::Source;
use crate::wording::shortened;

/// A keyword, and what follows it.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    source: &'a Source,
    pub keyword: &'a str,
    /// Up to the first word that starts with `#`.
    pub rest: &'a str,
    /// To the end of the line.
    whole: &'a str,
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
        let (keyword, whole) = first_word(line.trim());
        let rest = before_comment(whole, |_| true);
        (!keyword.is_empty() && !keyword.starts_with('#')).then_some(Statement { source, keyword, rest, whole })
    })
}

/// And what follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// A `#` inside a word never starts a comment. `is_comment` is given the text after any other.
fn before_comment(text: &str, is_comment: fn(&str) -> bool) -> &str {
    let starts_word = |at: usize| text[..at].chars().next_back().is_none_or(char::is_whitespace);
    let start = text.match_indices('#').map(|(at, _)| at).find(|&at| starts_word(at) && is_comment(&text[at + 1..]));
    text[..start.unwrap_or(text.len())].trim_end()
}

/// The numbers of a statement. Those past `count` are 0.
pub struct Numbers {
    pub values: [f32; 7],
    pub count: usize,
}

pub fn number(word: &str) -> Option<f32> {
    word.parse().ok().filter(|number: &f32| number.is_finite())
}

impl<'a> Statement<'a> {
    pub fn place(&self) -> Location {
        self.source.place(self.source.offset_of(self.keyword))
    }

    pub fn file(&self) -> &'a Path {
        &self.source.path
    }

    pub fn error(&self, message: impl Display) -> LoadError {
        self.source.syntax_error(self.source.offset_of(self.keyword), message)
    }

    /// What follows the keyword, as a name. Tools write names such as `Material #25`, so only a lone `#` ends it.
    pub fn name(&self) -> &'a str {
        before_comment(self.whole, |after| after.chars().next().is_none_or(char::is_whitespace))
    }

    /// If there are at least `least`. Otherwise [`Self::flaw`] says what is wrong, which takes far longer.
    pub fn numbers(&self, least: usize) -> Option<Numbers> {
        let mut numbers = Numbers { values: [0.0; 7], count: 0 };
        for (value, word) in numbers.values.iter_mut().zip(self.rest.split_whitespace()) {
            *value = number(word)?;
            numbers.count += 1;
        }
        (numbers.count >= least).then_some(numbers)
    }

    pub fn flaw(&self, least: usize) -> LoadError {
        let Some(word) = self.rest.split_whitespace().find(|word| number(word).is_none()) else {
            let count = self.rest.split_whitespace().count();
            return self.error(format_args!("`{}` needs {least} numbers, and has {count}", self.keyword));
        };
        let hint = if word.contains(',') { ". Write a decimal point, not a comma" } else { "" };
        self.error(format_args!("\"{}\" is not a number{hint}", shortened(word)))
    }
}
