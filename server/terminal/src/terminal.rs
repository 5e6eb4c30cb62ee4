//! The one type that the rest of Herdr sees.

use herdr_proto::v1::{self as pb, ReadFormat, ReadSource};

use crate::checkpoint::{self, Extras, Pinned, Resumed};
use crate::emulator::Emulator;
use crate::frame::{Baseline, View};
use crate::history::{History, Text, Transcript};
use crate::modes::{Mode, Modes};
use crate::parser::{Input, Parser};
use crate::screen::{Screen, news};
use crate::store::{Blob, Root, Store};
use crate::{Signal, Size, input, text};

/// Looking at the screen takes `&mut self`, because output is held back until someone does.
pub struct Terminal {
    parser: Parser,
    emulator: Emulator,
    revision: u64,
    store: Store,
    checkpoint: Option<Pinned>,
    unsaved: bool,
    memo: Option<Blob>,
    /// The modes as the store has them.
    noted_modes: Modes,
}

impl Terminal {
    /// A terminal that lives on the heap. `history_limit` is in bytes of styled text.
    pub fn new(size: Size, history_limit: usize) -> Self {
        Self::open(Store::default(), size, history_limit).0
    }

    /// The terminal that `store` holds, at the size that it had, or else a new one of `size`.
    pub fn open(store: Store, size: Size, history_limit: usize) -> (Self, Resumed) {
        let (memo, size) = (store.root(Root::Memo), size.bounded());
        let (emulator, extras, checkpoint) = match checkpoint::read(&store, history_limit) {
            Some((emulator, extras, pinned)) => (emulator, extras, Some(pinned)),
            None => {
                let history = History::new(size.cols.into(), history_limit, store.clone());
                (Emulator::new(Screen::new(size, history)), Extras::default(), None)
            }
        };
        let resumed = Resumed { behind: store.is_behind(), unsent: extras.unsent };
        let noted_modes: Modes = serde_json::from_slice(&store.note()).unwrap_or_default();
        let (parser, revision) = (Parser::default(), extras.revision);
        let mut terminal =
            Self { parser, emulator, revision, store, checkpoint, unsaved: true, memo, noted_modes };
        terminal.emulator.set_private_mode(1049, terminal.noted_modes.alternate_screen);
        terminal.emulator.screen.modes = terminal.noted_modes.clone();
        terminal.parse(&extras.unfinished);
        if !resumed.unsent.is_empty() {
            // Otherwise a crash would have it sent again.
            terminal.checkpoint();
        }
        (terminal, resumed)
    }

