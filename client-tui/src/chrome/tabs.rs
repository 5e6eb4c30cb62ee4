//! The tab bar. On a narrow screen it also stands in for the sidebar.

use herdr_sdk::config::{Action, StatusEntry};
use herdr_sdk::v1::{AgentStatus, Tab};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;

use super::{Regions, words};
use crate::canvas::{Canvas, after, line_width};
use crate::context::Context;
use crate::fleet::Place;
use crate::target::Target;

const MAX_TAB_WIDTH: u16 = 28;
/// The room that `‹`, `›` and `+` need.
const CONTROLS_WIDTH: u16 = 7;

pub fn draw(canvas: &mut Canvas, regions: &Regions, cx: &Context) {
    let (theme, mut area) = (&cx.prefs.theme, regions.tabs);
    canvas.fill(area, Style::new().fg(theme.text).bg(theme.sidebar));
    canvas.target(area, Target::MainMenu);
    let right = if regions.sidebar.is_empty() { draw_summary(canvas, area, cx) } else { 0 };
    area.width -= right;
    if regions.sidebar.is_empty() {
        let here =
            cx.fleet.here().map(|here| cx.fleet.qualified(here.server, cx.fleet.workspace_label(&here)));
        let line = vec![" ≡ ".fg(theme.accent), here.unwrap_or_default().bold(), " ".into()];
        let used = canvas.line(Rect { width: area.width / 2, ..area }, line);
        canvas.target(used, Target::Action(Action::WorkspacePicker));
        area = after(area, used.width);
    }
    if !regions.narrow {
        let half = after(area, area.width / 2);
        let values = cx.status_values.line(canvas, cx);
        area.width -= canvas.line_right(half, values).width;
    }
    draw_tabs(canvas, area, cx);
}

fn draw_summary(canvas: &mut Canvas, area: Rect, cx: &Context) -> u16 {
    let mut summary = words::summary(cx, 0);
    summary.extend((!summary.spans.is_empty()).then(|| " ".into()));
    let used = canvas.line_right(area, summary);
    canvas.target(used, Target::Action(Action::Inbox));
    used.width
}

fn draw_tabs(canvas: &mut Canvas, mut area: Rect, cx: &Context) {
    let (theme, server) = (&cx.prefs.theme, cx.fleet.shown());
    let Some(layout) = server.layout() else { return };
    let tabs = server.tabs_of(&layout.workspace_id);
    let active = tabs.iter().position(|tab| tab.tab_id == layout.tab_id).unwrap_or(0);
    let mut labels: Vec<_> =
        tabs.iter().enumerate().map(|(index, tab)| label(cx, tab, index, index == active)).collect();
    if let Some(label) = labels
        .get_mut(active)
        .filter(|_| layout.zoomed && !cx.prefs.config.ui.tab_bar_right.0.contains(&StatusEntry::Zoom))
    {
        label.push_span("zoom ".fg(theme.yellow).not_bold());
    }
    let room = area.width.saturating_sub(CONTROLS_WIDTH).max(1);
    let widths: Vec<_> = labels.iter().map(|label| line_width(label).min(MAX_TAB_WIDTH).min(room)).collect();
    let fits = |first: usize, last: usize| {
        widths[first..=last].iter().map(|&w| u32::from(w)).sum::<u32>() <= room.into()
    };
    let first = (0..tabs.len().min(active + 1)).find(|&first| fits(first, active)).unwrap_or(active);
    let end = (active..tabs.len()).find(|&last| !fits(first, last)).unwrap_or(tabs.len());
    let mut button = |line: Line, width: u16, target: Target| {
        let used = canvas.line(Rect { width: width.min(area.width), ..area }, line);
        canvas.target(used, target);
        area = after(area, used.width);
    };
    let tab_target = |index: usize| Target::Tab(Place::tab(cx.fleet.active, &tabs[index].tab_id));
    if first > 0 {
        button(" ‹".fg(theme.muted).into(), 2, tab_target(first - 1));
    }
    for (index, label) in labels.into_iter().enumerate().take(end).skip(first) {
        button(label, widths[index], tab_target(index));
    }
    if end < tabs.len() {
        button("› ".fg(theme.muted).into(), 2, tab_target(end));
    }
    button(" + ".fg(theme.muted).into(), 3, Target::Action(Action::NewTab));
}

fn label(cx: &Context, tab: &Tab, index: usize, active: bool) -> Line<'static> {
    let theme = &cx.prefs.theme;
    let number = (index + 1).to_string();
    let mut line = Line::from(format!(" {number} ").fg(if active { theme.accent } else { theme.muted }));
    line.extend((tab.label != number).then(|| format!("{} ", tab.label).into()));
    if matches!(tab.agent_status(), AgentStatus::Blocked | AgentStatus::Done | AgentStatus::Working) {
        line.extend([cx.prefs.mark(tab.agent_status()).not_bold(), " ".into()]);
    }
    line.style(if active {
        Style::new().fg(theme.text).bg(theme.selection).bold()
    } else {
        theme.muted.into()
    })
}
