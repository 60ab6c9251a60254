//! Linux's sound device. ALSA is opened while running and not linked, so that the console builds without its headers
//! and starts where it is missing.
#![expect(unsafe_code)]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use libloading::Library;
use rodio::mixer::MixerSource;

use super::{CHANNELS, DEVICE_FRAMES, Output, RATE, Stream};

const PLAYBACK: c_int = 0;
const S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const BLOCK_FRAMES: usize = 240;
const BLOCK_TIME: Duration = Duration::from_micros(BLOCK_FRAMES as u64 * 1_000_000 / RATE.get() as u64);

/// How far writing may run ahead of the clock, or make up for falling behind it.
const SLACK: Duration = BLOCK_TIME.saturating_mul(4);

pub struct Device {
    pcm: Pcm,
    mixed: MixerSource,
    /// When the next block should be written.
    due: Instant,
}

impl Output for Device {
    fn open(stream: Stream) -> Result<Self, String> {
        let (mixer, mixed) = rodio::mixer::mixer(CHANNELS, RATE);
        mixer.add(stream);
        Ok(Self { pcm: Pcm::open()?, mixed, due: Instant::now() })
    }

    fn play(&mut self) -> bool {
        // A real device sets the pace by blocking. This slightly faster one holds back those that never do.
        self.due = (self.due + BLOCK_TIME * 999 / 1000).max(Instant::now() - SLACK);
        thread::sleep(self.due.saturating_duration_since(Instant::now() + SLACK));
        let block = std::array::from_fn(|_| (self.mixed.next().unwrap_or(0.0) * 32768.0) as i16);
        self.pcm.write(&block)
    }
}

struct Pcm {
    handle: *mut c_void,
    write: unsafe extern "C" fn(*mut c_void, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(*mut c_void, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(*mut c_void) -> c_int,
}

/// Stands in for ALSA's error printer. It reads no arguments, so it is sound however many it is called with.
extern "C" fn say_nothing() {}

impl Pcm {
    fn open() -> Result<Self, String> {
        type Open = unsafe extern "C" fn(*mut *mut c_void, *const c_char, c_int, c_int) -> c_int;
        type Configure = unsafe extern "C" fn(*mut c_void, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        type SetPrinter = unsafe extern "C" fn(extern "C" fn()) -> c_int;
        const MISSING: &str = "libasound.so.2 is not installed";
        static LIBRARY: OnceLock<Option<Library>> = OnceLock::new();
        let missing = |_| MISSING;
        // SAFETY: loading ALSA has no side effects, and it is never unloaded. Each symbol has the type that
        // alsa/pcm.h and alsa/error.h give it, and gets a handle only once that is open.
        unsafe {
            let library = LIBRARY.get_or_init(|| Library::new("libasound.so.2").ok()).as_ref().ok_or(MISSING)?;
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
