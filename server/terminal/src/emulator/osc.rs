//! Operating system commands: titles, links, colours, and what programs tell the server.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use herdr_proto::text::{is_unsafe, one_line};

use super::Emulator;
use super::palette::{self, Slot};
use crate::Signal;

const MAX_TITLE_CHARS: usize = 256;
const MAX_BODY_CHARS: usize = 1024;
const MAX_LINK_BYTES: usize = 4096;

pub fn perform(emulator: &mut Emulator, body: &str, terminator: &str) {
    let (number, rest) = body.split_once(';').unwrap_or((body, ""));
    let Ok(number) = number.parse::<u16>() else { return };
    let (first, others) = rest.split_once(';').unwrap_or((rest, ""));
    let Emulator { window, outbox, screen, .. } = emulator;
    match number {
        0 | 2 => emulator.set_title(label(rest)),
        4 => {
            let mut parts = rest.split(';');
            while let (Some(Ok(index)), Some(color)) = (parts.next().map(str::parse), parts.next()) {
                set_or_report(emulator, Slot::Indexed(index), color, terminator);
            }
        }
        7 => directory(rest, &emulator.hostname)
            .into_iter()
            .for_each(|path| outbox.signal(Signal::Directory(path))),
        8 => {
            let usable = (1..=MAX_LINK_BYTES).contains(&others.len()) && !others.contains(is_unsafe);
            screen.at.cursor.pen.link = usable.then(|| others.into());
        }
        9 if first == "4" => {
            let progress = label(rest);
            if window.progress != progress {
                window.progress.clone_from(&progress);
                outbox.signal(Signal::Progress(progress));
            }
        }
        // ConEmu numbers its other commands from 1 to 12.
        9 if matches!(first.parse(), Ok(1..=12)) => {}
        9 => outbox.signal(notification("", rest)),
        10..=19 => {
            for (number, color) in (number..=19).zip(rest.split(';')) {
                set_or_report(emulator, Slot::Dynamic(number as u8), color, terminator);
            }
        }
        // The clipboard always reads as empty.
        52 if others == "?" => outbox.reply(format_args!("\x1b]52;c;{terminator}")),
        52 => {
            if let Ok(text) = STANDARD_NO_PAD.decode(others.trim_end_matches('='))
                && !text.is_empty()
            {
                outbox.signal(Signal::Clipboard(String::from_utf8_lossy_owned(text)));
            }
        }
        104 if rest.is_empty() => window.palette.reset_indexed(),
        104 => rest
            .split(';')
            .flat_map(str::parse)
            .for_each(|index| window.palette.set(Slot::Indexed(index), None)),
        110..=119 => window.palette.set(Slot::Dynamic(number as u8 - 100), None),
        133 => first.chars().take(1).for_each(|mark| outbox.signal(Signal::PromptMark(mark))),
        777 if first == "notify" => {
            let (title, body) = others.split_once(';').unwrap_or((others, ""));
            outbox.signal(notification(title, body));
        }
        7501 if rest.starts_with('?') => outbox.reply(format_args!("\x1b]7501;?{terminator}")),
        7501 => outbox.signal(Signal::ProgramStatus(rest.to_owned())),
        _ => {}
    }
}

/// Unlike `one_line`, it keeps spaces as they are, because detection rules read them.
fn label(text: &str) -> String {
    text.chars().filter(|&c| !is_unsafe(c)).take(MAX_TITLE_CHARS).collect()
}

fn notification(title: &str, body: &str) -> Signal {
    Signal::Notification { title: one_line(title, MAX_TITLE_CHARS), body: one_line(body, MAX_BODY_CHARS) }
}

fn set_or_report(emulator: &mut Emulator, slot: Slot, color: &str, terminator: &str) {
    let palette = &mut emulator.window.palette;
    if color == "?" {
        let [_, r, g, b] =
            palette.color(slot, &emulator.host).to_be_bytes().map(|part| u16::from(part) * 0x101);
        emulator.outbox.reply(format_args!("\x1b]{slot};rgb:{r:04x}/{g:04x}/{b:04x}{terminator}"));
    } else if let Some(color) = palette::parse_color(color) {
        palette.set(slot, Some(color));
    }
}

/// The path of an OSC 7 URL, unless it names another machine, as a shell behind ssh does.
fn directory(url: &str, hostname: &str) -> Option<PathBuf> {
    let (scheme, rest) = url.split_once("://")?;
    let (host, path) = rest.split_at(rest.find('/')?);
    let short = |name: &str| name.split('.').next().map(str::to_ascii_lowercase);
    if !matches!(host, "" | "localhost") && short(host) != short(hostname) {
        return None;
    }
    match scheme {
        "file" => Some(OsString::from_vec(percent_encoding::percent_decode_str(path).collect()).into()),
        "kitty-shell-cwd" => Some(path.into()),
        _ => None,
    }
}
