//! One pad's mapping in SDL's format, such as `a:b0,leftx:a0,dpup:h0.1,lefttrigger:+a2,-righty:b5`.

use crate::player::{PadButton, PadEvent};

const BUTTONS: [(&str, PadButton); 15] = [
    ("a", PadButton::A),
    ("b", PadButton::B),
    ("x", PadButton::X),
    ("y", PadButton::Y),
    ("start", PadButton::Start),
    ("back", PadButton::Back),
    ("guide", PadButton::Guide),
    ("leftshoulder", PadButton::LeftShoulder),
    ("rightshoulder", PadButton::RightShoulder),
    ("leftstick", PadButton::LeftStick),
    ("rightstick", PadButton::RightStick),
    ("dpup", PadButton::Up),
    ("dpdown", PadButton::Down),
    ("dpleft", PadButton::Left),
    ("dpright", PadButton::Right),
];
const STICKS: [&str; 4] = ["leftx", "lefty", "rightx", "righty"];
const TRIGGERS: [&str; 2] = ["lefttrigger", "righttrigger"];

/// Of one part of the device, by its number.
#[derive(Clone, Copy)]
pub enum Change {
    Button(usize, bool),
    /// From -1 to 1.
    Axis(usize, f32),
    /// A bit for each way that it is pressed: 1 up, 2 right, 4 down and 8 left.
    Hat(usize, u8),
}

/// A part of an axis, from where it rests to where it is fully pushed.
#[derive(Clone, Copy, PartialEq)]
struct Span {
    from: f32,
    to: f32,
}

impl Span {
    /// Takes a sign off the front, which means half of the axis.
    fn split(text: &str) -> (Self, &str) {
        match text.split_at_checked(1) {
            Some(("+", rest)) => (Self { from: 0.0, to: 1.0 }, rest),
            Some(("-", rest)) => (Self { from: 0.0, to: -1.0 }, rest),
            _ => (Self { from: -1.0, to: 1.0 }, text),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Button(usize),
    Axis(usize, Span),
    Hat(usize, u8),
}

impl Source {
    fn parse(text: &str) -> Option<Self> {
        let (span, text) = Span::split(text);
        Some(match text.split_at_checked(1)? {
            ("b", number) => Self::Button(number.parse().ok()?),
            ("a", number) => match number.strip_suffix('~') {
                Some(number) => Self::Axis(number.parse().ok()?, Span { from: span.to, to: span.from }),
                None => Self::Axis(number.parse().ok()?, span),
            },
            ("h", rest) => {
                let (number, ways) = rest.split_once('.')?;
                Self::Hat(number.parse().ok()?, ways.parse().ok()?)
            }
            _ => return None,
        })
    }

    /// How far it is pushed, from 0 to 1, or `None` if the change is another part's.
    fn level(self, change: Change) -> Option<f32> {
        match (self, change) {
            (Self::Button(own), Change::Button(number, down)) if own == number => Some(down.into()),
            (Self::Hat(own, way), Change::Hat(number, ways)) if own == number => Some((ways & way != 0).into()),
            (Self::Axis(own, Span { from, to }), Change::Axis(number, value)) if own == number => {
                Some(((value - from) / (to - from)).clamp(0.0, 1.0))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Target {
    Button(PadButton),
    Stick(usize, Span),
    Trigger(usize),
}

impl Target {
    fn named(name: &str) -> Option<Self> {
        let (span, name) = Span::split(name);
        let button = BUTTONS.iter().find(|&&(other, _)| other == name).map(|&(_, button)| Self::Button(button));
        let stick = STICKS.iter().position(|&other| other == name).map(|axis| Self::Stick(axis, span));
        let trigger = TRIGGERS.iter().position(|&other| other == name).map(Self::Trigger);
        button.or(stick).or(trigger)
    }
}

struct Binding {
    source: Source,
    target: Target,
    /// What it last gave its target.
    value: f32,
}

#[derive(Default)]
pub struct Mapping(Vec<Binding>);

impl Mapping {
    /// Fields that the console has no name for, such as paddles, are passed over.
    pub fn parse(fields: &str) -> Result<Self, String> {
        let mut bindings = Vec::new();
        for (name, source) in fields.split(',').filter_map(|field| field.trim().split_once(':')) {
            let Some(target) = Target::named(name).filter(|_| !source.is_empty()) else { continue };
            let source = Source::parse(source).ok_or(format!("\"{source}\" is not a button, an axis or a hat"))?;
            bindings.push(Binding { source, target, value: 0.0 });
        }
        Ok(Self(bindings))
    }

    pub fn apply(&mut self, change: Change) -> Vec<PadEvent> {
        if let Change::Button(number, down) = change
            && self.0.iter().all(|binding| binding.source != Source::Button(number))
        {
            return Vec::from_iter(number.try_into().map(|number| PadEvent::Button(PadButton::Other(number), down)));
        }
        (0..self.0.len()).filter_map(|index| self.follow(index, change)).collect()
    }

    fn follow(&mut self, index: usize, change: Change) -> Option<PadEvent> {
        let binding = &mut self.0[index];
        let level = binding.source.level(change)?;
        let value = match binding.target {
            Target::Button(_) => (level > 0.5).into(),
            Target::Stick(_, Span { from, to }) => from + level * (to - from),
            Target::Trigger(_) => level,
        };
        if std::mem::replace(&mut binding.value, value) == value {
            return None;
        }
        Some(match binding.target {
            Target::Button(button) => PadEvent::Button(button, value > 0.0),
            Target::Stick(axis, _) => PadEvent::Stick(axis, self.stick(axis)),
            Target::Trigger(side) => PadEvent::Trigger(side, value),
        })
    }

    /// Each half of an axis may have a source of its own.
    fn stick(&self, axis: usize) -> f32 {
        let halves = self.0.iter().filter(|binding| matches!(binding.target, Target::Stick(own, _) if own == axis));
        halves.map(|half| half.value).sum::<f32>().clamp(-1.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::PadEvent::{Button, Stick, Trigger};

    #[test]
    fn a_dpad_may_lie_on_axes() {
        let mut mapping = Mapping::parse("dpup:-a1,dpdown:+a1").unwrap();
        assert_eq!(mapping.apply(Change::Axis(1, 0.1)), []);
        assert_eq!(mapping.apply(Change::Axis(1, -1.0)), [Button(PadButton::Up, true)]);
        assert_eq!(mapping.apply(Change::Axis(1, 1.0)), [Button(PadButton::Up, false), Button(PadButton::Down, true)]);
    }

    #[test]
    fn axes_may_be_inverted_halved_or_made_of_buttons() {
        let mut mapping = Mapping::parse("lefty:a0~,righttrigger:-a1,-rightx:b0,+rightx:h0.2,paddle1:b7,").unwrap();
        assert_eq!(mapping.apply(Change::Axis(0, 0.5)), [Stick(1, -0.5)]);
        assert_eq!(mapping.apply(Change::Axis(1, -0.25)), [Trigger(1, 0.25)]);
        assert_eq!(mapping.apply(Change::Button(0, true)), [Stick(2, -1.0)]);
        assert_eq!(mapping.apply(Change::Hat(0, 3)), [Stick(2, 0.0)]);
        assert_eq!(mapping.apply(Change::Button(0, false)), [Stick(2, 1.0)]);
        assert_eq!(mapping.apply(Change::Button(7, true)), [Button(PadButton::Other(7), true)]);
    }
}
