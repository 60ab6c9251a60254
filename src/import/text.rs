//! Text files as editors really save them.

use std::fmt::Display;
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{LoadError, Location};

/// A decoded file, which can say where in it something is.
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn place(&self, offset: usize) -> Location {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        Location::line(self.path.display(), before.iter().filter(|&&byte| byte == b'\n').count() as u32 + 1)
    }

    pub fn error(&self, offset: usize, message: impl Display) -> LoadError {
        LoadError::new(message).at(self.place(offset))
    }

    /// Adds the likely cause when a word processor has been at the line.
    pub fn syntax_error(&self, offset: usize, message: impl Display) -> LoadError {
        let offset = self.text.floor_char_boundary(offset);
        let start = self.text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let hint = match line.chars().find(|character| "“”‘’„\u{a0}\u{200b}\u{feff}–−".contains(*character))
        {
            Some(odd) => {
                format!(". The line has {odd:?} (U+{:04X}); type plain quotes, spaces and hyphens", u32::from(odd))
            }
            None => String::new(),
        };
        self.error(offset, format_args!("{message}{hint}"))
    }

    /// Turns comments and trailing commas, which people type into JSON, into spaces. Nothing moves.
    pub fn relax_json(&mut self) {
        let mut bytes = std::mem::take(&mut self.text).into_bytes();
        let (mut at, mut comma) = (0, None);
        while let Some(&byte) = bytes.get(at) {
            let until = |end: &[u8]| bytes[at + 2..].windows(end.len()).position(|window| window == end);
            let comment = match (byte, bytes.get(at + 1)) {
                (b'/', Some(b'/')) => until(b"\n").map_or(bytes.len() - at, |length| length + 2),
                (b'/', Some(b'*')) => until(b"*/").map_or(0, |length| length + 4),
                _ => 0,
            };
            match byte {
                _ if comment > 0 => {
                    bytes[at..at + comment].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ')
                }
                b'"' => {
                    (at, comma) = (at + 1, None);
                    while bytes.get(at).is_some_and(|&byte| byte != b'"') {
                        at += if bytes[at] == b'\\' { 2 } else { 1 };
                    }
                }
                b',' => comma = Some(at),
                b']' | b'}' => comma.take().into_iter().for_each(|comma| bytes[comma] = b' '),
                _ if !byte.is_ascii_whitespace() => comma = None,
                _ => {}
            }
            at += comment.max(1);
        }
        self.text = String::from_utf8(bytes).expect("only whole characters were replaced");
    }

    /// Parses `part`, which is a slice of this text.
    pub fn json<'a, T: serde::Deserialize<'a>>(&'a self, part: &'a str) -> Result<T, LoadError> {
        serde_json::from_str(part).map_err(|error| {
            let lines: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            // serde_json always ends with its own position, which counts from the start of `part` and not of the file.
            let mut cause = error.to_string();
            if error.line() > 0 {
                cause.truncate(cause.len() - format!(" at line {} column {}", error.line(), error.column()).len());
            }
            let offset = self.offset_of(part) + lines + error.column().saturating_sub(1);
            self.syntax_error(offset, format_args!("bad JSON in column {}: {cause}", error.column()))
        })
    }

    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }
}

/// UTF-8 or UTF-16, with or without a byte order mark, and any line ending. Also says whether the bytes were neither,
/// and were taken for Windows-1252. Those are the files that every release has opened, and no more are guessed at.
pub fn decode(bytes: Vec<u8>) -> Result<(String, bool), &'static str> {
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or(match bytes[..] {
        [1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    // A tool may have added one byte to the end of UTF-16.
    let body = &bytes[mark..bytes.len() - if encoding == UTF_8 { 0 } else { bytes.len() % 2 }];
    let (mut text, guessed) = match encoding.decode_without_bom_handling_and_without_replacement(body) {
        Some(text) => (text.into_owned(), false),
        None if encoding == UTF_8 => (WINDOWS_1252.decode_without_bom_handling(body).0.into_owned(), true),
        None => return Err("this looks like UTF-16, but is not. Save it as UTF-8"),
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text.truncate(text.trim_end_matches(['\u{1a}', '\0']).len());
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok((text, guessed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_and_line_endings_give_the_same_text() {
        let utf16 =
            |mark: &str, write: fn(u16) -> [u8; 2]| format!("{mark}a€é\r\nb").encode_utf16().flat_map(write).collect();
        for (bytes, guessed) in [
            ("\u{feff}a€é\r\nb".into(), false),
            ("a€é\rb\u{1a}".into(), false),
            (utf16("\u{feff}", u16::to_le_bytes), false),
            (utf16("", u16::to_be_bytes), false),
            (b"a\x80\xe9\nb".to_vec(), true),
        ] {
            assert_eq!(decode(bytes), Ok(("a€é\nb".into(), guessed)));
        }
    }

    #[test]
    fn json_may_have_comments_and_trailing_commas() {
        let mut source = Source { path: "x".into(), text: "[\"//\\\",]\", /* é */ [1, ], // two\n]".into() };
        source.relax_json();
        assert_eq!(source.json(&source.text), Ok((String::from("//\",]"), vec![1])));
    }
}
