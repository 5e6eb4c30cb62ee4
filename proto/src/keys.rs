//! Key names, as `send-keys` and key bindings spell them.

use crate::v1::key::Code;
use crate::v1::{Input, Key, NamedKey, input};
use crate::{Error, Result};

pub const SHIFT: u32 = 1;
pub const ALT: u32 = 2;
pub const CTRL: u32 = 4;
pub const SUPER: u32 = 8;
pub const HYPER: u32 = 16;
pub const META: u32 = 32;

/// The last function key that a terminal can report.
pub const MAX_FUNCTION_KEY: u32 = 35;

// In each table, the first name of a value is the one that `key_name` writes.
const MODIFIERS: &[(&[&str], u32)] = &[
    (&["ctrl", "control"], CTRL),
    (&["alt", "option", "meta"], ALT),
    (&["shift"], SHIFT),
    (&["super", "cmd", "command"], SUPER),
    (&["hyper"], HYPER),
];

const NAMED: &[(&[&str], NamedKey)] = &[
    (&["enter", "return"], NamedKey::Enter),
    (&["esc", "escape"], NamedKey::Escape),
    (&["tab"], NamedKey::Tab),
    (&["backspace", "bs"], NamedKey::Backspace),
    (&["left"], NamedKey::Left),
    (&["right"], NamedKey::Right),
    (&["up"], NamedKey::Up),
    (&["down"], NamedKey::Down),
    (&["home"], NamedKey::Home),
    (&["end"], NamedKey::End),
    (&["pageup", "page_up", "page-up", "pgup"], NamedKey::PageUp),
    (&["pagedown", "page_down", "page-down", "pgdn"], NamedKey::PageDown),
    (&["insert", "ins"], NamedKey::Insert),
    (&["delete", "del"], NamedKey::Delete),
];

const CHARACTERS: &[(&[&str], char)] = &[
    (&["space"], ' '),
    (&["plus"], '+'),
    (&["minus"], '-'),
    (&["comma"], ','),
    (&["period"], '.'),
    (&["slash"], '/'),
    (&["backslash"], '\\'),
    (&["quote"], '\''),
    (&["double_quote", "double-quote"], '"'),
    (&["semicolon"], ';'),
    (&["colon"], ':'),
    (&["percent"], '%'),
    (&["ampersand"], '&'),
    (&["backtick"], '`'),
];

/// Parses `mod+…+key`. A capital letter is its lower case with shift.
pub fn parse_key(name: &str) -> Result<Key> {
    parse(name).ok_or_else(|| {
        Error::invalid("invalid_key", format!("unsupported key {}", crate::text::one_line(name, 80)))
    })
}

fn parse(name: &str) -> Option<Key> {
    let mut rest = if name == " " { name } else { name.trim() };
    let mut modifiers = 0;
    if let Some(key) = rest.strip_prefix("C-").or_else(|| rest.strip_prefix("c-")) {
        (modifiers, rest) = (CTRL, key);
    }
    while let Some((modifier, key)) = rest.split_once('+').filter(|(modifier, _)| !modifier.is_empty()) {
        modifiers |= look_up(MODIFIERS, modifier.trim())?;
        rest = key.trim();
    }
    let key = if let Some(c) = only(rest.chars()).or_else(|| look_up(CHARACTERS, rest)) {
        (!c.is_control()).then(|| Key::character(c))?
    } else if let Some(named) = look_up(NAMED, rest) {
        Key::named(named)
    } else {
        let digits = rest.strip_prefix(['f', 'F']).filter(|n| n.bytes().all(|b| b.is_ascii_digit()))?;
        let number = digits.parse().ok().filter(|n| (1..=MAX_FUNCTION_KEY).contains(n))?;
        Key { code: Some(Code::Function(number)), ..Key::default() }
    };
    Some(Key { modifiers: key.modifiers | modifiers, ..key })
}

/// The name that [`parse_key`] reads back as the same key, such as `ctrl+shift+a`.
pub fn key_name(key: &Key) -> String {
    let name = match key.code {
        Some(Code::Character(c)) => match char::from_u32(c).unwrap_or(char::REPLACEMENT_CHARACTER) {
            ' ' => "space".to_owned(),
            '+' => "plus".to_owned(),
            c => c.to_string(),
        },
        Some(Code::Named(named)) => {
            NAMED.iter().find(|(_, key)| *key as i32 == named).map_or("", |(names, _)| names[0]).to_owned()
        }
        Some(Code::Function(number)) => format!("f{number}"),
        None => String::new(),
    };
    let held = MODIFIERS.iter().filter(|(_, bit)| key.modifiers & bit != 0);
    held.map(|(names, _)| names[0]).chain([name.as_str()]).collect::<Vec<_>>().join("+")
}

fn look_up<T: Copy>(table: &[(&[&str], T)], name: &str) -> Option<T> {
    let entry = table.iter().find(|(names, _)| names.iter().any(|known| known.eq_ignore_ascii_case(name)));
    entry.map(|&(_, value)| value)
}

fn only(mut chars: impl Iterator<Item = char>) -> Option<char> {
    chars.next().filter(|_| chars.next().is_none())
}

impl Key {
    pub fn named(key: NamedKey) -> Self {
        Self { code: Some(Code::Named(key.into())), ..Self::default() }
    }

    /// The key that types `c`.
    pub fn character(c: char) -> Self {
        let lower = only(c.to_lowercase()).unwrap_or(c);
        let (modifiers, shifted) = if lower == c { (0, 0) } else { (SHIFT, c.into()) };
        Self { code: Some(Code::Character(lower.into())), modifiers, shifted, ..Self::default() }
    }
}

impl From<Key> for Input {
    fn from(key: Key) -> Self {
        Self { kind: Some(input::Kind::Key(key)) }
    }
}

impl Input {
    pub fn paste(text: impl Into<String>) -> Self {
        Self { kind: Some(input::Kind::Paste(text.into())) }
    }

    pub fn raw(bytes: impl Into<Vec<u8>>) -> Self {
        Self { kind: Some(input::Kind::Raw(bytes.into())) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_has_one_canonical_name() {
        for (spelling, canonical) in [
            ("Return", "enter"),
            ("C-c", "ctrl+c"),
            ("A", "shift+a"),
            ("Shift+Control+Option+PgUp", "ctrl+alt+shift+pageup"),
            ("cmd+F12", "super+f12"),
            ("+", "plus"),
            ("ctrl++", "ctrl+plus"),
            (" ", "space"),
            ("double-quote", "\""),
            ("f", "f"),
            ("Ц", "shift+ц"),
        ] {
            let key = parse_key(spelling).unwrap();
            assert_eq!(key_name(&key), canonical);
            assert_eq!(parse_key(canonical).unwrap().code, key.code);
        }
    }

    #[test]
    fn a_bad_name_is_refused_by_name() {
        for name in ["", "nokey", "ctrl+", "ctrl", "a+b", "f0", "f36", "f+1", "++", "\x1b"] {
            assert_eq!(parse_key(name).unwrap_err().code, "invalid_key", "{name:?}");
        }
        assert_eq!(parse_key("nokey").unwrap_err().message, "unsupported key nokey");
    }
}
