//! What each control and escape sequence means.

mod osc;
mod palette;
mod queries;

use std::fmt;
use std::io::Write;

use herdr_proto::v1 as pb;
use serde::{Deserialize, Serialize};

pub use palette::Palette;

use crate::Signal;
use crate::modes::{Mode, Modes};
use crate::parser::{Csi, Token};
use crate::screen::{Margins, Screen, print};

const MAX_TITLE_STACK: usize = 10;
/// What is kept of replies and of signals if nobody takes them.
const MAX_REPLY_BYTES: usize = 1 << 20;
const MAX_SIGNALS: usize = 4096;

/// What a program has said of its window.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    pub title: String,
    title_stack: Vec<String>,
    pub progress: String,
    pub palette: Palette,
}

/// What is owed to the program and to the server.
#[derive(Default)]
pub struct Outbox {
    pub replies: Vec<u8>,
    pub signals: Vec<Signal>,
}

impl Outbox {
    fn reply(&mut self, text: fmt::Arguments) {
        if self.replies.len() < MAX_REPLY_BYTES {
            _ = self.replies.write_fmt(text);
        }
    }

    fn signal(&mut self, signal: Signal) {
        if self.signals.len() < MAX_SIGNALS && self.signals.last() != Some(&signal) {
            self.signals.push(signal);
        }
    }
}

pub struct Emulator {
    pub screen: Screen,
    pub window: Window,
    pub outbox: Outbox,
    pub host: pb::HostTerminal,
    pub hostname: String,
    /// Inside a synchronized update (mode 2026).
    pub mid_update: bool,
}

impl Emulator {
    pub fn new(screen: Screen) -> Self {
        let (window, outbox, host, hostname) = Default::default();
        Self { screen, window, outbox, host, hostname, mid_update: false }
    }

    #[inline(always)]
    pub fn perform(&mut self, token: Token) {
        match token {
            Token::Ascii(text) => print::ascii(&mut self.screen, text),
            Token::Text(text) => print::text(&mut self.screen, text),
            Token::Control(b'\r') => self.screen.carriage_return(),
            Token::Control(b'\n') => self.screen.line_feed(),
            Token::Control(byte) => self.rare_control(byte),
            Token::Escape { intermediate, action } => self.escape(intermediate, action),
            Token::Csi(Csi { marker: 0, params, intermediate: 0, action: b'm' }) => {
                self.screen.at.cursor.pen.apply(params);
            }
            Token::Csi(csi @ Csi { marker: 0, intermediate: 0, .. }) => self.plain_csi(csi),
            Token::Csi(csi) => self.marked_csi(csi),
            Token::Osc(body, terminator) => osc::perform(self, &String::from_utf8_lossy(body), terminator),
            Token::Dcs(body) => queries::answer_dcs(self, &String::from_utf8_lossy(body)),
        }
    }

    /// Takes a new host, and tells a program that asked if it has turned dark or light.
    pub fn set_host(&mut self, host: &pb::HostTerminal) {
        let was_dark = self.window.palette.is_dark(&self.host);
        self.host = host.clone();
        if self.screen.modes.has(Mode::ColorSchemeEvents) && was_dark != self.window.palette.is_dark(host) {
            queries::report_color_scheme(self);
        }
    }

    pub fn announce_size(&mut self) {
        if self.screen.modes.has(Mode::ResizeEvents) {
            let ((width, height), rows, cols) = (self.cell_pixels(), self.screen.rows(), self.screen.cols());
            self.outbox.reply(format_args!("\x1b[48;{rows};{cols};{};{}t", rows * height, cols * width));
        }
    }

    /// The width and height of a cell, or a common size if the host has not said.
    pub fn cell_pixels(&self) -> (usize, usize) {
        match (self.host.cell_width, self.host.cell_height) {
            (width @ 1..1000, height @ 1..1000) => (width as usize, height as usize),
            _ => (8, 16),
        }
    }

    fn set_title(&mut self, title: String) {
        if title != self.window.title {
            self.window.title.clone_from(&title);
            self.outbox.signal(Signal::Title(title));
        }
    }

