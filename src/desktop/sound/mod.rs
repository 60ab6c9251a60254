//! From the console's samples to the speakers, through rodio.

#[cfg(all(target_os = "linux", not(feature = "stock-drivers")))]
#[path = "alsa.rs"]
mod device;
#[cfg(not(all(target_os = "linux", not(feature = "stock-drivers"))))]
#[path = "stock.rs"]
mod device;
mod queue;
mod stream;

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use self::queue::Queue;
use self::stream::Stream;
use crate::audio::{FRAMES_PER_TICK, SAMPLE_RATE};

const CHANNELS: NonZero<u16> = NonZero::new(2).unwrap();
const RATE: NonZero<u32> = NonZero::new(SAMPLE_RATE).unwrap();

/// What the device is asked to hold, in two periods. With the queue's 20 ms, sound is within 50 ms of the picture.
const DEVICE_FRAMES: u32 = 960;

/// How long to wait before looking for a device again.
const RETRY: Duration = Duration::from_secs(1);

/// A device that has hung must not hang the exit too.
const CLOSING_TIME: Duration = Duration::from_millis(200);

trait Output: Sized {
    /// Opens the system's default device.
    fn open(stream: Stream) -> Result<Self, String>;
    /// Plays for a moment. Returns `false` if the device is gone, or is the default no more.
    fn play(&mut self) -> bool;
}

/// What the game's thread and the device's share.
struct Shared {
    queue: Mutex<Queue>,
    /// The queue's times count from this.
    start: Instant,
    is_closing: AtomicBool,
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_closing(&self) -> bool {
        self.is_closing.load(Ordering::Relaxed)
    }
}

/// Plays on whichever device there is, and goes on looking while there is none.
pub struct Speakers {
    shared: Arc<Shared>,
    changes: Receiver<String>,
    keeper: JoinHandle<()>,
}

impl Speakers {
    /// Also gives the reason, if there is no sound for now.
    pub fn open() -> (Self, Option<String>) {
        Self::on::<device::Device>(RETRY)
    }

    fn on<O: Output>(retry: Duration) -> (Self, Option<String>) {
        let shared = Arc::new(Shared { queue: Mutex::default(), start: Instant::now(), is_closing: false.into() });
        let (started, start) = mpsc::channel();
        let (changed, changes) = mpsc::channel();
        let keepers = shared.clone();
        let keeper = thread::spawn(move || {
            let output = O::open(Stream::new(keepers.clone()));
            _ = started.send(output.as_ref().err().cloned());
            keep_playing(output.ok(), &keepers, &changed, retry);
        });
        (Self { shared, changes, keeper }, start.recv().ok().flatten())
    }

    pub fn play(&self, tick: &[[i16; 2]; FRAMES_PER_TICK]) {
        self.shared.queue().push(tick, self.shared.start.elapsed());
    }

    /// What to tell the player, if sound has gone or come.
    pub fn news(&self) -> Option<String> {
        self.changes.try_recv().ok()
    }
}

fn keep_playing<O: Output>(mut output: Option<O>, shared: &Arc<Shared>, changed: &Sender<String>, retry: Duration) {
    let mut had_sound = output.is_some();
    let mut opened = Instant::now();
    loop {
        while !shared.is_closing() && output.as_mut().is_some_and(O::play) {}
        drop(output);
        // When the default device changes, the new one is opened at once.
        thread::park_timeout(retry.saturating_sub(opened.elapsed()));
        if shared.is_closing() {
            return;
        }
        opened = Instant::now();
        let attempt = O::open(Stream::new(shared.clone()));
        match (&attempt, had_sound) {
            (Ok(_), false) => _ = changed.send("sound is back".into()),
            (Err(why), true) => _ = changed.send(format!("playing without sound: {why}")),
            _ => {}
        }
        had_sound = attempt.is_ok();
        output = attempt.ok();
    }
}

impl Drop for Speakers {
    fn drop(&mut self) {
        self.shared.is_closing.store(true, Ordering::Relaxed);
        self.keeper.thread().unpark();
        let start = Instant::now();
        while !self.keeper.is_finished() && start.elapsed() < CLOSING_TIME {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static IS_PLUGGED: AtomicBool = AtomicBool::new(false);
    static HAS_PLAYED: AtomicBool = AtomicBool::new(false);

    struct Headphones(Stream);

    impl Output for Headphones {
        fn open(stream: Stream) -> Result<Self, String> {
            if IS_PLUGGED.load(Ordering::SeqCst) { Ok(Self(stream)) } else { Err("unplugged".into()) }
        }

        fn play(&mut self) -> bool {
            HAS_PLAYED.fetch_or(self.0.next() == Some(0.5), Ordering::SeqCst);
            IS_PLUGGED.load(Ordering::SeqCst)
        }
    }

    #[test]
    fn sound_comes_back_with_its_device_and_each_change_is_told_once() {
        let patience = Duration::from_secs(60);
        let (speakers, silence) = Speakers::on::<Headphones>(Duration::ZERO);
        assert_eq!(silence.as_deref(), Some("unplugged"));
        for _ in 0..2 {
            IS_PLUGGED.store(true, Ordering::SeqCst);
            assert_eq!(speakers.changes.recv_timeout(patience).unwrap(), "sound is back");
            let start = Instant::now();
            while !HAS_PLAYED.load(Ordering::SeqCst) {
                assert!(start.elapsed() < patience, "the device never got a sample");
                speakers.play(&[[16384; 2]; FRAMES_PER_TICK]);
            }
            IS_PLUGGED.store(false, Ordering::SeqCst);
            assert_eq!(speakers.changes.recv_timeout(patience).unwrap(), "playing without sound: unplugged");
            HAS_PLAYED.store(false, Ordering::SeqCst);
        }
    }
}
