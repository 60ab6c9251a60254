//! The first half of drawing a frame: turns meshes into triangles, and puts translucent triangles in order.
//!
//! `plain.rs` says what a mesh means, a triangle at a time. `batch.rs` gives the same triangles quickly.

mod batch;
mod light;
mod plain;
mod points;
mod project;
mod vectors;

use fearless_simd::{Level, dispatch};

pub use self::batch::Kept;
use self::plain::Job;
use super::command::{Bounds, Command, Shape};
use super::triangle::Shading;
use super::{DisplayList, MAX_COVERED_PIXELS, MAX_PRIMITIVES, ModelVertex, SCREEN};

/// Past this many triangles, or [`MAX_COVERED_PIXELS`], a frame's meshes are left out. No tick can know that
/// it will come to either, since no tick looks at a vertex.
const MAX_TRIANGLES: usize = 4 * MAX_PRIMITIVES;

/// A translucent triangle that waits for the opaque ones.
struct Waiting {
    nearness: u32,
    command: Command,
    source: usize,
}

pub struct Transformer {
    expanded: DisplayList,
    /// For each of its commands, the recorded one that it came from. Empty if a list needed no expanding.
    sources: Vec<usize>,
    waiting: Vec<Waiting>,
    /// A sky that waits for the opaque triangles, so that none of it is drawn in vain. With its source.
    backdrop: Option<(Command, usize)>,
    deformed: Vec<ModelVertex>,
    workspace: batch::Workspace,
}

impl Transformer {
    pub fn new() -> Self {
        let (sources, waiting, deformed, workspace) = Default::default();
        Self { expanded: DisplayList::new(SCREEN), sources, waiting, backdrop: None, deformed, workspace }
    }

    /// A list that has no meshes, and is drawn in order. Without a `level` it is made the plain way.
    pub fn expand<'a>(&'a mut self, list: &'a DisplayList, level: Option<Level>) -> &'a DisplayList {
        self.expand_telling(list, level, |_| {}).0
    }

    /// `tell` hears of each mesh's command when that is done.
    /// It also gives the commands that the new ones come from, unless they are the same.
    pub fn expand_telling<'a>(
        &'a mut self,
        list: &'a DisplayList,
        level: Option<Level>,
        mut tell: impl FnMut(usize),
    ) -> (&'a DisplayList, &'a [usize]) {
        self.sources.clear();
        if list.scene.meshes.is_empty() && !list.shadings.iter().any(|shading| shading.is_sorted) {
            return (list, &[]);
        }
        self.expanded.copy_tables_of(list);
        for (source, &command) in list.commands.iter().enumerate() {
            let command = match command.shape {
                Shape::Mesh(index) => {
                    let triangles = self.transform(list, command, index, level);
                    tell(source);
                    triangles
                }
                _ => Some(command),
            };
            if let Some(command) = command {
                self.place(command, source);
                if level.is_some() && command.shape == Shape::ClearDepth {
                    self.hold_backdrop();
                }
            }
        }
        self.release();
        (&self.expanded, &self.sources)
    }

    pub fn source_of(&self, command: usize) -> usize {
        self.sources.get(command).copied().unwrap_or(command)
    }

    fn transform(&mut self, list: &DisplayList, command: Command, index: u32, level: Option<Level>) -> Option<Command> {
        let (expanded, mesh) = (&mut self.expanded, &list.scene.meshes[index as usize]);
        let first = expanded.triangles.all.len();
        let covered = expanded.triangles.covered;
        if first > MAX_TRIANGLES || covered > MAX_COVERED_PIXELS {
            return None;
        }
        let job = Job::new(list, mesh, command.bounds.rect(), level, &mut self.deformed);
        match level {
            Some(level) => {
                dispatch!(level, simd => batch::transform(simd, &job, &mut self.workspace, &mut expanded.triangles));
            }
            None => plain::transform(&job, &mut expanded.triangles),
        }

        let end = expanded.triangles.all.len();
        expanded.covered += expanded.triangles.covered - covered;
        let shape = Shape::Triangles { range: [first as u32, end as u32], shading: mesh.shading };
        (end > first && expanded.triangles.covered <= MAX_COVERED_PIXELS).then_some(Command { shape, ..command })
    }

    fn place(&mut self, command: Command, source: usize) {
        match command.shape {
            Shape::Triangles { range: [first, end], shading } if self.expanded.shadings[shading as usize].is_sorted => {
                self.waiting.extend((first..end).map(|index| Waiting {
                    nearness:
                        self.expanded.triangles.all[index as usize].vertices.iter().map(|vertex| vertex.nearness).sum(),
                    command: Command { shape: Shape::Triangles { range: [index, index + 1], shading }, ..command },
                    source,
                }));
                return;
            }
            Shape::Triangles { shading, .. } if self.expanded.shadings[shading as usize].tests_depth => {
                if self.expanded.shadings[shading as usize].is_translucent {
                    self.release_backdrop();
                }
            }
            // What ignores depth lies over all that came before it.
            _ => self.release(),
        }
        self.expanded.commands.push(command);
        self.sources.push(source);
    }

    /// Takes out what was drawn just before the depth buffer was cleared, if that is triangles that ignore depth.
    fn hold_backdrop(&mut self) {
        let DisplayList { commands, shadings, .. } = &mut self.expanded;
        let Some(index) = commands.len().checked_sub(2) else { return };
        let Shape::Triangles { range, shading } = commands[index].shape else { return };
        let shading = shadings[shading as usize];
        if !shading.tests_depth && !shading.is_backdrop {
            let shape = Shape::Triangles { range, shading: shadings.len() as u32 };
            shadings.push(Shading { is_backdrop: true, ..shading });
            self.backdrop = Some((Command { shape, ..commands.remove(index) }, self.sources.remove(index)));
        }
    }

    fn release_backdrop(&mut self) {
        if let Some((command, source)) = self.backdrop.take() {
            self.expanded.commands.push(command);
            self.sources.push(source);
        }
    }

    /// Draws the triangles that wait, from far to near.
    fn release(&mut self) {
        self.release_backdrop();
        let first_triangle =
            |command: &Command| if let Shape::Triangles { range: [first, _], .. } = command.shape { first } else { 0 };
        self.waiting
            .sort_unstable_by_key(|waiting| (waiting.nearness, waiting.source, first_triangle(&waiting.command)));
        for Waiting { command, source, .. } in self.waiting.drain(..) {
            let visible = self.expanded.triangles.all[first_triangle(&command) as usize]
                .pixels()
                .intersection(command.bounds.rect());
            self.expanded.commands.push(Command { bounds: Bounds::new(visible), ..command });
            self.sources.push(source);
        }
    }
}
