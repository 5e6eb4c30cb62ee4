//! Writes a terminal into its store, and reads it back in another process.
//!
//! A checkpoint has four parts with a NUL between them: the state in JSON, the rows of the screen, the
//! rows of the main screen if that is not shown, and the page of history that is not yet sealed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::emulator::{Emulator, Window};
use crate::history::{Block, Command, History, SavedHistory};
use crate::modes::Modes;
use crate::screen::{Grid, Layout, Row, Screen};
use crate::store::{Blob, Root, Store};
use crate::text;

/// Revisions that a crashed server may have used after its last checkpoint.
const LOST_REVISIONS: u64 = 1 << 24;

/// What a terminal that was read from a checkpoint leaves to its owner.
#[derive(Debug, Default)]
pub struct Resumed {
    /// Whether output was lost after the checkpoint, so that the program should repaint.
    pub behind: bool,
    /// Input that the program had not yet taken.
    pub unsent: Vec<u8>,
}

/// What the checkpoint holds besides the emulator.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    pub revision: u64,
    /// The start of an escape sequence or a character.
    pub unfinished: Vec<u8>,
    pub unsent: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct State {
    layout: Layout,
    modes: Modes,
    window: Window,
    history: SavedHistory,
    command: Command,
    extras: Extras,
}

/// Keeps the pages that the store's checkpoint refers to from being reused.
pub struct Pinned {
    _checkpoint: Blob,
    _blocks: Vec<Arc<Block>>,
}

pub fn write(emulator: &mut Emulator, extras: Extras, store: &Store) -> Option<Pinned> {
    let screen = &mut emulator.screen;
    let (history, page, blocks) = screen.history.save();
    let (layout, modes, command) = (screen.at.clone(), screen.modes.clone(), screen.command.clone());
    let state = State { layout, modes, window: emulator.window.clone(), history, command, extras };
    let mut text = serde_json::to_string(&state).ok()?;
    write_rows(screen.grid.rows(), &mut text);
    write_rows(&screen.parked, &mut text);
    text.extend(["\0", page]);
    let checkpoint = store.keep(text.as_bytes());
    store.commit(Root::Checkpoint, &checkpoint).then_some(Pinned { _checkpoint: checkpoint, _blocks: blocks })
}

pub fn read(store: &Store, history_limit: usize) -> Option<(Emulator, Extras, Pinned)> {
    let checkpoint = store.root(Root::Checkpoint)?;
    let mut parts = str::from_utf8(&checkpoint).ok()?.split('\0');
    let mut state: State = serde_json::from_str(parts.next()?).ok()?;
    let (size, cols) = (state.layout.size, state.layout.size.cols.into());
    let mut screen = Screen::new(size, History::new(cols, history_limit, store.clone()));
    (screen.at, screen.modes, screen.command) = (state.layout, state.modes, state.command);
    screen.grid = Grid::new(read_rows(parts.next()?, cols), cols);
    screen.parked = read_rows(parts.next()?, cols).collect();
    screen.history.restore(state.history, parts.next()?)?;
    let blocks = screen.history.save().2;
    let mut emulator = Emulator::new(screen);
    emulator.window = state.window;
    if store.is_behind() {
        state.extras = Extras { revision: state.extras.revision + LOST_REVISIONS, ..Extras::default() };
    }
    Some((emulator, state.extras, Pinned { _checkpoint: checkpoint, _blocks: blocks }))
}

/// Each row is a digit for its flags, its text and a newline.
fn write_rows<'a>(rows: impl IntoIterator<Item = &'a Row>, out: &mut String) {
    out.push('\0');
    for row in rows {
        out.push(char::from(b'0' | u8::from(row.wrapped) | u8::from(row.fresh) << 1));
        out.extend([row.line.styled(), "\n"]);
    }
}

fn read_rows(text: &str, cols: usize) -> impl Iterator<Item = Row> {
    text.split_terminator('\n').filter_map(move |row| {
        let (flags, styled) = (row.bytes().next()?, row.get(1..)?);
        Some(Row::new(text::wrap(styled, cols).swap_remove(0), flags & 1 != 0, flags & 2 != 0))
    })
}
