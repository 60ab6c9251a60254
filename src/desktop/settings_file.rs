//! Keeps the settings in `dreamtick/settings.toml`, in the user's configuration folder.

use std::path::PathBuf;

use crate::player::Settings;
use crate::{disk, import};

fn path() -> Option<PathBuf> {
    let folder = disk::chosen_home().or_else(|| Some(dirs::config_dir()?.join("dreamtick")))?;
    Some(folder.join("settings.toml"))
}

/// A file that cannot be used is set aside, and `warn` is told.
pub fn load(warn: impl Fn(&str)) -> Settings {
    let Some(path) = path().filter(|path| path.exists()) else { return Settings::default() };
    let text = import::read_file(&path).and_then(|bytes| Ok(import::decode_text(bytes)?.0));
    text.and_then(|text| Settings::parse(&text)).unwrap_or_else(|problem| {
        let aside = disk::set_aside(&path, "unreadable")
            .map_or(String::new(), |aside| format!(", and it is now {}", aside.display()));
        warn(&format!("{}: {}. The usual settings are used{aside}", path.display(), problem.trim_end()));
        Settings::default()
    })
}

pub fn save(settings: &Settings) -> Result<(), String> {
    let path = path().ok_or("settings cannot be kept: there is no home folder")?;
    disk::write(&path, settings.to_string().as_bytes())
}
