//! The colours that a program has redefined. They apply to its own pane, never to the host.

use std::fmt;

use herdr_proto::style::Color;
use herdr_proto::v1 as pb;
use herdr_proto::width::text_width;
use serde::{Deserialize, Serialize};

const FOREGROUND: Slot = Slot::Dynamic(10);
const BACKGROUND: Slot = Slot::Dynamic(11);

/// xterm's first sixteen colours.
const ANSI: [u32; 16] = [
    0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000,
    0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slot {
    Indexed(u8),
    /// One of xterm's dynamic colours, by the number of its OSC.
    Dynamic(u8),
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Indexed(index) => write!(out, "4;{index}"),
            Self::Dynamic(number) => write!(out, "{number}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Palette(Vec<(Slot, u32)>);

impl Palette {
    pub fn set(&mut self, slot: Slot, color: Option<u32>) {
        self.0.retain(|&(set, _)| set != slot);
        self.0.extend(color.map(|color| (slot, color)));
    }

    pub fn reset_indexed(&mut self) {
        self.0.retain(|(slot, _)| matches!(slot, Slot::Dynamic(_)));
    }

    fn get(&self, slot: Slot) -> Option<u32> {
        self.0.iter().find(|&&(set, _)| set == slot).map(|&(_, color)| color)
    }

    /// A colour as 0xRRGGBB: the program's own, or else the host's, or else xterm's on black.
    pub fn color(&self, slot: Slot, host: &pb::HostTerminal) -> u32 {
        self.get(slot).unwrap_or_else(|| match slot {
            Slot::Indexed(index) => host.palette.get(&index.into()).copied().unwrap_or(standard(index)),
            BACKGROUND => host.background.unwrap_or(ANSI[0]),
            FOREGROUND => host.foreground.unwrap_or(ANSI[7]),
            // The pointer's and Tektronix backgrounds, and selected text, which is drawn inverted.
            Slot::Dynamic(14 | 16 | 19) => self.color(BACKGROUND, host),
            Slot::Dynamic(_) => self.color(FOREGROUND, host),
        })
    }

    pub fn is_dark(&self, host: &pb::HostTerminal) -> bool {
        let [_, red, green, blue] = self.color(BACKGROUND, host).to_be_bytes().map(u32::from);
        299 * red + 587 * green + 114 * blue < 128_000
    }

    /// Puts the redefined colours into a row.
    pub fn paint(&self, row: &mut pb::Row, cols: usize) {
        if self.0.is_empty() {
            return;
        }
        if self.get(BACKGROUND).is_some() {
            pad(row, cols);
        }
        for run in &mut row.runs {
            let mut style = run.style.take().unwrap_or_default();
            for (color, default) in [(&mut style.foreground, FOREGROUND), (&mut style.background, BACKGROUND)]
            {
                let slot = match Color::from(*color) {
                    Color::Default => default,
                    Color::Indexed(index) => Slot::Indexed(index),
                    Color::Rgb(..) => continue,
                };
                if let Some([_, red, green, blue]) = self.get(slot).map(u32::to_be_bytes) {
                    *color = Color::Rgb(red, green, blue).into();
                }
            }
            run.style = (style != pb::Style::default()).then_some(style);
        }
    }

    /// Shows a row in reverse video.
    pub fn invert(row: &mut pb::Row, cols: usize) {
        pad(row, cols);
        row.runs.iter_mut().for_each(|run| run.style.get_or_insert_default().inverse ^= true);
    }
}

fn pad(row: &mut pb::Row, cols: usize) {
    let width: usize = row.runs.iter().map(|run| text_width(&run.text)).sum();
    if width < cols {
        row.runs.push(pb::Run { text: " ".repeat(cols - width), style: None });
    }
}

fn standard(index: u8) -> u32 {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match index {
        0..16 => ANSI[usize::from(index)],
        16..232 => u32::from_be_bytes([
            0,
            level((index - 16) / 36),
            level((index - 16) / 6 % 6),
            level((index - 16) % 6),
        ]),
        232.. => 0x010101 * u32::from(8 + 10 * (index - 232)),
    }
}

/// Reads `rgb:R/G/B` or `#RGB`, with one to four hex digits a part, as 0xRRGGBB.
pub fn parse_color(text: &str) -> Option<u32> {
    let parts: Vec<&str> = match text.strip_prefix('#') {
        Some(digits) if digits.len() % 3 == 0 => {
            let each = digits.len() / 3;
            (0..3).map(|part| digits.get(part * each..(part + 1) * each)).collect::<Option<_>>()?
        }
        _ => text.strip_prefix("rgb:")?.split('/').collect(),
    };
    (parts.len() == 3).then_some(())?;
    parts.into_iter().try_fold(0, |color, part| {
        let value = u32::from_str_radix(part, 16).ok().filter(|_| part.len() <= 4)?;
        let most = (1 << (4 * part.len())) - 1;
        Some((color << 8) | ((value * 255 + most / 2) / most))
    })
}
