//! What the editor learns by running the game.

use std::sync::Arc;

use glam::DVec2;

use crate::cart::Cartridge;
use crate::console::Console;
use crate::game::Kind;
use crate::game::Start;
use crate::input::{Button, Input};
use crate::replay::Replay;
use crate::value::{Properties, Value};
use crate::video::Image;

/// How long to keep pressing buttons, to get past a title screen.
const PATIENCE: u64 = 600;

pub struct KindInfo {
    pub name: String,
    pub image: Option<Arc<Image>>,
    /// Counted from 0.
    pub frame: u32,
    /// From its position to the middle of its image.
    pub offset: DVec2,
    pub size: DVec2,
    /// With their defaults.
    pub fields: Properties,
}

impl KindInfo {
    /// The offset and the size of its sprite.
    pub fn sprite_box(&self) -> Option<(DVec2, DVec2)> {
        Some((self.offset, self.image.as_ref()?.frames[0].size().as_dvec2()))
    }
}

/// The kinds that a game has defined by its first tick. The error is its fault.
pub fn kinds_of(cartridge: &Cartridge) -> (Vec<KindInfo>, Option<String>) {
    let mut console = Console::new(cartridge, 0);
    let fault = console.tick(Input::NONE).err().map(|fault| fault.to_string());
    let fields = console.kind_fields();
    let view = console.view();
    let describe = |(kind, mut fields): (&Kind, Properties)| {
        let (body, actor, look) = (&kind.template.body, &kind.template.actor, &kind.template.actor.look);
        let image = view.image_of(look).cloned();
        let numbers = [("vx", body.velocity.x), ("vy", body.velocity.y), ("gravity", body.gravity), ("z", look.z)];
        fields.extend(
            numbers
                .into_iter()
                .chain(actor.health.map(|health| ("health", health)))
                .map(|(name, number)| (name.into(), Value::Float(number))),
        );
        fields.extend(
            ["level", "area", "to"]
                .into_iter()
                .filter(|_| &*kind.name == "warp")
                .map(|name| (name.into(), Value::text(""))),
        );
        let shape = body.shapes.is_some().then(|| body.bounds().max - body.bounds().min);
        let size =
            shape.or(image.as_ref().map(|image| image.frames[0].size().as_dvec2())).unwrap_or(DVec2::splat(16.0));
        KindInfo { name: kind.name.to_string(), image, frame: look.frame, offset: look.offset, size, fields }
    };
    (
        view.kinds()
            .all()
            .iter()
            .zip(fields.into_iter().chain(std::iter::repeat(Properties::new())))
            .map(describe)
            .collect(),
        fault,
    )
}

/// A replay that gets past the game's title, and puts its player at `start`. `None` if no player turns up.
pub fn opening(cartridge: &Cartridge, start: Start) -> Option<Replay> {
    let mut replay = Replay::default();
    replay.start = Some(start);
    let mut console = replay.console(cartridge);
    for tick in 1..=PATIENCE {
        let input = [(10, Button::A), (20, Button::Start)]
            .into_iter()
            .filter(|&(at, _)| tick % 30 == at)
            .fold(Input::NONE, |input, (_, button)| input.with(1, button));
        replay.push(input);
        if console.tick(input).is_err() || !console.view().awaits_start() {
            return Some(replay);
        }
    }
    None
}
