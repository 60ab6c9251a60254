//! Linux's sound device. ALSA is opened while running and not linked, so that the console builds without its headers
//! and starts where it is missing.
#![expect(unsafe_code)]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use libloading::Library;

use super::{CHANNELS, DEVICE_FRAMES, RATE, Stream};

const PLAYBACK: c_int = 0;
const S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const BLOCK_FRAMES: usize = 240;

pub struct Device {
    stop: Arc<AtomicBool>,
    pump: Option<JoinHandle<()>>,
}

impl Device {
    pub(super) fn open(stream: Stream) -> Result<Self, String> {
        let (pcm, stop) = (Pcm::open()?, Arc::new(AtomicBool::new(false)));
        let (mixer, mut mixed) = rodio::mixer::mixer(CHANNELS, RATE);
        mixer.add(stream);
        let stopped = stop.clone();
        let pump = thread::spawn(move || {
            let (block_time, mut due) = (Duration::from_secs(BLOCK_FRAMES as u64) / RATE.get(), Instant::now());
            while !stopped.load(Ordering::Relaxed) {
                let block = std::array::from_fn(|_| (mixed.next().unwrap_or(0.0) * 32768.0) as i16);
                if !pcm.write(&block) {
                    return;
                }
                // A real device sets the pace by blocking. This slightly faster one holds back those that never do.
                due = (due + block_time * 999 / 1000).max(Instant::now() - 4 * block_time);
                thread::sleep(due.saturating_duration_since(Instant::now() + 4 * block_time));
            }
        });
        Ok(Self { stop, pump: Some(pump) })
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        // A device that has hung must not hang the exit too.
        let (start, pump) = (Instant::now(), self.pump.take());
        while pump.as_ref().is_some_and(|pump| !pump.is_finished()) && start.elapsed() < Duration::from_millis(200) {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

struct Pcm {
    handle: *mut c_void,
    write: unsafe extern "C" fn(*mut c_void, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(*mut c_void, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(*mut c_void) -> c_int,
}

// SAFETY: an ALSA handle may be used from any one thread at a time.
unsafe impl Send for Pcm {}

/// Stands in for ALSA's error printer. It reads no arguments, so it is sound however many it is called with.
extern "C" fn say_nothing() {}

impl Pcm {
    fn open() -> Result<Self, String> {
        type Open = unsafe extern "C" fn(*mut *mut c_void, *const c_char, c_int, c_int) -> c_int;
        type Configure = unsafe extern "C" fn(*mut c_void, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        type SetPrinter = unsafe extern "C" fn(extern "C" fn()) -> c_int;
        let missing = |_| String::from("libasound.so.2 is not installed");
        // SAFETY: loading ALSA has no side effects, and it is never unloaded. Each symbol has the type that
        // alsa/pcm.h and alsa/error.h give it, and gets a handle only once that is open.
        unsafe {
            let library = Box::leak(Box::new(Library::new("libasound.so.2").map_err(missing)?));
            library.get::<SetPrinter>("snd_lib_error_set_handler").map_err(missing)?(say_nothing);
            let mut handle = std::ptr::null_mut();
            if library.get::<Open>("snd_pcm_open").map_err(missing)?(&mut handle, c"default".as_ptr(), PLAYBACK, 0) < 0
            {
                return Err("there is no sound device".into());
            }
            let pcm = Self {
                handle,
                write: *library.get("snd_pcm_writei").map_err(missing)?,
                recover: *library.get("snd_pcm_recover").map_err(missing)?,
                close: *library.get("snd_pcm_close").map_err(missing)?,
            };
            let (configure, microseconds) =
                (library.get::<Configure>("snd_pcm_set_params").map_err(missing)?, DEVICE_FRAMES * 1_000_000 / RATE);
            match configure(handle, S16, INTERLEAVED, CHANNELS.get().into(), RATE.get(), 1, microseconds) {
                0.. => Ok(pcm),
                _ => Err("the sound device does not take 48 kHz stereo".into()),
            }
        }
    }

    /// Waits for room. Returns `false` if the device is gone.
    fn write(&self, block: &[i16; 2 * BLOCK_FRAMES]) -> bool {
        // SAFETY: the handle is open, and the block holds that many frames.
        unsafe {
            let written = (self.write)(self.handle, block.as_ptr(), BLOCK_FRAMES as c_ulong);
            written >= 0 || (self.recover)(self.handle, written as c_int, 1) >= 0
        }
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}
