//! The cells of the live screen, which vt100 keeps and edits.
//!
//! vt100 is sent only sequences that it gets right. Its cells cannot hold underline shapes, links or
//! long clusters, so a cell's foreground is the number of its style in a table, and its background
//! the number of the cluster that its character stands in for.

use core::fmt::NumBuffer;
use std::collections::HashMap;
use std::hash::Hash;
use std::num::NonZeroU16;
use std::ops::Range;

use herdr_proto::width::clusters;
use unicode_width::UnicodeWidthChar;
use vt100::Color;

use crate::text::{Line, Style, cluster};

/// Characters that take a cluster's place, by its width.
const STAND_INS: [&str; 3] = ["", "?", "？"];

pub struct Cells {
    vt: vt100::Parser,
    styles: Table<Style>,
    clusters: Table<String>,
    /// Sequences on their way to `vt`.
    script: Vec<u8>,
}

impl Cells {
    /// Starts with one row. A cell costs 32 bytes, so the rest come when they are first used.
    pub fn new(cols: usize) -> Self {
        Self {
            vt: vt100::Parser::new(NonZeroU16::MIN, extent(cols), 0),
            styles: Table::default(),
            clusters: Table::default(),
            script: Vec::new(),
        }
    }

    /// How many styles and clusters the tables hold, used or not.
    pub fn entries(&self) -> usize {
        self.styles.values.len() + self.clusters.values.len()
    }

    /// Replaces a row with `line`.
    pub fn load(&mut self, row: usize, line: &Line) {
        self.go_to(row, 0);
        self.script.extend_from_slice(b"\x1b[m\x1b[2K");
        crate::text::runs(line.styled(), |text, style| self.print(text, style));
        self.run();
    }

    /// Writes whole clusters that fit in the row.
    pub fn write(&mut self, row: usize, cols: Range<usize>, text: &str, style: &Style) {
        self.open(row, &cols);
        self.print(text, style);
        self.run();
    }

    pub fn erase(&mut self, row: usize, cols: Range<usize>, blank: &Style) {
        self.open(row, &cols);
        self.choose(blank);
        self.csi(&[cols.len()], b'X');
        self.run();
    }

    /// Opens a gap of plain blanks at `cols`, pushing cells off the end of the row.
    pub fn insert(&mut self, row: usize, cols: Range<usize>) {
        let width = usize::from(self.vt.screen().size().1.get());
        self.open(row, &(cols.start..width - cols.len()));
        self.csi(&[cols.len()], b'@');
        self.run();
    }

    pub fn delete(&mut self, row: usize, cols: Range<usize>) {
        self.open(row, &cols);
        self.csi(&[cols.len()], b'P');
        self.run();
    }

    /// Scrolls `rows`, of which there must be more than `count`.
    pub fn scroll(&mut self, rows: Range<usize>, count: usize, up: bool) {
        self.reach(rows.end);
        self.csi(&[rows.start + 1, rows.end], b'r');
        self.csi(&[count], if up { b'S' } else { b'T' });
        self.run();
    }

    /// Appends the cells `cols` of a row to `line`, less the plain ones at the end that hold nothing.
    pub fn read(&self, row: usize, cols: Range<usize>, line: &mut Line) {
        let (screen, origin) = (self.vt.screen(), line.width());
        let (mut color, mut style) = (Color::Default, &Style::default());
        let plain = style;
        for col in cols.clone() {
            let Some(cell) = screen.cell(row as u16, col as u16) else { break };
            if cell.is_wide_continuation() || (!cell.has_contents() && cell.fgcolor() == Color::Default) {
                continue;
            }
            if cell.fgcolor() != color {
                color = cell.fgcolor();
                style = self.styles.get(color).unwrap_or(plain);
            }
            line.fill_to(origin + col - cols.start, plain);
            match self.cluster(cell) {
                (_, width) if col + width > cols.end => line.push(" ", 1, style),
                (text, width) if text.len() == 1 && !line.complex => line.push_simple(text, width, style),
                (text, width) => line.push(text, width, style),
            }
        }
    }

    /// The cluster that ends just before `col`, with its width and style.
    pub fn before(&self, row: usize, col: usize) -> Option<(&str, usize, Style)> {
        let cell = |col: usize| self.vt.screen().cell(row as u16, col as u16);
        let start = col - 1 - usize::from(cell(col - 1)?.is_wide_continuation());
        let (text, width) = self.cluster(cell(start)?);
        let style = self.styles.get(cell(start)?.fgcolor()).cloned().unwrap_or_default();
        (start + width == col).then_some((text, width, style))
    }

