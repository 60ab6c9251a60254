//! `dreamtick bench`.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use super::output::print;
use super::{Failure, Outcome, open, play_or_none};
use crate::replay::{Bot, MAX_TICKS};

/// Time a game's ticks, and show the most that it uses of the hardware
///
/// Times are medians. "script" is all of a tick but rasterizing. What the game prints is left out.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick bench my-game --ticks 600 --replay my-game/tests/win.replay")]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
    /// How many ticks to run [default: the replay's length, or 600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    ticks: Option<u64>,
    /// Take the seed, memory card and input from a replay
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Let a bot play pad 1, at random
    #[arg(long, value_name = "SEED", conflicts_with = "replay")]
    bot: Option<u64>,
    /// Print the times as one JSON object
    #[arg(long)]
    json: bool,
    /// Print the milliseconds of every tick, one on each line
    #[arg(long, conflicts_with = "json")]
    each: bool,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let cartridge = open(&self.cart)?;
        let replay = play_or_none(self.replay.as_deref(), &cartridge)?;
        let (mut console, mut bot) = (replay.console(&cartridge), self.bot.map(Bot::new));
        let (mut times, mut peaks): ([Vec<f64>; 3], _) = (Default::default(), console.meters().named());
        for tick in 1..=self.ticks.unwrap_or(if self.replay.is_some() { replay.end } else { 600 }) {
            let (input, start) = (bot.as_mut().map_or(replay.input_at(tick), Bot::next_input), Instant::now());
            console.tick(input).map_err(|fault| Failure::of(&fault, &self.cart))?;
            black_box(console.samples());
            let script = start.elapsed();
            black_box(console.frame());
            let whole = start.elapsed();
            for (times, time) in times.iter_mut().zip([script, whole - script, whole]) {
                times.push(time.as_secs_f64() * 1000.0);
            }
            for ((_, peak), (_, meter)) in peaks.iter_mut().zip(console.meters().named()) {
                peak.used = peak.used.max(meter.used);
            }
        }
        if self.each {
            let [.., wholes] = times;
            print(&wholes.iter().map(|time| format!("{time:.4}\n")).collect::<String>());
            return Ok(());
        }
        let [script, raster, tick] = times.map(|mut times| {
            let middle = times.len() / 2;
            *times.select_nth_unstable_by(middle, f64::total_cmp).1
        });
        if self.json {
            print(&format!("{{\"script_ms\": {script:.6}, \"raster_ms\": {raster:.6}, \"tick_ms\": {tick:.6}}}\n"));
            return Ok(());
        }
        print(&format!(
            "script {script:8.3} ms\nraster {raster:8.3} ms\ntick   {tick:8.3} ms, of 16.667\n\nAt most:\n"
        ));
        for (name, peak) in peaks {
            print(&format!("{name:<15}{:6.1}%  {} of {}\n", peak.share() * 100.0, peak.used, peak.limit));
        }
        Ok(())
    }
}
