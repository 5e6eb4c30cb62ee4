//! Keys as Herdr's own dialogs see them, whatever encoding they came in.

use herdr_sdk::proto::keys::{ALT, CTRL, SHIFT};
use herdr_sdk::v1::key::Code;
use herdr_sdk::v1::{Key, KeyAction, NamedKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    Char(char),
    Ctrl(char),
    Alt(char),
    Enter,
    /// Enter with shift or alt.
    NewLine,
    Escape,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
    Other,
}

impl Press {
    /// `None` for a release, or a modifier key by itself.
    pub fn of(key: &Key) -> Option<Self> {
        if key.action() == KeyAction::Release {
            return None;
        }
        let shift = key.modifiers & SHIFT != 0;
        Some(match key.code? {
            // Where the kitty protocol numbers the lock and modifier keys.
            Code::Character(57358..=57360 | 57441..=57454) => return None,
            Code::Character(code) => {
                let character = |code| char::from_u32(code).filter(|&c| c != '\0');
                let plain = character(code)?;
                let latin = character(key.base_layout).filter(|_| !plain.is_ascii()).unwrap_or(plain);
                let shifted = character(key.shifted).unwrap_or(plain.to_ascii_uppercase());
                match key.modifiers & !SHIFT {
                    0 => Self::Char(key.text.chars().next().unwrap_or(if shift { shifted } else { plain })),
                    CTRL => Self::Ctrl(latin),
                    ALT => Self::Alt(latin),
                    _ => Self::Other,
                }
            }
            Code::Named(named) => match NamedKey::try_from(named).ok()? {
                NamedKey::Enter if key.modifiers != 0 => Self::NewLine,
                NamedKey::Enter => Self::Enter,
                NamedKey::Escape => Self::Escape,
                NamedKey::Tab if shift => Self::BackTab,
                NamedKey::Tab => Self::Tab,
                NamedKey::Backspace if key.modifiers & (ALT | CTRL) != 0 => Self::Ctrl('w'),
                NamedKey::Backspace => Self::Backspace,
                NamedKey::Delete => Self::Delete,
                NamedKey::Left => Self::Left,
                NamedKey::Right => Self::Right,
                NamedKey::Up => Self::Up,
                NamedKey::Down => Self::Down,
                NamedKey::Home => Self::Home,
                NamedKey::End => Self::End,
                NamedKey::PageUp => Self::PageUp,
                NamedKey::PageDown => Self::PageDown,
                NamedKey::Insert | NamedKey::Unspecified => Self::Other,
            },
            Code::Function(_) => Self::Other,
        })
    }

    pub fn cancels(self) -> bool {
        matches!(self, Self::Escape | Self::Ctrl('c'))
    }
}
