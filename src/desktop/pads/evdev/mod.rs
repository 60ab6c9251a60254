//! Pads through Linux's event devices, which needs no library.
//!
//! ```text
//!   the kernel's codes ─► Layout ─► SDL's numbers ─► Mapping, from the Table or guessed ─► PadEvent
//! ```

mod layout;
mod mapping;
mod table;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use evdev::{Device, FFEffectCode, FFEffectData, FFEffectKind, FFReplay, FFTrigger};

use self::layout::Layout;
use self::mapping::Mapping;
use self::table::{Identity, Table};
use super::RUMBLE_TIME;
use crate::player::PadEvent;

const RESCAN: Duration = Duration::from_secs(1);

enum News {
    /// The pad can rumble, at the strengths that are sent here.
    Motor(Sender<f32>),
    Event(PadEvent),
}

pub struct Driver {
    news: Receiver<(usize, News)>,
    motors: BTreeMap<usize, Sender<f32>>,
    /// Tells the scanning thread when to end.
    _alive: Arc<()>,
}

impl Driver {
    /// Opening a device can take a tenth of a second, so all of it happens on other threads.
    pub fn open(warn: impl Fn(&str)) -> Self {
        let table = Table::load(warn);
        let (sender, news) = mpsc::channel();
        let alive = Arc::new(());
        let watched = Arc::downgrade(&alive);
        thread::spawn(move || scan(&table, &sender, &watched));
        Self { news, motors: BTreeMap::new(), _alive: alive }
    }

    pub fn poll(&mut self, mut hear: impl FnMut(usize, PadEvent)) {
        for (device, news) in self.news.try_iter() {
            match news {
                News::Motor(motor) => _ = self.motors.insert(device, motor),
                News::Event(event) => {
                    if event == PadEvent::Unplugged {
                        self.motors.remove(&device);
                    }
                    hear(device, event);
                }
            }
        }
    }

    pub fn rumble(&mut self, device: usize, strength: f32) {
        if let Some(motor) = self.motors.get(&device) {
            _ = motor.send(strength);
        }
    }
}

fn scan(table: &Table, sender: &Sender<(usize, News)>, alive: &Weak<()>) {
    // `None` for a device that is not a pad.
    let mut known: BTreeMap<PathBuf, Option<JoinHandle<()>>> = BTreeMap::new();
    let mut count = 0;
    while alive.strong_count() > 0 {
        known.retain(|path, reader| path.exists() && !reader.as_ref().is_some_and(JoinHandle::is_finished));
        for entry in fs::read_dir("/dev/input").into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_name().to_string_lossy().starts_with("event")
                && !known.contains_key(&path)
                && let Ok(device) = Device::open(&path)
            {
                count += 1;
                let sender = sender.clone();
                known.insert(path, start(device, table, move |news| sender.send((count, news)).is_ok()));
            }
        }
        thread::sleep(RESCAN);
    }
}

/// Starts a thread that reads the device, if it is a pad.
fn start(mut device: Device, table: &Table, send: impl Fn(News) -> bool + Send + 'static) -> Option<JoinHandle<()>> {
    let layout = Layout::of(&device)?;
    let id = device.input_id();
    let identity = Identity::new([id.bus_type().0, id.vendor(), id.product(), id.version()], device.name());
    let mapping = table.find(&identity).unwrap_or_else(|| layout.guess(id.vendor()));
    if let Some(motor) = start_motor(&mut device) {
        send(News::Motor(motor));
    }
    Some(thread::spawn(move || read(device, layout, mapping, |event| send(News::Event(event)))))
}

fn read(mut device: Device, mut layout: Layout, mut mapping: Mapping, send: impl Fn(PadEvent) -> bool) {
    while let Ok(events) = device.fetch_events() {
        let changes = events.filter_map(|event| layout.change(event.destructure()));
        if !changes.flat_map(|change| mapping.apply(change)).all(&send) {
            return;
        }
    }
    send(PadEvent::Unplugged);
}

/// On a thread of its own, since a virtual pad answers only when the program behind it does.
fn start_motor(device: &mut Device) -> Option<Sender<f32>> {
    if !device.supported_ff()?.contains(FFEffectCode::FF_RUMBLE) {
        return None;
    }
    let mut effect = device.upload_ff_effect(rumble(0.0)).ok()?;
    let (sender, strengths) = mpsc::channel();
    thread::spawn(move || {
        for strength in strengths {
            _ = if strength > 0.0 { effect.update(rumble(strength)).and(effect.play(1)) } else { effect.stop() };
        }
    });
    Some(sender)
}

fn rumble(strength: f32) -> FFEffectData {
    let magnitude = (strength * f32::from(u16::MAX)) as u16;
    FFEffectData {
        direction: 0,
        trigger: FFTrigger::default(),
        replay: FFReplay { length: RUMBLE_TIME.as_millis() as u16, delay: 0 },
        kind: FFEffectKind::Rumble { strong_magnitude: magnitude, weak_magnitude: magnitude },
    }
}
