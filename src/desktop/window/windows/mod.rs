//! Windows.
#![expect(unsafe_code)]

mod messages;

use std::ptr;
use std::rc::Rc;
use std::sync::mpsc::Sender;

use glam::{IVec2, Vec2};
use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::{
    ClientToScreen, GetMonitorInfoW, MONITOR_DEFAULTTOPRIMARY, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::HiDpi::{DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext};
use windows_sys::Win32::UI::Shell::{RemoveWindowSubclass, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use self::messages::Hook;
use super::{Event, Native};
use crate::cart::Icon;
use crate::video::Rect;

const HOOK_ID: usize = 1;

pub struct System {
    window: HWND,
    /// The window procedure has its address until we are dropped.
    hook: Rc<Hook>,
    /// What to go back to from fullscreen.
    windowed: Option<WINDOWPLACEMENT>,
}

impl Native for System {
    fn refuse_stretching() {
        // SAFETY: it takes one of its own constants, and does nothing if the matter is settled already.
        unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
    }

    fn room() -> Option<IVec2> {
        Some(rect(monitor_of(ptr::null_mut()).rcWork).size() - usual_frame_size())
    }

    fn attach(host: &minifb::Window, sender: Sender<Event>, wants_mouse: bool) -> Option<Self> {
        let window = host.get_window_handle();
        let hook = Rc::new(Hook { sender, hears_mouse: wants_mouse });
        // SAFETY: the window is this thread's, and the procedure is taken off it before the hook is freed.
        if unsafe { SetWindowSubclass(window, Some(messages::procedure), HOOK_ID, Rc::as_ptr(&hook) as usize) } == 0 {
            return None;
        }
        let mut system = Self { window, hook, windowed: None };
        // Windows puts each new window a step down the screen, even if part of it is then under the taskbar.
        system.resize(system.size(host));
        Some(system)
    }

    fn hears_mouse(&self) -> bool {
        self.hook.hears_mouse
    }

    /// And centres it, with its title bar in reach.
    fn resize(&mut self, size: IVec2) {
        let room = rect(monitor_of(self.window).rcWork);
        let outside = size + self.frame_size();
        let corner = room.origin() + ((room.size() - outside) / 2).max(IVec2::ZERO);
        self.place(Rect::new(corner.x, corner.y, outside.x, outside.y));
    }

    /// A window with no frame that covers its monitor, so the display keeps its mode.
    fn set_fullscreen(&mut self, is_fullscreen: bool) {
        self.set_framed(!is_fullscreen);
        if is_fullscreen {
            let mut windowed = WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
            // SAFETY: the window outlives us, and the placement knows its length.
            unsafe { GetWindowPlacement(self.window, &mut windowed) };
            self.windowed = Some(windowed);
            self.place(rect(monitor_of(self.window).rcMonitor));
        } else if let Some(windowed) = self.windowed.take() {
            let only_the_frame = SWP_FRAMECHANGED | SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER;
            // SAFETY: the window outlives us, and the placement is one that it gave.
            unsafe {
                SetWindowPlacement(self.window, &windowed);
                SetWindowPos(self.window, ptr::null_mut(), 0, 0, 0, 0, only_the_frame);
            }
        }
    }

    fn confine_pointer(&mut self, is_confined: bool) -> bool {
        let Rect { left, top, right, bottom } = self.inside();
        let inside = RECT { left, top, right, bottom };
        // SAFETY: it takes a rectangle, or a null to let go.
        unsafe { ClipCursor(if is_confined { &inside } else { ptr::null() }) != 0 || !is_confined }
    }

    fn move_pointer(&mut self, to: Vec2) {
        let to = self.inside().origin() + to.as_ivec2();
        // SAFETY: it takes any numbers.
        unsafe { SetCursorPos(to.x, to.y) };
    }

    fn set_icon(&mut self, &Icon { side, ref rgba }: &Icon) {
        let colors: Vec<u8> = rgba.as_chunks().0.iter().flat_map(|&[r, g, b, a]| [b, g, r, a]).collect();
        assert_eq!(colors.len(), (side * side * 4) as usize);
        // A bit for each pixel, in rows of whole words. Alpha takes its place.
        let mask = vec![0_u8; (side.div_ceil(16) * 2 * side) as usize];
        // SAFETY: both planes are as large as it is told, and are copied. The icon lasts as long as the process.
        unsafe {
            let icon = CreateIcon(ptr::null_mut(), side as i32, side as i32, 1, 32, mask.as_ptr(), colors.as_ptr());
            SendMessageW(self.window, WM_SETICON, ICON_SMALL as usize, icon as isize);
            SendMessageW(self.window, WM_SETICON, ICON_BIG as usize, icon as isize);
        }
    }
}

impl System {
    /// Where the picture is on the desktop.
    fn inside(&self) -> Rect {
        let mut inside = RECT::default();
        let mut corner = POINT::default();
        // SAFETY: the window outlives us, and each call has room for its answer.
        unsafe {
            GetClientRect(self.window, &mut inside);
            ClientToScreen(self.window, &mut corner);
        }
        Rect::new(corner.x, corner.y, inside.right, inside.bottom)
    }

    /// Measured, since it differs from one monitor to the next.
    fn frame_size(&self) -> IVec2 {
        let mut outside = RECT::default();
        // SAFETY: the window outlives us, and there is room for the answer.
        unsafe { GetWindowRect(self.window, &mut outside) };
        rect(outside).size() - self.inside().size()
    }

    fn place(&self, outside: Rect) {
        let size = outside.size();
        // SAFETY: the window outlives us.
        unsafe { SetWindowPos(self.window, HWND_TOP, outside.left, outside.top, size.x, size.y, SWP_FRAMECHANGED) };
    }

    fn set_framed(&self, is_framed: bool) {
        let frame = WS_OVERLAPPEDWINDOW as i32;
        // SAFETY: the window outlives us, and a style is plain bits.
        unsafe {
            let style = GetWindowLongW(self.window, GWL_STYLE);
            SetWindowLongW(self.window, GWL_STYLE, if is_framed { style | frame } else { style & !frame });
        }
    }
}

impl Drop for System {
    fn drop(&mut self) {
        // SAFETY: the window outlives us.
        unsafe { RemoveWindowSubclass(self.window, Some(messages::procedure), HOOK_ID) };
    }
}

/// The primary one for a null window.
fn monitor_of(window: HWND) -> MONITORINFO {
    let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
    // SAFETY: the system checks handles, and the description knows its size.
    unsafe { GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTOPRIMARY), &mut monitor) };
    monitor
}

/// What a title bar and borders will add to a window that is not open yet.
fn usual_frame_size() -> IVec2 {
    let mut frame = RECT::default();
    // SAFETY: there is room for the answer.
    unsafe { AdjustWindowRect(&mut frame, WS_OVERLAPPEDWINDOW, 0) };
    rect(frame).size()
}

fn rect(RECT { left, top, right, bottom }: RECT) -> Rect {
    Rect { left, top, right, bottom }
}
