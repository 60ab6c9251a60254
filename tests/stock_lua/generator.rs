//! Writes programs at random from the rules in `grammar/`.
//!
//! A rule is a name and a colon, then its choices, each indented by two spaces. A line indented further continues the
//! choice above it. The first choice of a rule must lead out of any recursion. A choice is Lua with these marks:
//!
//! | Mark | Becomes |
//! |---|---|
//! | `@name` | one of that rule's choices |
//! | `@name{2,5}` | from two to five of them |
//! | `@{-3,9}` | an integer from -3 to 9 |
//! | `` `a b c` `` | one of those words |
//! | `@id` | a number that is the same throughout one choice and nowhere else, for labels |
//! | `@nothing`, `@space`, `@newline`, `@return` | what a word cannot hold |
//! | `@any_integer`, `@any_float` | a numeral with random bits |

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

const GRAMMAR: [&str; 4] = [
    include_str!("grammar/statements.txt"),
    include_str!("grammar/expressions.txt"),
    include_str!("grammar/literals.txt"),
    include_str!("grammar/library.txt"),
];

/// Rules nested deeper than this take their first choice, which keeps programs small.
const MAX_DEPTH: usize = 10;

/// The choices of each rule.
static RULES: LazyLock<BTreeMap<&str, Vec<String>>> = LazyLock::new(|| {
    let mut rules = BTreeMap::new();
    let mut name = "";
    for line in GRAMMAR.iter().flat_map(|file| file.lines()) {
        if line.starts_with("   ") {
            let choices: &mut Vec<String> = rules.get_mut(name).unwrap();
            choices.last_mut().unwrap().extend(["\n", line.trim_start()]);
        } else if let Some(choice) = line.strip_prefix("  ") {
            rules.get_mut(name).unwrap().push(choice.into());
        } else if !line.is_empty() && !line.starts_with('#') {
            name = line.strip_suffix(':').unwrap();
            assert!(rules.insert(name, Vec::new()).is_none(), "there are two rules called {name}");
        }
    }
    rules
});

/// The name of a rule, and the text of one of its choices.
pub type Choice = (&'static str, &'static str);

pub fn all_choices() -> impl Iterator<Item = Choice> {
    RULES.iter().flat_map(|(&name, choices)| choices.iter().map(move |choice| (name, choice.as_str())))
}

pub struct Program {
    pub seed: u64,
    pub source: String,
    pub choices: BTreeSet<Choice>,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut writer = Writer {
            program: Self { seed, source: String::new(), choices: BTreeSet::new() },
            random: fastrand::Rng::with_seed(seed),
            open_rules: Vec::new(),
            last_id: 0,
        };
        writer.rule("program");
        writer.program
    }
}

struct Writer {
    program: Program,
    random: fastrand::Rng,
    open_rules: Vec<&'static str>,
    last_id: u32,
}

impl Writer {
    fn rule(&mut self, name: &'static str) {
        let choices = RULES.get(name).unwrap_or_else(|| panic!("there is no rule called {name}"));
        // Each time that a rule is inside itself, it is a third likelier to stop.
        let nesting = self.open_rules.iter().filter(|&&open| open == name).count() as u32;
        let is_recursive = nesting > 0;
        let stops = self.random.u32(0..3) < nesting || is_recursive && self.open_rules.len() > MAX_DEPTH;
        let choice = &choices[if stops { 0 } else { self.random.u32(..choices.len() as u32) as usize }];
        self.program.choices.insert((name, choice));
        self.last_id += 1;
        self.open_rules.push(name);
        self.expand(choice, self.last_id);
        self.open_rules.pop();
    }

    fn expand(&mut self, mut text: &'static str, id: u32) {
        while let Some(at) = text.find(['@', '`']) {
            self.write(&text[..at]);
            let rest = &text[at + 1..];
            text = if text[at..].starts_with('`') { self.one_word(rest, id) } else { self.mark(rest, id) };
        }
        self.write(text);
    }

    /// Takes the text after a backquote, and gives the text after the next.
    fn one_word(&mut self, text: &'static str, id: u32) -> &'static str {
        let (words, rest) = text.split_once('`').unwrap();
        let words: Vec<_> = words.split_whitespace().collect();
        let index = self.random.u32(..words.len() as u32);
        self.expand(words[index as usize], id);
        rest
    }

    /// Takes the text after an `@`, and gives the text after the mark.
    fn mark(&mut self, text: &'static str, id: u32) -> &'static str {
        let end = text.find(|letter| !matches!(letter, 'a'..='z' | '_')).unwrap_or(text.len());
        let (name, rest) = text.split_at(end);
        let (range, rest) = split_range(rest);
        let count = self.random.i32(range);
        if name.is_empty() {
            self.write(&count.to_string());
        } else {
            for _ in 0..count {
                self.named(name, id);
            }
        }
        rest
    }

    fn named(&mut self, name: &'static str, id: u32) {
        let text = match name {
            "id" => id.to_string(),
            "nothing" => String::new(),
            "space" => " ".into(),
            "newline" => "\n".into(),
            "return" => "\r".into(),
            "any_integer" => format!("{:#x}", self.random.u64(..) >> self.random.u32(0..64)),
            // Finite and normal, because `%a` of a subnormal is the C library's choice.
            "any_float" => format!("{:e}", f64::from_bits(self.random.u64(1 << 52..0x7ff << 52))),
            _ => return self.rule(name),
        };
        self.write(&text);
    }

    fn write(&mut self, text: &str) {
        self.program.source += text;
    }
}

/// Splits off a leading `{least,most}`. Without one, the range is just 1.
fn split_range(text: &str) -> (RangeInclusive<i32>, &str) {
    let Some(text) = text.strip_prefix('{') else { return (1..=1, text) };
    let (range, rest) = text.split_once('}').unwrap();
    let (least, most) = range.split_once(',').unwrap();
    (least.parse().unwrap()..=most.parse().unwrap(), rest)
}
