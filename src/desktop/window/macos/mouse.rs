//! The mouse's events, seen on their way to minifb, which keeps only the last state and has no middle button.

use std::ptr::NonNull;
use std::sync::mpsc::Sender;

use block2::RcBlock;
use glam::{DVec2, Vec2};
use objc2::Message;
use objc2::rc::Retained;
use objc2::runtime::AnyObject;
use objc2_app_kit::{NSEvent, NSEventMask, NSEventType, NSView};
use objc2_foundation::{NSPoint, NSPointInRect};

use super::super::Event;
use crate::input::MouseButton;

/// By AppKit's numbers.
const BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Right, MouseButton::Middle];

pub struct Monitor {
    token: Retained<AnyObject>,
    sender: Sender<Event>,
}

impl Monitor {
    pub fn add(view: &NSView, sender: Sender<Event>) -> Option<Self> {
        let view = view.retain();
        let blocks_sender = sender.clone();
        let handler = RcBlock::new(move |event: NonNull<NSEvent>| {
            // SAFETY: AppKit keeps the event alive for the call.
            hear(unsafe { event.as_ref() }, &view, |event| _ = blocks_sender.send(event));
            event.as_ptr()
        });
        // SAFETY: the handler returns the event that it was given, and is called on the main thread alone.
        let token = unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(NSEventMask::Any, &handler) }?;
        Some(Self { token, sender })
    }

    /// No monitor sees the release that ends a drag of the window's edge.
    pub fn release_lost_buttons(&self) {
        let pressed = NSEvent::pressedMouseButtons();
        for (number, button) in BUTTONS.into_iter().enumerate() {
            if pressed >> number & 1 == 0 {
                _ = self.sender.send(Event::Click(button, false));
            }
        }
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        // SAFETY: the token is a monitor's, and is removed once.
        unsafe { NSEvent::removeMonitor(&self.token) };
    }
}

/// From a point of the window, with y up, to one of the picture.
pub fn point_in(view: &NSView, point: NSPoint) -> Vec2 {
    let point = view.convertPoint_fromView(point, None);
    DVec2::new(point.x, view.bounds().size.height - point.y).as_vec2()
}

/// An event throws if it is asked for what its type does not have.
fn hear(event: &NSEvent, view: &NSView, send: impl Fn(Event)) {
    let click = |down| {
        if let Some(&button) = BUTTONS.get(event.buttonNumber() as usize) {
            send(Event::Pointer(point_in(view, event.locationInWindow())));
            send(Event::Click(button, down));
        }
    };
    match event.r#type() {
        NSEventType::LeftMouseDown | NSEventType::RightMouseDown | NSEventType::OtherMouseDown
            if is_on_picture(event, view) =>
        {
            click(true)
        }
        NSEventType::LeftMouseUp | NSEventType::RightMouseUp | NSEventType::OtherMouseUp => click(false),
        NSEventType::MouseMoved
        | NSEventType::LeftMouseDragged
        | NSEventType::RightMouseDragged
        | NSEventType::OtherMouseDragged => send(Event::Motion(DVec2::new(event.deltaX(), event.deltaY()).as_vec2())),
        NSEventType::ScrollWheel => send(Event::Wheel(event.deltaY() as f32)),
        _ => {}
    }
}

/// And not on the title bar, or in a menu.
fn is_on_picture(event: &NSEvent, view: &NSView) -> bool {
    view.window().is_some_and(|window| {
        window.windowNumber() == event.windowNumber()
            && NSPointInRect(event.locationInWindow(), window.contentLayoutRect())
    })
}
