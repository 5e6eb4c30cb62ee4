//! Asks before something that cannot be undone.

use super::{Deed, Flow, Input, Layer, dismiss};
use crate::canvas::{Canvas, below};
use crate::context::Context;
use crate::press::Press;
use crate::text;
use crate::widgets::{self, Hint};

pub struct Confirm {
    pub title: String,
    pub message: String,
    /// The word for going ahead.
    pub verb: &'static str,
    /// The key for it, besides `y`. A second question has no Enter, which may still be held from the first.
    pub key: Press,
    pub deed: Deed,
}

impl Layer for Confirm {
    fn shades(&self) -> bool {
        true
    }

    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        match input {
            Input::Key(press, _) if press == self.key || press == Press::Char('y') => {
                (self.deed)(cx);
                Flow::Close
            }
            Input::Key(Press::Char('n'), _) => Flow::Close,
            _ => dismiss(input),
        }
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        let theme = &cx.prefs.theme;
        let columns = widgets::dialog_columns(canvas, 52);
        let rows = text::wrap(&self.message, columns).len().min(20) as u16;
        let foot = [Hint::key(self.key, self.verb), Hint::key(Press::Escape, "cancel")];
        let area = widgets::dialog(canvas, theme, &self.title, (columns, rows + 1), &foot);
        widgets::paragraph(canvas, below(area, 1), &self.message, theme.text);
    }
}
