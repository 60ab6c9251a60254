//! Edits of files: levels, areas, tilesets and the game's settings.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use glam::IVec2;

use super::{Edited, File, GONE, Place, State};
use crate::import::draft::{Draft, Item};
use crate::import::{Picture, read_file};
use crate::map::{Cell, Cells};
use crate::video::Rect;

pub const MAX_SIDE: i32 = 8192;

/// The way from a folder to a file, with forward slashes. Both paths are whole.
pub fn relative(folder: &Path, file: &Path) -> String {
    let shared = folder.iter().zip(file).take_while(|(a, b)| a == b).count();
    let down = file.iter().skip(shared).map(|part| part.to_string_lossy());
    std::iter::repeat_n("..".into(), folder.iter().count() - shared).chain(down).collect::<Vec<_>>().join("/")
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn checked_name(name: &str) -> Edited<&str> {
    let is_fit = |letter: char| letter.is_alphanumeric() || " -_".contains(letter);
    let fits = (1..=100).contains(&name.len()) && name.chars().all(is_fit) && name.trim() == name;
    if fits { Ok(name) } else { Err("a name is up to 100 letters, digits, spaces, - and _".into()) }
}

impl State {
    /// The names of the level and the area that a map is, in the game at `root`.
    pub fn names_of(root: Option<&Path>, map: &Path) -> (String, String) {
        let inside =
            root.and_then(|root| map.strip_prefix(root.join("levels")).ok()).or(map.file_name().map(Path::new));
        let parts: Vec<String> =
            inside.unwrap_or(map).with_extension("").iter().map(|part| part.to_string_lossy().into()).collect();
        (parts.first().cloned().unwrap_or_default(), parts[usize::from(parts.len() > 1)..].join("/"))
    }

    pub fn maps_of_level(&self, root: Option<&Path>, level: &str) -> Vec<PathBuf> {
        self.maps().filter(|map| Self::names_of(root, map).0 == level).map(Into::into).collect()
    }

    fn check_free(&self, root: Option<&Path>, map: &Path) -> Edited {
        let key = |map: &Path| format!("{:?}", Self::names_of(root, map)).to_lowercase();
        if self.maps().any(|other| key(other) == key(map)) { Err("that name is taken".into()) } else { Ok(()) }
    }

    /// A name that starts with `stem`, and that `is_taken` does not object to.
    pub fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
        (1..).map(|number| format!("{stem}{number}")).find(|name| !is_taken(name)).expect("there is no end of names")
    }

    /// Adds an area to a level, which is made if there is none. It takes its grid and tilesets from the map `like`.
    pub fn add_area(&mut self, root: &Path, level: &str, like: Option<&Path>) -> Edited<PathBuf> {
        let (folder, mut like) = (root.join("levels").join(checked_name(level)?), like.map(PathBuf::from));
        let siblings = self.maps_of_level(Some(root), level);
        if let [only] = &siblings[..]
            && !only.starts_with(&folder)
        {
            let moved = folder.join(only.file_name().unwrap_or_default());
            self.move_map(only, &moved)?;
            like = like.map(|like| if like == *only { moved } else { like });
        }
        // The first area by name is the one that a level begins in, so the new one goes after it.
        let stem = siblings.first().map_or(level.into(), |first| Self::names_of(Some(root), first).1 + "-");
        let name = Self::free_name(&stem, |name| self.check_free(Some(root), &folder.join(name)).is_err());
        let path = if siblings.is_empty() { folder.with_added_extension("tmx") } else { folder.join(name + ".tmx") };

        let mut draft = Draft::new("map");
        let model = like.as_ref().and_then(|like| self.item(&Place::root(like)));
        let usual = [
            ("orientation", "orthogonal"),
            ("width", "40"),
            ("height", "30"),
            ("tilewidth", "16"),
            ("tileheight", "16"),
        ];
        for (name, usual) in
            usual.into_iter().chain(["staggeraxis", "staggerindex", "hexsidelength"].map(|name| (name, "")))
        {
            let value = model
                .and_then(|model| model.get(name))
                .filter(|_| !matches!(name, "width" | "height"))
                .unwrap_or(usual);
            (!value.is_empty()).then(|| draft.root.set_text(name, value));
        }
        let tilesets =
            like.iter().flat_map(|like| self.tilesets(like)).filter_map(|(first, place)| Some((first, place?)));
        for (first, place) in tilesets.filter(|(_, place)| place.address.is_empty()) {
            let reference = draft.root.push(draft.root.fresh("tileset"));
            reference.set_number("firstgid", first.into());
            reference.set_text("source", &relative(folder_of(&path), &place.file));
        }
        self.0.insert(path.clone(), Arc::new(File::Tiled(draft)));
        self.add_layer(&Place::root(&path), "layer", "ground")?;
        self.add_layer(&Place::root(&path), "objectgroup", "entities")?;
        Ok(path)
    }

    fn move_map(&mut self, from: &Path, to: &Path) -> Edited {
        let rebased = |reference: &str| {
            let mut whole = PathBuf::new();
            for part in folder_of(from).join(reference.replace('\\', "/")).components() {
                if part == Component::ParentDir { _ = whole.pop() } else { whole.push(part) }
            }
            relative(folder_of(to), &whole)
        };
        let root = self.item_mut(&Place::root(from))?;
        if folder_of(from) != folder_of(to) {
            root.map_references(&rebased);
        }
        let file = self.0.remove(from).ok_or(GONE)?;
        self.0.insert(to.into(), file);
        Ok(())
    }

    /// Returns its new path.
    pub fn rename_area(&mut self, root: Option<&Path>, map: &Path, name: &str) -> Edited<PathBuf> {
        let to = map.with_file_name(checked_name(name)?).with_extension(map.extension().unwrap_or_default());
        self.check_free(root, &to)?;
        self.redirect_warps(root, map, &to)?;
        self.move_map(map, &to).map(|()| to)
    }

    /// Has the warps that lead to a map lead to its new name.
    fn redirect_warps(&mut self, root: Option<&Path>, from: &Path, to: &Path) -> Edited {
        let [(level, area), (new_level, new_area)] = [from, to].map(|map| Self::names_of(root, map));
        let mut changes = Vec::new();
        for map in self.maps() {
            let (items, home) = (self.item(&Place::root(map)).map(Item::all), Self::names_of(root, map).0);
            for (address, item) in items.into_iter().flatten() {
                let is_warp =
                    item.get("type").or(item.get("class")).is_some_and(|class| class.eq_ignore_ascii_case("warp"));
                if is_warp && item.property("level").filter(|name| !name.is_empty()).unwrap_or(&home) == level {
                    let renamed = [("level", &level, &new_level), ("area", &area, &new_area)].into_iter();
                    let renamed = renamed.filter(|&(key, old, new)| old != new && item.property(key) == Some(old));
                    changes.extend(
                        renamed.map(|(key, _, new)| (Place { file: map.into(), address: address.clone() }, key, new)),
                    );
                }
            }
        }
        changes
            .into_iter()
            .try_for_each(|(warp, key, name)| self.item_mut(&warp)?.set_property(key, Some(("string", name))))
    }

    pub fn rename_level(&mut self, root: &Path, level: &str, name: &str) -> Edited {
        let [from, to] = [level, checked_name(name)?].map(|level| root.join("levels").join(level));
        if !self.maps_of_level(Some(root), name).is_empty() {
            return Err("that name is taken".into());
        }
        let mut entries = fs::read_dir(&from).into_iter().flatten().flatten().map(|entry| entry.path());
        if entries.any(|path| path.is_dir() || path.extension().is_some_and(|kind| kind == "lua")) {
            return Err("this level has scripts or folders of its own. Rename its folder outside the editor".into());
        }
        let moved = |map: &Path| {
            map.strip_prefix(&from)
                .map_or(to.with_added_extension(map.extension().unwrap_or_default()), |inner| to.join(inner))
        };
        let maps = self.maps_of_level(Some(root), level);
        maps.iter().try_for_each(|map| self.redirect_warps(Some(root), map, &moved(map)))?;
        maps.iter().try_for_each(|map| self.move_map(map, &moved(map)))
    }

    pub fn remove_area(&mut self, map: &Path) -> Edited {
        self.item_mut(&Place::root(map))?;
        self.0.remove(map);
        Ok(())
    }

    /// The top left stays, and cells that no longer fit go.
    pub fn resize(&mut self, map: &Path, size: IVec2) -> Edited {
        if size.min_element() < 1 || size.max_element() > MAX_SIDE {
            return Err(format!("a side is from 1 to {MAX_SIDE} cells"));
        }
        let (root, kept) = (self.item_mut(&Place::root(map))?, Rect::new(0, 0, size.x, size.y));
        let layers = root.layers().into_iter().filter(|_| root.flag("infinite") != Some(true)).collect::<Vec<_>>();
        for address in layers.into_iter().chain([Vec::new()]) {
            let item = root.at_mut(&address).ok_or(GONE)?;
            if let Some(old) = item.cells.replace(Cells::default()) {
                let cells = old
                    .extent()
                    .intersection(kept)
                    .points()
                    .map(|at| (at, old.get(at)))
                    .filter(|&(_, cell)| cell != Cell::default());
                cells.for_each(|(at, cell)| item.cells.as_mut().expect("it was just set").set(at, cell));
            } else {
                item.cells = None;
            }
            if item.cells.is_some() || address.is_empty() {
                item.set_number("width", size.x.into());
                item.set_number("height", size.y.into());
            }
        }
        Ok(())
    }

    /// Makes a tileset's file beside its picture, and returns its path. `gaps` are the margin and the spacing.
    pub fn make_tileset(&mut self, picture: &Path, tile: IVec2, gaps: [u32; 2]) -> Edited<PathBuf> {
        let sheet = read_file(picture)
            .and_then(|bytes| Picture::from_png(&bytes))
            .map_err(|problem| format!("{}: {problem}", picture.display()))?;
        let (cells, columns) = sheet.cells(tile.max(IVec2::ONE).as_uvec2().into(), gaps[0], gaps[1]);
        if cells.len() == 0 {
            return Err(format!("the picture is {}x{}, which is less than one tile", sheet.width, sheet.height));
        }
        let stem = picture.file_stem().unwrap_or_default().to_string_lossy();
        let path_of = |name: &str| picture.with_file_name(name).with_added_extension("tsx");
        let is_taken = |name: &str| path_of(name).exists() || self.0.contains_key(&path_of(name));
        let (name, mut draft) =
            (if is_taken(&stem) { Self::free_name(&stem, is_taken) } else { stem.into() }, Draft::new("tileset"));
        draft.root.set_text("name", &name);
        let numbers = [tile.x as u32, tile.y as u32, gaps[0], gaps[1], cells.len() as u32, columns];
        for (name, number) in
            ["tilewidth", "tileheight", "margin", "spacing", "tilecount", "columns"].into_iter().zip(numbers)
        {
            draft.root.set_number(name, number.into());
        }
        draft.root.set_image(&relative(folder_of(picture), picture));
        let image = draft.root.at_mut(&[0]).ok_or(GONE)?;
        [("width", sheet.width), ("height", sheet.height)]
            .into_iter()
            .for_each(|(name, side)| image.set_number(name, side.into()));
        self.0.insert(path_of(&name), Arc::new(File::Tiled(draft)));
        Ok(path_of(&name))
    }

    /// `first` is the number for its first tile.
    pub fn use_tileset(&mut self, map: &Path, tileset: &Path, first: u32) -> Edited {
        let root = self.item_mut(&Place::root(map))?;
        let index = root.children.iter().position(|child| child.is_layer()).unwrap_or(root.children.len());
        let index = root.tagged("tileset").last().map_or(index, |(last, _)| last + 1);
        let reference = root.insert(index, root.fresh("tileset"));
        reference.set_number("firstgid", first.into());
        reference.set_text("source", &relative(folder_of(map), tileset));
        Ok(())
    }

    /// The item that describes a tile of a map, if the tile has one.
    pub fn tile(&self, tileset: &Place, id: u32) -> Option<Place> {
        let (index, _) = self.item(tileset)?.tagged("tile").find(|(_, tile)| tile.number("id") == Some(id.into()))?;
        Some(tileset.child(index))
    }

    /// Makes one if there is none.
    pub fn described_tile(&mut self, tileset: &Place, id: u32) -> Edited<Place> {
        if self.tile(tileset, id).is_none() {
            let item = self.item_mut(tileset)?;
            if item.get("tiles").or(item.get("tileproperties")).is_some() {
                return Err("this is JSON from before Tiled 1.2. Save it with a newer Tiled first".into());
            }
            item.push(item.fresh("tile")).set_number("id", id.into());
        }
        Ok(self.tile(tileset, id).ok_or(GONE)?)
    }

    fn settings(&self, root: &Path) -> &str {
        match self.0.get(&root.join("cart.toml")).map(|file| &**file) {
            Some(File::Text(text)) => text,
            _ => "",
        }
    }

    /// A string at the top of `cart.toml`.
    pub fn setting(&self, root: &Path, key: &str) -> String {
        let table: toml::Table = toml::from_str(self.settings(root)).unwrap_or_default();
        table.get(key).and_then(toml::Value::as_str).unwrap_or_default().into()
    }

    /// Changes only the line of that key.
    pub fn set_setting(&mut self, root: &Path, key: &str, value: &str) -> Edited {
        let mut lines: Vec<&str> = self.settings(root).split_inclusive('\n').collect();
        let line = format!("{key} = {}\n", serde_json::Value::from(value));
        let mut top = lines.iter().take_while(|line| !line.trim_start().starts_with('['));
        match top.position(|line| line.split('=').next().is_some_and(|name| name.trim() == key)) {
            Some(index) => lines[index] = &line,
            None => lines.insert(0, &line),
        }
        let text = lines.concat();
        toml::from_str::<toml::Table>(&text)
            .map_err(|_| "cart.toml is laid out in a way that must be changed by hand")?;
        self.0.insert(root.join("cart.toml"), Arc::new(File::Text(text)));
        Ok(())
    }
}
