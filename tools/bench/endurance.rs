//! Plays each game for an hour of ticks, and prints its memory after every ten minutes.
//!
//!     cargo bench --bench endurance
//!
//! The input is the game's winning replay, over and over, so all but the first lap go their own way.
#![expect(clippy::disallowed_methods, reason = "a host")]

use dreamtick::{Cartridge, Console, Input};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const TICKS_PER_READING: usize = 36_000;
const TICKS_PER_FRAME: usize = 10;
const MEBIBYTE: f64 = 1_048_576.0;

fn inputs(replay: &str) -> Vec<Input> {
    let (mut inputs, mut held) = (Vec::new(), Input::NONE);
    for (tick, words) in replay.lines().filter_map(|line| line.split_once(' ')) {
        if let Ok(tick) = tick.parse::<usize>() {
            inputs.resize(tick - 1, held);
            held = words.parse().unwrap_or(held);
        }
    }
    inputs
}

fn main() {
    println!("The most MiB in each ten minutes: of the process's heap, and in brackets of the console's main RAM");
    for game in ["bellwether", "glimmerwood", "sunspear", "saltlight"] {
        let inputs = inputs(&std::fs::read_to_string(format!("roms/{game}/tests/win.replay")).unwrap());
        let mut console = Console::new(&Cartridge::open(format!("roms/{game}")).unwrap(), 0);
        let mut inputs = inputs.iter().cycle();
        print!("{game:<12}");
        for _ in 0..6 {
            HEAP.reset_peak_usage();
            let mut main_ram = 0;
            for (tick, &input) in inputs.by_ref().take(TICKS_PER_READING).enumerate() {
                console.tick(input).unwrap();
                main_ram = main_ram.max(console.meters().main_ram.used);
                if tick % TICKS_PER_FRAME == 0 {
                    std::hint::black_box((console.frame().hash(), console.samples()));
                }
            }
            print!("  {:.1} ({:.2})", HEAP.peak_usage() as f64 / MEBIBYTE, main_ram as f64 / MEBIBYTE);
        }
        println!();
    }
}
