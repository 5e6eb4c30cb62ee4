//! The kitty keyboard protocol.

use herdr_proto::keys::SHIFT;
use herdr_proto::v1::{self as pb, KeyAction};

use super::key::{Symbol, latin, text};

const DISAMBIGUATE: u8 = 1;
const EVENT_TYPES: u8 = 2;
const ALTERNATE_KEYS: u8 = 4;
const ALL_KEYS: u8 = 8;
const ASSOCIATED_TEXT: u8 = 16;

/// The lock keys, and shift, ctrl and the like pressed by themselves.
fn is_modifier_key(code: u32) -> bool {
    matches!(code, 57358..=57360 | 57441..=57454)
}

/// `None` if these flags leave the event to the legacy encoding.
pub fn encode(key: &pb::Key, symbol: Symbol, modifiers: u32, flags: u8) -> Option<String> {
    let has = |flag| flags & flag != 0;
    let event = match key.action() {
        KeyAction::Release if !has(EVENT_TYPES) => return None,
        KeyAction::Release => ":3",
        KeyAction::Repeat if has(EVENT_TYPES) => ":2",
        _ => "",
    };
    let typed = match symbol {
        _ if modifiers & !SHIFT != 0 || event == ":3" => String::new(),
        Symbol::Character(c) => text(key, c),
        _ => key.text.clone(),
    };
    let is_legacy = match symbol {
        // So that `reset` can still be typed after a program has crashed.
        Symbol::Control(b'\r' | b'\t' | 0x7f) if modifiers == 0 => true,
        Symbol::Other(code) if is_modifier_key(code) => true,
        _ => !typed.is_empty() || (!has(DISAMBIGUATE) && event.is_empty()),
    };
    if is_legacy && !has(ALL_KEYS) {
        return None;
    }

    let (number, last) = match symbol {
        Symbol::Character(c) if has(ALTERNATE_KEYS) => (with_alternates(key, c, modifiers), 'u'),
        Symbol::Character(c) if typed.is_empty() && modifiers & !SHIFT != 0 => {
            (u32::from(latin(key, c)).to_string(), 'u')
        }
        Symbol::Character(c) => (u32::from(c).to_string(), 'u'),
        Symbol::Control(byte) => (byte.to_string(), 'u'),
        Symbol::Other(code) => (code.to_string(), 'u'),
        // `CSI R` would read as a cursor position.
        Symbol::Letter('R') => ("13".to_owned(), '~'),
        Symbol::Letter(letter) if modifiers == 0 && event.is_empty() => (String::new(), letter),
        Symbol::Letter(letter) => ("1".to_owned(), letter),
        Symbol::Tilde(number) => (number.to_string(), '~'),
    };
    let state =
        if modifiers == 0 && event.is_empty() { String::new() } else { format!("{}{event}", modifiers + 1) };
    let shown = typed.chars().filter(|c| has(ASSOCIATED_TEXT) && !c.is_control());
    let code_points: Vec<String> = shown.map(|c| u32::from(c).to_string()).collect();
    let fields = format!("{number};{state};{}", code_points.join(":"));
    Some(format!("\x1b[{}{last}", fields.trim_end_matches(';')))
}

fn with_alternates(key: &pb::Key, c: char, modifiers: u32) -> String {
    let shown = |code: u32| if code == 0 || code == u32::from(c) { String::new() } else { code.to_string() };
    let shifted = match key.shifted {
        _ if modifiers & SHIFT == 0 => 0,
        0 => c.to_ascii_uppercase().into(),
        shifted => shifted,
    };
    let codes = format!("{}:{}:{}", u32::from(c), shown(shifted), shown(key.base_layout));
    codes.trim_end_matches(':').to_owned()
}
