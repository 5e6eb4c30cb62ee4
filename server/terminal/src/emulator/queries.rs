//! Answers to a program's questions. One about a feature that we lack gets none, or a "no".

use super::{Emulator, Outbox};
use crate::modes::Mode;
use crate::parser::Csi;

/// What XTGETTCAP can be asked for. A boolean has no value.
const CAPABILITIES: &[(&str, &str)] = &[
    ("TN", "xterm-256color"),
    ("name", "xterm-256color"),
    ("Co", "256"),
    ("colors", "256"),
    ("RGB", "8/8/8"),
    ("Tc", ""),
    ("Su", ""),
    ("Ms", "\x1b]52;%p1%s;%p2%s\x07"),
    ("Se", "\x1b[0 q"),
    ("Ss", "\x1b[%p1%d q"),
    ("Smulx", "\x1b[4:%p1%dm"),
    ("Setulc", "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm"),
    ("Sync", "\x1b[?2026%?%p1%{1}%-%tl%eh%;"),
];

/// A VT220 with colour and OSC 52.
pub fn identify(outbox: &mut Outbox) {
    outbox.reply(format_args!("\x1b[?62;22;52c"));
}

pub fn report_color_scheme(emulator: &mut Emulator) {
    let scheme = if emulator.window.palette.is_dark(&emulator.host) { 1 } else { 2 };
    emulator.outbox.reply(format_args!("\x1b[?997;{scheme}n"));
}

pub fn answer_csi(emulator: &mut Emulator, csi: &Csi) {
    let (screen, number) = (&emulator.screen, csi.params.get(0));
    let ((width, height), rows, cols) = (emulator.cell_pixels(), screen.rows(), screen.cols());
    let answer = match (csi.marker, csi.intermediate, csi.action, number) {
        (0, 0, b'c', 0) => return identify(&mut emulator.outbox),
        (b'>', 0, b'c', 0) => "[>1;10;0c".to_owned(),
        (b'=', 0, b'c', 0) => "P!|00000000\x1b\\".to_owned(),
        (b'>', 0, b'q', 0) => format!("P>|herdr {}\x1b\\", herdr_proto::VERSION),
        (0, 0, b'n', 5) => "[0n".to_owned(),
        (0 | b'?', 0, b'n', 6) => {
            let (area, cursor) = (screen.addressable(), &screen.at.cursor);
            let (row, col) =
                (cursor.row.saturating_sub(area.rows.start), cursor.col.saturating_sub(area.cols.start));
            format!("[{}{};{}R", if csi.marker == 0 { "" } else { "?" }, row + 1, col + 1)
        }
        (b'?', 0, b'n', 996) => return report_color_scheme(emulator),
        (b'?', 0, b'u', _) => format!("[?{}u", screen.modes.keyboard_flags()),
        (b'?', 0, b'm', 4) | (b'>', b'?', b'm', 4) => format!("[>4;{}m", screen.modes.modify_other_keys),
        (0, 0, b't', 14) => format!("[4;{};{}t", rows * height, cols * width),
        (0, 0, b't', 16) => format!("[6;{height};{width}t"),
        (0, 0, b't', 18 | 19) => format!("[{};{rows};{cols}t", number - 10),
        (0, b'$', b'p', _) => {
            format!("[{number};{}$y", mode_code(Mode::ansi(number).map(|mode| screen.modes.has(mode))))
        }
        // Grapheme clusters cannot be turned off.
        (b'?', b'$', b'p', 2027) => "[?2027;3$y".to_owned(),
        (b'?', b'$', b'p', _) => format!("[?{number};{}$y", mode_code(private_mode(emulator, number))),
        _ => return,
    };
    emulator.outbox.reply(format_args!("\x1b{answer}"));
}

fn private_mode(emulator: &Emulator, number: u16) -> Option<bool> {
    let modes = &emulator.screen.modes;
    match number {
        9 | 1000 | 1002 | 1003 => Some(modes.mouse == number),
        1005 | 1006 | 1015 | 1016 => Some(modes.mouse_encoding == number),
        47 | 1047 | 1049 => Some(modes.alternate_screen),
        2026 => Some(emulator.mid_update),
        _ => Mode::private(number).map(|mode| modes.has(mode)),
    }
}

fn mode_code(on: Option<bool>) -> u8 {
    on.map_or(0, |on| if on { 1 } else { 2 })
}

pub fn answer_dcs(emulator: &mut Emulator, body: &str) {
    let (screen, outbox) = (&emulator.screen, &mut emulator.outbox);
    if let Some(names) = body.strip_prefix("+q") {
        // The name comes back in the answer, so anything but hex digits would be typed into the pane.
        for name in names.split(';').filter(|name| name.bytes().all(|byte| byte.is_ascii_hexdigit())) {
            match CAPABILITIES.iter().find(|(known, _)| hex::encode(known).eq_ignore_ascii_case(name)) {
                Some((_, "")) => outbox.reply(format_args!("\x1bP1+r{name}\x1b\\")),
                Some((_, value)) => {
                    outbox.reply(format_args!("\x1bP1+r{name}={}\x1b\\", hex::encode_upper(value)))
                }
                None => outbox.reply(format_args!("\x1bP0+r{name}\x1b\\")),
            }
        }
    } else if let Some(setting) = body.strip_prefix("$q") {
        let margins = &screen.at.margins;
        let value = match setting {
            "m" => {
                let mut sgr = String::new();
                screen.at.cursor.pen.write_sgr(&mut sgr);
                sgr.split_off("\x1b[".len())
            }
            "r" => format!("{};{}r", margins.rows.start + 1, margins.rows.end),
            "s" => format!("{};{}s", margins.cols.start + 1, margins.cols.end),
            " q" => format!("{} q", screen.modes.cursor_shape),
            _ => String::new(),
        };
        outbox.reply(format_args!("\x1bP{}$r{value}\x1b\\", u8::from(!value.is_empty())));
    }
}
