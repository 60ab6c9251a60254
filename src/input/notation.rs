//! One tick's input as words, such as `right a 2:stick=0,-127 key:space mouse=10,20`.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Button, Input, Key, MouseButton, PLAYERS, Switch};
use crate::wording::{choose, shortened, unknown};

/// Says which word of an [`Input`] is wrong, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseInputError(String);

impl Display for ParseInputError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for ParseInputError {}

impl FromStr for Input {
    type Err = ParseInputError;

    fn from_str(text: &str) -> Result<Self, ParseInputError> {
        Self::NONE.with_words(text).map_err(ParseInputError)
    }
}

impl Input {
    pub(crate) fn with_words(mut self, text: &str) -> Result<Self, String> {
        for word in text.split_whitespace().filter(|&word| word != "-") {
            self.apply(word)?;
        }
        Ok(self)
    }

    fn apply(&mut self, word: &str) -> Result<(), String> {
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let (device, name) = name.split_once(':').unwrap_or(("1", name));
        let pad = || match device.parse::<usize>() {
            Ok(player @ 1..=PLAYERS) => Ok(player - 1),
            Ok(number) => Err(format!("there is no pad {number}; they are 1 to 4")),
            Err(_) => Err(unknown("device", device, ["1", "2", "3", "4", "key", "mouse"])),
        };
        match (device, name, value) {
            ("key", _, None) => self.set(Switch::Key(Key::named(name)?), true),
            ("mouse", _, None) => self.set(Switch::Mouse(choose("mouse button", name, &MouseButton::NAMES)?), true),
            (_, "golden" | "end", None) => return Err(format!("\"{name}\" needs a line of its own, after its tick")),
            (_, _, None) => self.set(Switch::Pad(pad()? as u8, choose("button", name, &Button::NAMES)?), true),
            (_, "stick", Some(value)) => self.axes[pad()?].stick = numbers(word, value, -127..=127)?,
            (_, "right_stick", Some(value)) => self.axes[pad()?].right_stick = numbers(word, value, -127..=127)?,
            (_, "triggers", Some(value)) => self.axes[pad()?].triggers = numbers(word, value, 0..=255)?,
            ("1", "mouse", Some(value)) => self.mouse = numbers(word, value, i16::MIN..=i16::MAX)?,
            ("1", "motion", Some(value)) => self.motion = numbers(word, value, i16::MIN..=i16::MAX)?,
            ("1", "wheel", Some(value)) => [self.wheel] = numbers(word, value, -127..=127)?,
            ("1", "type", Some(value)) => self.typed = Some(character(value)?),
            _ => {
                return Err(unknown(
                    "setting",
                    name,
                    ["stick", "right_stick", "triggers", "mouse", "motion", "wheel", "type"],
                ));
            }
        }
        Ok(())
    }

    /// The words that make this input out of one that has only the mouse's position.
    pub(crate) fn words(&self, mouse: [i16; 2]) -> String {
        let pad = |pad: usize| if pad == 0 { String::new() } else { format!("{}:", pad + 1) };
        let held = self.switches().map(|switch| match switch {
            Switch::Pad(index, button) => pad(index.into()) + Button::NAMES[button as usize].0,
            Switch::Mouse(button) => format!("mouse:{}", MouseButton::NAMES[button as usize].0),
            Switch::Key(key) => format!("key:{}", key.name()),
        });
        let mut words: Vec<String> = held.collect();
        for (index, axes) in self.axes.iter().enumerate() {
            for (name, [first, second]) in [
                ("stick", axes.stick.map(i16::from)),
                ("right_stick", axes.right_stick.map(i16::from)),
                ("triggers", axes.triggers.map(i16::from)),
            ] {
                if [first, second] != [0; 2] {
                    words.push(format!("{}{name}={first},{second}", pad(index)));
                }
            }
        }
        words.extend((self.mouse != mouse).then(|| format!("mouse={},{}", self.mouse[0], self.mouse[1])));
        words.extend((self.motion != [0; 2]).then(|| format!("motion={},{}", self.motion[0], self.motion[1])));
        words.extend((self.wheel != 0).then(|| format!("wheel={}", self.wheel)));
        words.extend(self.typed.map(|typed| match typed.is_ascii_graphic() && typed != '#' {
            true => format!("type={typed}"),
            false => format!("type=U+{:04X}", u32::from(typed)),
        }));
        if words.is_empty() { "-".into() } else { words.join(" ") }
    }
}

impl Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.words([0; 2]))
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Input({self})")
    }
}

fn numbers<T, const N: usize>(word: &str, value: &str, range: RangeInclusive<T>) -> Result<[T; N], String>
where
    T: FromStr + PartialOrd + Display,
{
    let parsed: Option<Vec<T>> = value.split(',').map(|part| part.parse().ok().filter(|n| range.contains(n))).collect();
    parsed.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
        let what = if N == 1 { "a whole number" } else { "two whole numbers, with a comma and no space between," };
        format!("\"{}\" needs {what} from {} to {}", shortened(word), range.start(), range.end())
    })
}

fn character(value: &str) -> Result<char, String> {
    let by_number = || char::from_u32(u32::from_str_radix(value.strip_prefix("U+")?, 16).ok()?);
    let character = value.parse().ok().or_else(by_number);
    character.ok_or_else(|| format!("type={} needs one character, or its number as in type=U+0020", shortened(value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_input_survives_being_written_and_read() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut input = Input { mouse: [rng.i16(..), rng.i16(..)], wheel: rng.i8(-1..=1), ..Input::NONE };
            Switch::all().for_each(|switch| input.set(switch, rng.u8(..8) == 0));
            input.axes[rng.usize(..PLAYERS)].stick = [rng.i8(-127..), 0];
            input.axes[rng.usize(..PLAYERS)].triggers = [0, rng.u8(..)];
            input.axes[rng.usize(..PLAYERS)].right_stick = [0, rng.i8(-127..)];
            input.motion = [rng.i16(-1..=1), rng.i16(..)];
            input.typed = [None, Some(rng.char(' '..'ÿ')), Some('='), Some(':')][rng.usize(..4)];
            assert_eq!(input.to_string().parse(), Ok(input));
        }
    }

    #[test]
    fn mistakes_are_explained() {
        for (word, reason) in [
            ("rigth", "did you mean \"right\""),
            ("5:a", "no pad 5"),
            ("golden", "a line of its own"),
            ("key:spcae", "did you mean \"space\""),
            ("stick=300,0", "from -127 to 127"),
            ("mouse=1", "two whole numbers"),
            ("type=ab", "one character"),
        ] {
            let message = word.parse::<Input>().unwrap_err().to_string();
            assert!(message.contains(reason), "{word}: {message}");
        }
    }
}
