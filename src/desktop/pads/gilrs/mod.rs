//! Pads through gilrs, which carries SDL's GameControllerDB and reads `SDL_GAMECONTROLLERCONFIG`.

#[cfg_attr(target_os = "macos", path = "haptics.rs")]
mod motors;

use gilrs::ev::Code;
use gilrs::{Axis, Button, EventType, Gilrs};

use self::motors::Motors;
use crate::player::{PadButton, PadEvent};

pub struct Driver {
    gilrs: Option<Gilrs>,
    motors: Motors,
}

impl Driver {
    /// gilrs passes over a bad mapping in silence.
    pub fn open(_warn: impl Fn(&str)) -> Self {
        Self { gilrs: Gilrs::new().ok(), motors: Motors::new() }
    }

    pub fn poll(&mut self, mut hear: impl FnMut(usize, PadEvent)) {
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
            match event {
                EventType::ButtonPressed(..) | EventType::ButtonReleased(..) => self.motors.meet(gilrs, id),
                EventType::Disconnected => self.motors.forget(id.into()),
                _ => {}
            }
            if let Some(event) = translate(event) {
                hear(id.into(), event);
            }
        }
    }

    pub fn rumble(&mut self, device: usize, strength: f32) {
        self.motors.rumble(device, strength);
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    Some(match event {
        EventType::Disconnected => PadEvent::Unplugged,
        EventType::ButtonPressed(host, code) => PadEvent::Button(button(host, code)?, true),
        EventType::ButtonReleased(host, code) => PadEvent::Button(button(host, code)?, false),
        EventType::ButtonChanged(Button::LeftTrigger2, value, _) => PadEvent::Trigger(0, value),
        EventType::ButtonChanged(Button::RightTrigger2, value, _) => PadEvent::Trigger(1, value),
        EventType::AxisChanged(Axis::LeftStickX, value, _) => PadEvent::Stick(0, value),
        EventType::AxisChanged(Axis::LeftStickY, value, _) => PadEvent::Stick(1, -value),
        EventType::AxisChanged(Axis::RightStickX, value, _) => PadEvent::Stick(2, value),
        EventType::AxisChanged(Axis::RightStickY, value, _) => PadEvent::Stick(3, -value),
        _ => return None,
    })
}

/// `None` for a trigger, whose presses the player works out.
fn button(host: Button, code: Code) -> Option<PadButton> {
    Some(match host {
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::South => PadButton::A,
        Button::East => PadButton::B,
        Button::West => PadButton::X,
        Button::North => PadButton::Y,
        Button::Start => PadButton::Start,
        Button::Select => PadButton::Back,
        Button::Mode => PadButton::Guide,
        Button::LeftTrigger => PadButton::LeftShoulder,
        Button::RightTrigger => PadButton::RightShoulder,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::LeftTrigger2 | Button::RightTrigger2 => return None,
        // Every system keeps a button's number in the low byte.
        Button::C | Button::Z | Button::Unknown => PadButton::Other(code.into_u32() as u8),
    })
}