    /// Takes a program's output, which may be cut anywhere.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.changed();
        self.parse(bytes);
        let screen = &mut self.emulator.screen;
        screen.anchor.take_if(|_| !(screen.modes.alternate_screen && self.noted_modes.alternate_screen));
        if screen.modes != self.noted_modes {
            self.noted_modes = screen.modes.clone();
            self.store.write_note(&serde_json::to_vec(&self.noted_modes).unwrap_or_default());
        }
    }

    fn parse(&mut self, bytes: &[u8]) {
        let mut input = Input::new(bytes);
        while let Some(token) = self.parser.next(&mut input) {
            self.emulator.perform(token);
        }
    }

    fn changed(&mut self) {
        self.revision += 1;
        self.unsaved = true;
        self.store.set_behind(true);
    }

    /// Starts again from a blank screen, with the same modes and history. For use after a panic.
    pub fn recover(&mut self) {
        self.changed();
        self.parser = Parser::default();
        self.emulator.screen.wipe();
    }

    pub fn size(&self) -> Size {
        self.emulator.screen.at.size
    }

    /// A size with no cells is ignored, and any other is [bounded](Size::bounded).
    pub fn resize(&mut self, size: Size) {
        if size.cols > 0 && size.rows > 0 && size.bounded() != self.size() {
            self.changed();
            self.emulator.screen.resize(size.bounded());
            self.emulator.announce_size();
        }
    }

    pub fn set_host(&mut self, host: &pb::HostTerminal) {
        self.emulator.set_host(host);
    }

    pub fn host(&self) -> &pb::HostTerminal {
        &self.emulator.host
    }

    /// This machine's name, which tells a local directory in OSC 7 from a remote one.
    pub fn set_hostname(&mut self, hostname: String) {
        self.emulator.hostname = hostname;
    }

    /// The width and height of a cell.
    pub fn cell_pixels(&self) -> (usize, usize) {
        self.emulator.cell_pixels()
    }

    /// Answers to queries, in order, to be written to the program.
    pub fn take_replies(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.emulator.outbox.replies)
    }

    pub fn take_signals(&mut self) -> Vec<Signal> {
        std::mem::take(&mut self.emulator.outbox.signals)
    }

    pub fn title(&self) -> &str {
        &self.emulator.window.title
    }

    /// The last progress report, as in [`Signal::Progress`]. Empty if there was none.
    pub fn progress(&self) -> &str {
        &self.emulator.window.progress
    }

    /// Whether the program is inside a synchronized update, so that the screen is half drawn.
    pub fn mid_update(&self) -> bool {
        self.emulator.mid_update
    }

    /// Gives up on a synchronized update that the program has not ended.
    pub fn end_update(&mut self) {
        self.emulator.mid_update = false;
    }

    /// Rises with anything that may have changed the screen.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn modes(&self) -> pb::ScreenModes {
        self.emulator.screen.modes.to_wire()
    }

    pub fn bracketed_paste(&self) -> bool {
        self.emulator.screen.modes.has(Mode::BracketedPaste)
    }

    pub fn history_range(&self) -> pb::HistoryRange {
        self.emulator.screen.history.range(self.emulator.screen.modes.alternate_screen)
    }

    pub fn cursor(&self) -> pb::Cursor {
        let Screen { at, modes, .. } = &self.emulator.screen;
        pb::Cursor {
            row: at.cursor.row as u32,
            col: at.cursor.col as u32,
            visible: modes.has(Mode::CursorVisible),
            shape: modes.cursor_shape.into(),
        }
    }

    /// What has changed since `baseline`. Inside a synchronized update, only a first frame is given.
    pub fn frame(&mut self, baseline: &mut Baseline) -> Option<pb::ScreenFrame> {
        if baseline.is_at(self.revision) || (self.mid_update() && !baseline.is_new()) {
            return None;
        }
        let frame = pb::ScreenFrame {
            revision: self.revision,
            size: Some(self.size().into()),
            cursor: Some(self.cursor()),
            modes: Some(self.modes()),
            history: Some(self.history_range()),
            ..Default::default()
        };
        let Emulator { screen, window, .. } = &mut self.emulator;
        let reverse_video = screen.modes.has(Mode::ReverseVideo);
        let view = View { frame, size: screen.at.size, palette: &window.palette, reverse_video };
        baseline.advance(view, screen.grid.look().iter())
    }

    /// The screen as plain text: a line for each row, without blanks at its end or blank rows below.
    pub fn screen_text(&mut self) -> String {
        let rows = self.emulator.screen.grid.look();
        let mut shown = String::with_capacity(rows.iter().map(|row| row.line.styled().len() + 1).sum());
        for row in rows {
            let start = shown.len();
            shown.extend(text::spans(row.line.styled()));
            shown.truncate(start + shown[start..].trim_ascii_end().len());
            shown.push('\n');
        }
        shown.truncate(shown.trim_end_matches('\n').len());
        shown.extend((!shown.is_empty()).then_some('\n'));
        shown
    }

    /// Every row of the screen, in the colours that the program named.
    pub fn screen_rows(&mut self) -> Vec<pb::Row> {
        let rows = self.emulator.screen.grid.look().iter().enumerate();
        rows.map(|(index, row)| text::wire_row(index, &row.line, row.wrapped)).collect()
    }

    /// A copy of what `source` names, for reading without holding up the terminal.
    pub fn transcript(&mut self, source: ReadSource) -> Transcript {
        let Emulator { screen, window, .. } = &mut self.emulator;
        let alone =
            screen.modes.alternate_screen || matches!(source, ReadSource::Visible | ReadSource::Detection);
        let mut transcript = screen.history.transcript(screen.grid.look(), alone);
        (transcript.revision, transcript.palette) = (self.revision, window.palette.clone());
        transcript
    }

    /// The last `lines` lines of `source`.
    pub fn read(&mut self, source: ReadSource, format: ReadFormat, lines: Option<u32>) -> Text {
        self.transcript(source).read(source, format, lines)
    }

    /// Appends the bytes for `event` in the program's present modes, if it wants any.
    pub fn encode(&self, event: &pb::Input, out: &mut Vec<u8>) {
        input::encode(event, &self.emulator.screen.modes, self.cell_pixels(), out);
    }

    /// Notes that `typed` is being sent as a command. What is shown so far is not its output.
    pub fn begin_command(&mut self, typed: &str) {
        news::begin_command(&mut self.emulator.screen, typed);
        self.unsaved = true;
    }

    /// Like [`Self::transcript`], but with only the last command's output for `find_line` to see.
    pub fn command_output(&mut self, source: ReadSource) -> Transcript {
        let alone = matches!(source, ReadSource::Visible | ReadSource::Detection);
        news::command_output(&mut self.emulator.screen, alone)
    }

    /// Starts or stops collecting lines for [`Self::take_new_lines`].
    pub fn collect_lines(&mut self, on: bool) {
        news::collect_lines(&mut self.emulator.screen, on);
    }

    /// The plain lines written since the last call, even if they are gone by now, each with a newline.
    /// The echo of a command is left out, and so is the cursor's line, which may be half written.
    pub fn take_new_lines(&mut self) -> String {
        news::take_new_lines(&mut self.emulator.screen)
    }

    /// The cursor's line, if it is new and cannot be an echo.
    pub fn unfinished_line(&mut self) -> Option<String> {
        news::unfinished_line(&mut self.emulator.screen)
    }

    /// Saves the terminal in its store, if it has changed since it was last saved.
    pub fn checkpoint(&mut self) {
        if self.unsaved {
            self.save(&[]);
        }
    }

    /// Saves the terminal with the input that its program has yet to take, and leaves the store alone.
    pub fn freeze(&mut self, unsent: &[u8]) {
        self.save(unsent);
        self.store.set_frozen(true);
    }

    /// Takes the store back. If another process has opened it, returns false: open it again.
    pub fn thaw(&mut self) -> bool {
        self.store.set_frozen(self.store.was_taken_over());
        self.save(&[]);
        !self.store.was_taken_over()
    }

    fn save(&mut self, unsent: &[u8]) {
        if !self.store.is_writable() {
            return;
        }
        let extras =
            Extras { revision: self.revision, unfinished: self.parser.unfinished(), unsent: unsent.into() };
        if let Some(pinned) = checkpoint::write(&mut self.emulator, extras, &self.store) {
            (self.checkpoint, self.unsaved) = (Some(pinned), false);
            self.store.set_behind(false);
        }
    }

    /// Whether the program seems to be one that draws its whole screen again after a resize.
    pub fn repaints_on_resize(&self) -> bool {
        let modes = &self.emulator.screen.modes;
        modes.alternate_screen || modes.has(Mode::FocusEvents) || !modes.has(Mode::CursorVisible)
    }

    /// Saves a few bytes of someone else's in the store, at once.
    pub fn keep_memo(&mut self, memo: &[u8]) {
        let blob = self.store.keep(memo);
        if self.store.commit(Root::Memo, &blob) {
            self.memo = Some(blob);
        }
    }

    pub fn memo(&self) -> &[u8] {
        self.memo.as_deref().unwrap_or_default()
    }

    /// Counts a part of history's rows after a resize. Returns false once that is done.
    pub fn count_history(&mut self) -> bool {
        let counted = self.emulator.screen.history.count_one();
        self.revision += u64::from(counted);
        counted
    }

    /// Compresses a part of history, in a fraction of a millisecond. Returns false once that is done.
    pub fn compress_history(&mut self) -> bool {
        let compressed = self.emulator.screen.history.compress_one();
        self.unsaved |= compressed;
        compressed
    }

    /// Gives back the memory that only a busy terminal needs.
    pub fn shrink(&mut self) {
        self.parser.shrink();
        self.store.release_free_pages();
    }
}
