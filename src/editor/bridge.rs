//! From the window's events to egui's.

use std::time::Instant;

use egui::{Event, Modifiers, PointerButton, Pos2, RawInput};
use glam::IVec2;
use minifb::Key;

use crate::desktop::window::{self, Window};
use crate::input::MouseButton;

pub struct Bridge {
    start: Instant,
    events: Vec<Event>,
    modifiers: Modifiers,
    pointer: Pos2,
}

pub fn input(events: Vec<Event>, size: IVec2, time: f64) -> RawInput {
    let screen = egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x as f32, size.y as f32));
    RawInput { screen_rect: Some(screen), time: Some(time), events, focused: true, ..RawInput::default() }
}

/// A shortcut goes by what is printed on a key, and by the key's place if that is no Latin letter or known sign.
fn key_of(place: Key, label: Option<char>) -> Option<egui::Key> {
    let by_label = label.and_then(|label| egui::Key::from_name(&label.to_string()));
    let name = format!("{place:?}");
    let by_place = match place {
        Key::Equal | Key::NumPadPlus => "Plus",
        Key::NumPadMinus => "Minus",
        _ => name.trim_start_matches("Key").trim_start_matches("NumPad"),
    };
    match by_label.or(egui::Key::from_name(by_place))? {
        egui::Key::Equals => Some(egui::Key::Plus),
        key => Some(key),
    }
}

impl Bridge {
    pub fn new() -> Self {
        Self { start: Instant::now(), events: Vec::new(), modifiers: Modifiers::NONE, pointer: Pos2::ZERO }
    }

    pub fn has_news(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn listen(&mut self, window: &mut Window) {
        for event in window.events() {
            self.translate(event);
        }
    }

    fn translate(&mut self, event: window::Event) {
        let modifiers = self.modifiers;
        match event {
            window::Event::Key { place: Key::LeftShift | Key::RightShift, down, .. } => self.modifiers.shift = down,
            window::Event::Key { place: Key::LeftAlt, down, .. } => self.modifiers.alt = down,
            window::Event::Key {
                place: Key::LeftCtrl | Key::RightCtrl | Key::LeftSuper | Key::RightSuper,
                down,
                ..
            } => (self.modifiers.ctrl, self.modifiers.command) = (down, down),
            window::Event::Key { place, label, down: pressed } => {
                self.events.extend(key_of(place, label).map(|key| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                }));
            }
            window::Event::Typed(letter) => {
                self.events.extend((!letter.is_control() && !modifiers.ctrl).then(|| Event::Text(letter.into())))
            }
            window::Event::Pointer(at) => {
                let at = egui::pos2(at.x, at.y);
                if std::mem::replace(&mut self.pointer, at) != at {
                    self.events.push(Event::PointerMoved(at));
                }
            }
            // The editor never captures the mouse.
            window::Event::Motion(_) => {}
            window::Event::Click(button, pressed) => {
                let button = match button {
                    MouseButton::Left => PointerButton::Primary,
                    MouseButton::Right => PointerButton::Secondary,
                    MouseButton::Middle => PointerButton::Middle,
                };
                self.events.push(Event::PointerButton { pos: self.pointer, button, pressed, modifiers });
            }
            window::Event::Wheel(notches) => self.events.push(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Line,
                delta: egui::vec2(0.0, notches),
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers,
            }),
            window::Event::FocusLost => self.modifiers = Modifiers::NONE,
        }
        self.events.extend((self.modifiers != modifiers).then_some(Event::ModifiersChanged(self.modifiers)));
    }

    /// Stops after a click or a key, so that each is seen in a frame of its own, where the pointer then was.
    pub fn take_input(&mut self, size: IVec2) -> RawInput {
        let first = self
            .events
            .iter()
            .position(|event| matches!(event, Event::PointerButton { .. } | Event::Key { pressed: true, .. }));
        input(
            self.events.drain(..first.map_or(self.events.len(), |first| first + 1)).collect(),
            size,
            self.start.elapsed().as_secs_f64(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undo_is_the_key_that_says_z_or_else_the_one_in_its_place() {
        let [german, french, russian] = [(Key::Y, Some('z')), (Key::W, Some('z')), (Key::Z, None)];
        for (place, label) in [german, french, russian] {
            assert_eq!(key_of(place, label), Some(egui::Key::Z));
        }
        assert_eq!(key_of(Key::Key0, Some('à')), Some(egui::Key::Num0));
        assert_eq!(key_of(Key::Equal, Some('=')), Some(egui::Key::Plus));
    }
}
