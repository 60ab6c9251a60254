//! Mappings by device, in the format of SDL's GameControllerDB: a line has a GUID, a name and a mapping.

use std::env;
use std::path::Path;

use super::mapping::Mapping;
use crate::import;

/// SDL's own lines for Linux, which the build takes from the `sdl3-src` crate.
const BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/pads.txt"));

/// The user's lines, and a file of them. Steam sets the first.
const LINES: &str = "SDL_GAMECONTROLLERCONFIG";
const FILE: &str = "SDL_GAMECONTROLLERCONFIG_FILE";

/// A line with this names Nintendo's buttons by their labels. Its twin, with a `!`, names them by place.
const BY_LABEL: &str = "SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1";

/// The parts of a GUID, which is eight little-endian words.
#[derive(Clone, Copy)]
pub struct Identity {
    bus: u16,
    /// Of the name, for devices that share all the rest. In a table, 0 stands for any.
    crc: u16,
    model: [u16; 4],
    version: u16,
}

impl Identity {
    pub fn new([bus, vendor, product, version]: [u16; 4], name: Option<&str>) -> Self {
        let name = name.unwrap_or_default().as_bytes();
        let crc = crc16(name);
        if vendor != 0 {
            return Self { bus, crc, model: [vendor, 0, product, 0], version };
        }
        // Without a vendor, the start of the name stands in.
        let byte = |index| name.get(index).copied().unwrap_or(0);
        let word = |index: usize| u16::from_le_bytes([byte(2 * index), byte(2 * index + 1)]);
        Self { bus, crc, model: std::array::from_fn(word), version: word(4) }
    }

    /// Like SDL, it reads no more than 32 digits.
    fn parse(guid: &str) -> Option<Self> {
        let bytes = u128::from_str_radix(guid.get(..32)?, 16).ok()?.to_be_bytes();
        let word = |index: usize| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]);
        Some(Self { bus: word(0), crc: word(1), model: [2, 3, 4, 5].map(word), version: word(6) })
    }
}

/// CRC-16/ARC.
fn crc16(bytes: &[u8]) -> u16 {
    let shift = |crc: u16, _| (crc >> 1) ^ ((crc & 1) * 0xa001);
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u16::from(byte), shift))
}

struct Entry {
    identity: Identity,
    fields: String,
}

impl Entry {
    /// `None` for a line that is a comment, or is for some other system.
    fn parse(line: &str) -> Result<Option<Self>, String> {
        let field = |name| line.split(',').find_map(|field| field.strip_prefix(name));
        let is_foreign = field("platform:").is_some_and(|platform| platform != "Linux");
        let is_special = ["#", "xinput,", "hidapi,", "default,"].iter().any(|start| line.starts_with(start));
        if line.is_empty() || is_special || is_foreign || field("hint:") == Some(BY_LABEL) {
            return Ok(None);
        }
        let [guid, _name, fields] = line.splitn(3, ',').collect::<Vec<_>>()[..] else {
            return Err("a mapping is a GUID, a name and fields, with commas between".into());
        };
        let mut identity = Identity::parse(guid).ok_or("a GUID is 32 hexadecimal digits")?;
        if let Some(crc) = field("crc:") {
            identity.crc = u16::from_str_radix(crc, 16).map_err(|_| "a crc is four hexadecimal digits")?;
        }
        Mapping::parse(fields)?;
        Ok(Some(Self { identity, fields: fields.into() }))
    }
}

/// A later entry overrides an earlier one.
pub struct Table(Vec<Entry>);

impl Table {
    /// SDL's lines and then the user's. `warn` is told of each that is passed over.
    pub fn load(warn: impl Fn(&str)) -> Self {
        let mut table = Self(Vec::new());
        table.add(BUILT_IN, &warn);
        if let Some(path) = env::var_os(FILE).filter(|path| !path.is_empty()) {
            let complain = |problem: &str| warn(&format!("{}: {problem}", path.display()));
            match import::read_file(Path::new(&path)) {
                Ok(bytes) => table.add(&String::from_utf8_lossy(&bytes), complain),
                Err(problem) => complain(&problem),
            }
        }
        let lines = env::var_os(LINES).unwrap_or_default();
        table.add(&lines.to_string_lossy(), |problem| warn(&format!("{LINES}: {problem}")));
        table
    }

