//! Pads through Linux's event devices, which needs no library.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, KeyCode};

use crate::player::PadButton as Button;
use crate::player::PadEvent as Event;

const RESCAN: Duration = Duration::from_secs(1);
const MICROSOFT: u16 = 0x045e;

pub struct Driver {
    events: Receiver<(usize, Event)>,
    /// Tells the scanning thread when to end.
    _alive: Arc<()>,
}

impl Driver {
    /// Opening a device can take a tenth of a second, so all of it happens on other threads.
    pub fn open() -> Self {
        let ((sender, events), alive) = (mpsc::channel(), Arc::new(()));
        let watched = Arc::downgrade(&alive);
        thread::spawn(move || scan(&sender, &watched));
        Self { events, _alive: alive }
    }

    pub fn poll(&mut self, mut hear: impl FnMut(usize, Event)) {
        self.events.try_iter().for_each(|(device, event)| hear(device, event));
    }
}

fn scan(sender: &Sender<(usize, Event)>, alive: &Weak<()>) {
    // `None` for a device that is not a pad.
    let (mut known, mut count): (BTreeMap<PathBuf, Option<JoinHandle<()>>>, _) = (BTreeMap::new(), 0);
    while alive.strong_count() > 0 {
        known.retain(|path, reader| path.exists() && !reader.as_ref().is_some_and(JoinHandle::is_finished));
        let mut paths: Vec<PathBuf> =
            fs::read_dir("/dev/input").into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.to_string_lossy().contains("/event") && !known.contains_key(path));
        paths.sort();
        for (device, path) in paths.into_iter().filter_map(|path| Some((Device::open(&path).ok()?, path))) {
            let has = |code| device.supported_keys().is_some_and(|keys| keys.contains(code));
            let (is_pad, sender) = (has(KeyCode::BTN_SOUTH) || has(KeyCode::BTN_TRIGGER), sender.clone());
            count += 1;
            known.insert(
                path,
                is_pad.then(|| thread::spawn(move || read(device, |event| sender.send((count, event)).is_ok()))),
            );
        }
        thread::sleep(RESCAN);
    }
}

fn read(mut device: Device, send: impl Fn(Event) -> bool) {
    let ranges =
        device.get_absinfo().into_iter().flatten().map(|(axis, info)| (axis.0, (info.minimum(), info.maximum())));
    let has_right_stick = device.supported_absolute_axes().is_some_and(|axes| axes.contains(Abs::ABS_RX));
    let layout =
        Layout { ranges: ranges.collect(), by_label: device.input_id().vendor() == MICROSOFT, has_right_stick };
    while let Ok(events) = device.fetch_events() {
        let translated = events.flat_map(|event| match event.destructure() {
            EventSummary::Key(_, code, value) => Vec::from_iter(layout.key(code, value != 0)),
            EventSummary::AbsoluteAxis(_, axis, value) => layout.axis(axis, value),
            _ => Vec::new(),
        });
        if !translated.into_iter().all(&send) {
            return;
        }
    }
    send(Event::Unplugged);
}

struct Layout {
    ranges: BTreeMap<u16, (i32, i32)>,
    /// Xbox pads report their X and Y by label, which swaps north and west.
    by_label: bool,
    /// Without `ABS_RX`, the axes that are usually triggers are the right stick.
    has_right_stick: bool,
}

impl Layout {
    fn key(&self, code: KeyCode, down: bool) -> Option<Event> {
        let (west, north) = if self.by_label { (Button::Y, Button::X) } else { (Button::X, Button::Y) };
        let button = match code {
            KeyCode::BTN_SOUTH | KeyCode::BTN_THUMB2 => Button::A,
            KeyCode::BTN_EAST | KeyCode::BTN_THUMB => Button::B,
            KeyCode::BTN_WEST | KeyCode::BTN_TOP => west,
            KeyCode::BTN_NORTH | KeyCode::BTN_TRIGGER => north,
            KeyCode::BTN_START | KeyCode::BTN_BASE4 => Button::Start,
            KeyCode::BTN_DPAD_UP => Button::Up,
            KeyCode::BTN_DPAD_DOWN => Button::Down,
            KeyCode::BTN_DPAD_LEFT => Button::Left,
            KeyCode::BTN_DPAD_RIGHT => Button::Right,
            KeyCode::BTN_TL2 | KeyCode::BTN_TR2 if !self.ranges.contains_key(&Abs::ABS_Z.0) => {
                return Some(Event::Trigger(usize::from(code == KeyCode::BTN_TR2), f32::from(u8::from(down))));
            }
            _ => return None,
        };
        Some(Event::Button(button, down))
    }

    fn axis(&self, axis: Abs, value: i32) -> Vec<Event> {
        let (min, max) = self.ranges.get(&axis.0).copied().unwrap_or((-1, 1));
        let unit = (value as f32 - min as f32) / (max as f32 - min as f32).max(1.0);
        let hat = |less, more| vec![Event::Button(less, value < 0), Event::Button(more, value > 0)];
        match axis {
            Abs::ABS_HAT0X => hat(Button::Left, Button::Right),
            Abs::ABS_HAT0Y => hat(Button::Up, Button::Down),
            Abs::ABS_X | Abs::ABS_Y => vec![Event::Stick(usize::from(axis == Abs::ABS_Y), unit * 2.0 - 1.0)],
            Abs::ABS_Z | Abs::ABS_RZ if self.has_right_stick => {
                vec![Event::Trigger(usize::from(axis == Abs::ABS_RZ), unit)]
            }
            Abs::ABS_BRAKE | Abs::ABS_GAS => vec![Event::Trigger(usize::from(axis == Abs::ABS_GAS), unit)],
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_are_scaled_by_their_own_ranges_and_a_hat_is_a_dpad() {
        let ranges = [(Abs::ABS_Y.0, (0, 255)), (Abs::ABS_RZ.0, (0, 1024))].into();
        let layout = Layout { ranges, by_label: true, has_right_stick: true };
        assert_eq!(layout.axis(Abs::ABS_Y, 0), [Event::Stick(1, -1.0)]);
        assert_eq!(layout.axis(Abs::ABS_RZ, 512), [Event::Trigger(1, 0.5)]);
        assert_eq!(
            layout.axis(Abs::ABS_HAT0X, 1),
            [Event::Button(Button::Left, false), Event::Button(Button::Right, true)]
        );
        assert_eq!(layout.key(KeyCode::BTN_NORTH, true), Some(Event::Button(Button::X, true)));
    }
}
