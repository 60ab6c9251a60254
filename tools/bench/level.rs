//! The `--level` option of the benchmarks of drawing.

use dreamtick::Console;

/// Holds the console to the instruction set that the command line names, if it names one.
pub fn as_asked(console: Console) -> Console {
    match std::env::args().skip_while(|argument| argument != "--level").nth(1) {
        None => console,
        #[cfg(target_arch = "x86_64")]
        Some(level) => console.held_to(&level).expect("--level takes avx2, sse4.2 or sse2, if the processor has it"),
        #[cfg(not(target_arch = "x86_64"))]
        Some(_) => panic!("--level is for x86-64"),
    }
}