    fn add(&mut self, text: &str, mut warn: impl FnMut(&str)) {
        for (number, line) in (1..).zip(text.lines()) {
            match Entry::parse(line.trim()) {
                Ok(entry) => self.0.extend(entry),
                Err(problem) => warn(&format!("line {number} is passed over: {problem}")),
            }
        }
    }

    /// Another version of the same model will do, if this one is not listed.
    pub fn find(&self, pad: &Identity) -> Option<Mapping> {
        let fits = |listed: &Identity| {
            listed.bus == pad.bus && listed.model == pad.model && (listed.crc == 0 || listed.crc == pad.crc)
        };
        let entries = self.0.iter().filter(|entry| fits(&entry.identity));
        let best = entries.max_by_key(|entry| (entry.identity.version == pad.version, entry.identity.crc != 0))?;
        Mapping::parse(&best.fields).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::super::mapping::Change;
    use super::*;
    use crate::player::{PadButton, PadEvent};

    fn first_button(table: &Table, id: [u16; 4], name: &str) -> Option<PadButton> {
        match table.find(&Identity::new(id, Some(name)))?.apply(Change::Button(0, true))[..] {
            [PadEvent::Button(button, true)] => Some(button),
            _ => None,
        }
    }

    #[test]
    fn every_built_in_line_is_read() {
        let mut table = Table(Vec::new());
        table.add(BUILT_IN, |problem| panic!("{problem}"));
        assert!(table.0.len() > 250);
        assert_eq!(first_button(&table, [3, 0x046d, 0xc216, 0x0111], "Logitech Dual Action"), Some(PadButton::X));
        assert_eq!(first_button(&table, [5, 0x057e, 0x0306, 0x0600], "Nintendo Wii Remote"), Some(PadButton::B));
    }

    #[test]
    fn the_closest_and_latest_line_is_taken() {
        let mut table = Table(Vec::new());
        let lines = "03000000341200007856000001000000,Old,a:b0
            03000000341200007856000001000000,New,b:b0,platform:Linux,
            03000000341200007856000001000000,Foreign,back:b0,platform:Windows,
            03000000341200007856000002000000,Named,crc:bb3d,y:b0
            03000000341200007856000002000000,Second,x:b0
            050000004d7920706164000000000000,No vendor,start:b0";
        table.add(lines, |problem| panic!("{problem}"));
        assert_eq!(first_button(&table, [3, 0x1234, 0x5678, 1], ""), Some(PadButton::B));
        assert_eq!(first_button(&table, [3, 0x1234, 0x5678, 2], "123456789"), Some(PadButton::Y));
        assert_eq!(first_button(&table, [3, 0x1234, 0x5678, 9], "other"), Some(PadButton::X));
        assert_eq!(first_button(&table, [5, 0x1234, 0x5678, 1], ""), None);
        assert_eq!(first_button(&table, [5, 0, 0, 0], "My pad"), Some(PadButton::Start));
    }

    #[test]
    fn a_bad_line_is_named_and_the_rest_are_kept() {
        let mut table = Table(Vec::new());
        let mut said = Vec::new();
        let guid = "03000000341200007856000001000000";
        let lines = format!("# mine\nnonsense\né{guid},A,a:b0\n{guid},B,a:é\n{guid},C,a:h1\n{guid},D,a:b0\n");
        table.add(&lines, |problem| said.push(problem[..6].to_owned()));
        assert_eq!(said, ["line 2", "line 3", "line 4", "line 5"]);
        assert_eq!(table.0.len(), 1);
    }
}
