//! What the window shows after a fault.

use glam::IVec2;

use crate::console::Fault;
use crate::video::{Color, DisplayList, Font, Paint, Rasterizer, Rect, SCREEN, TextStyle};
use crate::wording::printable;

const MARGIN: i32 = 24;

pub fn draw(fault: &Fault) -> Rasterizer {
    let mut list = DisplayList::new(SCREEN);
    let (width, height) = list.screen().size().into();
    let body =
        TextStyle { width: Some(width - 2 * MARGIN), line_height: Some(18), ..TextStyle::new(Font::builtin().clone()) };
    let write = |list: &mut DisplayList, text: &str, y, color, style: &TextStyle| {
        y + list.text(&printable(text), IVec2::new(MARGIN, y), Color::from_hex(color), style, Paint::PLAIN).y
    };
    list.clear(Color::from_hex(0x181425));
    list.rect(Rect::new(0, 0, width, 64), Color::from_hex(0xa22633), Paint::PLAIN);
    write(&mut list, "The game has stopped", 16, 0xffffff, &TextStyle { size: 32, ..body.clone() });
    write(&mut list, "Press Escape to close. This is in the terminal too.", height - 32, 0x8b9bb4, &body);

    list.set_clip(Some(Rect::new(0, 0, width, height - 44)));
    let text = fault.to_string();
    let (cause, traceback) = text.split_at(text.rfind("\ntraceback:").unwrap_or(text.len()));
    let below_cause = write(&mut list, cause, 64 + MARGIN, 0xfee761, &body);
    write(&mut list, traceback, below_cause, 0xc0cbdc, &body);

    let mut rasterizer = Rasterizer::new();
    rasterizer.draw(&list);
    rasterizer
}
