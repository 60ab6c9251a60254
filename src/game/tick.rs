//! The order of a tick. `docs/world.md` gives it to authors under the same numbers, and it never changes.

use super::script::{Callback, Script};
use super::{Machine, aging, camera, damage, spatial, warps};
use crate::error::{Error, Kind, Result};

pub fn tick(script: &mut impl Script) -> Result<()> {
    script.run(Callback::ChangeScene)?; // 1
    script.run(Callback::Update)?; // 2
    script.run(Callback::SceneUpdate)?;
    script.run(Callback::Timers)?;
    if !script.state().is_frozen {
        // An entity that a hook spawns from here on moves in this tick, and has its first update in the next.
        let roll = script.machine().take_roll();
        script.listen(&roll)?; // 3
        script.update(&roll)?;
        move_bodies(script)?; // 4
        damage::deliver_hits(script)?; // 5
        aging::age(script, &roll)?; // 6
        script.machine().scratch.roll = roll;
    }
    warps::take(script)?; // 7
    aging::start_animations(script.state());
    move_cameras(script);
    script.run(Callback::SceneDraw)?; // 8
    script.run(Callback::Draw)?;
    return_to_screen(script)?;
    script.run(Callback::Dialogue)?;
    move_effects(script) // 9
}

fn move_bodies(script: &mut impl Script) -> Result<()> {
    script.begin_task("moving and colliding");
    let (fuel, machine) = script.parts();
    let Machine { state, scratch, .. } = machine;
    if state.kinds.take_hooks_changed() {
        state.world.for_each_mut(|entity| state.kinds.note_reaction(entity));
    }
    let ground = state.library.ground(state.tick);
    let in_plane = state.world.step(ground, &mut scratch.physics, fuel);
    in_plane.and_then(|()| spatial::move_bodies(machine, fuel)).map_err(|_| {
        let count = machine.state.world.count();
        let remedy = "Look for a heap of them on one spot, or for huge shapes or speeds. Groups keep pairs apart";
        Error::fault(Kind::Cpu, format!("the CPU ran out while {count} entities collided. {remedy}"))
    })
}

fn move_cameras(script: &mut impl Script) {
    script.begin_task("cameras");
    let (fuel, machine) = script.parts();
    camera::advance(machine);
    spatial::camera::advance(machine, fuel);
    spatial::sounds::advance(&mut machine.state, fuel);
}

pub fn return_to_screen(script: &mut impl Script) -> Result<()> {
    let (fuel, machine) = script.parts();
    machine.set_target(None, false, fuel)
}

fn move_effects(script: &mut impl Script) -> Result<()> {
    script.begin_task("particles and sound");
    let (fuel, Machine { state, .. }) = script.parts();
    fuel.spend(state.effects.particles.count(), 1)?;
    state.effects.advance();
    fuel.spend(state.mixer.work(), 1)
}
