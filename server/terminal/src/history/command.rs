//! Tells the output of the last command from older text, and from the command's own echo.
//!
//! On the screen, each row says whether it is fresh. In history, fresh lines are those from one
//! number on, less a few.

use serde::{Deserialize, Serialize};

const MAX_OLD_LINES: usize = 2048;
const MAX_ECHOES: usize = 256;
/// An echo is known by this much of its end, because its start may have scrolled away.
const ECHO_CHARS: usize = 64;
/// A plain echo comes at once, so it is looked for in only this many lines more than were sent.
const ECHO_WINDOW: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Command {
    /// The first fresh line in history.
    first_line: Option<u64>,
    /// Later lines that are not fresh, in order.
    old_lines: Vec<u64>,
    echoes: Vec<Echo>,
    window: usize,
    /// A line editor has let go of the terminal on the line that is about to end, as zsh does.
    pub just_edited: bool,
}

/// A line that was typed and may yet be shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Echo {
    /// Without white space, which line editors add at will.
    text: String,
    /// The tty has echoed it. If it was typed ahead, a line editor will show it once more.
    shown: bool,
}

impl Command {
    pub fn begin(&mut self, typed: &str) {
        (self.first_line, self.old_lines, self.just_edited) = (None, Vec::new(), false);
        if self.window == 0 {
            self.echoes.clear();
        }
        for line in typed.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).take(MAX_ECHOES) {
            let mut end: Vec<char> = line.chars().rev().filter(is_inked).take(ECHO_CHARS).collect();
            end.reverse();
            self.echoes.push(Echo { text: String::from_iter(end), shown: false });
        }
        self.echoes.drain(..self.echoes.len().saturating_sub(MAX_ECHOES));
        self.window = self.echoes.len() + ECHO_WINDOW;
    }

    /// `editing` is whether a line editor has the terminal, which bracketed paste gives away.
    #[inline]
    pub fn awaits_echo(&self, editing: bool) -> bool {
        !self.echoes.is_empty() && (editing || self.just_edited || self.window > 0)
    }

    /// Whether `line`, which has just ended, is an echo.
    pub fn take_echo(&mut self, line: &str, editing: bool) -> bool {
        self.window = self.window.saturating_sub(1);
        let editing = std::mem::take(&mut self.just_edited) || editing;
        let line: String = line.chars().filter(is_inked).collect();
        let shows = |echo: &Echo| match echo.shown && !editing {
            false => line.contains(&echo.text),
            true => line.strip_suffix(&echo.text).is_some_and(|prompt| prompt.ends_with(['$', '#', '%'])),
        };
        let Some(index) = self.echoes.iter().position(shows) else { return false };
        if editing || std::mem::replace(&mut self.echoes[index].shown, true) {
            self.echoes.remove(index);
        }
        true
    }

    /// Whether `line`, which has not ended, may be an echo or the first part of one.
    pub fn may_be_echo(&self, line: &str, editing: bool) -> bool {
        let line: String = line.chars().filter(is_inked).collect();
        let at_once = self.window >= self.echoes.len() + ECHO_WINDOW;
        self.echoes.iter().filter(|echo| editing || !echo.shown).any(|echo| {
            let mut starts = echo.text.char_indices().skip(1).map(|(end, _)| &echo.text[..end]);
            let cut_short = echo.text.chars().count() == ECHO_CHARS;
            line.contains(&echo.text)
                || ((at_once || echo.shown) && starts.any(|start| line.ends_with(start)))
                || (at_once && cut_short)
        })
    }

    /// Takes note of a row that is about to go to history, as a part of `line`.
    #[inline]
    pub fn note_row(&mut self, fresh: bool, line: u64, begins_line: bool) {
        if fresh {
            self.first_line.get_or_insert(line);
            self.old_lines.pop_if(|old| *old == line);
        } else if begins_line {
            self.discount(line);
        }
    }

    /// Notes that `line`, the last in history, is not fresh.
    pub fn discount(&mut self, line: u64) {
        if self.covers(line) && self.old_lines.len() < MAX_OLD_LINES {
            self.old_lines.push(line);
        }
    }

    pub fn covers(&self, line: u64) -> bool {
        self.first_line.is_some_and(|first| line >= first) && self.old_lines.binary_search(&line).is_err()
    }

    pub fn first_line(&self) -> Option<u64> {
        self.first_line
    }

    /// Forgets the last line of history, which returns to the screen. Says whether it is fresh.
    pub fn take_back(&mut self, line: u64) -> bool {
        let fresh = self.covers(line);
        self.old_lines.pop_if(|old| *old == line);
        self.first_line.take_if(|first| *first >= line);
        fresh
    }
}

fn is_inked(c: &char) -> bool {
    !c.is_whitespace() && !c.is_control()
}
