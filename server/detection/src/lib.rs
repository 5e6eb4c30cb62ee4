//! Which agent a process is, and what its screen shows.
//!
//! All that is particular to one agent is in its rule file (`rules/`, described in
//! `docs/detection.md`). This crate reads one screen at a time and remembers nothing: time, turns
//! and the ranking of sources belong to `herdr-agents`, and pressing keys to the server.

mod catalog;
mod dialog;
mod gate;
mod input_box;
mod kind;
mod lines;
mod manifest;
mod menu;
mod pattern;
mod program;
mod region;
mod resume;

pub use catalog::Catalog;
pub use dialog::{Dialog, TextEntry, looks_like_dialog};
pub use input_box::InputBox;
pub use kind::{Kind, Reading};
pub use manifest::{Ending, State};

use herdr_proto::v1 as pb;

/// What a terminal shows at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen<'a> {
    /// One line a row, from the top row, without trailing blank rows.
    pub text: &'a str,
    /// The same rows with their styles. Only [`Kind::input_box`] and [`Kind::dialog`] look at them,
    /// and they manage with none.
    pub rows: &'a [pb::Row],
    /// Only [`Kind::input_box`] looks at it.
    pub cursor: Option<pb::Cursor>,
    pub title: &'a str,
    /// The latest OSC 9 progress text, such as `4;3`.
    pub progress: &'a str,
}

impl<'a> Screen<'a> {
    /// A screen known only by its text.
    pub fn of_text(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    /// The style of the character that starts at this byte of `text`; `None` if plain or unknown.
    fn style_at(&self, offset: usize) -> Option<&'a pb::Style> {
        let (row, mut skipped) = self.position(offset);
        for run in &self.rows.get(row)?.runs {
            match skipped.checked_sub(run.text.len()) {
                Some(rest) => skipped = rest,
                None => return run.style.as_ref(),
            }
        }
        None
    }

    /// The row of a byte of `text`, and how many bytes of that row precede it.
    fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..offset];
        (before.matches('\n').count(), offset - before.rfind('\n').map_or(0, |at| at + 1))
    }
}

/// The red, green and blue of a style's colour, if it is given as such.
fn rgb(colour: u32) -> Option<[u8; 3]> {
    let [form, red, green, blue] = colour.to_be_bytes();
    (form == 2).then_some([red, green, blue])
}
