//! The column of workspaces and agents.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use herdr_sdk::config::{Action, Ui};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;

use super::entries::{self, Entry};
use super::{COMPACT_WIDTH, words};
use crate::canvas::{Canvas, after, below, padded, take_last_rows, take_rows};
use crate::context::Context;
use crate::fleet::Place;
use crate::target::Target;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Workspaces,
    Agents,
}

#[derive(Default)]
pub struct Sidebar {
    pub collapsed: bool,
    /// Set by dragging its edge.
    pub dragged_width: Option<u16>,
    /// The workspaces whose worktrees are hidden.
    pub folded: HashSet<Place>,
    scrolls: [Scroll; 2],
}

/// Only drawing knows how much fits, so it moves these.
#[derive(Default)]
struct Scroll {
    first: Cell<usize>,
    /// The entry that was last brought into view; the wheel may since have moved it out.
    revealed: RefCell<Option<Place>>,
}

impl Sidebar {
    pub fn new(collapsed: bool) -> Self {
        Self { collapsed, ..Self::default() }
    }

    pub fn width(&self, ui: &Ui) -> u16 {
        self.dragged_width.unwrap_or(ui.sidebar_width).min(ui.sidebar_max_width).max(ui.sidebar_min_width)
    }

    pub fn scroll(&self, section: Section, entries: isize) {
        self.scrolls[section as usize].first.update(|first| first.saturating_add_signed(entries));
    }

    pub fn toggle_fold(&mut self, place: &Place) {
        if !self.folded.remove(place) {
            self.folded.insert(place.clone());
        }
    }

    /// `cursor` is the entry that the keys are on, while they move here.
    pub fn draw(&self, canvas: &mut Canvas, whole: Rect, cx: &Context, cursor: Option<&Place>) {
        let theme = &cx.prefs.theme;
        canvas.fill(whole, Style::new().fg(theme.text).bg(theme.sidebar));
        canvas.target(whole, Target::Section(Section::Workspaces));
        let compact = whole.width <= COMPACT_WIDTH;
        let mut area = whole;
        if whole.width < canvas.area().width {
            let edge = after(whole, whole.width.saturating_sub(1));
            area.width -= edge.width;
            for at in edge.positions() {
                canvas.symbol(at.x, at.y, "│", theme.border.into());
            }
            canvas.target(edge, Target::SidebarEdge);
        }
        let (header, footer) = (take_rows(&mut area, 1), take_last_rows(&mut area, 1));
        area = below(area, u16::from(area.height > 10));
        if compact {
            let used = canvas.line(footer, " » ".fg(theme.muted));
            canvas.target(used, Target::Action(Action::ToggleSidebar));
            canvas.line(header, " ≡".fg(theme.muted));
            canvas.target(header, Target::MainMenu);
        } else {
            draw_header(canvas, after(header, 1), cx);
            draw_footer(canvas, footer, cx);
        }

        let rows = &cx.prefs.config.ui.sidebar;
        let workspaces = entries::workspaces(cx, compact);
        let agents = entries::agents(cx, compact);
        // No more entries can show than there are rows.
        let needs = |entries: &[Entry], gap: u16| {
            entries
                .iter()
                .take(usize::from(whole.height))
                .fold(0u16, |sum, entry| sum.saturating_add(entry.height() + gap))
                .saturating_sub(gap)
        };
        let (spaces_gap, agents_gap) =
            if compact { (0, 0) } else { (rows.spaces.row_gap, rows.agents.row_gap) };
        let for_agents = if agents.is_empty() { 0 } else { needs(&agents, agents_gap).saturating_add(2) };
        let share = area.height.saturating_sub(for_agents).max(area.height * 2 / 5);
        let top = take_rows(&mut area, needs(&workspaces, spaces_gap).min(share));
        self.draw_section(canvas, top, cx, (Section::Workspaces, spaces_gap), workspaces, cursor);
        if !agents.is_empty() {
            canvas.target(area, Target::Section(Section::Agents));
            let heading = padded(below(take_rows(&mut area, 2), 1), 1);
            canvas.line(heading, if compact { "──".fg(theme.border) } else { "agents".fg(theme.faint) });
            self.draw_section(canvas, area, cx, (Section::Agents, agents_gap), agents, cursor);
        }
    }

