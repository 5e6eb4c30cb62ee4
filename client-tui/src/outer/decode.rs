//! Gives each sequence from the outer terminal its meaning.

use herdr_sdk::proto::keys::{ALT, CTRL, SHIFT};
use herdr_sdk::v1::key::Code;
use herdr_sdk::v1::{Key, KeyAction, Mouse, MouseAction, MouseButton, NamedKey};
use terminput::{KeyCode, KeyEventKind};

use super::cutter::Piece;

/// The six modifiers that keys carry; the kitty protocol puts the lock keys above them.
const MODIFIERS: u32 = 0x3f;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Key(Key),
    /// In the outer terminal's cells.
    Mouse(Mouse),
    Paste(String),
    OversizedPaste,
    Focus(bool),
    Report(Report),
    /// Bytes that mean nothing to us, but may to a program.
    Unknown(Vec<u8>),
}

/// An answer to one of our questions. Colours are `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    Foreground(u32),
    Background(u32),
    Palette(u32, u32),
    CellSize { width: u32, height: u32 },
    Dark(bool),
}

/// `None` for what no program should see: a damaged mouse report, or a reply that we cannot use.
pub fn decode(piece: Piece) -> Option<Event> {
    let bytes = match piece {
        Piece::Sequence(bytes) => bytes,
        Piece::Paste(text) => return Some(Event::Paste(String::from_utf8_lossy_owned(text))),
        Piece::OversizedPaste => return Some(Event::OversizedPaste),
    };
    let key = match bytes.as_slice() {
        b"\x1b[I" => return Some(Event::Focus(true)),
        b"\x1b[O" => return Some(Event::Focus(false)),
        b"\x1b[?997;1n" => return Some(Event::Report(Report::Dark(true))),
        b"\x1b[?997;2n" => return Some(Event::Report(Report::Dark(false))),
        [0x1b, b']', body @ ..] if !body.is_empty() => return colour_report(body).map(Event::Report),
        [0x1b, b'[', b'6', b';', body @ .., b't'] => {
            let [height, width] = numbers(body)?;
            return Some(Event::Report(Report::CellSize { width, height }));
        }
        [0x1b, b'[', b'<', body @ .., end @ (b'M' | b'm')] => return mouse(numbers(body)?, *end == b'm'),
        &[0x1b, b'[', b'M', button, col, row] => {
            let report = [button, col, row].map(|byte| u32::from(byte.saturating_sub(32)));
            return mouse(report, report[0] & 0x63 == 3);
        }
        [0x1b, b'[', b'<' | b'?', ..] | [0x1b, b'[', .., b'M'] => return None,
        [0x1b, b'[', body @ .., b'u'] => kitty_key(body),
        [0x1b, b'[', b'2', b'7', b';', body @ .., b'~'] => {
            numbers(body).and_then(|[modifiers, code]| coded_key(code, modifiers))
        }
        [0x1b, opener @ (b'[' | b'O')] => Some(character_key(char::from(*opener), ALT)),
        &[control @ 0x1c..=0x1f] => Some(character_key(char::from(control + 0x40), CTRL)),
        _ => legacy_key(&bytes),
    };
    Some(match key {
        Some(key) => Event::Key(Key { original: bytes, ..key }),
        None => Event::Unknown(bytes),
    })
}

fn numbers<const N: usize>(body: &[u8]) -> Option<[u32; N]> {
    let fields = str::from_utf8(body).ok()?.split(';');
    fields.map(|field| field.parse().ok()).collect::<Option<Vec<u32>>>()?.try_into().ok()
}

fn mouse([code, col, row]: [u32; 3], released: bool) -> Option<Event> {
    use MouseButton::*;
    let button = match code & !0x3c {
        0 => Left,
        1 => Middle,
        2 => Right,
        3 => Unspecified,
        64 => WheelUp,
        65 => WheelDown,
        66 => WheelLeft,
        67 => WheelRight,
        _ => return None,
    };
    let action = match (released, code & 32) {
        (true, _) => MouseAction::Release,
        (false, 0) => MouseAction::Unspecified,
        (false, _) => MouseAction::Move,
    };
    Some(Event::Mouse(Mouse {
        action: action.into(),
        button: button.into(),
        col: col.saturating_sub(1),
        row: row.saturating_sub(1),
        // Shift, alt and ctrl come in our order, two bits up.
        modifiers: code >> 2 & (SHIFT | ALT | CTRL),
    }))
}

/// Reads `10;rgb:ffff/ffff/ffff` and its kin, with one to four digits a channel.
fn colour_report(body: &[u8]) -> Option<Report> {
    let body = str::from_utf8(body).ok()?.trim_end_matches(['\x07', '\x1b', '\\']);
    let (subject, colour) = body.rsplit_once(';')?;
    let mut channels = colour.strip_prefix("rgb:")?.split('/').map(|digits| {
        let value = u16::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= 4)?;
        Some(u32::from(value) * 255 / ((1 << (4 * digits.len())) - 1))
    });
    let rgb = channels.next()?? << 16 | channels.next()?? << 8 | channels.next()??;
    match subject {
        "10" => Some(Report::Foreground(rgb)),
        "11" => Some(Report::Background(rgb)),
        _ => Some(Report::Palette(subject.strip_prefix("4;")?.parse::<u8>().ok()?.into(), rgb)),
    }
}

