//! What a frame is drawn on: ratatui's cells, and what the mouse finds at each place.
//!
//! Every method clips, so that callers need no care for small screens.

use std::sync::Arc;
use std::time::Duration;

use herdr_sdk::proto::style;
use herdr_sdk::v1::{self as pb, CursorShape};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Line;
use tokio::time::Instant;

use crate::target::Target;
use crate::text;

// ratatui uses the low nine bits of a modifier. Ours ride above them, so clearing a cell clears them too.
const UNDERLINE_SHIFT: u16 = 12;
const LINKED: Modifier = Modifier::from_bits_retain(1 << 15);

/// The underline's shape, as SGR 4 numbers it; 0 or 1 for a plain one.
pub fn underline_of(modifier: Modifier) -> u16 {
    modifier.bits() >> UNDERLINE_SHIFT & 7
}

#[derive(Clone, Copy, PartialEq)]
pub struct Cursor {
    pub at: Position,
    pub shape: CursorShape,
    pub visible: bool,
}

#[derive(Default)]
pub struct Canvas {
    pub buffer: Buffer,
    pub cursor: Option<Cursor>,
    /// When something that was drawn, such as an age, stops being true.
    pub expires: Option<Instant>,
    /// Valid for the cells marked [`LINKED`].
    links: Vec<Option<Arc<str>>>,
    targets: Vec<(Rect, Target)>,
    covered: Vec<Rect>,
}

impl Canvas {
    pub fn reset(&mut self, area: Rect) {
        self.buffer.resize(area);
        self.buffer.reset();
        self.links.resize(self.buffer.content.len(), None);
        self.targets.clear();
        self.covered.clear();
        (self.cursor, self.expires) = (None, None);
    }

    pub fn area(&self) -> Rect {
        self.buffer.area
    }

    pub fn link(&self, index: usize) -> Option<&Arc<str>> {
        self.links[index].as_ref().filter(|_| self.buffer.content[index].modifier.contains(LINKED))
    }

    pub fn expire_in(&mut self, lifetime: Duration) {
        let end = Instant::now() + lifetime;
        self.expires = Some(self.expires.map_or(end, |earlier| earlier.min(end)));
    }

    /// Makes an area answer the mouse, in front of earlier ones.
    pub fn target(&mut self, area: Rect, target: Target) {
        self.targets.push((area, target));
    }

    pub fn target_at(&self, at: Position) -> Option<&(Rect, Target)> {
        self.targets.iter().rev().find(|(area, _)| area.contains(at))
    }

    pub fn targets(&self) -> impl Iterator<Item = &(Rect, Target)> {
        self.targets.iter()
    }

    /// Blanks an area for something that floats over the panes.
    pub fn cover(&mut self, area: Rect, style: Style) {
        let area = area.intersection(self.area());
        if area.is_empty() {
            return;
        }
        for y in area.top()..area.bottom() {
            // A wide character cannot be half covered.
            if let Some(left) = area.x.checked_sub(1).and_then(|x| self.buffer.cell_mut((x, y)))
                && text::width(left.symbol()) > 1
            {
                left.set_symbol(" ");
            }
        }
        self.fill(area, style);
        self.covered.push(area);
        self.target(area, Target::Surface);
        self.cursor = self.cursor.filter(|cursor| !area.contains(cursor.at));
    }

    pub fn is_covered(&self, area: Rect) -> bool {
        self.covered.iter().any(|cover| cover.intersects(area))
    }

    pub fn fill(&mut self, area: Rect, style: Style) {
        let mut blank = Cell::EMPTY;
        blank.set_style(style);
        for row in area.intersection(self.area()).rows() {
            let start = usize::from(row.y) * usize::from(self.buffer.area.width) + usize::from(row.x);
            self.buffer.content[start..start + usize::from(row.width)].fill(blank.clone());
        }
    }

