//! Part of a replay as an animated GIF.

use std::ops::RangeInclusive;
use std::path::Path;

use gif::{DisposalMethod, Encoder, Repeat};

use crate::cart::Cartridge;
use crate::console::{Fault, TICKS_PER_SECOND};
use crate::disk::{Replacement, cannot_write};
use crate::replay::Replay;
use crate::video::{Color, Frame};

/// Browsers slow down a GIF that has a frame for each tick.
const TICKS_PER_FRAME: u64 = 2;

/// How coarsely the quantizer samples a frame that has more than 256 colours, from 1 to 30.
const QUANTIZER_SPEED: i32 = 10;

/// If the game faults, the GIF ends there, and the fault is returned.
pub fn write_gif(
    path: &Path,
    cartridge: &Cartridge,
    replay: &Replay,
    ticks: RangeInclusive<u64>,
    scale: u16,
) -> Result<Option<Fault>, String> {
    let write = || -> std::io::Result<Option<Fault>> {
        let (mut new, mut console) = (Replacement::begin(path)?, replay.console(cartridge));
        let (width, height) = cartridge.manifest().screen;
        let mut encoder = Encoder::new(&mut new.file, width as u16 * scale, height as u16 * scale, &[])
            .map_err(std::io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(std::io::Error::other)?;
        let (mut shown, mut fault) = (Vec::new(), None);
        for tick in 1..=*ticks.end() {
            fault = console.tick(replay.input_at(tick)).err();
            if fault.is_some() {
                break;
            }
            if tick >= *ticks.start() && (tick - ticks.start()).is_multiple_of(TICKS_PER_FRAME) {
                let hundredths = |tick: u64| tick * 100 / u64::from(TICKS_PER_SECOND);
                let mut frame = changes(console.frame(), &mut shown, scale.into());
                (frame.delay, frame.dispose) =
                    ((hundredths(tick + TICKS_PER_FRAME) - hundredths(tick)) as u16, DisposalMethod::Keep);
                encoder.write_frame(&frame).map_err(std::io::Error::other)?;
            }
        }
        encoder.into_inner().map_err(std::io::Error::other)?;
        if !shown.is_empty() {
            new.commit()?;
        }
        Ok(fault)
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Pixels that are as `shown` already are left clear, which packs to next to nothing.
fn changes(frame: Frame, shown: &mut Vec<u16>, scale: usize) -> gif::Frame<'static> {
    let rgba = |(index, &pixel): (usize, &u16)| {
        if shown.get(index) == Some(&pixel) { [0; 4] } else { (Color(pixel).to_hex() << 8 | 255).to_be_bytes() }
    };
    let mut pixels: Vec<u8> = frame.rgb565().iter().enumerate().flat_map(rgba).collect();
    *shown = frame.rgb565().into();
    let small = gif::Frame::from_rgba_speed(frame.width() as u16, frame.height() as u16, &mut pixels, QUANTIZER_SPEED);
    let rows = small.buffer.chunks(frame.width() as usize).flat_map(|row| std::iter::repeat_n(row, scale));
    let buffer = rows.flatten().flat_map(|&index| std::iter::repeat_n(index, scale)).collect();
    gif::Frame { width: small.width * scale as u16, height: small.height * scale as u16, buffer, ..small }
}
