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

fn key_of(key: Key) -> Option<egui::Key> {
    let name = format!("{key:?}");
    egui::Key::from_name(match key {
        Key::Equal | Key::NumPadPlus => "Plus",
        Key::NumPadMinus => "Minus",
        _ => name.trim_start_matches("Key").trim_start_matches("NumPad"),
    })
}

impl Bridge {
    pub fn new() -> Self {
        Self { start: Instant::now(), events: Vec::new(), modifiers: Modifiers::NONE, pointer: Pos2::ZERO }
    }

    pub fn has_news(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn listen(&mut self, window: &mut Window) {
        let events = window.events();
        if let Some(at) = window.pointer().map(|at| egui::pos2(at.x, at.y)).filter(|&at| at != self.pointer) {
            self.pointer = at;
            self.events.push(Event::PointerMoved(at));
        }
        events.into_iter().for_each(|event| self.translate(event));
    }

    fn translate(&mut self, event: window::Event) {
        let modifiers = self.modifiers;
        match event {
            window::Event::Key(Key::LeftShift | Key::RightShift, down) => self.modifiers.shift = down,
            window::Event::Key(Key::LeftAlt, down) => self.modifiers.alt = down,
            window::Event::Key(Key::LeftCtrl | Key::RightCtrl | Key::LeftSuper, down) => {
                (self.modifiers.ctrl, self.modifiers.command) = (down, down)
            }
            window::Event::Key(key, pressed) => {
                self.events.extend(key_of(key).map(|key| Event::Key {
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