/// Reads `code:shifted:base;modifiers:action;text`.
fn kitty_key(body: &[u8]) -> Option<Key> {
    let mut fields = str::from_utf8(body).ok()?.split(';');
    let mut field = || fields.next().unwrap_or("").split(':').map(|part| part.parse::<u32>().unwrap_or(0));
    let (mut codes, mut state, text) = (field(), field(), field());
    let mut key = coded_key(codes.next().filter(|&code| code != 0)?, state.next()?)?;
    key.shifted = codes.next().filter(|&shifted| shifted != 0).unwrap_or(key.shifted);
    key.base_layout = codes.next().unwrap_or(0);
    key.set_action(match state.next() {
        Some(2) => KeyAction::Repeat,
        Some(3) => KeyAction::Release,
        _ => KeyAction::Unspecified,
    });
    key.text = text.filter_map(char::from_u32).filter(|c| !c.is_control()).collect();
    Some(key)
}

/// A key that came as a code point and one more than its modifiers.
fn coded_key(code: u32, modifiers: u32) -> Option<Key> {
    let modifiers = modifiers.saturating_sub(1) & MODIFIERS;
    let named = match code {
        9 => NamedKey::Tab,
        13 => NamedKey::Enter,
        27 => NamedKey::Escape,
        8 | 127 => NamedKey::Backspace,
        // The keypad, and function keys from F13.
        57376..=57426 => return Some(Key { modifiers, ..legacy_key(format!("\x1b[{code}u").as_bytes())? }),
        _ => return Some(character_key(char::from_u32(code)?, modifiers)),
    };
    Some(Key { code: Some(Code::Named(named.into())), modifiers, ..Key::default() })
}

fn character_key(character: char, modifiers: u32) -> Key {
    let capital = character.is_ascii_uppercase();
    let types = modifiers & !SHIFT == 0 && (modifiers == 0 || capital || !character.is_alphabetic());
    let is_functional = ('\u{e000}'..='\u{e06f}').contains(&character);
    Key {
        code: Some(Code::Character(character.to_ascii_lowercase().into())),
        modifiers: if capital { modifiers | SHIFT } else { modifiers },
        shifted: if capital { character.into() } else { 0 },
        text: if types && !is_functional { character.into() } else { String::new() },
        ..Key::default()
    }
}

fn legacy_key(bytes: &[u8]) -> Option<Key> {
    let event = terminput::Event::parse_from(bytes).ok()??.as_key()?;
    let modifiers = u32::from(event.modifiers.bits());
    let named = |key: NamedKey| Code::Named(key.into());
    let code = match event.code {
        // A capital arrives with shift, which only for ASCII says what the key is without it.
        KeyCode::Char(character) => return Some(character_key(character, modifiers & !SHIFT)),
        KeyCode::F(number) => Code::Function(number.into()),
        KeyCode::Enter => named(NamedKey::Enter),
        KeyCode::Esc => named(NamedKey::Escape),
        KeyCode::Tab => named(NamedKey::Tab),
        KeyCode::Backspace => named(NamedKey::Backspace),
        KeyCode::Left => named(NamedKey::Left),
        KeyCode::Right => named(NamedKey::Right),
        KeyCode::Up => named(NamedKey::Up),
        KeyCode::Down => named(NamedKey::Down),
        KeyCode::Home => named(NamedKey::Home),
        KeyCode::End => named(NamedKey::End),
        KeyCode::PageUp => named(NamedKey::PageUp),
        KeyCode::PageDown => named(NamedKey::PageDown),
        KeyCode::Insert => named(NamedKey::Insert),
        KeyCode::Delete => named(NamedKey::Delete),
        _ => return None,
    };
    let action = match event.kind {
        KeyEventKind::Press => KeyAction::Unspecified,
        KeyEventKind::Repeat => KeyAction::Repeat,
        KeyEventKind::Release => KeyAction::Release,
    };
    Some(Key { code: Some(code), modifiers, action: action.into(), ..Key::default() })
}

#[cfg(test)]
mod tests {
    use herdr_sdk::proto::keys::key_name;

    use super::*;

    fn event(text: &str) -> Option<Event> {
        decode(Piece::Sequence(text.into()))
    }

    fn key(text: &str) -> Key {
        match event(text) {
            Some(Event::Key(key)) => key,
            other => panic!("{text:?} gave {other:?}"),
        }
    }

    #[test]
    fn every_encoding_names_its_key_and_keeps_its_bytes() {
        for (bytes, name) in [
            ("\x1b[13;2u", "shift+enter"),
            ("\x1b[27;2;13~", "shift+enter"),
            ("\n", "ctrl+j"),
            ("\x1b\r", "alt+enter"),
            ("\x1bb", "alt+b"),
            ("\x1d", "ctrl+]"),
            ("\x1b[1;5A", "ctrl+up"),
            ("\x1b[98;133u", "ctrl+b"),
            ("\x1b[57414u", "enter"),
        ] {
            assert_eq!((key_name(&key(bytes)).as_str(), key(bytes).original), (name, bytes.into()));
        }
    }

    #[test]
    fn the_base_layout_and_releases_survive() {
        assert_eq!(key("\x1b[1094::119;5u").base_layout, u32::from('w'));
        assert_eq!(key("\x1b[97;1:3u").action(), KeyAction::Release);
    }

    #[test]
    fn replies_are_not_keys() {
        assert_eq!(
            event("\x1b]11;rgb:1e1e/1e1e/2e2e\x07"),
            Some(Event::Report(Report::Background(0x1e1e2e)))
        );
        assert_eq!(event("\x1b]4;3;rgb:f/80/000\x1b\\"), Some(Event::Report(Report::Palette(3, 0xff8000))));
        assert_eq!(event("\x1b[?62;4c"), None);
    }
}
