//! Rumble on macOS, where gilrs has none, through Game Controller and Core Haptics.
#![expect(unsafe_code)]

use std::collections::BTreeMap;

use gilrs::{GamepadId, Gilrs};
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::ProtocolObject;
use objc2::{AnyThread, msg_send};
use objc2_core_haptics::{
    CHHapticEngine, CHHapticEvent, CHHapticEventParameter, CHHapticEventParameterIDHapticIntensity,
    CHHapticEventTypeHapticContinuous, CHHapticPattern, CHHapticPatternPlayer,
};
use objc2_foundation::NSArray;
use objc2_game_controller::{GCController, GCHapticsLocalityDefault};

use super::super::RUMBLE_TIME;

/// To Core Haptics, as a time.
const NOW: f64 = 0.0;

type PatternPlayer = Retained<ProtocolObject<dyn CHHapticPatternPlayer>>;

struct Motor {
    controller: Retained<GCController>,
    /// Made at the first rumble.
    engine: Option<Retained<CHHapticEngine>>,
    playing: Option<PatternPlayer>,
}

pub struct Motors(BTreeMap<usize, Motor>);

impl Motors {
    pub fn new() -> Self {
        // SAFETY: it takes nothing. Asking is what makes the system start to look for controllers.
        unsafe { GCController::controllers() };
        Self(BTreeMap::new())
    }

    /// To be called when a pad is used. gilrs's pads and the system's share no identity, but the system knows which
    /// of its own was used last.
    pub fn meet(&mut self, _: &mut Gilrs, pad: GamepadId) {
        // SAFETY: it takes nothing, and is there from macOS 11, as Core Haptics for pads is.
        let Some(controller) = (unsafe { GCController::current() }) else { return };
        if self.0.get(&pad.into()).is_none_or(|motor| motor.controller != controller) {
            self.0.insert(pad.into(), Motor { controller, engine: None, playing: None });
        }
    }

    pub fn forget(&mut self, device: usize) {
        self.0.remove(&device);
    }

    pub fn rumble(&mut self, device: usize, strength: f32) {
        let Some(motor) = self.0.get_mut(&device) else { return };
        autoreleasepool(|_| {
            if let Some(player) = motor.playing.take() {
                // SAFETY: its engine is alive, and a failure is returned.
                _ = unsafe { player.stopAtTime_error(NOW) };
            }
            if strength > 0.0 {
                motor.playing = motor.start(strength);
            }
        });
    }
}

impl Motor {
    fn start(&mut self, strength: f32) -> Option<PatternPlayer> {
        // SAFETY: the constants are the frameworks' own, and each failure is returned as a nil or an error.
        // The message, which the bindings leave out on macOS, takes a locality and returns an engine or nil.
        unsafe {
            if self.engine.is_none() {
                let haptics = self.controller.haptics()?;
                self.engine = msg_send![&haptics, createEngineWithLocality: GCHapticsLocalityDefault];
            }
            let engine = self.engine.as_ref()?;
            // The system stops an engine when it likes, and starting one that runs does nothing.
            engine.startAndReturnError().ok()?;
            let intensity = CHHapticEventParameter::initWithParameterID_value(
                CHHapticEventParameter::alloc(),
                CHHapticEventParameterIDHapticIntensity,
                strength,
            );
            let event = CHHapticEvent::initWithEventType_parameters_relativeTime_duration(
                CHHapticEvent::alloc(),
                CHHapticEventTypeHapticContinuous,
                &NSArray::from_retained_slice(&[intensity]),
                NOW,
                RUMBLE_TIME.as_secs_f64(),
            );
            let events = NSArray::from_retained_slice(&[event]);
            let pattern =
                CHHapticPattern::initWithEvents_parameters_error(CHHapticPattern::alloc(), &events, &NSArray::new());
            let player = engine.createPlayerWithPattern_error(&*pattern.ok()?).ok()?;
            player.startAtTime_error(NOW).ok()?;
            Some(player)
        }
    }
}