    #[inline(never)]
    fn rare_control(&mut self, byte: u8) {
        match byte {
            0x07 => self.outbox.signal(Signal::Bell),
            0x08 => self.screen.move_left(1),
            b'\t' => self.screen.tab_forward(1),
            0x0b | 0x0c => self.screen.line_feed(),
            0x0e | 0x0f => self.screen.at.cursor.charsets.active = 0x0f - byte,
            _ => {}
        }
    }

    fn escape(&mut self, intermediate: u8, action: u8) {
        let screen = &mut self.screen;
        match (intermediate, action) {
            (0, b'7') => screen.save_cursor(),
            (0, b'8') => screen.restore_cursor(),
            (0, b'=' | b'>') => screen.modes.set(Mode::ApplicationKeypad, action == b'='),
            (0, b'D') => screen.index(),
            (0, b'E') => {
                screen.index();
                screen.carriage_return();
            }
            (0, b'H') => screen.at.tabs.set(screen.at.cursor.col, true),
            (0, b'M') => screen.reverse_index(),
            (0, b'Z') => queries::identify(&mut self.outbox),
            (0, b'c') => self.reset(),
            // Memory lock, which keeps the rows above the cursor from scrolling, and its unlock.
            (0, b'l') => screen.at.margins.rows = screen.at.cursor.row..screen.rows(),
            (0, b'm') => screen.at.margins.rows.start = 0,
            (0, b'n' | b'o') => screen.at.cursor.charsets.active = action - b'n' + 2,
            (b'('..=b'+', _) => screen.at.cursor.charsets.designate(intermediate - b'(', action == b'0'),
            (b'#', b'8') => screen.fill_with_e(),
            _ => {}
        }
    }

    fn reset(&mut self) {
        self.screen.show_tap(0..self.screen.rows());
        self.screen.modes = Modes::default();
        self.screen.wipe();
        self.set_title(String::new());
        (self.window, self.mid_update) = Default::default();
        self.outbox.signal(Signal::Reset);
    }

    fn plain_csi(&mut self, csi: &Csi) {
        let (screen, params) = (&mut self.screen, &csi.params);
        let (count, row, col) = (params.count(0), screen.at.cursor.row, screen.at.cursor.col);
        match (csi.action, params.get(0)) {
            (b'@', _) => screen.shift_cells(count, false),
            (b'A', _) => screen.move_up(count),
            (b'B' | b'e', _) => screen.move_down(count),
            (b'C' | b'a', _) => screen.move_right(count),
            (b'D', _) => screen.move_left(count),
            (b'E', _) => {
                screen.move_down(count);
                screen.carriage_return();
            }
            (b'F', _) => {
                screen.move_up(count);
                screen.carriage_return();
            }
            (b'G' | b'`', _) => screen.go_to(None, Some(count - 1)),
            (b'H' | b'f', _) => screen.go_to(Some(count - 1), Some(params.count(1) - 1)),
            (b'I', _) => screen.tab_forward(count),
            (b'J', 0) => {
                screen.erase_cells(col..usize::MAX);
                screen.erase_rows(row + 1..screen.rows());
            }
            (b'J', 1) => {
                screen.erase_rows(0..row);
                screen.erase_cells(0..col + 1);
            }
            (b'J', 2) => screen.erase_rows(0..screen.rows()),
            (b'J', 3) if !screen.modes.alternate_screen => screen.history.clear(),
            (b'K', 0) => screen.erase_cells(screen.at.cursor.next_col()..usize::MAX),
            (b'K', 1) => screen.erase_cells(0..col + 1),
            (b'K', 2) => screen.erase_rows(row..row + 1),
            (b'L', _) => screen.shift_rows(count, false),
            (b'M', _) => screen.shift_rows(count, true),
            (b'P', _) => screen.shift_cells(count, true),
            (b'S', _) => screen.scroll_up(count),
            (b'T', _) if params.all().len() == 1 => {
                screen.scroll(screen.at.margins.rows.clone(), count, false)
            }
            (b'X', _) => screen.erase_cells(col..col + count),
            (b'Z', _) => screen.tab_backward(count),
            (b'b', _) => print::repeat(screen, count),
            (b'd', _) => screen.go_to(Some(count - 1), None),
            (b'g', 0) => screen.at.tabs.set(col, false),
            (b'g', 3) => screen.at.tabs.clear(),
            (b'h' | b'l', _) => {
                let modes = params.all().iter().filter_map(|&number| Mode::ansi(number));
                modes.for_each(|mode| screen.modes.set(mode, csi.action == b'h'));
            }
            (b'r', _) => self.set_margins(csi),
            (b's', _) if screen.modes.has(Mode::SideMargins) => self.set_margins(csi),
            (b's', _) => screen.save_cursor(),
            (b't', 22) if params.get(1) != 1 => {
                let stack = &mut self.window.title_stack;
                stack.push(self.window.title.clone());
                stack.drain(..stack.len().saturating_sub(MAX_TITLE_STACK));
            }
            (b't', 23) if params.get(1) != 1 => {
                if let Some(title) = self.window.title_stack.pop() {
                    self.set_title(title);
                }
            }
            (b'u', _) => screen.restore_cursor(),
            _ => queries::answer_csi(self, csi),
        }
    }

