//! What the window shows after a fault, or an edit that cannot be built.

use super::pen::{DIM, GOLD, LINE, NIGHT, PALE, Pen};
use crate::video::{Rect, TextStyle};

const MARGIN: i32 = 24;

pub fn draw(pen: &mut Pen, title: &str, [cause, traceback]: [&str; 2], advice: &str) {
    let screen = pen.0.screen();
    let body = TextStyle { width: Some(screen.right - 2 * MARGIN), ..Pen::style() };
    pen.fill(screen, NIGHT, 0.92);
    pen.fill(Rect { bottom: 64, ..screen }, 0xa22633, 1.0);
    pen.styled(title, (MARGIN, 16), PALE, &TextStyle { size: 32, ..Pen::style() });
    pen.styled(advice, (MARGIN, screen.bottom - 7 * LINE), DIM, &body);

    pen.0.set_clip(Some(Rect { bottom: screen.bottom - 8 * LINE, ..screen }));
    let height = pen.styled(cause, (MARGIN, 64 + MARGIN), GOLD, &body).y;
    pen.styled(traceback, (MARGIN, 64 + MARGIN + height), PALE, &body);
    pen.0.set_clip(None);
}
