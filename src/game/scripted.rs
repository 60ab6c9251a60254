//! A scripted test, as the machine sees it.
//!
//! The script only asks for input. The host gives it back as any other, so a run is still a function of its input,
//! and a recording of it is an ordinary replay.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::input::{Input, Switch};
use crate::wording::shortened;

pub const MAX_GOLDENS: usize = 500;
const LONGEST_NAME: usize = 64;

/// The Lua of a scripted test. It is no part of the cartridge.
#[derive(Debug, PartialEq)]
pub struct TestScript {
    /// A key of `files`, such as `tests/door.test.lua`.
    pub path: String,
    /// The test, and the modules under `tests/` that it may require.
    pub files: BTreeMap<String, String>,
}

#[derive(Clone)]
pub struct ScriptedTest {
    pub script: Arc<TestScript>,
    held: Input,
    /// What it wants for the next tick. `None` once it has ended, or a player has taken over.
    pub wanted: Option<Input>,
    /// In lower case, since they name files.
    goldens: Arc<BTreeSet<String>>,
}

impl ScriptedTest {
    pub fn new(script: Arc<TestScript>) -> Self {
        Self { script, held: Input::NONE, wanted: Some(Input::NONE), goldens: Arc::default() }
    }

    pub(super) fn begin_tick(&mut self, input: Input) {
        self.held = Input { mouse: input.mouse, ..self.held.continued() };
        self.wanted = (self.wanted == Some(input)).then_some(self.held);
    }

    pub fn hold(&mut self, words: &str) -> Result<(), String> {
        self.held = Input { mouse: self.held.mouse, ..Input::NONE }.with_words(words)?;
        self.wanted = Some(self.held);
        Ok(())
    }

    /// A press needs an edge. So if any of it is down `now`, this lets go of that instead, and returns `false`.
    pub fn press(&mut self, words: &str, now: Input) -> Result<bool, String> {
        let pressed = Input::NONE.with_words(words)?;
        let down: Vec<Switch> = pressed.switches().filter(|&switch| now.holds(switch)).collect();
        let mut released = self.held;
        for &switch in &down {
            released.set(switch, false);
        }
        self.wanted = Some(if down.is_empty() { self.held.with_words(words)? } else { released });
        Ok(down.is_empty())
    }

    pub fn add_golden(&mut self, name: &str) -> Result<(), String> {
        let is_plain = |character: char| character.is_ascii_alphanumeric() || " -_".contains(character);
        if name.trim() != name || !(1..=LONGEST_NAME).contains(&name.len()) || !name.chars().all(is_plain) {
            let allowed = format!("Use up to {LONGEST_NAME} of A to Z, digits, spaces, - and _");
            return Err(format!("\"{}\" cannot name a picture on every system. {allowed}", shortened(name)));
        }
        if self.goldens.len() == MAX_GOLDENS {
            return Err(format!("a test can take at most {MAX_GOLDENS} goldens"));
        }
        if !Arc::make_mut(&mut self.goldens).insert(name.to_lowercase()) {
            return Err(format!("there is a golden \"{name}\" already. Give each its own name"));
        }
        Ok(())
    }
}
