//! A pane's terminal: emulator, history, frames and input encoding.
//!
//! [`Terminal`] turns a program's bytes into a screen, and input events into bytes. It has no
//! descriptor to read and no clock: the PTY, timers and waiting belong to `herdr-pty`.

mod checkpoint;
mod emulator;
mod frame;
mod history;
mod input;
mod modes;
mod parser;
mod screen;
mod store;
mod terminal;
mod text;

use std::path::PathBuf;

use herdr_proto::v1 as pb;
use serde::{Deserialize, Serialize};

pub use checkpoint::Resumed;
pub use frame::Baseline;
pub use history::{Text, Transcript};
pub use store::Store;
pub use terminal::Terminal;

/// A screen's size in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub cols: u16,
    pub rows: u16,
}

impl Size {
    /// Two columns, because a wide character must fit.
    pub const MIN: Self = Self { cols: 2, rows: 1 };
    pub const MAX: Self = Self { cols: 1000, rows: 1000 };

    /// The nearest size that a screen can have.
    pub fn bounded(self) -> Self {
        Self {
            cols: self.cols.clamp(Self::MIN.cols, Self::MAX.cols),
            rows: self.rows.clamp(Self::MIN.rows, Self::MAX.rows),
        }
    }
}

impl From<Size> for pb::Size {
    fn from(size: Size) -> Self {
        Self { cols: size.cols.into(), rows: size.rows.into() }
    }
}

impl From<pb::Size> for Size {
    fn from(size: pb::Size) -> Self {
        let narrow = |cells: u32| cells.try_into().unwrap_or(u16::MAX);
        Self { cols: narrow(size.cols), rows: narrow(size.rows) }
    }
}

/// Something that a program told its terminal, other than what to draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Signal {
    /// The title changed (OSC 0 or 2).
    Title(String),
    /// The progress report changed. It is what follows `OSC 9;`, such as `4;1;50`.
    Progress(String),
    /// The working directory on this machine (OSC 7).
    Directory(PathBuf),
    /// The letter of an OSC 133 mark.
    PromptMark(char),
    /// The body of an OSC 7501 report.
    ProgramStatus(String),
    /// OSC 9 or 777.
    Notification {
        title: String,
        body: String,
    },
    /// Text to copy (OSC 52).
    Clipboard(String),
    Bell,
    /// A full reset (RIS).
    Reset,
}
