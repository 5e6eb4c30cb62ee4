//! What the two key encodings share, and the choice between them.

use herdr_proto::keys::{MAX_FUNCTION_KEY, SHIFT};
use herdr_proto::v1::{self as pb, KeyAction, NamedKey, key::Code};

use super::{kitty, legacy};
use crate::modes::Modes;

/// The code points by which the kitty protocol names keypad, media and modifier keys.
const KITTY_KEYS: std::ops::RangeInclusive<u32> = 57344..=57454;
const KITTY_F13: u32 = 57376;
/// Caps lock and num lock come after these, and change no key's meaning.
const MODIFIER_BITS: u32 = 0x3f;

/// A key as the encodings see it.
#[derive(Clone, Copy, PartialEq)]
pub enum Symbol {
    Character(char),
    /// Enter, Tab, Backspace or Escape, by its byte.
    Control(u8),
    /// `CSI 1 ; modifiers LETTER`.
    Letter(char),
    /// `CSI NUMBER ; modifiers ~`.
    Tilde(u32),
    /// A key that only the kitty protocol has a number for.
    Other(u32),
}

pub fn encode(key: &pb::Key, modes: &Modes, out: &mut Vec<u8>) {
    let flags = modes.keyboard_flags();
    let released = key.action() == KeyAction::Release;
    let symbol = symbol(key);
    if !released && (symbol.is_none() || passes_untouched(&key.original, flags)) {
        return out.extend_from_slice(if key.original.is_empty() {
            key.text.as_bytes()
        } else {
            &key.original
        });
    }
    let (Some(symbol), modifiers) = (symbol, key.modifiers & MODIFIER_BITS) else { return };
    let encoded = match kitty::encode(key, symbol, modifiers, flags) {
        Some(encoded) => encoded,
        None if released => return,
        None => legacy::encode(key, symbol, modifiers, modes),
    };
    out.extend_from_slice(encoded.as_bytes());
}

/// Whether the host's own bytes are right for the program, as they are for a binding in the host.
fn passes_untouched(original: &[u8], kitty_flags: u8) -> bool {
    match original {
        [] | [0x1b, b'[' | b'O', _, ..] => false,
        [b'\n'] | [0x1b, _, ..] => true,
        _ => kitty_flags == 0,
    }
}

fn symbol(key: &pb::Key) -> Option<Symbol> {
    Some(match key.code? {
        Code::Character(code) if KITTY_KEYS.contains(&code) && !is_typed(key) => Symbol::Other(code),
        Code::Character(code) => Symbol::Character(char::from_u32(code)?),
        Code::Named(named) => match NamedKey::try_from(named).ok()? {
            NamedKey::Unspecified => return None,
            NamedKey::Enter => Symbol::Control(b'\r'),
            NamedKey::Escape => Symbol::Control(0x1b),
            NamedKey::Tab => Symbol::Control(b'\t'),
            NamedKey::Backspace => Symbol::Control(0x7f),
            NamedKey::Up => Symbol::Letter('A'),
            NamedKey::Down => Symbol::Letter('B'),
            NamedKey::Right => Symbol::Letter('C'),
            NamedKey::Left => Symbol::Letter('D'),
            NamedKey::End => Symbol::Letter('F'),
            NamedKey::Home => Symbol::Letter('H'),
            NamedKey::Insert => Symbol::Tilde(2),
            NamedKey::Delete => Symbol::Tilde(3),
            NamedKey::PageUp => Symbol::Tilde(5),
            NamedKey::PageDown => Symbol::Tilde(6),
        },
        Code::Function(number @ 1..=4) => Symbol::Letter(char::from(b'O' + number as u8)),
        Code::Function(number @ 5..=12) => {
            Symbol::Tilde([15, 17, 18, 19, 20, 21, 23, 24][number as usize - 5])
        }
        Code::Function(number @ 13..=MAX_FUNCTION_KEY) => Symbol::Other(KITTY_F13 + number - 13),
        Code::Function(_) => return None,
    })
}

/// Whether a private-use character came as itself, from an input method, and not as a key's number.
fn is_typed(key: &pb::Key) -> bool {
    key.original.first() != Some(&0x1b)
}

/// The text that a character key types, given the shift key.
pub fn text(key: &pb::Key, c: char) -> String {
    match char::from_u32(key.shifted).filter(|_| key.shifted != 0) {
        _ if !key.text.is_empty() => key.text.clone(),
        _ if key.modifiers & SHIFT == 0 => c.into(),
        Some(shifted) => shifted.into(),
        None => c.to_uppercase().collect(),
    }
}

/// The key that a shortcut on a non-Latin layout stands for: Ctrl+ц is Ctrl+W.
pub fn latin(key: &pb::Key, c: char) -> char {
    char::from_u32(key.base_layout).filter(|base| !c.is_ascii() && base.is_ascii_graphic()).unwrap_or(c)
}
