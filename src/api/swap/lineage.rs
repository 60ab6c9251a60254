//! Tells which function of a file's new text each function of its old text has become.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::lua::Code;

/// Names a function among all those that one text compiles to, in any VM.
pub type Mark = ([u32; 2], u64);

pub fn mark(code: Code) -> Mark {
    (code.lines(), code.hash())
}

/// A function as it is written in a file.
#[derive(Clone)]
pub struct Written<'h> {
    pub code: Code<'h>,
    /// For each of its captures, whether that is a `local` at the top of the file.
    pub of_file: Vec<bool>,
}

/// One text of a file, compiled.
pub struct Text<'h> {
    body: Code<'h>,
    lines: Vec<String>,
    pub functions: FxHashMap<Mark, Written<'h>>,
}

impl<'h> Text<'h> {
    pub fn new(body: Code<'h>, source: &[u8]) -> Self {
        let mut functions = FxHashMap::default();
        let mut waiting = vec![Written { code: body, of_file: vec![true] }];
        while let Some(outer) = waiting.pop() {
            for code in outer.code.inner() {
                let of_file =
                    code.captures().map(|it| it.outer.map_or(outer.code == body, |index| outer.of_file[index]));
                waiting.push(Written { code, of_file: of_file.collect() });
            }
            functions.insert(mark(outer.code), outer);
        }
        Self { body, lines: String::from_utf8_lossy(source).lines().map(String::from).collect(), functions }
    }

    /// Its first line, as far as its parameters: `function Hero:update`, or `world.every(60, function`.
    fn heading(&self, code: Code) -> &str {
        let line = self.lines.get((code.lines()[0] as usize).wrapping_sub(1)).map_or("", |line| line.trim());
        let start = line.find("function").unwrap_or(0);
        &line[..line[start..].find('(').map_or(line.len(), |length| start + length)]
    }

    fn words(&self, code: Code) -> BTreeSet<&str> {
        let [first, last] = code.lines().map(|line| line as usize);
        let words = self
            .lines
            .iter()
            .take(last)
            .skip(first.saturating_sub(1))
            .flat_map(|line| line.split(|it: char| !it.is_alphanumeric()));
        words.filter(|word| !matches!(*word, "" | "local" | "function" | "end")).collect()
    }

    /// From each function of this text to what it is in a newer one.
    pub fn successors(&self, newer: &Self) -> FxHashMap<Mark, Mark> {
        let (mut successors, mut waiting) = (FxHashMap::default(), vec![[self.body, newer.body]]);
        while let Some([old, new]) = waiting.pop() {
            successors.insert(mark(old), mark(new));
            waiting.extend(pair([self, newer], [old, new].map(|outer| outer.inner().collect())));
        }
        successors
    }
}

/// Of a function's heading and its code. Two functions are alike if it is the same for both.
type Likeness = for<'a> fn(&'a str, Code) -> Option<(&'a str, u64)>;

/// Pairs the functions that are written directly inside two, by the surest likeness first.
fn pair<'h>(texts: [&Text; 2], mut unpaired: [Vec<Code<'h>>; 2]) -> Vec<[Code<'h>; 2]> {
    let likenesses: [Likeness; 3] = [
        |heading, code| Some((heading, code.hash())),
        |heading, _| Some((heading, 0)),
        |_, code| Some(("", code.hash())),
    ];
    let mut pairs = Vec::new();
    for likeness in likenesses {
        let mut groups = BTreeMap::<_, [Vec<Code>; 2]>::new();
        for (side, &code) in (0..2).flat_map(|side| unpaired[side].iter().map(move |code| (side, code))) {
            if let Some(key) = likeness(texts[side].heading(code), code) {
                groups.entry(key).or_default()[side].push(code);
            }
        }
        let even = groups.into_values().filter(|[old, new]| old.len() == new.len());
        pairs.extend(even.flat_map(|[old, new]| old.into_iter().zip(new).map(<[Code; 2]>::from)));
        let paired: rustc_hash::FxHashSet<Code> = pairs.iter().flatten().copied().collect();
        unpaired.iter_mut().for_each(|codes| codes.retain(|code| !paired.contains(code)));
    }
    pairs.extend(pair_by_words(texts, &unpaired));
    pairs
}

/// For those that have been both renamed and changed, or have new neighbours. Each must be the other's likeliest.
fn pair_by_words<'h>(texts: [&Text; 2], unpaired: &[Vec<Code<'h>>; 2]) -> Vec<[Code<'h>; 2]> {
    let words = [0, 1].map(|side| unpaired[side].iter().map(|&code| texts[side].words(code)).collect::<Vec<_>>());
    let likeliest = |side: usize, index: usize| {
        let own = &words[side][index];
        let percents = words[1 - side]
            .iter()
            .map(|other| 200 * own.intersection(other).count() / (own.len() + other.len()).max(1));
        percents
            .enumerate()
            .filter(|&(_, percent)| percent >= 50)
            .max_by_key(|&(_, percent)| percent)
            .map(|(index, _)| index)
    };
    let mutual = |old| {
        likeliest(0, old).filter(|&new| likeliest(1, new) == Some(old)).map(|new| [unpaired[0][old], unpaired[1][new]])
    };
    (0..unpaired[0].len()).filter_map(mutual).collect()
}
