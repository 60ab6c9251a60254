//! A device's buttons, axes and hats, numbered as SDL numbers them, since a mapping speaks of those numbers.

use std::ops::{Range, RangeInclusive};

use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, KeyCode};

use super::mapping::{Change, Mapping};

/// The buttons of joysticks, and then those of gamepads.
const PAD_BUTTONS: Range<u16> = KeyCode::BTN_TRIGGER.0..KeyCode::BTN_TOOL_PEN.0;

/// Four pairs of axes.
const HATS: RangeInclusive<u16> = Abs::ABS_HAT0X.0..=Abs::ABS_HAT3Y.0;

/// Their drivers report the face buttons by place. The rest report X and Y by an Xbox pad's labels.
const SONY_AND_NINTENDO: [u16; 2] = [0x054c, 0x057e];

/// Pads that call themselves joysticks mostly follow the first PlayStation's order.
const JOYSTICK: &str = "x:b0,a:b1,b:b2,y:b3,leftshoulder:b4,rightshoulder:b5,lefttrigger:b6,righttrigger:b7,\
                        back:b8,start:b9,leftstick:b10,rightstick:b11,guide:b12,";

const HAT_AS_DPAD: &str = "dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8,";

#[derive(Clone, Copy)]
struct Axis {
    code: Abs,
    min: i32,
    max: i32,
    /// Whether the driver says nothing of noise or resolution, as for a switch.
    is_plain: bool,
}

impl Axis {
    /// From -1 to 1.
    fn scaled(self, value: i32) -> f32 {
        let span = (self.max as f32 - self.min as f32).max(1.0);
        ((value as f32 - self.min as f32) / span * 2.0 - 1.0).clamp(-1.0, 1.0)
    }

    /// Some drivers use a hat's codes for triggers or touchpads.
    fn is_hat(self) -> bool {
        HATS.contains(&self.code.0) && (self.is_plain || (self.min, self.max) == (-1, 1))
    }
}

pub struct Layout {
    buttons: Vec<KeyCode>,
    axes: Vec<Axis>,
    /// The halves of each hat, and its position.
    hats: Vec<(Vec<Axis>, [i8; 2])>,
}

impl Layout {
    /// `None` unless it has a pad's buttons.
    pub fn of(device: &Device) -> Option<Self> {
        let axes = device.get_absinfo().into_iter().flatten().map(|(code, info)| Axis {
            code,
            min: info.minimum(),
            max: info.maximum(),
            is_plain: info.fuzz() == 0 && info.flat() == 0 && info.resolution() == 0,
        });
        let layout = Self::new(device.supported_keys()?.iter().collect(), axes.collect());
        layout.buttons.iter().any(|button| PAD_BUTTONS.contains(&button.0)).then_some(layout)
    }

    /// Both lists are in the order of their codes.
    fn new(mut buttons: Vec<KeyCode>, axes: Vec<Axis>) -> Self {
        buttons.sort_by_key(|button| button.0 < PAD_BUTTONS.start);
        let (halves, axes): (Vec<Axis>, _) = axes.into_iter().partition(|axis| axis.is_hat());
        let hats = halves.chunk_by(|a, b| a.code.0 / 2 == b.code.0 / 2).map(|hat| (hat.to_vec(), [0; 2]));
        Self { buttons, axes, hats: hats.collect() }
    }

    fn button(&self, code: KeyCode) -> Option<usize> {
        self.buttons.iter().position(|&button| button == code)
    }

    fn axis(&self, code: Abs) -> Option<usize> {
        self.axes.iter().position(|axis| axis.code == code)
    }

    pub fn change(&mut self, event: EventSummary) -> Option<Change> {
        match event {
            EventSummary::Key(_, code, value) => Some(Change::Button(self.button(code)?, value != 0)),
            EventSummary::AbsoluteAxis(_, code, value) => match self.axis(code) {
                Some(number) => Some(Change::Axis(number, self.axes[number].scaled(value))),
                None => self.move_hat(code, value),
            },
            _ => None,
        }
    }

