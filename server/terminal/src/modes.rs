//! The modes that a program sets once and never repeats.

use herdr_proto::v1::{self as pb, MouseTracking};
use serde::{Deserialize, Serialize};

const MAX_KEYBOARD_STACK: usize = 16;

/// A mode that is simply on or off. Checkpoints hold these by position, so add new ones last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    ApplicationCursor,
    ReverseVideo,
    Origin,
    AutoWrap,
    CursorBlink,
    CursorVisible,
    ApplicationKeypad,
    SideMargins,
    FocusEvents,
    AlternateScroll,
    BracketedPaste,
    ColorSchemeEvents,
    ResizeEvents,
    Insert,
    Newline,
}

impl Mode {
    pub fn private(number: u16) -> Option<Self> {
        Some(match number {
            1 => Self::ApplicationCursor,
            5 => Self::ReverseVideo,
            6 => Self::Origin,
            7 => Self::AutoWrap,
            12 => Self::CursorBlink,
            25 => Self::CursorVisible,
            66 => Self::ApplicationKeypad,
            69 => Self::SideMargins,
            1004 => Self::FocusEvents,
            1007 => Self::AlternateScroll,
            2004 => Self::BracketedPaste,
            2031 => Self::ColorSchemeEvents,
            2048 => Self::ResizeEvents,
            _ => return None,
        })
    }

    pub fn ansi(number: u16) -> Option<Self> {
        match number {
            4 => Some(Self::Insert),
            20 => Some(Self::Newline),
            _ => None,
        }
    }

    const fn bit(self) -> u32 {
        1 << self as u32
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Modes {
    switches: u32,
    pub alternate_screen: bool,
    /// The number of the mouse mode in force (9, 1000, 1002 or 1003), or 0.
    pub mouse: u16,
    /// The number of the mode that chose the mouse's encoding (1005, 1006, 1015 or 1016), or 0.
    pub mouse_encoding: u16,
    /// As DECSCUSR numbers it.
    pub cursor_shape: u16,
    pub modify_other_keys: u16,
    /// The stacks of kitty keyboard flags, for the main and the alternate screen.
    keyboard: [Vec<u8>; 2],
}

impl Default for Modes {
    fn default() -> Self {
        Self {
            switches: Mode::AutoWrap.bit() | Mode::CursorVisible.bit() | Mode::AlternateScroll.bit(),
            alternate_screen: false,
            mouse: 0,
            mouse_encoding: 0,
            cursor_shape: 0,
            modify_other_keys: 0,
            keyboard: Default::default(),
        }
    }
}

impl Modes {
    #[inline]
    pub fn has(&self, mode: Mode) -> bool {
        self.switches & mode.bit() != 0
    }

    pub fn set(&mut self, mode: Mode, on: bool) {
        self.switches = if on { self.switches | mode.bit() } else { self.switches & !mode.bit() };
    }

    pub fn keyboard_flags(&self) -> u8 {
        self.keyboard[usize::from(self.alternate_screen)].last().copied().unwrap_or(0)
    }

    pub fn push_keyboard_flags(&mut self, flags: u16) {
        let stack = &mut self.keyboard[usize::from(self.alternate_screen)];
        if stack.len() == MAX_KEYBOARD_STACK {
            stack.remove(0);
        }
        stack.push(flags as u8 & 0x1f);
    }

    pub fn pop_keyboard_flags(&mut self, count: usize) {
        let stack = &mut self.keyboard[usize::from(self.alternate_screen)];
        stack.truncate(stack.len().saturating_sub(count));
    }

    /// `CSI = flags ; how u`.
    pub fn change_keyboard_flags(&mut self, flags: u16, how: u16) {
        let now = u16::from(self.keyboard_flags());
        self.pop_keyboard_flags(1);
        self.push_keyboard_flags(match how {
            2 => now | flags,
            3 => now & !flags,
            _ => flags,
        });
    }

    /// Whether the wheel is to become arrow keys.
    pub fn wheel_is_arrows(&self) -> bool {
        self.mouse == 0 && self.alternate_screen && self.has(Mode::AlternateScroll)
    }

    pub fn to_wire(&self) -> pb::ScreenModes {
        let mouse = match self.mouse {
            9 => MouseTracking::Press,
            1000 => MouseTracking::Click,
            1002 => MouseTracking::Drag,
            1003 => MouseTracking::Motion,
            _ => MouseTracking::Unspecified,
        };
        pb::ScreenModes {
            alternate_screen: self.alternate_screen,
            mouse: mouse.into(),
            takes_wheel: self.mouse != 0 || self.wheel_is_arrows(),
            keyboard_flags: self.keyboard_flags().into(),
        }
    }
}
