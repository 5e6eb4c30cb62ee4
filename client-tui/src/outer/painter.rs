//! Turns the difference between a canvas and the screen into escape sequences.
//!
//! ratatui's own backend compares whole screens and knows neither links nor underline shapes.

use std::io::Write;
use std::sync::{Arc, LazyLock};

use herdr_sdk::v1::CursorShape;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier};

use crate::canvas::{Canvas, Cursor, underline_of};
use crate::text;

/// Updates longer than this may reach the terminal in parts, so they are marked as one.
const ATOMIC_BYTES: usize = 200;

/// macOS's own terminal misreads 24-bit colours, until the version that says it has them.
static LACKS_RGB: LazyLock<bool> = LazyLock::new(|| {
    std::env::var("TERM_PROGRAM").is_ok_and(|name| name == "Apple_Terminal")
        && std::env::var_os("COLORTERM").is_none()
});

const ATTRIBUTES: [(Modifier, &str); 7] = [
    (Modifier::BOLD, ";1"),
    (Modifier::DIM, ";2"),
    (Modifier::ITALIC, ";3"),
    (Modifier::SLOW_BLINK, ";5"),
    (Modifier::REVERSED, ";7"),
    (Modifier::HIDDEN, ";8"),
    (Modifier::CROSSED_OUT, ";9"),
];

#[derive(Clone, Copy, Default, PartialEq)]
struct Pen {
    fg: Color,
    bg: Color,
    underline_color: Color,
    modifier: Modifier,
}

impl From<&Cell> for Pen {
    fn from(cell: &Cell) -> Self {
        Self { fg: cell.fg, bg: cell.bg, underline_color: cell.underline_color, modifier: cell.modifier }
    }
}

/// What the terminal shows, and the state that it is in.
#[derive(Default)]
pub struct Painter {
    shown: Buffer,
    shown_links: Vec<Option<Arc<str>>>,
    pen: Pen,
    link: Option<Arc<str>>,
    at: Option<Position>,
    cursor_visible: bool,
    cursor_shape: Option<CursorShape>,
}

impl Painter {
    pub fn paint(&mut self, canvas: &Canvas, damage: &[Rect], out: &mut Vec<u8>) {
        let start = out.len();
        if self.shown.area != canvas.area() {
            *self = Self { shown: Buffer::empty(canvas.area()), ..Self::default() };
            self.shown_links.resize(self.shown.content.len(), None);
            out.extend_from_slice(b"\x1b[?25l\x1b[m\x1b[2J");
        }
        for row in damage.iter().flat_map(|area| area.intersection(canvas.area()).rows()) {
            self.paint_row(canvas, row, out);
        }
        self.set_link(None, out);
        let long = out.len() - start > ATOMIC_BYTES;
        if long {
            self.cursor_visible = false;
            out.splice(start..start, *b"\x1b[?2026h\x1b[?25l");
        }
        self.place_cursor(canvas.cursor, out);
        if long {
            out.extend_from_slice(b"\x1b[?2026l");
        }
    }

    fn paint_row(&mut self, canvas: &Canvas, row: Rect, out: &mut Vec<u8>) {
        let first = usize::from(row.y) * usize::from(canvas.area().width);
        let mut x = row.x;
        while x < row.right() {
            let index = first + usize::from(x);
            let (cell, link) = (&canvas.buffer.content[index], canvas.link(index));
            let symbol = cell.symbol();
            let wide = symbol.len() > 1 && text::width(symbol) > 1 && x + 1 < canvas.area().width;
            let shown = &self.shown.content[index];
            let same = shown.symbol() == symbol && Pen::from(shown) == Pen::from(cell);
            if !same || self.shown_links[index].as_ref() != link {
                self.put(Position::new(x, row.y), cell, link, wide, out);
                self.shown.content[index] = cell.clone();
                self.shown_links[index] = link.cloned();
                if wide {
                    // No canvas cell is empty, so this one is painted when the wide one goes.
                    self.shown.content[index + 1].set_symbol("");
                }
            }
            x += 1 + u16::from(wide);
        }
    }

    fn put(&mut self, at: Position, cell: &Cell, link: Option<&Arc<str>>, wide: bool, out: &mut Vec<u8>) {
        self.move_to(at, out);
        self.set_pen(cell.into(), out);
        self.set_link(link, out);
        let symbol = cell.symbol();
        // Terminals disagree on the width of clusters. Whatever this one thinks, nothing shifts or is left over.
        let disputed = symbol.chars().nth(1).is_some();
        if disputed && wide {
            out.extend_from_slice(b"  ");
            self.at = None;
            self.move_to(at, out);
        }
        out.extend_from_slice(symbol.as_bytes());
        let next = Position::new(at.x + 1 + u16::from(wide), at.y);
        self.at = (!disputed && next.x < self.shown.area.width).then_some(next);
    }

    fn move_to(&mut self, to: Position, out: &mut Vec<u8>) {
        if self.at.replace(to) != Some(to) {
            out.extend_from_slice(b"\x1b[");
            push_number(to.y + 1, out);
            out.push(b';');
            push_number(to.x + 1, out);
            out.push(b'H');
        }
    }

