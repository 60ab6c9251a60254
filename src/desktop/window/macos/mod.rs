//! macOS. A pixel of the window is one of AppKit's points.
#![expect(unsafe_code)]

mod mouse;

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use glam::{DVec2, IVec2, Vec2};
use minifb::Key;
use objc2::rc::{Retained, autoreleasepool};
use objc2::{AnyThread, MainThreadMarker, MainThreadOnly, Message, sel};
use objc2_app_kit::{
    NSApplication, NSEventType, NSImage, NSScreen, NSView, NSWindow, NSWindowCollectionBehavior, NSWindowStyleMask,
};
use objc2_core_graphics::{CGAssociateMouseAndMouseCursorPosition, CGWarpMouseCursorPosition};
use objc2_foundation::{NSData, NSPoint, NSRect, NSSize};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use self::mouse::Monitor;
use super::{Event, Native};
use crate::cart::Icon;

/// The code of the key left of 1, which minifb does not know.
const BACKQUOTE: u16 = 0x32;

/// A window slides into and out of fullscreen in less time than this, and takes no orders meanwhile.
const SLIDING_TIME: Duration = Duration::from_secs(1);

pub struct System {
    window: Retained<NSWindow>,
    view: Retained<NSView>,
    monitor: Option<Monitor>,
    /// What has been asked for, and waits for the window to come to rest.
    next_fullscreen: Option<bool>,
    next_size: Option<IVec2>,
    rests_at: Instant,
}

impl Native for System {
    const SENDS_MOTION: bool = true;

    fn room() -> Option<IVec2> {
        let main_thread = MainThreadMarker::new()?;
        let visible = NSScreen::mainScreen(main_thread)?.visibleFrame();
        Some(pixels(NSWindow::contentRectForFrameRect_styleMask(visible, NSWindowStyleMask::Titled, main_thread).size))
    }

    fn amend_key(place: Key) -> (Key, Option<char>) {
        let event = MainThreadMarker::new().and_then(|main| NSApplication::sharedApplication(main).currentEvent());
        // A modifier's event throws if it is asked for characters.
        let stroke = event.filter(|event| matches!(event.r#type(), NSEventType::KeyDown | NSEventType::KeyUp));
        let Some(stroke) = stroke else { return (place, None) };
        let typed = stroke.charactersIgnoringModifiers().and_then(|text| text.to_string().chars().next());
        // Shift is not ignored, so only a letter tells its key's label.
        let label = typed.filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
        (if stroke.keyCode() == BACKQUOTE { Key::Backquote } else { place }, label)
    }

    fn attach(host: &minifb::Window, sender: Sender<Event>, wants_mouse: bool) -> Option<Self> {
        let RawWindowHandle::AppKit(handle) = host.window_handle().ok()?.as_raw() else { return None };
        // SAFETY: minifb's handles are its live view and window, and this is the thread that it opened them on.
        let (view, window) = unsafe {
            (handle.ns_view.cast::<NSView>().as_ref(), host.get_window_handle().cast::<NSWindow>().as_ref()?)
        };
        window.setCollectionBehavior(NSWindowCollectionBehavior::FullScreenPrimary);
        quit_by_closing(&NSApplication::sharedApplication(window.mtm()));
        Some(Self {
            window: window.retain(),
            view: view.retain(),
            monitor: wants_mouse.then(|| Monitor::add(view, sender)).flatten(),
            next_fullscreen: None,
            next_size: None,
            rests_at: Instant::now(),
        })
    }

    fn hears_mouse(&self) -> bool {
        self.monitor.is_some()
    }

    fn pump(&mut self) {
        if let Some(monitor) = &self.monitor {
            monitor.release_lost_buttons();
        }
        if Instant::now() >= self.rests_at {
            autoreleasepool(|_| self.take_next_shape());
        }
    }

    /// minifb's answer is the wrong way round, and never changes.
    fn has_focus(&self, _: &mut minifb::Window) -> bool {
        self.window.isKeyWindow()
    }

    /// minifb's changes only when the user drags an edge.
    fn size(&self, _: &minifb::Window) -> IVec2 {
        pixels(self.view.bounds().size)
    }

    /// minifb's allows for a title bar even in fullscreen.
    fn pointer(&self, _: &minifb::Window) -> Option<Vec2> {
        Some(mouse::point_in(&self.view, self.window.mouseLocationOutsideOfEventStream()))
    }

    fn resize(&mut self, size: IVec2) {
        self.next_size = Some(size);
    }

    fn set_fullscreen(&mut self, is_fullscreen: bool) {
        self.next_fullscreen = Some(is_fullscreen);
    }

    /// The pointer stands still, while events still tell how the mouse moves.
    fn confine_pointer(&mut self, is_confined: bool) -> bool {
        CGAssociateMouseAndMouseCursorPosition(!is_confined);
        true
    }

    fn move_pointer(&mut self, to: Vec2) {
        let Some(primary) = NSScreen::screens(self.window.mtm()).firstObject() else { return };
        let in_view = NSPoint::new(to.x.into(), self.view.bounds().size.height - f64::from(to.y));
        let in_window = self.view.convertPoint_toView(in_view, None);
        let corner = self.window.frame().origin;
        // Core Graphics counts down from the top of the primary screen, and AppKit up from its bottom.
        let from_top = primary.frame().size.height - (corner.y + in_window.y);
        CGWarpMouseCursorPosition(NSPoint::new(corner.x + in_window.x, from_top));
    }

    /// In the Dock, since a window has none.
    fn set_icon(&mut self, &Icon { side, ref rgba }: &Icon) {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, side, side);
        encoder.set_color(png::ColorType::Rgba);
        if encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba)).is_ok()
            && let Some(image) = NSImage::initWithData(NSImage::alloc(), &NSData::with_bytes(&file))
        {
            // SAFETY: the image is not nil.
            unsafe { NSApplication::sharedApplication(self.window.mtm()).setApplicationIconImage(Some(&image)) };
        }
    }
}

impl System {
    fn take_next_shape(&mut self) {
        let is_fullscreen = self.window.styleMask().contains(NSWindowStyleMask::FullScreen);
        // It is asked again until it obeys, which it does not while the program is still starting.
        self.next_fullscreen.take_if(|&mut wanted| wanted == is_fullscreen);
        if self.next_fullscreen.is_some() {
            self.window.toggleFullScreen(None);
            self.rests_at = Instant::now() + SLIDING_TIME;
        } else if !is_fullscreen && let Some(size) = self.next_size.take() {
            let frame = self.window.frame();
            let growth = (size - pixels(self.view.bounds().size)).as_dvec2();
            let outside = NSSize::new(frame.size.width + growth.x, frame.size.height + growth.y);
            self.window.setFrame_display(NSRect::new(frame.origin, outside), true);
            self.window.center();
        }
    }
}

/// minifb's Quit ends the process on the spot, before a recording or the editor's work is put away.
fn quit_by_closing(application: &NSApplication) {
    let menu = application.mainMenu().and_then(|bar| bar.itemArray().firstObject()?.submenu());
    let items = menu.map(|menu| menu.itemArray().to_vec()).unwrap_or_default();
    for item in items.iter().filter(|item| item.action() == Some(sel!(terminate:))) {
        // SAFETY: every window has this action, and an item with no target sends it to the one in front.
        unsafe { item.setAction(Some(sel!(performClose:))) };
    }
}

fn pixels(size: NSSize) -> IVec2 {
    DVec2::new(size.width, size.height).as_ivec2()
}
