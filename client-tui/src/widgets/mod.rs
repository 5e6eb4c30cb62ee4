//! The parts that dialogs and bars are made of.

mod editor;
mod list;

use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};

pub use self::editor::{Editor, MAX_FIELD_BYTES};
pub use self::list::List;
use crate::canvas::{Canvas, after, line_width, padded, take_last_rows};
use crate::press::Press;
use crate::target::Target;
use crate::text;
use crate::theme::Theme;

/// A key and what it does. It is also a button, so that the mouse can do the same.
pub struct Hint {
    pub keys: String,
    pub label: String,
    pub target: Target,
}

impl Hint {
    pub fn new(keys: &str, label: &str) -> Self {
        Self { keys: keys.into(), label: label.into(), target: Target::Surface }
    }

    pub fn key(press: Press, label: &str) -> Self {
        let keys = match press {
            Press::Char(' ') => "space".into(),
            Press::Char(c) => c.into(),
            Press::Escape => "esc".into(),
            named => format!("{named:?}").to_lowercase(),
        };
        Self { keys, label: label.into(), target: Target::Press(press) }
    }
}

/// Draws as many hints as fit whole, always with the last, which is the way out.
pub fn hints(canvas: &mut Canvas, mut area: Rect, theme: &Theme, hints: &[Hint]) {
    let line = |hint: &Hint| {
        let keys = if hint.keys.is_empty() { String::new() } else { format!("{} ", hint.keys) };
        Line::from(vec![keys.fg(theme.subtext), hint.label.clone().fg(theme.muted)])
    };
    let gap = if area.width < 60 { 2 } else { 3 };
    let reserved = hints.last().map_or(0, |last| line_width(&line(last)) + gap);
    for (index, hint) in hints.iter().enumerate() {
        if index + 1 == hints.len() || line_width(&line(hint)).saturating_add(reserved) <= area.width {
            let used = canvas.line(area, line(hint));
            canvas.target(used, hint.target.clone());
            area = after(area, used.width + gap);
        }
    }
}

/// Draws a floating box and returns its inside.
pub fn panel(canvas: &mut Canvas, area: Rect, theme: &Theme, border: Color, title: &str) -> Rect {
    let area = area.intersection(canvas.area());
    canvas.cover(area, Style::new().fg(theme.text).bg(theme.panel));
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(border);
    let inside = block.inner(area);
    block.render(area, &mut canvas.buffer);
    if !title.is_empty() {
        canvas.line(padded(area, 1), format!(" {title} ").fg(theme.text).bold());
    }
    inside
}

/// Draws a box a little above the middle, with hints at its foot. Returns the room for `size` columns and rows.
pub fn dialog(canvas: &mut Canvas, theme: &Theme, title: &str, size: (u16, u16), foot: &[Hint]) -> Rect {
    let screen = canvas.area();
    let (width, height) = ((size.0 + 4).min(screen.width), size.1.saturating_add(4).min(screen.height));
    let area = Rect::new((screen.width - width) / 2, (screen.height - height) / 3, width, height);
    canvas.cursor = None;
    let mut inside = padded(panel(canvas, area, theme, theme.accent, title), 1);
    hints(canvas, take_last_rows(&mut inside, 1), theme, foot);
    take_last_rows(&mut inside, 1);
    inside
}

/// The columns that a dialog really gets when it asks for so many.
pub fn dialog_columns(canvas: &Canvas, wanted: u16) -> u16 {
    wanted.min(canvas.area().width.saturating_sub(4))
}

/// Marks a row as the chosen one of a list.
pub fn highlight(canvas: &mut Canvas, area: Rect, theme: &Theme) {
    canvas.tint(area, Style::new().bg(theme.selection));
}

pub fn rule(canvas: &mut Canvas, area: Rect, theme: &Theme) {
    canvas.line(area, "─".repeat(area.width.into()).fg(theme.border));
}

/// Wraps text into an area.
pub fn paragraph(canvas: &mut Canvas, area: Rect, content: &str, colour: Color) {
    let lines = text::wrap(content, area.width);
    for (row, line) in area.rows().zip(&lines) {
        let is_cut = row.bottom() == area.bottom() && lines.len() > area.height.into();
        canvas.line(row, format!("{line}{}", if is_cut { "…" } else { "" }).fg(colour));
    }
}
