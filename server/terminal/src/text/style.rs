//! The look of text, read from SGR parameters and written back as them.

use core::fmt::NumBuffer;
use std::sync::Arc;

use herdr_proto::style::Color;
use herdr_proto::v1 as pb;
use serde::{Deserialize, Serialize};

use crate::parser::Params;

// An attribute's bit is numbered after the SGR that sets it.
const BOLD: u16 = 1 << 1;
const DIM: u16 = 1 << 2;
const ITALIC: u16 = 1 << 3;
const BLINK: u16 = 1 << 5;
const INVERSE: u16 = 1 << 7;
const HIDDEN: u16 = 1 << 8;
const STRIKETHROUGH: u16 = 1 << 9;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Style {
    look: Look,
    #[serde(with = "link_as_text")]
    pub link: Option<Arc<str>>,
}

/// All that SGR sets. Colours and the underline have their values in `pb::Style`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Look {
    foreground: u32,
    background: u32,
    underline_color: u32,
    underline: u16,
    attributes: u16,
}

impl Style {
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.look == Look::default() && self.link.is_none()
    }

    /// What erasing with this style leaves: its background alone.
    #[inline]
    pub fn blank(&self) -> Self {
        Self { look: Look { background: self.look.background, ..Look::default() }, link: None }
    }

    #[inline(always)]
    pub fn apply(&mut self, params: &Params) {
        match params.all() {
            [0] => self.look = Look::default(),
            _ => self.apply_each(params),
        }
    }

    fn apply_each(&mut self, params: &Params) {
        let (look, values) = (&mut self.look, params.all());
        let mut index = 0;
        while let Some(&code) = values.get(index) {
            let tied = params.tied_to(index);
            index += 1 + tied.len();
            match code {
                0 => *look = Look::default(),
                1..=3 | 5 | 7..=9 => look.attributes |= 1 << code,
                4 => look.underline = tied.first().copied().filter(|&shape| shape <= 5).unwrap_or(1),
                6 => look.attributes |= BLINK,
                21 => look.underline = 2,
                22 => look.attributes &= !(BOLD | DIM),
                24 => look.underline = 0,
                23 | 25 | 27..=29 => look.attributes &= !(1 << (code - 20)),
                30..=37 => look.foreground = Color::Indexed(code as u8 - 30).into(),
                40..=47 => look.background = Color::Indexed(code as u8 - 40).into(),
                90..=97 => look.foreground = Color::Indexed(code as u8 - 82).into(),
                100..=107 => look.background = Color::Indexed(code as u8 - 92).into(),
                39 => look.foreground = 0,
                49 => look.background = 0,
                59 => look.underline_color = 0,
                38 | 48 | 58 => {
                    let color = match (tied, &values[index..]) {
                        ([], [5, n, ..]) => (indexed(*n), 2),
                        ([], [2, r, g, b, ..]) => (rgb(*r, *g, *b), 4),
                        ([], _) => return,
                        ([5, n], _) => (indexed(*n), 0),
                        ([2, r, g, b] | [2, _, r, g, b, ..], _) => (rgb(*r, *g, *b), 0),
                        _ => (None, 0),
                    };
                    index += color.1;
                    let target = match code {
                        38 => &mut look.foreground,
                        48 => &mut look.background,
                        _ => &mut look.underline_color,
                    };
                    *target = color.0.map_or(*target, u32::from);
                }
                _ => {}
            }
        }
    }

    /// Writes the codes that lead from `previous` to this style.
    #[inline]
    pub fn write_change(&self, previous: &Self, out: &mut String) {
        if self.look != previous.look {
            self.write_sgr(out);
        }
        if self.link != previous.link {
            out.extend(["\x1b]8;;", self.link.as_deref().unwrap_or(""), "\x07"]);
        }
    }

    /// Writes an SGR that gives this look whatever came before.
    #[inline]
    pub fn write_sgr(&self, out: &mut String) {
        if self.look == Look::default() { out.push_str("\x1b[0m") } else { self.look.write(out) }
    }

    pub fn to_wire(&self) -> Option<pb::Style> {
        let has = |attribute| self.look.attributes & attribute != 0;
        (!self.is_plain()).then(|| pb::Style {
            foreground: self.look.foreground,
            background: self.look.background,
            underline_color: self.look.underline_color,
            underline: self.look.underline.into(),
            bold: has(BOLD),
            dim: has(DIM),
            italic: has(ITALIC),
            blink: has(BLINK),
            inverse: has(INVERSE),
            hidden: has(HIDDEN),
            strikethrough: has(STRIKETHROUGH),
            link: self.link.as_deref().unwrap_or("").to_owned(),
        })
    }
}

#[inline]
fn indexed(index: u16) -> Option<Color> {
    index.try_into().ok().map(Color::Indexed)
}

#[inline]
fn rgb(red: u16, green: u16, blue: u16) -> Option<Color> {
    Some(Color::Rgb(red.try_into().ok()?, green.try_into().ok()?, blue.try_into().ok()?))
}

impl Look {
    fn write(&self, out: &mut String) {
        out.push_str("\x1b[0");
        let mut attributes = self.attributes;
        while attributes != 0 {
            write_param(attributes.trailing_zeros() as u8, out);
            attributes &= attributes - 1;
        }
        match self.underline {
            0 => {}
            1 => out.push_str(";4"),
            shape => out.extend([";4:", shape.format_into(&mut NumBuffer::new())]),
        }
        write_color(self.foreground, ";38;5", ";38;2", out);
        write_color(self.background, ";48;5", ";48;2", out);
        write_color(self.underline_color, ";58;5", ";58;2", out);
        out.push('m');
    }
}

#[inline(always)]
fn write_color(color: u32, if_indexed: &str, if_rgb: &str, out: &mut String) {
    if color == 0 {
        return;
    }
    match color.into() {
        Color::Default => {}
        Color::Indexed(index) => {
            out.push_str(if_indexed);
            write_param(index, out);
        }
        Color::Rgb(red, green, blue) => {
            out.push_str(if_rgb);
            [red, green, blue].into_iter().for_each(|part| write_param(part, out));
        }
    }
}

/// Writes `;value` with no branch on its length, which a colourful flood would keep mispredicting.
#[inline(always)]
fn write_param(value: u8, out: &mut String) {
    let spare = usize::from(value < 10) + usize::from(value < 100);
    let digits = u32::from_le_bytes([value / 100, value / 10 % 10, value % 10, 0]) | 0x30_3030;
    let end = out.len() + 4 - spare;
    let bytes = (digits >> (8 * spare) << 8 | u32::from(b';')).to_le_bytes();
    // SAFETY: each of the bytes is a semicolon, a digit or NUL.
    out.push_str(unsafe { str::from_utf8_unchecked(&bytes) });
    out.truncate(end);
}

mod link_as_text {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(link: &Option<Arc<str>>, to: S) -> Result<S::Ok, S::Error> {
        link.as_deref().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Arc<str>>, D::Error> {
        Ok(Option::<String>::deserialize(from)?.map(Arc::from))
    }
}
