//! A context menu.

use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;

use super::{Deed, Flow, Input, Layer, dismiss};
use crate::canvas::{Canvas, padded};
use crate::context::Context;
use crate::press::Press;
use crate::target::Target;
use crate::text;
use crate::widgets::{self, List};

pub struct Item {
    pub label: String,
    /// The keys that do the same.
    pub keys: String,
    pub deed: Deed,
}

pub struct Menu {
    at: Position,
    items: Vec<Item>,
    list: List,
}

impl Menu {
    pub fn new(at: Position, items: Vec<Item>) -> Self {
        Self { at, items, list: List::default() }
    }

    fn pick(&self, index: usize, cx: &mut Context) -> Flow {
        if let Some(item) = self.items.get(index) {
            (item.deed)(cx);
        }
        Flow::Close
    }
}

impl Layer for Menu {
    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        match input {
            Input::Key(Press::Enter, _) => return self.pick(self.list.chosen, cx),
            Input::Click(&Target::Item(index)) => return self.pick(index, cx),
            Input::Hover(&Target::Item(index)) => self.list.chosen = index,
            Input::Key(press, _) | Input::Wheel(press) if self.list.press(press, self.items.len()) => {}
            _ => return dismiss(input),
        }
        Flow::Keep
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        let theme = &cx.prefs.theme;
        let widths = self.items.iter().map(|item| text::width(&item.label) + text::width(&item.keys));
        let area =
            Rect::new(self.at.x, self.at.y, widths.max().unwrap_or(0) + 7, self.items.len() as u16 + 2);
        canvas.cursor = None;
        let inside = widgets::panel(canvas, area.clamp(canvas.area()), theme, theme.faint, "");
        for (row, index) in inside.rows().zip(self.list.window(self.items.len(), inside.height.into())) {
            if index == self.list.chosen {
                widgets::highlight(canvas, row, theme);
            }
            let Item { label, keys, .. } = &self.items[index];
            canvas.split_line(padded(row, 1), label.as_str().into(), keys.as_str().fg(theme.muted).into(), 0);
            canvas.target(row, Target::Item(index));
        }
    }

    fn hovers(&self) -> bool {
        true
    }
}