    fn move_hat(&mut self, code: Abs, value: i32) -> Option<Change> {
        self.hats.iter_mut().enumerate().find_map(|(number, (halves, position))| {
            let half = halves.iter().find(|half| half.code == code)?;
            position[usize::from(code.0 % 2)] = half.scaled(value).round() as i8;
            let [x, y] = *position;
            let ways = u8::from(y < 0) | u8::from(x > 0) << 1 | u8::from(y > 0) << 2 | u8::from(x < 0) << 3;
            Some(Change::Hat(number, ways))
        })
    }

    /// For a pad that is in no table, by the kernel's names for its parts.
    pub fn guess(&self, vendor: u16) -> Mapping {
        let mut text = String::from(HAT_AS_DPAD);
        let is_gamepad = self.button(KeyCode::BTN_SOUTH).is_some();
        if !is_gamepad {
            text += JOYSTICK;
        }
        let axes = self.guess_axes(is_gamepad);
        for &(name, number) in &axes {
            text += &format!("{name}:a{number},");
        }
        for (name, code) in gamepad_buttons(vendor) {
            // A trigger that is an axis is often a button too.
            if let Some(number) = self.button(code).filter(|_| axes.iter().all(|&(other, _)| other != name)) {
                text += &format!("{name}:b{number},");
            }
        }
        Mapping::parse(&text).unwrap_or_default()
    }

    fn guess_axes(&self, is_gamepad: bool) -> Vec<(&'static str, usize)> {
        let pair = |first, second| Some([self.axis(first)?, self.axis(second)?]);
        let turns = pair(Abs::ABS_RX, Abs::ABS_RY).filter(|_| is_gamepad);
        let depths = pair(Abs::ABS_Z, Abs::ABS_RZ);
        let pedals = pair(Abs::ABS_BRAKE, Abs::ABS_GAS).or(pair(Abs::ABS_HAT2Y, Abs::ABS_HAT2X));
        // Z and RZ are the triggers only if the right stick has axes of its own.
        let pairs = [
            (["leftx", "lefty"], pair(Abs::ABS_X, Abs::ABS_Y)),
            (["rightx", "righty"], turns.or(depths)),
            (["lefttrigger", "righttrigger"], pedals.or(turns.and(depths)).filter(|_| is_gamepad)),
        ];
        pairs.into_iter().filter_map(|(names, numbers)| Some(names.into_iter().zip(numbers?))).flatten().collect()
    }
}

