//! Meters, the log and the timeline. They are drawn over a copy of the frame, so no test ever sees them.

use std::collections::VecDeque;
use std::time::Duration;

use glam::IVec2;

use super::pen::{DIM, DUSK, GOLD, GREEN, LINE, NIGHT, PALE, Pen, RED};
use crate::console::{Console, TICKS_PER_SECOND};
use crate::game::Severity;
use crate::input::{Button, PLAYERS, Switch};
use crate::replay::Deck;
use crate::video::{Align, Color, Rect, TextStyle};

const LOG_LINES: usize = 12;
const NOTICE_TIME: Duration = Duration::from_secs(3);
const TIME_PER_LETTER: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Overlay {
    pub shows_meters: bool,
    pub shows_shapes: bool,
    log: VecDeque<(Severity, String)>,
    /// The time of the latest frame.
    now: Duration,
    /// With the time at which it was first shown.
    notice: Option<(String, Duration)>,
    /// Of the last second: when each frame was shown, and how long its ticks and its drawing took.
    frames: VecDeque<(Duration, [Duration; 2])>,
}

impl Overlay {
    pub fn notify(&mut self, message: &str) {
        self.notice = Some((message.into(), self.now));
    }

    pub fn note_tick(&mut self, console: &Console) {
        let printed = console.printed().lines().map(|line| (Severity::Info, format!("print {line}")));
        for (severity, line) in console.view().log().map(|entry| (entry.severity, entry.to_string())).chain(printed) {
            self.log
                .push_back((severity, format!("{:>5} {}", console.ticks(), &line[..line.floor_char_boundary(120)])));
            self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
        }
    }

    pub fn note_frame(&mut self, now: Duration, times: [Duration; 2]) {
        self.now = now;
        self.frames.push_back((now, times));
        self.frames.retain(|&(shown, _)| now - shown < Duration::from_secs(1));
        self.notice.take_if(|(notice, since)| now - *since >= NOTICE_TIME.max(TIME_PER_LETTER * notice.len() as u32));
    }

    pub fn is_showing(&self, message: &str) -> bool {
        self.notice.as_ref().is_some_and(|(notice, _)| notice == message)
    }

    pub fn draw_notice(&self, pen: &mut Pen) {
        if let Some((notice, _)) = &self.notice {
            let style = TextStyle { width: Some(400), ..Pen::style() };
            let size = style.lay_out(notice, drop);
            pen.fill(Rect::new(4, 4, size.x + 16, size.y + 8), NIGHT, 0.9);
            pen.styled(notice, (12, 9), GOLD, &style);
        }
    }

    pub fn draw_meters(&self, pen: &mut Pen, console: &Console) {
        if self.shows_meters {
            self.draw_bars(pen, console);
            self.draw_log(pen);
        }
    }

    fn draw_log(&self, pen: &mut Pen) {
        let page = pen.0.screen();
        let height = self.log.len() as i32 * LINE;
        let top = track(page).top - 40 - height;
        pen.fill(Rect::new(0, top, page.right, height), NIGHT, 0.8);
        for (y, (severity, line)) in (top..).step_by(LINE as usize).zip(&self.log) {
            pen.text(line, (8, y), [DIM, PALE, GOLD, RED][*severity as usize]);
        }
    }

    fn draw_bars(&self, pen: &mut Pen, console: &Console) {
        let right = pen.0.screen().right - 12;
        let left = right - 196;
        let meters = console.meters().named();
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

/// The part of the timeline that stands for the ticks.
fn track(page: Rect) -> Rect {
    Rect::new(12, page.bottom - 34, page.width() - 24, 8)
}

/// The tick under a point of the timeline.
pub fn tick_at(point: IVec2, page: Rect, deck: &Deck) -> Option<u64> {
    let track = track(page);
    let along = (point.x - track.left).clamp(0, track.width()) as u64;
    (point.y >= track.top - 36).then(|| (along * deck.replay.end / track.width() as u64).max(1))
}

pub fn draw_timeline(pen: &mut Pen, deck: &Deck, state: &str, keys: &str) {
    let (tick, end, screen) = (deck.tick(), deck.replay.end.max(1), pen.0.screen());
    let track = track(screen);
    let x_of = |tick: u64| track.left + (tick * (track.width() - 1) as u64 / end) as i32;
    pen.fill(Rect { top: track.top - 34, ..screen }, NIGHT, 0.85);
    pen.fill(track, DUSK, 1.0);
    pen.fill(Rect { right: x_of(tick), ..track }, DIM, 1.0);
    for golden in deck.replay.marks() {
        pen.fill(Rect::new(x_of(golden) - 1, track.top, 2, track.height()), GOLD, 1.0);
    }
    pen.fill(Rect::new(x_of(tick) - 1, track.top - 3, 3, track.height() + 6), PALE, 1.0);
    let seconds = tick / u64::from(TICKS_PER_SECOND);
    pen.text(
        &format!("{state}    {}:{:02}    tick {tick} of {end}", seconds / 60, seconds % 60),
        (track.left, track.top - 26),
        PALE,
    );
    pen.text(keys, (track.left, track.bottom + 6), DIM);

    let (input, mut left) = (deck.replay.input_at(tick), track.right - 104);
    for pad in 0..PLAYERS as u8 {
        let is_held = |button| input.holds(Switch::Pad(pad, button));
        if pad > 0 && !Button::NAMES.iter().any(|&(_, button)| is_held(button)) {
            continue;
        }
        let places = [(9, 0), (9, 16), (1, 8), (17, 8), (80, 16), (88, 8), (72, 8), (80, 0), (44, 12)];
        for ((_, button), (x, y)) in Button::NAMES.into_iter().zip(places) {
            pen.fill(Rect::new(left + x, track.top - 30 + y, 8, 8), if is_held(button) { GOLD } else { DUSK }, 1.0);
        }
        left -= 120;
    }
    let words = input.words(input.mouse);
    if words != "-" {
        let style = TextStyle { align: Align::Right, outline: Some((1, Color::BLACK)), ..Pen::style() };
        pen.styled(&words, (track.right, track.top - 54), GOLD, &style);
    }
}
