//! Runs programs on the console and on stock Lua, one to a tick, and compares what they print.

use std::fmt::{self, Write};

use dreamtick::Input;

use crate::common::Game;
use crate::generator::Program;
use crate::stock;

const PRELUDE: &str = include_str!("prelude.lua");

/// What the prelude prints after each program.
const END: &str = "-- end\n";

/// A `cart.toml` for each edition.
const EDITIONS: [&str; 2] = ["edition = 1", "edition = 2"];

pub struct Difference<'a> {
    pub program: &'a Program,
    pub edition: usize,
    pub line: usize,
    pub stock: String,
    pub ours: String,
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { program, edition, line, stock, ours } = self;
        for (index, text) in program.source.lines().enumerate() {
            writeln!(out, "{:4}  {}", index + 1, text.replace('\r', "\u{240d}"))?;
        }
        writeln!(out, "Seed {} differs in edition {edition}, at line {line} of what it prints.", program.seed)?;
        writeln!(out, "stock: {stock}")?;
        writeln!(out, "ours:  {ours}")
    }
}

pub struct Batch<'a> {
    programs: &'a [Program],
    game: Game,
    /// What each program prints on stock Lua.
    pub stock_traces: Vec<String>,
}

impl<'a> Batch<'a> {
    pub fn new(programs: &'a [Program]) -> Self {
        let mut main = PRELUDE.to_string();
        for program in programs {
            writeln!(main, "programs[#programs + 1] = \"{}\"", program.source.as_bytes().escape_ascii()).unwrap();
        }
        let game = Game::new(&main);
        let printed = stock::play(game.root(), programs.len());
        let stock_traces: Vec<_> = printed.split_inclusive(END).map(String::from).collect();
        assert_eq!(stock_traces.len(), programs.len());
        Self { programs, game, stock_traces }
    }

    /// The first difference in each program, in each edition.
    pub fn differences(&self) -> Vec<Difference<'a>> {
        let mut differences = Vec::new();
        for (edition, manifest) in (1..).zip(EDITIONS) {
            self.game.write("cart.toml", manifest);
            let mut console = self.game.console();
            for (program, stock) in self.programs.iter().zip(&self.stock_traces) {
                let result = console.tick(Input::NONE);
                let mut ours = console.printed().to_string();
                if let Err(fault) = &result {
                    write!(ours, "fault: {fault}").unwrap();
                }
                differences.extend(first_difference(program, edition, stock, &ours));
                if result.is_err() {
                    break;
                }
            }
        }
        differences
    }
}

fn first_difference<'a>(program: &'a Program, edition: usize, stock: &str, ours: &str) -> Option<Difference<'a>> {
    if stock == ours {
        return None;
    }
    let agreed = stock.lines().zip(ours.lines()).take_while(|(stock, ours)| stock == ours).count();
    let next_line = |trace: &str| trace.lines().nth(agreed).unwrap_or("(nothing)").to_string();
    Some(Difference { program, edition, line: agreed + 1, stock: next_line(stock), ours: next_line(ours) })
}
