//! A profile as text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::time::Duration;

use super::Profile;
use crate::console::Site;
use crate::debug::Scripts;
use crate::wording::{self, counted};

/// Under each function.
const MOST_BUILTINS: usize = 4;
const WORST_TICKS: usize = 5;
const LONGEST_LINE: usize = 70;

#[derive(Default)]
struct Function<'a> {
    name: String,
    /// Of its own lines, and of the console's functions that they call.
    own: u64,
    /// With all else that it calls.
    total: u64,
    builtins: BTreeMap<&'a str, u64>,
}

/// The console's own work has no place.
fn place_of(site: &Site) -> Option<String> {
    if let Site::Line { file, function, .. } = site { Some(format!("{file}:{}", function.max(&1))) } else { None }
}

fn largest<K, V: Ord + Copy>(items: impl IntoIterator<Item = (K, V)>, most: usize) -> Vec<(K, V)> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_by_key(|&(_, value)| std::cmp::Reverse(value));
    items.truncate(most);
    items
}

impl Profile {
    /// Each list has at most so many `rows`.
    pub fn report(&self, scripts: &Scripts, rows: usize) -> String {
        let whole: u64 = self.ticks.iter().map(|&(_, units)| units).sum();
        let meter = |units: f64| format!("{:.1}%", 100.0 * units / self.units_per_tick as f64);
        let mean = meter(whole as f64 / self.ticks.len().max(1) as f64);
        let mut text = format!("CPU: {whole} units in {}, or {mean} of the meter\n", counted(self.ticks.len(), "tick"));
        let share = |units: u64| format!("{:5.1}%", 100.0 * units as f64 / whole.max(1) as f64);
        self.write_functions(&mut text, scripts, rows, &share);
        self.write_lines(&mut text, scripts, rows, &share);

        text += "\nThe worst ticks\n";
        for (tick, units) in largest(self.ticks.iter().copied(), WORST_TICKS) {
            _ = writeln!(text, "{:>8}  tick {tick}", meter(units as f64));
        }
        self.write_drawing(&mut text, rows);
        text += "\nMain RAM, at the end\n";
        for (name, bytes) in self.holders.iter().filter(|&&(_, bytes)| bytes > 0).take(rows) {
            _ = writeln!(text, "{:>12}  {name}", wording::bytes(*bytes));
        }
        text
    }

    fn write_functions(&self, text: &mut String, scripts: &Scripts, rows: usize, share: &dyn Fn(u64) -> String) {
        let mut functions = BTreeMap::<Option<String>, Function>::new();
        for (index, node) in self.tree.nodes.iter().enumerate() {
            let callers: Vec<&Site> =
                self.tree.lineage(index).map(|it| &it.site).filter(|it| place_of(it).is_some()).collect();
            let function = functions.entry(callers.first().copied().and_then(place_of)).or_default();
            function.own += node.units;
            if function.name.is_empty() {
                function.name = callers.first().map_or("the console".into(), |site| scripts.function_name(site));
            }
            if let (Site::Builtin(name), 1..) = (&node.site, index) {
                *function.builtins.entry(name).or_default() += node.units;
            }
            // One that calls itself counts once.
            let places: BTreeSet<_> =
                callers.iter().copied().map(place_of).chain(callers.is_empty().then_some(None)).collect();
            places.into_iter().for_each(|place| functions.entry(place).or_default().total += node.units);
        }
        *text += "\n       Units     Own   Total  Function\n";
        for ((place, function), own) in largest(functions.iter().map(|entry| (entry, entry.1.own)), rows) {
            let place = place.as_ref().map_or(String::new(), |place| format!("{place}  "));
            _ = writeln!(text, "{own:>12}  {}  {}  {place}{}", share(own), share(function.total), function.name);
            for (name, &units) in
                largest(&function.builtins, MOST_BUILTINS).into_iter().filter(|&(_, &units)| 50 * units > own)
            {
                _ = writeln!(text, "{units:>12}  {}            in {name}", share(units));
            }
        }
    }

    fn write_lines(&self, text: &mut String, scripts: &Scripts, rows: usize, share: &dyn Fn(u64) -> String) {
        let mut lines = BTreeMap::<(&str, u32), u64>::new();
        for (index, node) in self.tree.nodes.iter().enumerate() {
            let line = self.tree.lineage(index).find_map(|node| match &node.site {
                Site::Line { file, line, .. } => Some((file.as_str(), *line)),
                Site::Builtin(_) => None,
            });
            line.into_iter().for_each(|line| *lines.entry(line).or_default() += node.units);
        }
        *text += "\n       Units   Share  Line\n";
        for ((file, line), units) in largest(lines, rows) {
            let code: String = scripts.line(file, line).trim().chars().take(LONGEST_LINE).collect();
            _ = writeln!(text, "{units:>12}  {}  {file}:{line}  {code}", share(units));
        }
    }

    fn write_drawing(&self, text: &mut String, rows: usize) {
        let milliseconds = self.drawing.whole.as_secs_f64() * 1000.0 / f64::from(self.drawing.frames.max(1));
        _ = writeln!(text, "\nDrawing: {milliseconds:.2} ms a frame on this computer");
        let sum: Duration = self.drawing.parts.values().sum();
        for (origin, time) in largest(&self.drawing.parts, rows) {
            let share = time.div_duration_f64(sum.max(Duration::from_nanos(1)));
            _ = writeln!(text, "{:>9.3} ms  {:5.1}%  {origin}", share * milliseconds, 100.0 * share);
        }
    }
}
