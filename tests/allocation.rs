//! A steady frame allocates nothing. This is a program of its own because it replaces the allocator.

use dreamtick::{Button, Cartridge, Console, Input};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

#[test]
fn no_page_of_the_showcase_allocates_once_it_is_steady() {
    let mut console = Console::new(&Cartridge::open("roms/showcase").unwrap(), 0);
    console.set_threads(2);
    for page in 1..=14 {
        let mut tick = || {
            HEAP.reset_peak_usage();
            let before = HEAP.current_usage();
            console.tick(Input::NONE).unwrap();
            console.frame();
            HEAP.peak_usage() - before
        };
        // Lists and caches first grow to what the page needs. A moving page can still have one fullest frame yet.
        let allocated: Vec<usize> = (0..240).map(|_| tick()).skip(200).filter(|&bytes| bytes > 0).collect();
        assert!(allocated.len() <= 1, "page {page} allocates {allocated:?}");
        console.tick(Input::NONE.with(1, Button::Right)).unwrap();
    }
}
