//! Messages that show for a moment in a corner.

use std::fmt::Display;
use std::time::Duration;

use herdr_sdk::config::ToastPosition;
use herdr_sdk::proto::text::one_line;
use herdr_sdk::v1::{AgentStatus, Corner};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use tokio::time::Instant;

use super::Regions;
use crate::canvas::{Canvas, below, padded};
use crate::context::Context;
use crate::fleet::Place;
use crate::target::Target;
use crate::{text, widgets};

const MAX_TOASTS: usize = 3;
const TOAST_LIFE: Duration = Duration::from_secs(8);
const NOTE_LIFE: Duration = Duration::from_millis(1500);
const TEXT_WIDTH: u16 = 42;

#[derive(Default)]
pub struct Toast {
    pub title: String,
    pub body: String,
    /// The state that it announces, which gives its mark and colour.
    pub status: Option<AgentStatus>,
    pub is_error: bool,
    pub corner: Corner,
    /// Where a click goes.
    pub place: Option<Place>,
}

#[derive(Default)]
pub struct Toasts {
    shown: Vec<(u64, Instant, Toast)>,
    next_id: u64,
    /// A word or two about what the user just did.
    note: Option<(Instant, String)>,
    /// The place of the last notification, which outlives its toast.
    pub last_place: Option<Place>,
}

impl Toasts {
    pub fn show(&mut self, toast: Toast) {
        self.shown.retain(|(.., old)| (&old.title, &old.body) != (&toast.title, &toast.body));
        self.next_id += 1;
        self.shown.push((self.next_id, Instant::now() + TOAST_LIFE, toast));
        self.shown.drain(..self.shown.len().saturating_sub(MAX_TOASTS));
    }

    pub fn error(&mut self, error: &dyn Display) {
        self.show(Toast { body: one_line(&error.to_string(), 400), is_error: true, ..Toast::default() });
    }

    pub fn note(&mut self, text: String) {
        self.note = Some((Instant::now() + NOTE_LIFE, text));
    }

    pub fn dismiss(&mut self, id: u64) -> Option<Toast> {
        let index = self.shown.iter().position(|(shown, ..)| *shown == id)?;
        Some(self.shown.remove(index).2)
    }

    /// Drops those whose time is up, and those that are no longer news.
    pub fn prune(&mut self, is_stale: impl Fn(&Toast) -> bool) {
        let now = Instant::now();
        self.shown.retain(|(_, end, toast)| *end > now && !is_stale(toast));
        self.note.take_if(|(end, _)| *end <= now);
    }

    pub fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        let (theme, room) = (&cx.prefs.theme, padded(Regions::of(cx).panes, 1));
        let mut stacked = [0u16; 6];
        for (id, end, toast) in self.shown.iter().rev() {
            canvas.expire_in(end.duration_since(Instant::now()));
            let colour = toast
                .status
                .map_or(if toast.is_error { theme.red } else { theme.accent }, |s| theme.status(s));
            let mut title =
                Line::from_iter(toast.status.into_iter().flat_map(|s| [cx.prefs.mark(s), " ".into()]));
            title.push_span(toast.title.as_str().bold());
            let width = TEXT_WIDTH.min(room.width.saturating_sub(4));
            let title_rows = u16::from(!toast.title.is_empty());
            let body_rows =
                text::wrap(&toast.body, width).len().min(if toast.status.is_some() { 2 } else { 10 });
            let (width, height) = (width + 4, title_rows + body_rows as u16 + 2);

            let position = match toast.corner {
                Corner::TopLeft => ToastPosition::TopLeft,
                Corner::TopRight => ToastPosition::TopRight,
                Corner::BottomLeft => ToastPosition::BottomLeft,
                Corner::BottomRight => ToastPosition::BottomRight,
                Corner::Unspecified => cx.prefs.config.ui.toast.herdr.position,
            };
            let area = place(room, position, (width, height), stacked[position as usize]);
            // An agent's state is in the sidebar too, so it need not get in a dialog's way.
            if toast.status.is_some() && canvas.is_covered(area) {
                continue;
            }
            stacked[position as usize] += height;
            let inside = padded(widgets::panel(canvas, area, theme, colour, ""), 1);
            canvas.line(inside, title);
            let text_colour = if toast.is_error { theme.text } else { theme.subtext };
            widgets::paragraph(canvas, below(inside, title_rows), &toast.body, text_colour);
            canvas.target(area, Target::Toast(*id));
        }
        if let Some((end, note)) = &self.note {
            let area = place(
                room,
                cx.prefs.config.ui.toast.clipboard.position,
                (text::width(note).saturating_add(2), 1),
                0,
            );
            canvas.cover(area, Style::new().fg(theme.text).bg(theme.selection));
            canvas.line(padded(area, 1), note.as_str());
            canvas.expire_in(end.duration_since(Instant::now()));
        }
    }
}

/// `taken` is the rows that earlier toasts have taken there.
fn place(room: Rect, position: ToastPosition, (width, height): (u16, u16), taken: u16) -> Rect {
    use ToastPosition::*;
    let width = width.min(room.width);
    let x = match position {
        TopLeft | BottomLeft => 0,
        TopCenter | BottomCenter => (room.width - width) / 2,
        TopRight | BottomRight => room.width - width,
    };
    let y = if matches!(position, TopLeft | TopCenter | TopRight) {
        taken
    } else {
        room.height.saturating_sub(taken + height)
    };
    Rect::new(room.x + x, room.y + y, width, height)
}