    #[inline]
    fn cluster<'a>(&'a self, cell: &'a vt100::Cell) -> (&'a str, usize) {
        let text = match self.clusters.get(cell.bgcolor()) {
            _ if !cell.has_contents() => " ",
            Some(cluster) => cluster,
            None => cell.contents(),
        };
        (text, 1 + usize::from(cell.is_wide()))
    }

    /// Readies `cols` for an edit. A wide character that lies across either end becomes two blanks.
    fn open(&mut self, row: usize, cols: &Range<usize>) {
        for col in [cols.start, cols.end] {
            let cell = |col: usize| self.vt.screen().cell(row as u16, col as u16);
            if cell(col).is_some_and(vt100::Cell::is_wide_continuation) {
                let color = cell(col - 1).map_or(Color::Default, vt100::Cell::fgcolor);
                self.go_to(row, col - 1);
                self.csi(&[0], b'm');
                self.color(38, color);
                self.script.extend_from_slice(b"  ");
                self.run();
            }
        }
        self.go_to(row, cols.start);
    }

    fn print(&mut self, text: &str, style: &Style) {
        self.choose(style);
        let is_native = |c| c != char::REPLACEMENT_CHARACTER && agreed_width(c);
        if text.is_ascii() || text.chars().all(is_native) {
            return self.script.extend_from_slice(text.as_bytes());
        }
        for (cluster, width) in clusters(text) {
            if cluster.chars().all(is_native) {
                self.script.extend_from_slice(cluster.as_bytes());
            } else {
                let number = self.clusters.number(&cluster.to_owned());
                self.color(48, number);
                self.script.extend_from_slice(STAND_INS[width].as_bytes());
                self.csi(&[49], b'm');
            }
        }
    }

    fn choose(&mut self, style: &Style) {
        if style.is_plain() {
            self.script.extend_from_slice(b"\x1b[m");
        } else {
            let number = self.styles.number(style);
            self.color(38, number);
        }
    }

    fn color(&mut self, ground: usize, color: Color) {
        match color {
            Color::Default => {}
            Color::Idx(index) => self.csi(&[ground, 5, index.into()], b'm'),
            Color::Rgb(r, g, b) => self.csi(&[ground, 2, r.into(), g.into(), b.into()], b'm'),
        }
    }

    fn go_to(&mut self, row: usize, col: usize) {
        self.reach(row + 1);
        if self.vt.screen().cursor_position() != (row as u16, col as u16) {
            self.csi(&[row + 1, col + 1], b'H');
        }
    }

    fn reach(&mut self, rows: usize) {
        let (height, cols) = self.vt.screen().size();
        if extent(rows) > height {
            // Otherwise vt100 puts blank rows on top, for those that once scrolled away.
            self.vt.screen_mut().clear_scrollback();
            self.vt.set_size(extent(rows), cols);
        }
    }

    fn csi(&mut self, params: &[usize], action: u8) {
        self.script.push(0x1b);
        for (index, param) in params.iter().enumerate() {
            self.script.push(if index == 0 { b'[' } else { b';' });
            self.script.extend_from_slice((*param as u16).format_into(&mut NumBuffer::new()).as_bytes());
        }
        self.script.push(action);
    }

    fn run(&mut self) {
        self.vt.process(&self.script);
        self.script.clear();
    }
}

/// Whether `c` is a cluster by itself, to which vt100 gives the width that we do.
fn agreed_width(c: char) -> bool {
    cluster::simple_width(c).is_some_and(|width| c.width() == Some(width))
}

fn extent(cells: usize) -> NonZeroU16 {
    NonZeroU16::new(cells as u16).unwrap_or(NonZeroU16::MIN)
}

/// Values numbered by colours: first the 256 indexed ones, which are quicker to send, then RGB.
#[derive(Default)]
struct Table<T> {
    values: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Table<T> {
    fn number(&mut self, value: &T) -> Color {
        let number = self.numbers.get(value).copied().unwrap_or_else(|| {
            let number = self.values.len() as u32;
            self.values.push(value.clone());
            self.numbers.insert(value.clone(), number);
            number
        });
        match number.to_be_bytes() {
            [_, 0, 0, index] => Color::Idx(index),
            [_, red, green, blue] => Color::Rgb(red, green, blue),
        }
    }

    #[inline]
    fn get(&self, number: Color) -> Option<&T> {
        self.values.get(match number {
            Color::Default => return None,
            Color::Idx(index) => index.into(),
            Color::Rgb(red, green, blue) => u32::from_be_bytes([0, red, green, blue]) as usize,
        })
    }
}
