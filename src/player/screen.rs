//! The picture that the user sees: the game's frame, and the console's own page over it.

use glam::IVec2;

use super::pen::Pen;
use super::{Audience, Game, Player, Viewport, error_screen, overlay};
use crate::video::{Frame, Rasterizer, Rect, SCREEN};

/// The menus need this much room.
const SMALLEST_PAGE: IVec2 = IVec2::new(480, 360);

const LIVE_KEYS: &str = "F5 pause    F6 step    F7 rewind    F8 fast    F9 slow    Tab ask";
const WATCHING_KEYS: &str = "Space pause    Arrows seek    F8 fast    Tab ask    Enter take over";

pub struct Screen {
    pub game_size: IVec2,
    /// For the frame with the outlines of what collides.
    shapes: Rasterizer,
    page: Rasterizer,
    top_layer: Layer,
}

#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Game,
    Shapes,
    Page,
}

impl Screen {
    pub fn new(game_size: IVec2) -> Self {
        Self { game_size, shapes: Rasterizer::new(), page: Rasterizer::new(), top_layer: Layer::Game }
    }

    /// The game's frame on the page, at the largest whole multiple that the rasterizer holds, so that text stays fine.
    fn game_on_page(&self) -> Rect {
        let largest = IVec2::new(SCREEN.0 as i32, SCREEN.1 as i32);
        let size = self.game_size * (largest / self.game_size).min_element();
        let corner = (size.max(SMALLEST_PAGE) - size) / 2;
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    pub fn page(&self) -> Rect {
        let size = self.game_on_page().size().max(SMALLEST_PAGE);
        Rect::new(0, 0, size.x, size.y)
    }

    /// A page that is wider or taller than its game needs a place of its own in the window.
    fn page_viewport(&self, window: IVec2) -> Viewport {
        let is_padded = self.page() != self.game_on_page();
        Viewport::new(if is_padded { self.page().size() } else { self.game_size }, window)
    }
}

impl<G: Game> Player<G> {
    /// What the latest step made, and where in the window it goes.
    pub fn picture(&mut self) -> (Frame<'_>, Viewport) {
        let Self { screen, devices, game, .. } = self;
        let of_game = Viewport::new(screen.game_size, devices.window);
        match screen.top_layer {
            Layer::Game => (game.deck().console.frame(), of_game),
            Layer::Shapes => (screen.shapes.frame(), of_game),
            Layer::Page => (screen.page.frame(), screen.page_viewport(devices.window)),
        }
    }

    pub(super) fn pointer_in_game(&self) -> IVec2 {
        let size = self.screen.game_size;
        Viewport::new(size, self.devices.window).pixel_under(self.devices.pointer, size)
    }

    pub(super) fn pointer_in_overlay(&self) -> IVec2 {
        self.screen.page_viewport(self.devices.window).pixel_under(self.devices.pointer, self.screen.page().size())
    }

    pub(super) fn draw(&mut self) {
        let Pen(page) = self.draw_page();
        let console = &mut self.game.deck().console;
        let shapes = self.overlay.shows_shapes.then(|| console.view().collision_shapes());
        let place = self.screen.game_on_page();
        let mut frame = console.frame();
        self.screen.top_layer = Layer::Game;
        if let Some(shapes) = shapes {
            frame = self.screen.shapes.draw_over(frame, shapes.screen(), &shapes);
            self.screen.top_layer = Layer::Shapes;
        }
        if page.command_count() > 0 {
            self.screen.page.draw_over(frame, place, &page);
            self.screen.top_layer = Layer::Page;
        }
    }

    fn draw_page(&mut self) -> Pen {
        let mut pen = Pen::new(self.screen.page().size());
        let state = self.is_held.then_some("Debugging").or(self.transport.state(self.held_tools()));
        let is_fullscreen = self.is_fullscreen();
        let deck = self.game.deck();
        if let Some(problem) = &self.edits.problem {
            let advice = "Nothing is lost. Mend it and save, and the play goes on.";
            error_screen::draw(&mut pen, "That cannot be built", [problem, ""], advice);
        } else if let Some(fault) = deck.fault() {
            let advice = match self.audience {
                Audience::Author => {
                    "Mend it and save, and your play goes on. F7 rewinds, and F10 restarts.\n\
                     Tab asks about the tick before. Escape closes. This is in the terminal too."
                }
                Audience::Owner => "Enter saves a replay, which shows this to the game's author.\nEscape closes.",
                Audience::Visitor => {
                    "Enter or start saves a replay, which shows this to the game's author.\nEscape opens the menu."
                }
            };
            error_screen::draw(&mut pen, "The game has stopped", [&fault.headline(), &fault.traceback()], advice);
        }
        if let Some(menu) = &self.menu {
            menu.draw(&mut pen, &self.devices.settings, is_fullscreen);
        } else if self.transport.is_watching || state.is_some() {
            let usual = if deck.tick() < deck.replay.end { "Playing" } else { "Ended" };
            let keys = if self.transport.is_watching { WATCHING_KEYS } else { LIVE_KEYS };
            overlay::draw_timeline(&mut pen, deck, state.unwrap_or(usual), keys);
        }
        if self.edits.problem.is_none() && deck.fault().is_none() {
            self.overlay.draw_meters(&mut pen, &deck.console);
        }
        if self.prompt.is_open && cfg!(not(target_family = "wasm")) {
            self.prompt.follow(&mut deck.console);
            self.prompt.draw(&mut pen);
        } else {
            self.overlay.draw_notice(&mut pen);
        }
        pen
    }
}
