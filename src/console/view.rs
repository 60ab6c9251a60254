//! What tools may know of a console between ticks.

use std::cmp::Ordering;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use crate::fuel::Fuel;
use crate::game::{Entity, Kinds, LogEntry, Look, Output, State, Watches};
use crate::input::{Controls, Input};
use crate::map::Area;
use crate::physics::{Aabb, EntityId};
use crate::space::{Body, Placed};
use crate::video::DisplayList;

/// A few frames' worth, so that a huge map cannot stall a tool.
pub(super) const TOOL_FUEL: u64 = 8_000_000;

/// It only reads, so no tool can change a run by looking at it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) state: &'a State,
    pub(super) output: &'a Output,
}

/// What drew a pixel.
pub struct PixelOrigin<'a> {
    /// The line and the function.
    pub origin: &'a str,
    /// How late in the frame, above 0 and up to 1.
    pub lateness: f64,
}

impl<'a> View<'a> {
    pub fn watches(self) -> &'a Watches {
        &self.state.watches
    }

    pub fn kinds(self) -> &'a Kinds {
        &self.state.kinds
    }

    /// In order of spawning.
    pub fn entities(self) -> impl Iterator<Item = &'a Entity> {
        self.state.world.iter().map(|(_, entity)| entity)
    }

    pub fn entity(self, id: EntityId) -> Option<&'a Entity> {
        Some(&self.state.world[self.state.world.slot_of(id)?])
    }

    /// The entities that one would collide with, if they touched.
    pub fn meetable(self, id: EntityId) -> impl Iterator<Item = &'a Entity> {
        let one = self.entity(id);
        let shares_space = |one: &Entity, other: &Entity| one.actor.spatial.is_some() == other.actor.spatial.is_some();
        self.entities().filter(move |other| {
            other.has_shape() && one.is_some_and(|one| one.can_touch(other) && shares_space(one, other))
        })
    }

    pub fn kind_of(self, entity: &Entity) -> &'a Arc<str> {
        &self.state.kinds[entity.actor.kind].name
    }

    /// The entity that the camera follows.
    pub fn followed(self) -> Option<&'a Entity> {
        self.state.followed()
    }

    pub fn area(self) -> Option<&'a Area> {
        self.state.library.stage.as_ref().map(|stage| stage.area())
    }

    pub fn scene(self) -> Option<&'a str> {
        self.state.scene.as_deref()
    }

    /// What `ui.busy` gives.
    pub fn has_dialogue(self) -> bool {
        self.state.has_dialogue
    }

    /// What a scripted test wants for the next tick, while it runs.
    pub fn scripted_input(self) -> Option<Input> {
        self.state.test.as_ref()?.wanted
    }

    /// The name that a scripted test has given to the latest frame.
    pub fn golden(self) -> Option<&'a str> {
        self.output.golden.as_deref()
    }

    pub fn display_list(self) -> &'a DisplayList {
        &self.output.list
    }

    /// The names of the level and of the area.
    pub fn place(self) -> Option<[&'a str; 2]> {
        self.state.library.stage.as_ref().map(|stage| [&*stage.name, stage.area().name.as_str()])
    }

    /// The latest tick's.
    pub fn input(self) -> Input {
        self.state.controls.now
    }

    /// Holds each switch that the game has ever asked about, and is not 0 in each other part that it has read.
    pub fn input_asked(self) -> Input {
        self.state.controls.asked
    }

    pub fn controls(self) -> &'a Controls {
        &self.state.controls
    }

    pub fn has_quit(self) -> bool {
        self.state.has_quit
    }

    /// The latest tick's.
    pub fn log(self) -> impl Iterator<Item = LogEntry<'a>> {
        self.output.log.entries()
    }

    /// What the latest tick asked of the sound chip.
    pub fn cues(self) -> Option<String> {
        self.output.cues.summary()
    }

    /// Known only after [`Console::trace_drawing`](super::Console::trace_drawing), as the next is.
    pub fn origin_of(self, pixel: IVec2) -> Option<PixelOrigin<'a>> {
        let command = self.output.list.last_to_change(pixel)?;
        Some(PixelOrigin {
            origin: self.origin_of_command(command)?,
            lateness: (command + 1) as f64 / self.output.list.command_count() as f64,
        })
    }

    pub fn origin_of_command(self, command: usize) -> Option<&'a str> {
        self.output.origins.as_ref()?.of(command)
    }

    /// What takes main RAM beside Lua, with its bytes.
    pub fn holders_outside_lua(self) -> impl Iterator<Item = (&'static str, usize)> {
        self.state.ram_holders().into_iter()
    }

    pub fn has_drawn_from(self, origin: &str) -> bool {
        self.output.origins.as_ref().is_some_and(|origins| origins.has(origin))
    }
}

#[cfg_attr(not(feature = "editor"), allow(dead_code, reason = "for the window and the editor"))]
impl<'a> View<'a> {
    /// The outlines of all that collides, to go over the frame.
    pub fn collision_shapes(self) -> DisplayList {
        let mut list = DisplayList::new(self.state.library.cartridge.manifest().screen);
        (list.camera, list.zoom) = self.output.drawn_from;
        self.state.world.draw_shapes(self.state.ground(), &mut list, &Fuel::new(TOOL_FUEL));
        if let Some(&view) = self.output.list.view_3d() {
            crate::game::spatial::draw::outlines(self.state, view, &mut list, &Fuel::new(TOOL_FUEL));
        }
        list
    }

    /// The entity that shows nearest to a pixel of the screen, if any is near.
    pub fn entity_at(self, pixel: IVec2) -> Option<EntityId> {
        /// In pixels, from its image or its shapes.
        const REACH: f64 = 24.0;
        let mut camera = DisplayList::new(self.state.library.cartridge.manifest().screen);
        (camera.camera, camera.zoom) = self.output.drawn_from;
        let (pixel, to_screen) = (pixel.as_dvec2(), camera.to_screen());
        let in_plane = |entity: &Entity| {
            let look = &entity.actor.look;
            let point = to_screen.inverse().transform_point2(pixel) - entity.body.position;
            let half = self
                .image_of(look)
                .map_or(DVec2::ZERO, |image| image.frames[0].size().as_dvec2() * look.scale.abs() / 2.0);
            let bounds = Aabb::around(look.offset, half).union(entity.body.bounds());
            (point.distance(point.max(bounds.min).min(bounds.max)), point.length())
        };
        let in_space = |body: &Body| {
            let middle = body.form().map_or(body.place.position, |form| form.bounds().min.midpoint(form.bounds().max));
            let distance = self.output.list.view_3d()?.project(middle)?.truncate().distance(pixel);
            Some((distance / 2.0, distance))
        };
        let gaps = self.entities().filter_map(|entity| {
            Some((entity.actor.in_space().map_or_else(|| Some(in_plane(entity)), in_space)?, entity.id))
        });
        let near = gaps.filter(|&((gap, _), _)| gap <= REACH);
        near.min_by(|one, other| one.partial_cmp(other).unwrap_or(Ordering::Equal)).map(|(_, id)| id)
    }

    /// `None` too if its level is not loaded.
    pub fn image_of(self, look: &Look) -> Option<&'a Arc<crate::video::Image>> {
        self.state.library.image_of(look).ok()?.map(|(_, image)| image)
    }

    /// Whether a replay's start is still waiting for a player.
    pub fn awaits_start(self) -> bool {
        self.state.start.is_some()
    }
}
