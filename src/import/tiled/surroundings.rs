//! The files that bear on a map though it does not name them: its project, its world and the game's fonts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::IVec2;

use super::project::Project;
use super::world::World;
use crate::edition::Edition;
use crate::import::files::Files;
use crate::import::{Result, font};
use crate::video::Font;

/// Each is read once for all the maps of a level.
#[derive(Default)]
pub struct Surroundings {
    projects: HashMap<PathBuf, Rc<Project>>,
    worlds: HashMap<PathBuf, World>,
    /// By family.
    fonts: HashMap<String, Option<Arc<Font>>>,
}

/// A flaw in a file is no error in an edition that does not go by that file.
fn read_for<T: Default>(files: &Files, rule: fn(Edition) -> bool, read: Result<T>) -> Result<T> {
    if rule(files.edition) { read } else { Ok(read.unwrap_or_default()) }
}

impl Surroundings {
    /// The nearest, or an empty one.
    pub(super) fn project(&mut self, files: &Files, map: &Path) -> Result<Rc<Project>> {
        let paths = files.around(map, "tiled-project");
        let Some(path) = paths.first() else { return Ok(Rc::default()) };
        if !self.projects.contains_key(path) {
            let project = read_for(files, Edition::reads_tiled_projects, Project::read(files, path))?;
            let instead = "the defaults of its classes and the names of its enums are not read";
            let counts = !project.is_empty() && files.follows(Edition::reads_tiled_projects, path, instead);
            if let Some(other) = paths.get(1).filter(|other| counts && other.parent() == path.parent()) {
                files.warn(other.display(), format_args!("this is not read, since {} is. Keep one", path.display()));
            }
            self.projects.insert(path.clone(), if counts { Rc::new(project) } else { Rc::default() });
        }
        Ok(self.projects[path].clone())
    }

    /// In the nearest world that has the map.
    pub(super) fn world_position(&mut self, files: &Files, map: &Path) -> Result<IVec2> {
        for path in files.around(map, "world") {
            if !self.worlds.contains_key(&path) {
                self.worlds.insert(path.clone(), read_for(files, Edition::lays_out_worlds, World::read(files, &path))?);
            }
            if let Some(position) = self.worlds[&path].position_of(map) {
                let counts =
                    files.follows(Edition::lays_out_worlds, &path, "this is not read, and every area lies at 0, 0");
                return Ok(if counts { position } else { IVec2::ZERO });
            }
        }
        Ok(IVec2::ZERO)
    }

    pub(super) fn font(&mut self, files: &Files, map: &Path, family: &str) -> Result<Option<Arc<Font>>> {
        if !self.fonts.contains_key(family) {
            self.fonts.insert(family.into(), font::of_family(files, map, family)?);
        }
        Ok(self.fonts[family].clone())
    }
}
