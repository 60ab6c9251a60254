//! The options that say where a model stands, and how it is posed.

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec3};

use crate::error::{Error, Result};
use crate::lua::{FromLua, Options, Stack, Table, Value, mismatch};
use crate::space::orientation;
use crate::video::{Playhead, Posture, Rig, Skeleton};

const MOST_HIDDEN: usize = 64;

/// A posture, and the names of the nodes that do not show in it.
#[derive(Default)]
pub struct Stance<'f> {
    posture: Posture,
    hidden: ArrayVec<&'f str, MOST_HIDDEN>,
}

/// `yaw`, `pitch`, `roll` and the scales.
pub fn transform(options: &mut Options, at: DVec3) -> Result<DAffine3> {
    let mut three = |names: [&'static str; 3], usual: f64| -> Result<DVec3> {
        let mut get = |index: usize| options.get(names[index]).map(|number| number.unwrap_or(usual));
        Ok(DVec3::new(get(0)?, get(1)?, get(2)?))
    };
    let (angles, stretch) = (three(["yaw", "pitch", "roll"], 0.0)?, three(["scale_x", "scale_y", "scale_z"], 1.0)?);
    Ok(DAffine3::from_scale_rotation_translation(
        stretch * options.get("scale")?.unwrap_or(1.0),
        orientation(angles),
        at,
    ))
}

/// The first of that name.
pub fn node_named(lua: &Stack, rig: &Rig, name: &str) -> Result<usize> {
    lua.fuel().spend(1 + rig.nodes.len() / 4, 1 + name.len() / 64)?;
    let names = || rig.nodes.iter().map(|node| node.name.as_str());
    names().position(|other| other == name).ok_or_else(|| Error::unknown("node", name, names()))
}

/// By its name, or its number from 1.
pub fn clip_of(lua: &Stack, rig: &Rig, which: Value) -> Result<usize> {
    let names = || rig.clips.iter().map(|clip| clip.name.as_str());
    if let Value::Text(_) = which {
        let name = <&str>::from_lua(which).map_err(|problem| format!("an animation's name {problem}"))?;
        lua.fuel().spend(1 + rig.clips.len() / 4, 1 + name.len() / 64)?;
        return names().position(|other| other == name).ok_or_else(|| Error::unknown("animation", name, names()));
    }
    let index = i64::from_lua(which).ok().and_then(|number| usize::try_from(number).ok()?.checked_sub(1));
    let wanted = || match rig.clips.len() {
        0 => "left out, since this model has none".to_owned(),
        count => format!("a name, or a number from 1 to {count}"),
    };
    Ok(index
        .filter(|&index| index < rig.clips.len())
        .ok_or_else(|| format!("an animation {}", mismatch(&wanted(), which)))?)
}

/// `animation`, `time` and `loop`.
fn playhead(lua: &Stack, options: &mut Options, rig: &Rig) -> Result<Option<Playhead>> {
    let (which, ticks) = (options.get::<Value>("animation")?, options.finite("time")?.unwrap_or(0.0));
    let loops = options.get("loop")?.unwrap_or(true);
    which.map(|which| Ok(Playhead::at(rig, clip_of(lua, rig, which)?, ticks, loops))).transpose()
}

impl<'f> Stance<'f> {
    pub fn read(lua: &Stack<'f>, options: &mut Options<'f>, rig: &Rig) -> Result<Self> {
        let mut stance = Self::default();
        stance.posture.playing = playhead(lua, options, rig)?;
        match (options.get::<Table>("from")?, options.finite("fade")?) {
            (Some(from), Some(fade)) => {
                stance.posture.before = lua.read_options(Some(from), |options| playhead(lua, options, rig))?;
                stance.posture.lingering = 1.0 - fade.clamp(0.0, 1.0);
            }
            (Some(_), None) => {
                return Err("option \"from\" needs a fade, from 0 at the old animation to 1 at the new".into());
            }
            // With nothing to fade from, a game need not tell its first animation from the others.
            (None, _) => {}
        }
        if let Some(list) = options.get::<Table>("hide")? {
            let mut has_entries = false;
            lua.collect(list, &mut has_entries, |has_entries, _, _| {
                *has_entries = true;
                false
            });
            if has_entries && lua.length(list) == 0 {
                return Err("option \"hide\" must be a list of names, as in { \"hat\" }".into());
            }
            for index in 1..=lua.length(list) {
                let name =
                    <&str>::from_lua(lua.get(list, index)).map_err(|problem| format!("hide[{index}] {problem}"))?;
                node_named(lua, rig, name)?;
                stance.hidden.try_push(name).map_err(|_| format!("option \"hide\" can name {MOST_HIDDEN} nodes"))?;
            }
        }
        Ok(stance)
    }

    pub fn pose(&self, lua: &Stack, rig: &Rig, skeleton: &mut Skeleton) -> Result<()> {
        lua.fuel().spend(rig.work(self.posture), 1)?;
        skeleton.pose(rig, self.posture, |node| self.hidden.contains(&node.name.as_str()));
        Ok(())
    }
}
