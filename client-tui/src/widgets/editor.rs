//! A text field, with the keys of a shell's line editor.

use herdr_sdk::proto::text::is_unsafe;
use herdr_sdk::v1::CursorShape;
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use unicode_segmentation::UnicodeSegmentation;

use crate::canvas::{Canvas, Cursor, below};
use crate::press::Press;
use crate::text;
use crate::theme::Theme;

pub const MAX_FIELD_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Editor {
    text: String,
    /// In bytes, on a cluster's edge.
    cursor: usize,
    multiline: bool,
}

impl Editor {
    pub fn with_text(text: &str) -> Self {
        let mut editor = Self::default();
        editor.insert(text);
        editor
    }

    pub fn multiline() -> Self {
        Self { multiline: true, ..Self::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// False, with nothing inserted, if the field would pass [`MAX_FIELD_BYTES`].
    pub fn insert(&mut self, text: &str) -> bool {
        let fits = self.text.len() + text.len() <= MAX_FIELD_BYTES;
        if fits {
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            let kept = text.chars().filter_map(|c| match c {
                '\n' | '\t' => Some(if self.multiline { c } else { ' ' }),
                _ => (!is_unsafe(c)).then_some(c),
            });
            let kept: String = kept.collect();
            self.text.insert_str(self.cursor, &kept);
            self.cursor += kept.len();
        }
        fits
    }

    /// Returns whether the key was one of the editor's.
    pub fn press(&mut self, press: Press) -> bool {
        let (before, after) = self.text.split_at(self.cursor);
        let previous = before.grapheme_indices(true).next_back().map_or(0, |(offset, _)| offset);
        let next = self.cursor + after.graphemes(true).next().map_or(0, str::len);
        let word_start = before.trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len();
        let word_end =
            self.text.len() - after.trim_start().trim_start_matches(|c: char| !c.is_whitespace()).len();
        match press {
            Press::Char(c) => _ = self.insert(c.encode_utf8(&mut [0; 4])),
            Press::NewLine | Press::Ctrl('j') if self.multiline => _ = self.insert("\n"),
            Press::Left | Press::Ctrl('b') => self.cursor = previous,
            Press::Right | Press::Ctrl('f') => self.cursor = next,
            Press::Alt('b') => self.cursor = word_start,
            Press::Alt('f') => self.cursor = word_end,
            Press::Home | Press::Ctrl('a') => self.cursor = 0,
            Press::End | Press::Ctrl('e') => self.cursor = self.text.len(),
            Press::Backspace | Press::Ctrl('h') => self.delete(previous, self.cursor),
            Press::Delete | Press::Ctrl('d') => self.delete(self.cursor, next),
            Press::Ctrl('w') => self.delete(word_start, self.cursor),
            Press::Ctrl('u') => self.delete(0, self.cursor),
            Press::Ctrl('k') => self.delete(self.cursor, self.text.len()),
            _ => return false,
        }
        true
    }

    fn delete(&mut self, start: usize, end: usize) {
        self.text.replace_range(start..end, "");
        self.cursor = start;
    }

    /// Draws the part around the cursor, or the placeholder while there is no text.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect, theme: &Theme, placeholder: &str, focused: bool) {
        if area.width < 2 || area.height == 0 {
            return;
        }
        let (lines, cursor) = self.lay_out(area);
        let hidden = (cursor.y + 1).saturating_sub(area.height);
        for (row, line) in area.rows().zip(lines.iter().skip(hidden.into())) {
            canvas.line(row, line.as_str().fg(theme.text));
        }
        if self.text.is_empty() {
            canvas.line(area, placeholder.fg(theme.muted));
        }
        if focused {
            let at = Position::new(area.x + cursor.x, below(area, cursor.y - hidden).y);
            canvas.cursor = Some(Cursor { at, shape: CursorShape::BlinkingBar, visible: true });
        }
    }

    /// The rows of text, and the cursor's place among them. A field of one row slides sideways.
    fn lay_out(&self, area: Rect) -> (Vec<String>, Position) {
        let room = area.width - 1;
        // No more of a long text is measured than could be seen.
        let reach = usize::from(area.width) * usize::from(area.height) * 4;
        let mut start = self.text.ceil_char_boundary(self.cursor.saturating_sub(reach) / 1024 * 1024);
        let end = self.text.floor_char_boundary(self.cursor + reach);
        let shown = |cluster| match cluster {
            "\n" => "↵",
            "\t" => " ",
            _ => cluster,
        };
        if area.height == 1 {
            let mut used = 0;
            let fitting =
                self.text[..self.cursor].grapheme_indices(true).rev().take_while(|&(_, cluster)| {
                    used += text::width(shown(cluster));
                    used < room
                });
            start = fitting.last().map_or(self.cursor, |(offset, _)| offset);
        }
        let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0);
        let mut cursor = Position::ORIGIN;
        for (offset, cluster) in self.text[start..end].grapheme_indices(true) {
            let breaks = cluster == "\n" && area.height > 1;
            let width = if breaks { 0 } else { text::width(shown(cluster)) };
            if breaks || used + width > room {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            line.extend((!breaks).then_some(shown(cluster)));
            used += width;
            if start + offset < self.cursor {
                cursor = Position::new(used, lines.len().min(u16::MAX as usize - 1) as u16);
            }
        }
        lines.push(line);
        (lines, cursor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_go_by_clusters_and_words() {
        let mut editor = Editor::with_text("one two\x1b\ne\u{301}");
        editor.press(Press::Backspace);
        assert_eq!(editor.text(), "one two ");
        for press in [Press::Ctrl('w'), Press::Home, Press::Char('>')] {
            editor.press(press);
        }
        assert_eq!(editor.text(), ">one ");
    }
}
