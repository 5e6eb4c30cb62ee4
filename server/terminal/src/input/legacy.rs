//! Keys as xterm sends them, with modifyOtherKeys if the program asked for it.

use herdr_proto::keys::{ALT, CTRL, SHIFT};
use herdr_proto::v1::{self as pb, key::Code};

use super::key::{Symbol, latin, text};
use crate::modes::{Mode, Modes};

const KITTY_KEYPAD_0: u32 = 57399;
/// The keypad from 0 to its equals sign, in kitty's order.
const KEYPAD: &[u8] = b"0123456789./*-+\r=";

pub fn encode(key: &pb::Key, symbol: Symbol, modifiers: u32, modes: &Modes) -> String {
    match symbol {
        Symbol::Letter(letter) if modifiers != 0 => format!("\x1b[1;{}{letter}", modifiers + 1),
        Symbol::Letter(letter) if letter >= 'P' || modes.has(Mode::ApplicationCursor) => {
            format!("\x1bO{letter}")
        }
        Symbol::Letter(letter) => format!("\x1b[{letter}"),
        Symbol::Tilde(number) if modifiers != 0 => format!("\x1b[{number};{}~", modifiers + 1),
        Symbol::Tilde(number) => format!("\x1b[{number}~"),
        Symbol::Other(code) => other(key, code, modifiers, modes),
        Symbol::Control(b'\t') if modifiers == SHIFT => "\x1b[Z".to_owned(),
        Symbol::Control(byte) => {
            // At the first level, xterm leaves Backspace and Escape alone.
            let level_needed = if matches!(byte, b'\r' | b'\t') && modifiers != ALT { 1 } else { 2 };
            if modifiers != 0 && modes.modify_other_keys >= level_needed {
                return modified(byte.into(), modifiers);
            }
            let byte = if byte == 0x7f && modifiers & CTRL != 0 { 0x08 } else { byte };
            with_alt(char::from(byte).into(), modifiers)
        }
        Symbol::Character(c) if modifiers & !SHIFT == 0 => text(key, c),
        Symbol::Character(c) => shortcut(key, c, modifiers, modes.modify_other_keys),
    }
}

fn shortcut(key: &pb::Key, c: char, modifiers: u32, modify_other_keys: u16) -> String {
    let typed = match latin(key, c) {
        latin if latin != c && modifiers & SHIFT != 0 => latin.to_ascii_uppercase(),
        latin if latin != c => latin,
        _ => text(key, c).chars().next().unwrap_or(c),
    };
    let control = control_code(typed).or_else(|| control_code(c));
    let has_no_byte = modifiers & !(SHIFT | ALT | CTRL) != 0;
    if modify_other_keys == 2
        || (modify_other_keys == 1 && (has_no_byte || modifiers & CTRL != 0 && control.is_none()))
    {
        return modified(typed.into(), modifiers);
    }
    match control {
        _ if has_no_byte => String::new(),
        Some(code) if modifiers & CTRL != 0 => with_alt(char::from(code).into(), modifiers),
        _ => with_alt(typed.into(), modifiers),
    }
}

fn other(key: &pb::Key, code: u32, modifiers: u32, modes: &Modes) -> String {
    // terminfo has F13 to F24 as F1 to F12 with shift, and the next twelve with ctrl.
    if let Some(Code::Function(number)) = key.code {
        let added = if number <= 24 { SHIFT } else { CTRL };
        let code = Some(Code::Function((number - 1) % 12 + 1));
        let mut out = Vec::new();
        let lower = pb::Key { code, modifiers: modifiers | added, ..pb::Key::default() };
        super::key::encode(&lower, &Modes::default(), &mut out);
        return String::from_utf8_lossy_owned(out);
    }
    match KEYPAD.get(code.wrapping_sub(KITTY_KEYPAD_0) as usize) {
        Some(b'\r') if modes.has(Mode::ApplicationKeypad) => "\x1bOM".to_owned(),
        Some(&byte) => with_alt(char::from(byte).into(), modifiers),
        None => key.text.clone(),
    }
}

fn control_code(c: char) -> Option<u8> {
    Some(match c {
        '@'..='_' | 'a'..='z' => c as u8 & 0x1f,
        ' ' | '2' => 0,
        '3'..='7' => c as u8 - b'3' + 0x1b,
        '8' | '?' => 0x7f,
        '~' => 0x1e,
        '/' | '-' => 0x1f,
        _ => return None,
    })
}

fn modified(code: u32, modifiers: u32) -> String {
    format!("\x1b[27;{};{code}~", modifiers + 1)
}

fn with_alt(text: String, modifiers: u32) -> String {
    if modifiers & ALT != 0 { format!("\x1b{text}") } else { text }
}
