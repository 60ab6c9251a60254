//! Pads through gilrs.

use gilrs::{Axis, Button as Host, EventType, Gilrs};

use crate::player::PadButton as Button;
use crate::player::PadEvent as Event;

pub struct Driver(Option<Gilrs>);

impl Driver {
    pub fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    pub fn poll(&mut self, mut hear: impl FnMut(usize, Event)) {
        while let Some(event) = self.0.as_mut().and_then(Gilrs::next_event) {
            translate(event.event).into_iter().for_each(|translated| hear(event.id.into(), translated));
        }
    }
}

fn translate(event: EventType) -> Option<Event> {
    Some(match event {
        EventType::Disconnected => Event::Unplugged,
        EventType::ButtonPressed(host, _) => Event::Button(button(host)?, true),
        EventType::ButtonReleased(host, _) => Event::Button(button(host)?, false),
        EventType::ButtonChanged(Host::LeftTrigger2, value, _) => Event::Trigger(0, value),
        EventType::ButtonChanged(Host::RightTrigger2, value, _) => Event::Trigger(1, value),
        EventType::AxisChanged(Axis::LeftStickX, value, _) => Event::Stick(0, value),
        EventType::AxisChanged(Axis::LeftStickY, value, _) => Event::Stick(1, -value),
        _ => return None,
    })
}

fn button(host: Host) -> Option<Button> {
    use Host::{DPadDown, DPadLeft, DPadRight, DPadUp, East, North, South, Start, West};
    let in_order = [DPadUp, DPadDown, DPadLeft, DPadRight, South, East, West, North, Start];
    in_order
        .into_iter()
        .zip(crate::input::Button::all())
        .find(|&(other, _)| other == host)
        .map(|(_, button)| Button::usual_for(button))
}
