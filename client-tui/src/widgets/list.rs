//! The choice and scroll position of a list.

use std::cell::Cell;
use std::ops::Range;

use crate::press::Press;

#[derive(Default)]
pub struct List {
    pub chosen: usize,
    /// Only drawing knows the height, so it moves this.
    first: Cell<usize>,
}

impl List {
    /// Returns whether the key was one that moves in a list.
    pub fn press(&mut self, press: Press, length: usize) -> bool {
        let last = length.saturating_sub(1);
        self.chosen = match press {
            Press::Up | Press::Ctrl('p') | Press::Char('k') => self.chosen.saturating_sub(1),
            Press::Down | Press::Ctrl('n') | Press::Char('j') => self.chosen + 1,
            Press::PageUp => self.chosen.saturating_sub(10),
            Press::PageDown => self.chosen + 10,
            Press::Home => 0,
            Press::End => last,
            _ => return false,
        }
        .min(last);
        true
    }

    /// The items to draw when there is room for so many, the chosen one among them.
    pub fn window(&self, length: usize, room: usize) -> Range<usize> {
        let first = self.first.get().max((self.chosen + 1).saturating_sub(room)).min(self.chosen);
        self.first.set(first.min(length.saturating_sub(room)));
        self.first.get()..(self.first.get() + room).min(length)
    }
}