    pub fn tint(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area, style);
    }

    pub fn symbol(&mut self, x: u16, y: u16, symbol: &str, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.set_symbol(symbol).set_style(style);
        }
    }

    /// Writes a line from the left of the area's first row, with `…` if it is cut. Returns the cells used.
    pub fn line<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) -> Rect {
        let (line, area) = (line.into(), area.intersection(self.area()));
        if area.is_empty() {
            return Rect::new(area.x, area.y, 0, 0);
        }
        let limit = area.right() - u16::from(line_width(&line) > area.width);
        let mut x = area.x;
        'spans: for span in &line.spans {
            let style = line.style.patch(span.style);
            for (cluster, width) in text::clusters(&span.content) {
                let (cluster, width) = if x + width > limit { ("…", 0) } else { (cluster, width) };
                self.symbol(x, area.y, cluster, style);
                x += width.max(1);
                if width == 0 {
                    break 'spans;
                }
            }
        }
        Rect::new(area.x, area.y, x - area.x, 1)
    }

    /// As [`Self::line`], but against the right edge.
    pub fn line_right<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) -> Rect {
        let line = line.into();
        self.line(after(area, area.width.saturating_sub(line_width(&line))), line)
    }

    pub fn line_centred<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) -> Rect {
        let line = line.into();
        self.line(after(area, area.width.saturating_sub(line_width(&line)) / 2), line)
    }

    /// Writes one line from each side. The right one gives way first, but not below `keep` cells.
    pub fn split_line(&mut self, area: Rect, left: Line, right: Line, keep: u16) {
        let spare = area.width.saturating_sub(line_width(&left).saturating_add(1));
        let wanted = line_width(&right);
        let width = wanted.min(spare.max(keep)).min(area.width);
        let width = if width < wanted.min(4) { 0 } else { width };
        self.line(after(area, area.width - width), right);
        self.line(Rect { width: area.width.saturating_sub(width + u16::from(width > 0)), ..area }, left);
    }

    /// Replaces one row of cells with a row of a terminal.
    pub fn terminal_row(&mut self, area: Rect, row: Option<&pb::Row>) {
        let area = area.intersection(self.area());
        if area.is_empty() {
            return;
        }
        let mut index = self.buffer.index_of(area.x, area.y);
        let end = index + usize::from(area.width);
        self.buffer.content[index..end].fill(Cell::EMPTY);
        for run in row.iter().flat_map(|row| &row.runs) {
            let template = run.style.as_ref().map_or(Cell::EMPTY, styled_cell);
            let link = run.style.as_ref().filter(|_| template.modifier.contains(LINKED));
            let link = link.map(|style| Arc::from(style.link.as_str()));
            for (cluster, width) in text::clusters(&run.text) {
                if index + usize::from(width) > end {
                    return;
                }
                let cell = &mut self.buffer.content[index];
                cell.clone_from(&template);
                cell.set_symbol(cluster);
                self.links[index].clone_from(&link);
                index += usize::from(width);
            }
        }
    }
}

fn styled_cell(style: &pb::Style) -> Cell {
    let mut cell = Cell::EMPTY;
    cell.fg = colour(style.foreground.into());
    cell.bg = colour(style.background.into());
    cell.underline_color = colour(style.underline_color.into());
    cell.modifier = Modifier::from_bits_retain((style.underline() as u16) << UNDERLINE_SHIFT);
    for (modifier, on) in [
        (Modifier::BOLD, style.bold),
        (Modifier::DIM, style.dim),
        (Modifier::ITALIC, style.italic),
        (Modifier::UNDERLINED, style.underline != 0),
        (Modifier::SLOW_BLINK, style.blink),
        (Modifier::REVERSED, style.inverse),
        (Modifier::HIDDEN, style.hidden),
        (Modifier::CROSSED_OUT, style.strikethrough),
        (LINKED, !style.link.is_empty() && !style.link.contains(char::is_control)),
    ] {
        cell.modifier.set(modifier, on);
    }
    cell
}

pub fn colour(colour: style::Color) -> Color {
    match colour {
        style::Color::Default => Color::Reset,
        style::Color::Indexed(index) => Color::Indexed(index),
        style::Color::Rgb(red, green, blue) => Color::Rgb(red, green, blue),
    }
}

pub fn line_width(line: &Line) -> u16 {
    line.spans.iter().fold(0, |sum, span| sum.saturating_add(text::width(&span.content)))
}

/// The area without its first columns.
pub fn after(area: Rect, columns: u16) -> Rect {
    let columns = columns.min(area.width);
    Rect { x: area.x + columns, width: area.width - columns, ..area }
}

/// The area without its first rows.
pub fn below(area: Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    Rect { y: area.y + rows, height: area.height - rows, ..area }
}

/// Cuts the first rows off an area and returns them.
pub fn take_rows(area: &mut Rect, rows: u16) -> Rect {
    let taken = Rect { height: rows.min(area.height), ..*area };
    *area = below(*area, rows);
    taken
}

/// Cuts the last rows off an area and returns them.
pub fn take_last_rows(area: &mut Rect, rows: u16) -> Rect {
    let taken = below(*area, area.height.saturating_sub(rows));
    area.height -= taken.height;
    taken
}

/// The area less some columns on both sides.
pub fn padded(area: Rect, columns: u16) -> Rect {
    Rect { width: area.width.saturating_sub(columns * 2), ..after(area, columns) }
}