    /// DECSTBM and DECSLRM.
    fn set_margins(&mut self, csi: &Csi) {
        let screen = &mut self.screen;
        let mut margins = screen.at.margins.clone();
        let (range, whole) = match csi.action {
            b'r' => (&mut margins.rows, screen.rows()),
            _ => (&mut margins.cols, screen.cols()),
        };
        let end = Some(csi.params.get(1).into()).filter(|end| (1..whole).contains(end)).unwrap_or(whole);
        *range = csi.params.count(0) - 1..end;
        if range.len() >= 2.min(whole) {
            screen.set_margins(margins);
            screen.go_to(Some(0), Some(0));
        }
    }

    fn marked_csi(&mut self, csi: &Csi) {
        let (modes, params) = (&mut self.screen.modes, &csi.params);
        match (csi.marker, csi.intermediate, csi.action) {
            (b'?', 0, b'h' | b'l') => {
                params.all().iter().for_each(|&mode| self.set_private_mode(mode, csi.action == b'h'));
            }
            // No cell is ever protected, so a selective erase is a plain one.
            (b'?', 0, b'J' | b'K') => self.plain_csi(csi),
            (b'>', 0, b'u') => modes.push_keyboard_flags(params.get(0)),
            (b'<', 0, b'u') => modes.pop_keyboard_flags(params.count(0)),
            (b'=', 0, b'u') => modes.change_keyboard_flags(params.get(0), params.get(1)),
            (b'>', 0, b'm') if params.get(0) == 4 => modes.modify_other_keys = params.get(1).min(2),
            (b'>', 0, b'n') if params.get(0) == 4 => modes.modify_other_keys = 0,
            (0, b' ', b'q') if params.get(0) <= 6 => modes.cursor_shape = params.get(0),
            (0, b'!', b'p') => self.screen.soft_reset(),
            _ => queries::answer_csi(self, csi),
        }
    }

    pub fn set_private_mode(&mut self, number: u16, on: bool) {
        let screen = &mut self.screen;
        if let Some(mode) = Mode::private(number) {
            screen.modes.set(mode, on);
        }
        match (number, on) {
            (6, _) => screen.go_to(Some(0), Some(0)),
            (69, false) => {
                screen.set_margins(Margins { cols: 0..screen.cols(), ..screen.at.margins.clone() })
            }
            (9 | 1000 | 1002 | 1003, _) => screen.modes.mouse = if on { number } else { 0 },
            (1005 | 1006 | 1015 | 1016, true) => screen.modes.mouse_encoding = number,
            (_, false) if number == screen.modes.mouse_encoding => screen.modes.mouse_encoding = 0,
            (47 | 1047, _) => screen.use_alternate(on),
            (1048, true) => screen.save_cursor(),
            (1048, false) => screen.restore_cursor(),
            (1049, true) if !screen.modes.alternate_screen => {
                screen.save_cursor();
                screen.use_alternate(true);
            }
            (1049, false) if screen.modes.alternate_screen => {
                screen.use_alternate(false);
                screen.restore_cursor();
            }
            (2004, false) => screen.command.just_edited = screen.at.cursor.col > 0,
            (2026, _) => self.mid_update = on,
            (2048, true) => self.announce_size(),
            _ => {}
        }
    }
}
