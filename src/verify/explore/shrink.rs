//! Makes a find short and plain: it leaves out each stretch of ticks, and each control, that it can do without.

use std::time::Instant;

use super::{Ending, Find, Search};
use crate::console::Console;
use crate::input::{Input, Switch};

impl Ending {
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fault(one), Self::Fault(other)) => one.is_like(other),
            (one, other) => matches!((one, other), (Self::Goal, Self::Goal)),
        }
    }
}

/// Gives what to try in place of a stretch of ticks.
type Edit<'a> = &'a dyn Fn(&[Input]) -> Vec<Input>;

impl Search<'_> {
    pub fn shrink(&self, mut find: Find, deadline: Instant) -> Find {
        let mut console = self.opening.console(self.cartridge);
        find.inputs[..self.kept(&find)].iter().for_each(|&input| _ = console.tick(input));
        let origin = console.snapshot();
        let mut sweep = |find: &mut Find, length, edit: Edit| {
            console.restore(&origin);
            self.sweep(&mut console, find, length, edit, deadline);
        };
        loop {
            let before = find.inputs.clone();
            let lengths = std::iter::successors(Some((before.len() - self.kept(&find)).div_ceil(2)), |&length| {
                (length > 1).then(|| length.div_ceil(2))
            });
            lengths.for_each(|length| sweep(&mut find, length, &|_| Vec::new()));
            for length in [find.inputs.len(), 16, 1] {
                let without_axes = |input: &Input| Input { held: input.held, ..Input::NONE };
                sweep(&mut find, length, &|inputs| inputs.iter().map(without_axes).collect());
                for switch in Switch::all().filter(|&switch| before.iter().any(|input| input.holds(switch))) {
                    let let_go = |mut input: Input| {
                        input.set(switch, false);
                        input
                    };
                    sweep(&mut find, length, &|inputs| inputs.iter().copied().map(let_go).collect());
                }
            }
            if find.inputs == before {
                return find;
            }
        }
    }

    /// The way to a goal keeps its opening, so that a long play can be made a stretch at a time. So does a script's.
    fn kept(&self, find: &Find) -> usize {
        if matches!(find.ending, Ending::Goal) || self.opening.script.is_some() {
            (self.opening.end as usize).min(find.inputs.len())
        } else {
            0
        }
    }

    /// Tries an edit on each stretch of a length in turn, and keeps those after which the play still ends alike.
    fn sweep(&self, console: &mut Console, find: &mut Find, length: usize, edit: Edit, deadline: Instant) {
        let mut start = self.kept(find);
        while start < find.inputs.len() && Instant::now() < deadline {
            let (end, before) = (find.inputs.len().min(start + length), console.snapshot());
            let replacement = edit(&find.inputs[start..end]);
            let mut next = end;
            if replacement != find.inputs[start..end] {
                let rest = [&replacement, &find.inputs[end..]].concat();
                let in_time = rest.iter().enumerate().take_while(|_| Instant::now() < deadline);
                let ended = in_time
                    .map(|(index, &input)| (index, self.tick(console, input).err()))
                    .find_map(|(index, ending)| Some((index, ending?)));
                if let Some((last, ending)) = ended.filter(|(_, ending)| ending.is_like(&find.ending)) {
                    find.inputs.splice(start.., rest[..=last].iter().copied());
                    (find.ending, next) = (ending, find.inputs.len().min(start + replacement.len()));
                }
                console.restore(&before);
            }
            find.inputs[start..next].iter().for_each(|&input| _ = console.tick(input));
            start = next;
        }
    }
}
