//! Small helpers for messages.

use std::fmt::Write;

/// A name with its accents composed, and with them decomposed. No file's name is longer than this looks at.
pub fn other_spellings(name: &str) -> impl Iterator<Item = String> {
    use unicode_normalization::UnicodeNormalization;
    let may_differ = name.len() <= 255 && !name.is_ascii();
    may_differ.then(|| [name.nfc().collect(), name.nfd().collect()]).into_iter().flatten()
}

/// At most this many choices are listed when none is close.
const LISTED: usize = 12;

/// The search for a near match ends after this many steps, which takes about a thirtieth of a second.
const MOST_WORK: usize = 4_000_000;

/// The end of a message about an unknown name: the near match if there is one, or else what there is.
pub fn suggest<T: AsRef<str>>(wanted: &str, known: impl IntoIterator<Item = T>) -> String {
    suggest_with_work(wanted, known).0
}

fn suggest_with_work<T: AsRef<str>>(wanted: &str, known: impl IntoIterator<Item = T>) -> (String, usize) {
    let known: Vec<T> = known.into_iter().collect();
    let mut work = 16 * known.len();
    let suggestion = match nearest(wanted, &known, &mut work) {
        Some(name) => format!("did you mean \"{name}\"?"),
        None if known.is_empty() => "there are none".into(),
        None => {
            let mut names: Vec<String> =
                known.iter().take(LISTED).map(|name| format!("\"{}\"", name.as_ref())).collect();
            if known.len() > LISTED {
                names.push(format!("and {} more", known.len() - LISTED));
            }
            format!("the choices are {}", names.join(", "))
        }
    };
    (suggestion, work)
}

/// The name that is fewest edits away, if no more than a third of what was typed is wrong.
fn nearest<'a, T: AsRef<str>>(wanted: &str, known: &'a [T], work: &mut usize) -> Option<&'a str> {
    let last_part = |name: &str| name.rsplit('/').next().unwrap_or(name).to_owned();
    let wanted: String = wanted.chars().take(100).flat_map(char::to_lowercase).collect();
    let stem = last_part(wanted.rsplit_once('.').map_or(wanted.as_str(), |(stem, _)| stem));
    let length = wanted.chars().count();
    let allowed = wanted.len().div_ceil(3);
    let mut best = None;
    for name in known.iter().map(AsRef::as_ref) {
        if *work > MOST_WORK {
            break;
        }
        *work += name.len();
        let lower = name.to_lowercase();
        // A name that only lacks its folder, or has an extension, is as near as one typing mistake.
        let distance = if stem == last_part(&lower) {
            1
        } else if lower.chars().count().abs_diff(length) <= allowed {
            *work += 32 + 2 * length * lower.len();
            strsim::damerau_levenshtein(&wanted, &lower)
        } else {
            continue;
        };
        if distance <= allowed && best.is_none_or(|best| (distance, name) < best) {
            best = Some((distance, name));
        }
    }
    best.map(|(_, name)| name)
}

/// Finds a name among a fixed set, or says what it should have been.
pub fn choose<T: Copy>(what: &str, wanted: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| *name == wanted).map(|&(_, value)| value);
    found.ok_or_else(|| unknown(what, wanted, choices.iter().map(|(name, _)| name)))
}

pub fn unknown<T: AsRef<str>>(what: &str, wanted: &str, known: impl IntoIterator<Item = T>) -> String {
    unknown_with_work(what, wanted, known).0
}

/// Also gives the units of CPU that the search took.
pub fn unknown_with_work<T: AsRef<str>>(
    what: &str,
    wanted: &str,
    known: impl IntoIterator<Item = T>,
) -> (String, usize) {
    let (suggestion, work) = suggest_with_work(wanted, known);
    (format!("there is no {what} \"{}\"; {suggestion}", shortened(wanted)), work)
}

/// The start of a text that may be too long to quote.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// A title or a name as a window, a page or a property list can take it.
#[cfg(not(target_family = "wasm"))]
pub fn one_line(text: &str) -> String {
    let is_unfit = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.chars().take(200).map(|character| if is_unfit(character) { ' ' } else { character }).collect()
}

pub fn bytes(count: usize) -> String {
    match count {
        ..1024 => format!("{count} B"),
        1024..0x10_0000 => format!("{:.1} KiB", count as f64 / 1024.0),
        _ => format!("{:.2} MiB", count as f64 / 1048576.0),
    }
}

/// "1 replay", "2 replays".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Spells out control characters, so that text from a cartridge cannot drive the terminal.
pub fn printable(text: &str) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut safe, character| {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            let _ = write!(safe, "{}", character.escape_default());
        } else {
            safe.push(character);
        }
        safe
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_names_are_suggested_and_far_ones_listed() {
        let known = ["hero", "ui/heart"];
        assert_eq!(suggest("hreo", known), "did you mean \"hero\"?");
        assert_eq!(suggest("Heart.png", known), "did you mean \"ui/heart\"?");
        assert_eq!(suggest("dragon", known), "the choices are \"hero\", \"ui/heart\"");
    }

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\u{9b}\r\n\té"), "a\\u{1b}[2J\\u{9b}\\r\n\té");
    }
}
