//! Turns input events into the bytes that a program's present modes call for.

mod key;
mod kitty;
mod legacy;
mod mouse;

use herdr_proto::v1::{self as pb, input::Kind};

use crate::modes::{Mode, Modes};

const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// The same with the one-character CSI.
const SHORT_PASTE_END: &[u8] = "\u{9b}201~".as_bytes();

pub fn encode(input: &pb::Input, modes: &Modes, cell_pixels: (usize, usize), out: &mut Vec<u8>) {
    match &input.kind {
        Some(Kind::Key(event)) => key::encode(event, modes, out),
        Some(Kind::Mouse(event)) => mouse::encode(event, modes, cell_pixels, out),
        Some(Kind::Paste(text)) if text.is_empty() => {}
        Some(Kind::Paste(text)) if modes.has(Mode::BracketedPaste) => bracketed_paste(text, out),
        // As if typed: the Enter key sends CR.
        Some(Kind::Paste(text)) => out.extend(text.replace("\r\n", "\r").replace('\n', "\r").bytes()),
        Some(Kind::Focus(gained)) if modes.has(Mode::FocusEvents) => {
            out.extend(if *gained { b"\x1b[I" } else { b"\x1b[O" });
        }
        Some(Kind::Raw(bytes)) => out.extend_from_slice(bytes),
        Some(Kind::Focus(_)) | None => {}
    }
}

/// Leaves out whatever would end the paste early: its end marker, and Ctrl+C.
fn bracketed_paste(text: &str, out: &mut Vec<u8>) {
    out.extend(PASTE_START);
    for part in text.as_bytes().split_inclusive(|byte| matches!(byte, b'~' | 0x03)) {
        out.extend_from_slice(part);
        // Looking at what is written catches a marker that only forms once another is taken out.
        let unwanted = [PASTE_END, SHORT_PASTE_END, b"\x03"].into_iter().find(|end| out.ends_with(end));
        out.truncate(out.len() - unwanted.map_or(0, <[u8]>::len));
    }
    out.extend(PASTE_END);
}
