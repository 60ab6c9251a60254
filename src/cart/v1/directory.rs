//! The directory of version 1. Frozen.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::assets::Layout;

#[derive(Deserialize)]
pub struct Directory {
    pub title: String,
    pub author: String,
    pub id: String,
    pub screen: [u32; 2],
    pub shared: Section,
    pub levels: BTreeMap<String, Section>,
    pub music: BTreeMap<String, Music>,
}

#[derive(Deserialize)]
pub struct Section {
    pub offset: u64,
    pub packed_bytes: u64,
    pub bytes: u64,
    pub checksum: u64,
}

#[derive(Deserialize)]
pub struct Music {
    pub layout: Layout,
    pub pages: Vec<Section>,
}
