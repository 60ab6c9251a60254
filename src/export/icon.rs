//! A game's icon, as other programs take it.

use glam::IVec2;

use crate::cart::{Cartridge, Icon};
use crate::console::Console;

pub fn own_or_portrait(cartridge: &Cartridge) -> Icon {
    if let Some(icon) = &cartridge.manifest().icon {
        return icon.clone();
    }
    let mut console = Console::for_cover(cartridge);
    let frame = console.frame();
    let size = IVec2::new(frame.width() as i32, frame.height() as i32);
    let square = IVec2::splat(size.min_element());
    Icon::of_picture(square, |at| {
        let at = (at + (size - square) / 2).as_uvec2();
        (frame.pixel(at.x, at.y) << 8 | 0xff).to_be_bytes()
    })
}

pub fn png(icon: &Icon) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, icon.side, icon.side);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&icon.rgba));
    written.expect("memory can be written");
    bytes
}

/// Apple's container, with one PNG of 256 pixels a side.
pub fn icns(icon: &Icon) -> Vec<u8> {
    // A block's length counts its own type and length too.
    let block = |kind: &[u8; 4], data: &[u8]| [kind, &(data.len() as u32 + 8).to_be_bytes(), data].concat();
    block(b"icns", &block(b"ic08", &png(&icon.enlarged())))
}
