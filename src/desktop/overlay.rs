//! Meters, the log and the timeline. They are drawn over a copy of the frame, so no test ever sees them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use glam::IVec2;

use super::pen::{DIM, DUSK, GOLD, GREEN, LINE, NIGHT, PALE, Pen, RED};
use crate::console::{Console, TICKS_PER_SECOND};
use crate::game::Severity;
use crate::input::{Button, PLAYERS, Switch};
use crate::replay::Deck;
use crate::video::{Align, Color, Rect, TextStyle};

const LOG_LINES: usize = 12;
const NOTICE_TIME: Duration = Duration::from_secs(3);

/// The part of the timeline that stands for the ticks.
const TRACK: Rect = Rect { left: 12, top: 446, right: 628, bottom: 454 };

#[derive(Default)]
pub struct Overlay {
    pub shows_meters: bool,
    pub shows_shapes: bool,
    log: VecDeque<(Severity, String)>,
    notice: Option<(String, Instant)>,
    /// Of the last second: when each frame was shown, and how long its ticks and its drawing took.
    frames: VecDeque<(Instant, [Duration; 2])>,
}

impl Overlay {
    pub fn notify(&mut self, message: &str) {
        self.notice = Some((message.into(), Instant::now()));
    }

    pub fn note_tick(&mut self, console: &Console) {
        let printed = console.printed().lines().map(|line| (Severity::Info, format!("print {line}")));
        for (severity, line) in console.view().log().map(|entry| (entry.severity, entry.to_string())).chain(printed) {
            self.log
                .push_back((severity, format!("{:>5} {}", console.ticks(), &line[..line.floor_char_boundary(120)])));
            self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
        }
    }

    pub fn note_frame(&mut self, times: [Duration; 2]) {
        self.frames.push_back((Instant::now(), times));
        self.frames.retain(|(shown, _)| shown.elapsed() < Duration::from_secs(1));
    }

    pub fn draw(&self, pen: &mut Pen, console: &Console) {
        if self.shows_meters {
            self.draw_meters(pen, console);
            let top = TRACK.top - 40 - self.log.len() as i32 * LINE;
            pen.fill(Rect::new(0, top, pen.0.screen().right, self.log.len() as i32 * LINE), NIGHT, 0.8);
            for (y, (severity, line)) in (top..).step_by(LINE as usize).zip(&self.log) {
                pen.text(line, (8, y), [DIM, PALE, GOLD, RED][*severity as usize]);
            }
        }
        if let Some((notice, _)) = self.notice.as_ref().filter(|(_, since)| since.elapsed() < NOTICE_TIME) {
            let style = TextStyle { width: Some(400), ..Pen::style() };
            let size = style.lay_out(notice, |_, _| ());
            pen.fill(Rect::new(4, 4, size.x + 16, size.y + 8), NIGHT, 0.9);
            pen.styled(notice, (12, 9), GOLD, &style);
        }
    }

    fn draw_meters(&self, pen: &mut Pen, console: &Console) {
        let (left, right, meters) = (432, 628, console.meters().named());
        pen.fill(Rect::new(left - 8, 4, right - left + 16, (meters.len() as i32 + 3) * LINE + 12), NIGHT, 0.85);
        let times = |part: usize| {
            let each = || self.frames.iter().map(|(_, times)| times[part].as_secs_f64() * 1000.0);
            format!(
                "{:.2} ms, most {:.1}",
                each().sum::<f64>() / self.frames.len().max(1) as f64,
                each().fold(0.0, f64::max)
            )
        };
        let rate = (format!("tick {}", console.ticks()), format!("{} frames a second", self.frames.len()));
        let lines = [rate, ("script".into(), times(0)), ("raster".into(), times(1))];
        let shares = meters.map(|(name, meter)| (name.replace('_', " "), format!("{:.1}%", meter.share() * 100.0)));
        for (row, (name, value)) in lines.into_iter().chain(shares).enumerate() {
            let y = 10 + row as i32 * LINE;
            if let Some((_, meter)) = row.checked_sub(3).map(|index| meters[index]) {
                let width = (meter.share().min(1.0) * f64::from(right - left)).ceil() as i32;
                pen.fill(Rect::new(left, y, width, LINE - 2), if meter.share() < 0.8 { GREEN } else { RED }, 0.45);
            }
            pen.text(&name, (left, y), DIM);
            pen.aligned(&value, (right, y), PALE, Align::Right);
        }
    }
}

/// The tick under a point of the timeline.
pub fn tick_at(point: IVec2, deck: &Deck) -> Option<u64> {
    let along = (point.x - TRACK.left).clamp(0, TRACK.width()) as u64;
    (point.y >= TRACK.top - 36).then(|| (along * deck.replay.end / TRACK.width() as u64).max(1))
}

pub fn draw_timeline(pen: &mut Pen, deck: &Deck, state: &str, keys: &str) {
    let (tick, end, screen) = (deck.tick(), deck.replay.end.max(1), pen.0.screen());
    let x_of = |tick: u64| TRACK.left + (tick * (TRACK.width() - 1) as u64 / end) as i32;
    pen.fill(Rect { top: TRACK.top - 34, ..screen }, NIGHT, 0.85);
    pen.fill(TRACK, DUSK, 1.0);
    pen.fill(Rect { right: x_of(tick), ..TRACK }, DIM, 1.0);
    for golden in deck.replay.marks() {
        pen.fill(Rect::new(x_of(golden) - 1, TRACK.top, 2, TRACK.height()), GOLD, 1.0);
    }
    pen.fill(Rect::new(x_of(tick) - 1, TRACK.top - 3, 3, TRACK.height() + 6), PALE, 1.0);
    let seconds = tick / u64::from(TICKS_PER_SECOND);
    pen.text(
        &format!("{state}    {}:{:02}    tick {tick} of {end}", seconds / 60, seconds % 60),
        (TRACK.left, TRACK.top - 26),
        PALE,
    );
    pen.text(keys, (TRACK.left, TRACK.bottom + 6), DIM);

    let (input, mut left) = (deck.replay.input_at(tick), TRACK.right - 104);
    for pad in 0..PLAYERS as u8 {
        let is_held = |button| input.holds(Switch::Pad(pad, button));
        if pad > 0 && !Button::NAMES.iter().any(|&(_, button)| is_held(button)) {
            continue;
        }
        let places = [(9, 0), (9, 16), (1, 8), (17, 8), (80, 16), (88, 8), (72, 8), (80, 0), (44, 12)];
        for ((_, button), (x, y)) in Button::NAMES.into_iter().zip(places) {
            pen.fill(Rect::new(left + x, TRACK.top - 30 + y, 8, 8), if is_held(button) { GOLD } else { DUSK }, 1.0);
        }
        left -= 120;
    }
    let words = input.words(input.mouse);
    if words != "-" {
        let style = TextStyle { align: Align::Right, outline: Some((1, Color::BLACK)), ..Pen::style() };
        pen.styled(&words, (TRACK.right, TRACK.top - 54), GOLD, &style);
    }
}