    fn set_pen(&mut self, pen: Pen, out: &mut Vec<u8>) {
        if std::mem::replace(&mut self.pen, pen) == pen {
            return;
        }
        out.extend_from_slice(b"\x1b[0");
        for (_, code) in ATTRIBUTES.iter().filter(|(attribute, _)| pen.modifier.contains(*attribute)) {
            out.extend_from_slice(code.as_bytes());
        }
        if pen.modifier.contains(Modifier::UNDERLINED) {
            out.extend_from_slice(b";4");
        }
        push_colour(30, pen.fg, out);
        push_colour(40, pen.bg, out);
        out.push(b'm');
        // In sequences of their own, so that a terminal that lacks them keeps the rest.
        let shape = underline_of(pen.modifier);
        if shape > 1 {
            let _ = write!(out, "\x1b[4:{shape}m");
        }
        let _ = match pen.underline_color {
            Color::Indexed(index) => write!(out, "\x1b[58:5:{index}m"),
            Color::Rgb(red, green, blue) => write!(out, "\x1b[58:2::{red}:{green}:{blue}m"),
            _ => Ok(()),
        };
    }

    fn set_link(&mut self, link: Option<&Arc<str>>, out: &mut Vec<u8>) {
        if self.link.as_ref() == link {
            return;
        }
        self.link = link.cloned();
        let _ = match link {
            // The id joins the parts of a link that wraps.
            Some(target) => {
                let id = std::hash::BuildHasher::hash_one(&LinkIds::default(), target);
                write!(out, "\x1b]8;id={id:x};{target}\x1b\\")
            }
            None => write!(out, "\x1b]8;;\x1b\\"),
        };
    }

    fn place_cursor(&mut self, cursor: Option<Cursor>, out: &mut Vec<u8>) {
        if let Some(cursor) = cursor {
            // A hidden cursor is placed too: input methods open their window at it.
            self.move_to(cursor.at, out);
            if cursor.visible && self.cursor_shape.replace(cursor.shape) != Some(cursor.shape) {
                let _ = write!(out, "\x1b[{} q", cursor.shape as i32);
            }
        }
        let visible = cursor.is_some_and(|cursor| cursor.visible);
        if std::mem::replace(&mut self.cursor_visible, visible) != visible {
            out.extend_from_slice(if visible { b"\x1b[?25h" } else { b"\x1b[?25l" });
        }
    }
}

type LinkIds = std::hash::BuildHasherDefault<std::hash::DefaultHasher>;

fn push_number(number: u16, out: &mut Vec<u8>) {
    if number >= 10 {
        push_number(number / 10, out);
    }
    out.push(b'0' + (number % 10) as u8);
}

/// `base` is 30 for text and 40 for what lies behind it. Canvases hold no named colours.
fn push_colour(base: u16, colour: Color, out: &mut Vec<u8>) {
    let parameters: &[u16] = match colour {
        Color::Indexed(index @ 0..8) => &[base + u16::from(index)],
        Color::Indexed(index @ 8..16) => &[base + 52 + u16::from(index)],
        Color::Indexed(index) => &[base + 8, 5, index.into()],
        Color::Rgb(red, green, blue) if *LACKS_RGB => &[base + 8, 5, nearest_indexed([red, green, blue])],
        Color::Rgb(red, green, blue) => &[base + 8, 2, red.into(), green.into(), blue.into()],
        _ => &[],
    };
    for &parameter in parameters {
        out.push(b';');
        push_number(parameter, out);
    }
}

/// The closer of the nearest colour in xterm's 6×6×6 cube and the nearest in its ramp of greys.
fn nearest_indexed(rgb: [u8; 3]) -> u16 {
    let rgb = rgb.map(i32::from);
    let steps = rgb.map(|level| if level < 48 { 0 } else { ((level - 35) / 40).max(1) });
    let cube = steps.map(|step| if step == 0 { 0 } else { 55 + 40 * step });
    let grey = ((rgb.iter().sum::<i32>() / 3 - 3) / 10).clamp(0, 23);
    let distance = |to: [i32; 3]| rgb.iter().zip(to).map(|(from, to)| (from - to).pow(2)).sum::<i32>();
    let is_grey = distance([8 + 10 * grey; 3]) < distance(cube);
    (if is_grey { 232 + grey } else { 16 + 36 * steps[0] + 6 * steps[1] + steps[2] }) as u16
}

#[cfg(test)]
mod tests {
    use herdr_sdk::v1::{Row, Run};
    use herdr_terminal::{Size, Terminal};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use ratatui::style::Style;

    use super::*;

    #[test]
    fn colours_fall_back_to_their_neighbours() {
        assert_eq!([[0, 0, 0], [255, 95, 0], [0x1e, 0x1e, 0x2e]].map(nearest_indexed), [16, 202, 235]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_terminal_ends_up_showing_the_canvas(
            frames in prop::collection::vec(("(a| |日|e\u{301}|\u{26a0}\u{fe0f}){0,9}", 0..9u16, 0..4u16), 1..6),
        ) {
            let (mut painter, mut canvas) = (Painter::default(), Canvas::default());
            let (area, mut terminal) = (Rect::new(0, 0, 9, 1), Terminal::new(Size { cols: 9, rows: 1 }, 0));
            terminal.feed(b"\x1b[?7l");
            for (text, x, width) in frames {
                canvas.reset(area);
                canvas.terminal_row(area, Some(&Row { runs: vec![Run { text, style: None }], ..Row::default() }));
                canvas.cover(Rect::new(x, 0, width, 1), Style::new());
                canvas.line(Rect::new(x, 0, width, 1), "#".repeat(width.into()));
                let mut out = Vec::new();
                painter.paint(&canvas, &[area], &mut out);
                terminal.feed(&out);

                let mut expected = String::new();
                while let Some(cell) = canvas.buffer.content.get(usize::from(text::width(&expected))) {
                    expected.push_str(cell.symbol());
                }
                let shown = terminal.screen_text();
                prop_assert_eq!(shown.trim_end(), expected.trim_end());
            }
        }
    }
}