    fn draw_section(
        &self,
        canvas: &mut Canvas,
        mut area: Rect,
        cx: &Context,
        (section, gap): (Section, u16),
        entries: Vec<Entry>,
        cursor: Option<&Place>,
    ) {
        let (theme, scroll) = (&cx.prefs.theme, &self.scrolls[section as usize]);
        // The first entry to show, if the view is to end with this one.
        let first_for = |last: usize, room: u16| {
            let mut used = 0u16;
            let fitting = entries[..=last].iter().rev().take_while(|entry| {
                used = used.saturating_add(entry.height() + gap);
                used <= room + gap
            });
            last + 1 - fitting.count().max(1)
        };
        let Some(last) = entries.len().checked_sub(1) else { return };
        let overflows = first_for(last, area.height) > 0 && area.height > 2;
        let more = take_last_rows(&mut area, overflows.into());
        let wanted = entries.iter().position(|entry| {
            entry
                .place
                .as_ref()
                .is_some_and(|place| cursor.map_or(cx.fleet.is_here(place), |cursor| cursor == place))
        });
        let wanted_place = wanted.and_then(|index| entries[index].place.clone());
        if let Some(index) = wanted.filter(|_| *scroll.revealed.borrow() != wanted_place) {
            scroll.first.update(|first| first.clamp(first_for(index, area.height), index));
        }
        scroll.revealed.replace(wanted_place);
        scroll.first.update(|first| first.min(first_for(last, area.height)));

        let (first, total) = (scroll.first.get(), entries.len());
        let mut end = first;
        for entry in entries.into_iter().skip(first) {
            if area.height < entry.height() && end > first {
                break;
            }
            let block = take_rows(&mut area, entry.height());
            take_rows(&mut area, gap);
            end += 1;
            if let Some(place) = &entry.place {
                if cursor == Some(place) {
                    canvas.tint(block, Style::new().bg(theme.selection));
                    canvas.line(block, "›".fg(theme.accent).bold());
                } else if cx.fleet.is_here(place) {
                    canvas.tint(block, Style::new().bg(theme.active_row));
                    block.rows().for_each(|row| _ = canvas.line(row, "▎".fg(theme.accent)));
                }
                canvas.target(block, Target::Entry(place.clone()));
            }
            entry.draw(canvas, block, cx);
        }
        let arrows = [("↑", first), ("↓", total - end)].into_iter().filter(|&(_, count)| count > 0);
        let counts: Vec<_> = arrows.map(|(arrow, count)| format!("{arrow}{count}")).collect();
        canvas.line(after(more, 1), counts.join(" ").fg(theme.faint));
    }
}

fn draw_header(canvas: &mut Canvas, area: Rect, cx: &Context) {
    let theme = &cx.prefs.theme;
    let summary = words::summary(cx, area.width);
    let calm = Line::from("herdr".fg(theme.muted).bold());
    canvas.line(area, if summary.spans.is_empty() { calm } else { summary });
    canvas.target(area, Target::Action(Action::Inbox));
}

fn draw_footer(canvas: &mut Canvas, area: Rect, cx: &Context) {
    let theme = &cx.prefs.theme;
    let collapse = canvas.line_right(area, " « ".fg(theme.muted));
    canvas.target(collapse, Target::Action(Action::ToggleSidebar));
    let mut rest = Rect { width: area.width - collapse.width, ..area };
    for (sign, label, target) in
        [("+", "agent", Target::Action(Action::NewAgent)), ("≡", "menu", Target::MainMenu)]
    {
        let used =
            canvas.line(rest, vec![format!(" {sign} ").fg(theme.subtext), label.fg(theme.muted), " ".into()]);
        canvas.target(used, target);
        rest = after(rest, used.width);
    }
}
