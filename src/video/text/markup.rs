//! Colours and pictures inside a text: `[color=ffd866]gold[/color] [image=coin]`.
//!
//! Each tag becomes one character for private use, so that lines are broken as in any other text.

use std::fmt::Write;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::video::{Color, Image};
use crate::wording::shortened;

const FIRST_MARK: u32 = 0x10_0000;
const MOST_MARKS: usize = 0xfffe;
const HOW_TO_ESCAPE: &str = "For a plain bracket write [[, as gfx.escape does";

#[derive(Clone, Debug)]
pub enum Mark {
    /// From here on. `None` is the text's own.
    Color(Option<u32>),
    Picture {
        image: Arc<Image>,
        frame: u32,
        tag: String,
    },
}

/// What each of a text's marks stands for.
#[derive(Clone, Debug, Default)]
pub struct Markup(Vec<Mark>);

impl Markup {
    /// Returns the text with marks for its tags. `picture` finds an image by its name, and a frame counted from 1.
    pub fn parse(text: &str, picture: impl Fn(&str, i64) -> Result<(Arc<Image>, u32)>) -> Result<(String, Self)> {
        let mut marked = String::new();
        let mut marks = Vec::new();
        let mut colors = Vec::new();
        let mut rest = text;
        loop {
            let (plain, after) = rest.split_once('[').map_or((rest, None), |(plain, after)| (plain, Some(after)));
            marked.extend(plain.chars().map(|letter| if u32::from(letter) < FIRST_MARK { letter } else { '\u{fffd}' }));
            let Some(after) = after else { return Ok((marked, Self(marks))) };
            if let Some(after) = after.strip_prefix('[') {
                marked.push('[');
                rest = after;
                continue;
            }
            let tag;
            (tag, rest) = after.split_once(']').ok_or_else(|| format!("a [ in the text has no ]. {HOW_TO_ESCAPE}"))?;
            if marks.len() == MOST_MARKS {
                return Err(format!("a text can have {MOST_MARKS} tags").into());
            }
            marked.extend(char::from_u32(FIRST_MARK + marks.len() as u32));
            marks.push(read_tag(tag, &mut colors, &picture)?);
        }
    }

    pub fn mark(&self, character: char) -> Option<&Mark> {
        self.0.get(u32::from(character).checked_sub(FIRST_MARK)? as usize)
    }

    /// A line with tags again, which stands by itself. `color` is the one that the line before has ended in.
    pub fn write_line(&self, line: &str, color: &mut Option<u32>) -> String {
        let opening = |color: Option<u32>| color.map_or(String::new(), |rgb| format!("[color={rgb:06x}]"));
        let closing = |color: Option<u32>| if color.is_some() { "[/color]" } else { "" };
        let mut written = opening(*color);
        for character in line.chars() {
            match self.mark(character) {
                Some(&Mark::Color(next)) => {
                    written += closing(std::mem::replace(color, next));
                    written += &opening(next);
                }
                Some(Mark::Picture { tag, .. }) => _ = write!(written, "[{tag}]"),
                None if character == '[' => written += "[[",
                None => written.push(character),
            }
        }
        written + closing(*color)
    }
}

impl Mark {
    pub fn color(&self) -> Option<Option<Color>> {
        if let Self::Color(rgb) = self { Some(rgb.map(Color::from_hex)) } else { None }
    }
}

/// `colors` are those that are open.
fn read_tag(
    tag: &str,
    colors: &mut Vec<u32>,
    picture: impl Fn(&str, i64) -> Result<(Arc<Image>, u32)>,
) -> Result<Mark> {
    let wrong = |remedy: &str| Error::from(format!("the text has [{}]. {remedy}", shortened(tag)));
    match tag.split_once('=').unwrap_or((tag, "")) {
        ("color", value) => {
            let digits = value.trim_start_matches('#').trim_start_matches("0x");
            let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6);
            colors.push(rgb.ok_or_else(|| wrong("A colour is six digits, as in [color=ffd866]"))?);
            Ok(Mark::Color(rgb))
        }
        ("/color", "") => {
            colors.pop().ok_or_else(|| wrong("No colour is open there"))?;
            Ok(Mark::Color(colors.last().copied()))
        }
        ("image", value) => {
            let numbered = value.rsplit_once(':').and_then(|(name, frame)| Some((name, frame.parse().ok()?)));
            let (name, frame) = numbered.unwrap_or((value, 1));
            picture(name, frame).map(|(image, frame)| Mark::Picture { image, frame, tag: tag.into() })
        }
        _ => Err(wrong(&format!("The tags are [color=RRGGBB], [/color] and [image=NAME]. {HOW_TO_ESCAPE}"))),
    }
}
