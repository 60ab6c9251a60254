//! The level editor. `document` is what is edited, `ui` is its widgets, and this file puts them in a window.

mod bridge;
mod document;
mod painter;
mod ui;

use std::path::Path;
use std::time::{Duration, Instant};

use glam::IVec2;

use self::bridge::Bridge;
use self::painter::{Painter, Pixels};
use self::ui::Editor;
use crate::desktop::window::Window;
use crate::disk;

const FIRST_SIZE: IVec2 = IVec2::new(1280, 800);
const FRAME_TIME: Duration = Duration::from_micros(16_667);

/// With no input, it still draws this often, for animated tiles and for files that other programs change.
const IDLE_FRAME_TIME: Duration = Duration::from_millis(50);

/// The editor, and all that turns its input into pixels.
struct Screen {
    editor: Editor,
    context: egui::Context,
    painter: Painter,
    pixels: Pixels,
}

impl Screen {
    fn new(editor: Editor) -> Self {
        let context = egui::Context::default();
        ui::set_style(&context);
        Self { editor, context, painter: Painter::default(), pixels: Pixels::default() }
    }

    fn frame(&mut self, input: egui::RawInput, size: IVec2) {
        let output = self.context.run_ui(input, |ui| self.editor.show(ui));
        self.pixels.resize(size);
        self.editor.draw_map(&mut self.pixels);
        self.painter.update(output.textures_delta);
        self.painter.paint(&self.context.tessellate(output.shapes, 1.0), &mut self.pixels);
    }
}

pub fn run(path: &Path) -> Result<(), String> {
    let mut screen = Screen::new(Editor::open(path, disk::data_folder("unsaved"))?);
    let (mut window, mut bridge, mut shown) =
        (Window::open(&screen.editor.title(), FIRST_SIZE)?, Bridge::new(), Instant::now());
    let mut title = String::new();
    while window.is_open() && !screen.editor.is_closing {
        bridge.listen(&mut window);
        let is_busy = bridge.has_news() || screen.context.has_requested_repaint();
        if shown.elapsed() < if is_busy { FRAME_TIME } else { IDLE_FRAME_TIME } {
            std::thread::sleep(Duration::from_millis(2));
            continue;
        }
        shown = Instant::now();
        screen.frame(bridge.take_input(window.size()), window.size());
        window.show_pixels(&screen.pixels.colors, screen.pixels.size);
        if std::mem::replace(&mut title, screen.editor.title()) != title {
            window.retitle(&title);
        }
    }
    screen.editor.close()
}

/// Drags a brush over a map through the editor's whole frame, and gives the milliseconds of each. For its benchmark.
pub fn time_painting(map: &Path, frames: u32) -> Result<Vec<f64>, String> {
    let mut screen = Screen::new(Editor::open(map, None)?);
    let timed = |frame: u32| {
        let pos = egui::pos2(300.0 + (frame * 7 % 600) as f32, 100.0 + (frame * 3 % 500) as f32);
        let press = egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed: true,
            modifiers: Default::default(),
        };
        let events = [egui::Event::PointerMoved(pos)].into_iter().chain((frame == 3).then_some(press)).collect();
        let start = Instant::now();
        screen.frame(bridge::input(events, FIRST_SIZE, f64::from(frame) / 60.0), FIRST_SIZE);
        start.elapsed().as_secs_f64() * 1000.0
    };
    let times = (0..frames).map(timed).collect();
    if screen.editor.title().starts_with('*') { Ok(times) } else { Err("nothing was painted".into()) }
}
