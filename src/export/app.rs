//! An application bundle for macOS.

use std::path::Path;

use quick_xml::escape::escape;
use twox_hash::XxHash3_64;

use super::archive::{self, Entry};
use super::{Game, icon};

pub fn write(path: &Path, game: &Game, name: &str, player: &[u8]) -> Result<(), String> {
    let properties = property_list(game, name);
    let icon = icon::icns(&icon::own_or_portrait(&game.cartridge));
    let entries = [
        Entry::file(format!("{name}.app/Contents/Info.plist"), properties.as_bytes()),
        Entry::executable(format!("{name}.app/Contents/MacOS/{name}"), player),
        Entry::file(format!("{name}.app/Contents/Resources/{name}.cart"), &game.bytes),
        Entry::file(format!("{name}.app/Contents/Resources/icon.icns"), &icon),
    ];
    archive::write(path, &entries)
}

/// The game's own id, if it has the form that Apple asks for.
fn identifier(game: &Game) -> String {
    let id = &game.cartridge.manifest().id;
    let is_label =
        |label: &str| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if id.contains('.') && id.split('.').all(is_label) {
        return id.clone();
    }
    format!("dreamtick.game-{:08x}", XxHash3_64::oneshot(format!("{id}{}", game.title).as_bytes()) as u32)
}

fn property_list(game: &Game, name: &str) -> String {
    let strings = [
        ("CFBundleName", game.title.as_str()),
        ("CFBundleDisplayName", &game.title),
        ("CFBundleIdentifier", &identifier(game)),
        ("CFBundleExecutable", name),
        ("CFBundleIconFile", "icon.icns"),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleInfoDictionaryVersion", "6.0"),
        ("CFBundleVersion", "1"),
        ("CFBundleShortVersionString", "1.0"),
        ("LSApplicationCategoryType", "public.app-category.games"),
    ];
    let strings =
        strings.map(|(key, value)| format!("  <key>{key}</key><string>{}</string>\n", escape(value))).concat();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
{strings}  <key>NSHighResolutionCapable</key><true/>
</dict>
</plist>
"#
    )
}