fn gamepad_buttons(vendor: u16) -> [(&'static str, KeyCode); 17] {
    let [north, west] = if SONY_AND_NINTENDO.contains(&vendor) { ["y", "x"] } else { ["x", "y"] };
    [
        ("a", KeyCode::BTN_SOUTH),
        ("b", KeyCode::BTN_EAST),
        (north, KeyCode::BTN_NORTH),
        (west, KeyCode::BTN_WEST),
        ("start", KeyCode::BTN_START),
        ("back", KeyCode::BTN_SELECT),
        ("guide", KeyCode::BTN_MODE),
        ("leftshoulder", KeyCode::BTN_TL),
        ("rightshoulder", KeyCode::BTN_TR),
        ("lefttrigger", KeyCode::BTN_TL2),
        ("righttrigger", KeyCode::BTN_TR2),
        ("leftstick", KeyCode::BTN_THUMBL),
        ("rightstick", KeyCode::BTN_THUMBR),
        ("dpup", KeyCode::BTN_DPAD_UP),
        ("dpdown", KeyCode::BTN_DPAD_DOWN),
        ("dpleft", KeyCode::BTN_DPAD_LEFT),
        ("dpright", KeyCode::BTN_DPAD_RIGHT),
    ]
}

#[cfg(test)]
mod tests {
    use evdev::{AbsoluteAxisEvent, KeyEvent};

    use super::*;
    use crate::player::PadButton;
    use crate::player::PadEvent::{self, Button, Stick, Trigger};

    struct Pad(Layout, Mapping);

    impl Pad {
        /// Its axes go from 0 to 200, and it has a hat.
        fn new(vendor: u16, buttons: impl IntoIterator<Item = u16>, axes: &[Abs]) -> Self {
            let axes = axes.iter().map(|&code| Axis { code, min: 0, max: 200, is_plain: false });
            let hat = [Abs::ABS_HAT0X, Abs::ABS_HAT0Y].map(|code| Axis { code, min: -1, max: 1, is_plain: true });
            let layout = Layout::new(buttons.into_iter().map(KeyCode).collect(), axes.chain(hat).collect());
            let mapping = layout.guess(vendor);
            Self(layout, mapping)
        }

        fn press(&mut self, code: KeyCode) -> Vec<PadEvent> {
            self.1.apply(self.0.change(KeyEvent::new(code, 1).into()).unwrap())
        }

        fn push(&mut self, code: Abs, value: i32) -> Vec<PadEvent> {
            self.1.apply(self.0.change(AbsoluteAxisEvent::new(code, value).into()).unwrap())
        }
    }

    const SIX_AXES: [Abs; 6] = [Abs::ABS_X, Abs::ABS_Y, Abs::ABS_Z, Abs::ABS_RX, Abs::ABS_RY, Abs::ABS_RZ];
    const XPAD: [u16; 11] = [0x130, 0x131, 0x133, 0x134, 0x136, 0x137, 0x13a, 0x13b, 0x13c, 0x13d, 0x13e];

    #[test]
    fn an_xbox_pad_needs_no_table() {
        use PadButton::*;
        // A keyboard's key comes first by its code, and last by its number.
        let mut pad = Pad::new(0x045e, [KeyCode::KEY_RECORD.0].into_iter().chain(XPAD), &SIX_AXES);
        assert_eq!(pad.press(KeyCode::KEY_RECORD), [Button(Other(11), true)]);
        let buttons = [A, B, X, Y, LeftShoulder, RightShoulder, Back, Start, Guide, LeftStick, RightStick];
        assert_eq!(XPAD.map(|code| pad.press(KeyCode(code))), buttons.map(|button| [Button(button, true)]));
        let axes = [Stick(0, 0.5), Stick(1, 0.5), Trigger(0, 0.75), Stick(2, 0.5), Stick(3, 0.5), Trigger(1, 0.75)];
        assert_eq!(SIX_AXES.map(|code| pad.push(code, 150)), axes.map(|event| [event]));
        assert_eq!(pad.push(Abs::ABS_HAT0X, 1), [Button(Right, true)]);
        assert_eq!(pad.push(Abs::ABS_HAT0X, -1), [Button(Right, false), Button(Left, true)]);
    }

    #[test]
    fn other_pads_that_are_in_no_table_are_guessed_by_their_kind() {
        assert_eq!(Pad::new(0x054c, XPAD, &SIX_AXES).press(KeyCode::BTN_NORTH), [Button(PadButton::Y, true)]);
        let four_axes = [Abs::ABS_X, Abs::ABS_Y, Abs::ABS_Z, Abs::ABS_RZ];
        let mut android = Pad::new(1, 0x130..0x13f, &four_axes);
        assert_eq!(android.push(Abs::ABS_Z, 200), [Stick(2, 1.0)]);
        assert_eq!(android.press(KeyCode::BTN_TL2), [Trigger(0, 1.0)]);
        let mut joystick = Pad::new(1, 0x120..0x12c, &four_axes);
        assert_eq!(joystick.press(KeyCode::BTN_BASE4), [Button(PadButton::Start, true)]);
        assert_eq!(joystick.push(Abs::ABS_HAT0Y, -1), [Button(PadButton::Up, true)]);
    }
}
