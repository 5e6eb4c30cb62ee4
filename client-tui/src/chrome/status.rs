//! The line under the panes: the mode and its keys, or the state of the link.

use herdr_sdk::config::Action;
use ratatui::style::Style;
use ratatui::style::Stylize;
use ratatui::text::Span;

use super::Regions;
use crate::canvas::{Canvas, after};
use crate::context::Context;
use crate::fleet::Connection;
use crate::layers::Mode;
use crate::target::Target;
use crate::widgets::{self, Hint};

pub fn draw(canvas: &mut Canvas, regions: &Regions, cx: &Context, mode: Option<Mode>) {
    let theme = &cx.prefs.theme;
    let lost = match &cx.fleet.shown().connection {
        Connection::Down(cause) => Some(cause),
        _ => None,
    };
    // A screen with no status line lends a row only when there is something to say.
    if regions.status.is_empty() && mode.is_none() && lost.is_none() {
        return;
    }
    let row = regions.prompt();
    canvas.cover(row, Style::new().bg(theme.sidebar));
    let mut badge = |name: &str, colour| {
        let used = canvas.line(row, Span::styled(format!(" {name} "), theme.badge(colour)));
        after(row, used.width + 1)
    };
    if let Some(mode) = mode {
        let rest = badge(mode.name, theme.accent);
        widgets::hints(canvas, rest, theme, &mode.hints);
    } else if let Some(cause) = lost {
        let rest = badge("RECONNECTING", theme.red);
        canvas.line(
            rest,
            format!("{} is offline, so typing is dropped · {cause}", cx.fleet.shown().name).fg(theme.subtext),
        );
    } else {
        widgets::hints(canvas, after(row, 1), theme, &resting_hints(cx, regions));
    }
}

fn resting_hints(cx: &Context, regions: &Regions) -> Vec<Hint> {
    let mut hints = vec![cx.prefs.hint(Action::Help, "keys"), cx.prefs.hint(Action::Inbox, "inbox")];
    if regions.narrow {
        let panes = cx.fleet.shown().layout().map_or(&[][..], |layout| &layout.panes);
        if let Some(index) = panes.iter().position(|pane| pane.focused).filter(|_| panes.len() > 1) {
            let label = format!("pane {}/{}", index + 1, panes.len());
            hints.push(Hint { keys: String::new(), label, target: Target::Action(Action::CyclePaneNext) });
        }
    } else if regions.status.width >= 64 && !cx.fleet.waiting().is_empty() {
        hints.push(cx.prefs.hint(Action::NextAttention, "next waiting"));
    }
    hints
}
