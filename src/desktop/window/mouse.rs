//! The state of the mouse's buttons, and polling for where there are no events.

use super::Event;
use crate::input::MouseButton;

/// What minifb reports for one notch of the wheel. On X11 a notch is a press and a release, and it counts both.
const NOTCH: f32 = if cfg!(windows) {
    12.0
} else if cfg!(target_os = "macos") {
    1.0
} else {
    2.0
};

/// Those that are down.
#[derive(Default)]
pub struct Buttons(Vec<MouseButton>);

impl Buttons {
    /// `false` for a click that changes nothing.
    pub fn is_news(&mut self, event: Event) -> bool {
        let Event::Click(button, down) = event else { return true };
        let was_down = self.0.contains(&button);
        self.0.retain(|&other| other != button);
        self.0.extend(down.then_some(button));
        down != was_down
    }
}

/// The state of each, changed or not. A press and release between two polls is lost.
pub fn poll_buttons(host: &minifb::Window) -> [Event; 3] {
    [
        Event::Click(MouseButton::Left, host.get_mouse_down(minifb::MouseButton::Left)),
        Event::Click(MouseButton::Right, host.get_mouse_down(minifb::MouseButton::Right)),
        Event::Click(MouseButton::Middle, host.get_mouse_down(minifb::MouseButton::Middle)),
    ]
}

pub fn poll_wheel(host: &minifb::Window) -> Option<Event> {
    host.get_scroll_wheel().map(|(_, along)| Event::Wheel(along / NOTCH))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polling_gives_a_click_only_when_a_button_changes() {
        let mut buttons = Buttons::default();
        let polls = [false, false, true, true, true, false, false];
        let news = polls.map(|down| buttons.is_news(Event::Click(MouseButton::Left, down)));
        assert_eq!(news, [false, false, true, false, false, true, false]);
    }
}
