//! Questions about a game that stands still: a line of Lua, or a click on an entity.

use super::pen::{DIM, GOLD, LINE, NIGHT, PALE, Pen, RED};
use super::{HostKey, Press};
use crate::console::Console;
use crate::video::{Rect, TextStyle};

const LONGEST_QUESTION: usize = 400;

/// The terminal has all of an answer.
const LINES_SHOWN: usize = 14;

const BACKSPACE: HostKey = HostKey::named("backspace");

#[derive(Default)]
pub struct Prompt {
    pub is_open: bool,
    typed: String,
    /// The oldest first.
    asked: Vec<String>,
    /// How far back in those the arrows have gone.
    recalled: usize,
    /// To the latest question, at a tick.
    answer: Option<(u64, Result<String, String>)>,
}

impl Prompt {
    pub fn type_in(&mut self, character: char) {
        if !character.is_control() && self.typed.len() < LONGEST_QUESTION {
            self.typed.push(character);
        }
    }

    /// Returns a question, once it is entered.
    pub fn press(&mut self, press: Press) -> Option<String> {
        let (Press::Key(key) | Press::Repeat(key)) = press else { return None };
        match key {
            BACKSPACE => _ = self.typed.pop(),
            HostKey::UP | HostKey::DOWN => {
                self.recalled =
                    self.recalled.saturating_add_signed(if key == HostKey::UP { 1 } else { -1 }).min(self.asked.len());
                self.typed = self.asked.get(self.asked.len() - self.recalled).cloned().unwrap_or_default();
            }
            HostKey::ENTER | HostKey::PAD_ENTER => {
                return Some(std::mem::take(&mut self.typed)).filter(|it| !it.trim().is_empty());
            }
            _ => {}
        }
        None
    }

    /// Returns what to keep in the terminal.
    pub fn ask(&mut self, question: String, console: &mut Console) -> String {
        self.asked.retain(|other| *other != question);
        self.asked.push(question);
        self.recalled = 0;
        self.is_open = true;
        let (Ok(text) | Err(text)) = self.answer_again(console);
        format!("tick {}> {}\n{text}", console.ticks(), self.asked[self.asked.len() - 1])
    }

    fn answer_again(&mut self, console: &mut Console) -> Result<String, String> {
        let answer = console.evaluate(self.asked.last().map_or("", String::as_str));
        self.answer.insert((console.ticks(), answer)).1.clone()
    }

    /// The answer follows the game as it is stepped or rewound.
    pub fn follow(&mut self, console: &mut Console) {
        if self.is_open && self.answer.as_ref().is_some_and(|&(tick, _)| tick != console.ticks()) {
            _ = self.answer_again(console);
        }
    }

    pub fn draw(&self, pen: &mut Pen) {
        let page = pen.0.screen();
        let style = TextStyle { width: Some(page.right - 24), ..Pen::style() };
        let (answer, color) = match &self.answer {
            Some((_, Ok(value))) => (value.as_str(), PALE),
            Some((_, Err(problem))) => (problem.as_str(), RED),
            None => ("Type Lua and press Enter, or click an entity. F6 and F7 step, and Tab closes.", DIM),
        };
        let mut lines: Vec<String> = self.asked.last().map(|question| format!("> {question}")).into_iter().collect();
        let question_lines = lines.len();
        // So that more of a table fits.
        let flowing = if answer.lines().count() > LINES_SHOWN {
            answer.split_whitespace().collect::<Vec<_>>().join(" ")
        } else {
            answer.into()
        };
        style.wrap(&flowing[..flowing.floor_char_boundary(4000)], |line| lines.push(line.into()));
        lines.truncate(LINES_SHOWN + 2);

        pen.fill(Rect::new(0, 0, page.right, (lines.len() as i32 + 1) * LINE + 16), NIGHT, 0.88);
        for (row, line) in lines.iter().enumerate() {
            pen.text(line, (12, 8 + row as i32 * LINE), if row < question_lines { DIM } else { color });
        }
        let room = (page.right as usize - 48) / 8;
        let end = &self.typed[self.typed.ceil_char_boundary(self.typed.len().saturating_sub(room))..];
        pen.text(&format!("> {end}_"), (12, 8 + lines.len() as i32 * LINE), GOLD);
    }
}
