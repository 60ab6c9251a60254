//! The stored directory, and what it asks of a console.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Layout;
use crate::edition::Edition;
use crate::error::LoadError;
use crate::wording::shortened;

/// The names in `needs` that this release understands.
pub const FEATURES: &[&str] = &[];

/// The two fields of the directory that are read first and on their own, since the rest may not decode without them.
#[derive(Deserialize)]
pub struct Requirements {
    #[serde(default = "first_edition")]
    edition: u64,
    #[serde(default)]
    needs: Vec<String>,
}

impl Requirements {
    pub fn check(&self) -> Result<(), LoadError> {
        let newer = |cause: String| Err(LoadError::new(format!("this cartridge needs a newer Dreamtick: {cause}")));
        if Edition::is_from_a_later_release(self.edition) {
            let latest = Edition::LATEST.number();
            return newer(format!("it is of edition {}, and this release runs up to {latest}", self.edition));
        }
        match self.needs.iter().find(|name| !FEATURES.contains(&name.as_str())) {
            Some(name) => newer(format!("it uses \"{}\", which this release lacks", shortened(name))),
            None => Ok(()),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Directory {
    #[serde(default = "first_edition")]
    pub edition: u64,
    /// The features without which the game would run wrongly.
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub author: String,
    #[serde(default)]
    pub id: String,
    pub screen: [u32; 2],
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fullscreen: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub icon: Option<Icon>,
    pub shared: Section,
    #[serde(default)]
    pub levels: BTreeMap<String, Section>,
    #[serde(default)]
    pub music: BTreeMap<String, Music>,
}

#[derive(Serialize, Deserialize)]
pub struct Icon {
    pub side: u32,
    pub rgba: ByteBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Section {
    pub offset: u64,
    pub packed_bytes: u64,
    pub bytes: u64,
    pub checksum: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Music {
    pub layout: Layout,
    pub pages: Vec<Section>,
}

fn first_edition() -> u64 {
    1
}
