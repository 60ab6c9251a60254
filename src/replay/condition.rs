//! What an author says must come of a replay, such as `score >= 30 by 900`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::wording::shortened;

/// Longer ones come first, so that `>=` is not taken for `>`.
const COMPARISONS: [(&str, &[Option<Ordering>]); 7] = {
    use Ordering::{Equal, Greater, Less};
    [
        ("==", &[Some(Equal)]),
        ("~=", &[Some(Less), Some(Greater), None]),
        ("!=", &[Some(Less), Some(Greater), None]),
        (">=", &[Some(Greater), Some(Equal)]),
        ("<=", &[Some(Less), Some(Equal)]),
        (">", &[Some(Greater)]),
        ("<", &[Some(Less)]),
    ]
};

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// Of a watched value, or of an entity's.
    pub name: String,
    comparison: usize,
    /// Written as watched values are.
    value: String,
}

impl Condition {
    /// `value` is written as watched values are. `None` if a replay could not hold the condition.
    pub fn new(name: &str, sign: &str, value: &str) -> Option<Self> {
        let condition: Self = format!("{name} {sign} {value}").parse().ok()?;
        (condition.name == name && condition.value == value && !name.contains(['#', '"'])).then_some(condition)
    }

    /// How far a number is from holding, or `None` if it or the condition is not about numbers.
    pub fn shortfall(&self, actual: &str) -> Option<f64> {
        let distance = (actual.parse::<f64>().ok()? - self.value.parse::<f64>().ok()?).abs();
        Some(if self.holds(Some(actual)) { 0.0 } else { distance })
    }

    /// The least and the greatest number that it can hold for.
    pub fn range(&self) -> Option<[f64; 2]> {
        let wanted = self.value.parse().ok()?;
        let reach = |order, far: f64| if COMPARISONS[self.comparison].1.contains(&Some(order)) { far } else { wanted };
        Some([reach(Ordering::Less, f64::NEG_INFINITY), reach(Ordering::Greater, f64::INFINITY)])
    }

    /// `None` is a value that does not exist now, which equals only `nil`.
    pub fn holds(&self, actual: Option<&str>) -> bool {
        let actual = actual.unwrap_or("nil");
        // Large whole numbers, such as a hash, can differ by less than a float shows.
        let order = order_as::<i64>(actual, &self.value)
            .or_else(|| order_as::<f64>(actual, &self.value))
            .unwrap_or_else(|| (actual == self.value).then_some(Ordering::Equal));
        COMPARISONS[self.comparison].1.contains(&order)
    }
}

/// `None` unless both are numbers of the type.
fn order_as<T: FromStr + PartialOrd>(one: &str, other: &str) -> Option<Option<Ordering>> {
    Some(one.parse::<T>().ok()?.partial_cmp(&other.parse().ok()?))
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, rest) = text.split_at(text.find(['=', '~', '!', '<', '>']).unwrap_or(text.len()));
        let comparison =
            COMPARISONS.iter().position(|(sign, _)| rest.starts_with(sign)).filter(|_| !name.trim().is_empty());
        let comparison =
            comparison.ok_or("a condition is a name, one of == ~= >= <= > <, and a value, as in score >= 30")?;
        let value = rest[COMPARISONS[comparison].0.len()..].trim();
        let is_string = value.len() >= 2 && value.starts_with('"') && value.ends_with('"');
        if value.parse::<f64>().is_err() {
            if !is_string && !matches!(value, "true" | "false" | "nil") {
                return Err(format!("`{}` is not a number, true, false, nil, or a string in quotes", shortened(value)));
            }
            if rest.starts_with(['<', '>']) {
                return Err("only numbers are greater or less".into());
            }
        }
        Ok(Self { name: name.trim().into(), comparison, value: value.into() })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {} {}", self.name, COMPARISONS[self.comparison].0, self.value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    At(u64),
    /// On some tick up to this one.
    By(u64),
    /// On each tick on which the value exists.
    Always,
    AtTheEnd,
    /// A milestone: on some tick that is not before the one on which the milestone above it held.
    Next,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub condition: Condition,
    pub when: When,
}

impl FromStr for Outcome {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        fn last_word(text: &str) -> (&str, &str) {
            text.trim_end().rsplit_once(char::is_whitespace).unwrap_or(("", text))
        }
        let (rest, last) = last_word(text);
        let rest = rest.trim_end().strip_suffix(" tick").unwrap_or(rest);
        let (condition, when) = match (last_word(rest), last.parse::<u64>()) {
            _ if last == "always" => (rest, When::Always),
            _ if last == "next" => (rest, When::Next),
            ((_, "at" | "by"), Ok(0)) => return Err("ticks count from 1".into()),
            ((condition, "at"), Ok(tick)) => (condition, When::At(tick)),
            ((condition, "by"), Ok(tick)) => (condition, When::By(tick)),
            _ => (text, When::AtTheEnd),
        };
        Ok(Self { condition: condition.parse()?, when })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.when {
            When::At(tick) => write!(out, "{} at {tick}", self.condition),
            When::By(tick) => write!(out, "{} by {tick}", self.condition),
            When::Always => write!(out, "{} always", self.condition),
            When::Next => write!(out, "{} next", self.condition),
            When::AtTheEnd => write!(out, "{}", self.condition),
        }
    }
}
