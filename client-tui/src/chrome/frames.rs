//! What surrounds panes: borders, titles, dividers and scrollbars.

use std::collections::HashMap;
use std::ops::Range;

use herdr_sdk::v1::{AgentStatus, SplitDirection, TabLayout};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;

use super::panes::{Placed, on_screen};
use crate::canvas::Canvas;
use crate::context::Context;
use crate::fleet::{Place, Spot};
use crate::screen::Screen;
use crate::target::Target;

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;
/// By the sum of the directions in which a line leaves the cell.
const LINES: [&str; 16] = [" ", "│", "│", "│", "─", "╯", "╮", "┤", "─", "╰", "╭", "├", "─", "┴", "┬", "┼"];

pub fn draw(canvas: &mut Canvas, room: Rect, cx: &Context, panes: &[Placed]) {
    let (ui, theme) = (&cx.prefs.config.ui, &cx.prefs.theme);
    let Some(layout) = cx.fleet.shown().layout().filter(|_| panes.len() > 1) else { return };
    let tab = on_screen(layout.area.unwrap_or_default(), room);
    let visible = tab.intersection(room);
    if ui.pane_borders {
        // Neighbours that share a divider add their lines up to the right junction.
        let mut cells: HashMap<Position, (u8, bool)> = HashMap::new();
        for pane in panes {
            let open_right = !ui.pane_outer_borders && pane.content.right() + 1 >= tab.right();
            for (at, lines) in outline(pane.content, open_right).filter(|(at, _)| visible.contains(*at)) {
                let cell = cells.entry(at).or_default();
                *cell = (cell.0 | lines, cell.1 || pane.focused);
            }
        }
        for (at, (lines, focused)) in cells {
            let colour = if focused { theme.accent } else { theme.border };
            canvas.symbol(at.x, at.y, LINES[usize::from(lines)], colour.into());
        }
        for pane in panes {
            let frame = pane.content.outer(ratatui::layout::Margin::new(1, 1)).intersection(visible);
            canvas.target(frame, Target::Frame(Place::pane(cx.fleet.active, pane.pane_id)));
            if frame.y < pane.content.y {
                let row = Rect { y: frame.y, height: 1, ..pane.content };
                canvas.line(row.intersection(visible), title(cx, pane));
            }
        }
    }
    target_dividers(canvas, room, layout);
}

/// The cells around a rectangle, each with its lines. Those left of or above the screen are left out.
fn outline(inside: Rect, open_right: bool) -> impl Iterator<Item = (Position, u8)> {
    let (left, top) = (i32::from(inside.x) - 1, i32::from(inside.y) - 1);
    let (right, bottom) = (i32::from(inside.right()), i32::from(inside.bottom()));
    let across = (left + 1..right).flat_map(move |x| [(x, top, LEFT | RIGHT), (x, bottom, LEFT | RIGHT)]);
    let side = move |x, inward| {
        let corners = [(x, top, DOWN | inward), (x, bottom, UP | inward)];
        (top + 1..bottom).map(move |y| (x, y, UP | DOWN)).chain(corners)
    };
    let cells = across.chain(side(left, RIGHT)).chain(side(right, LEFT).filter_map(move |(x, y, lines)| {
        if open_right { (lines & LEFT != 0).then_some((x, y, LEFT)) } else { Some((x, y, lines)) }
    }));
    cells.filter_map(|(x, y, lines)| Some((Position::new(x.try_into().ok()?, y.try_into().ok()?), lines)))
}

fn title(cx: &Context, placed: &Placed) -> Line<'static> {
    let (theme, server) = (&cx.prefs.theme, cx.fleet.shown());
    let Some(pane) = server.pane(&Spot::Pane(placed.pane_id.into())) else { return Line::default() };
    let agent_name = server.agent(placed.pane_id).and_then(|agent| agent.name.as_ref());
    let name = pane.label.as_ref().or(agent_name).or(pane.title.as_ref());
    let kind = pane.display_agent.as_ref().or(pane.agent.as_ref());
    let kind = kind.filter(|_| name.is_some() || cx.prefs.config.ui.show_agent_labels_on_pane_borders);
    let mut line = Line::default();
    if pane.agent.is_some() && pane.agent_status() != AgentStatus::Unknown {
        line.extend([" ".into(), cx.prefs.mark(pane.agent_status())]);
    }
    let style = if placed.focused { Style::new().fg(theme.accent).bold() } else { theme.muted.into() };
    line.extend(name.map(|name| ratatui::text::Span::styled(format!(" {name}"), style)));
    line.extend(
        kind.map(|kind| format!("{} {kind}", if name.is_some() { " ·" } else { "" }).fg(theme.muted)),
    );
    line.extend((!line.spans.is_empty()).then(|| " ".into()));
    line
}

/// Lets the mouse grab the cells on both sides of each split, where no terminal is.
fn target_dividers(canvas: &mut Canvas, room: Rect, layout: &TabLayout) {
    for (index, split) in layout.splits.iter().enumerate() {
        let whole = on_screen(split.rect.unwrap_or_default(), room);
        let first = |length: u16| (f64::from(length) * split.ratio).round() as u16;
        let strip = match split.direction() {
            SplitDirection::Right => {
                Rect { x: (whole.x + first(whole.width)).saturating_sub(1), width: 2, ..whole }
            }
            _ => Rect { y: (whole.y + first(whole.height)).saturating_sub(1), height: 2, ..whole },
        };
        canvas.target(strip.intersection(room), Target::Divider(index));
    }
}

/// The rows of the scrollbar that its thumb takes, if there is history to scroll.
pub fn thumb(screen: &Screen) -> Option<Range<u16>> {
    let (extent, height) = (screen.extent(), u64::from(screen.height()));
    let total = extent.end - extent.start;
    let history = total.checked_sub(height).filter(|&rows| rows > 0 && height > 1)?;
    let length = (height * height / total).clamp(1, height - 1);
    let start = screen.top().saturating_sub(extent.start).min(history) * (height - length) / history;
    Some(start as u16..(start + length) as u16)
}

pub fn draw_scrollbar(canvas: &mut Canvas, room: Rect, cx: &Context, pane: &Placed, screen: &Screen) {
    let theme = &cx.prefs.theme;
    let track = Rect { x: pane.content.right(), width: 1, ..pane.content }.intersection(room);
    let Some(thumb) = thumb(screen).filter(|_| cx.prefs.config.ui.pane_scrollbars && !track.is_empty())
    else {
        return;
    };
    let thumb =
        Rect { y: track.y + thumb.start, height: thumb.end - thumb.start, ..track }.intersection(track);
    for at in thumb.positions() {
        let on_border = canvas.buffer[at].symbol() != " ";
        let colour = match (screen.offset(), on_border && pane.focused) {
            (0, false) => theme.border,
            _ => theme.accent,
        };
        canvas.symbol(at.x, at.y, if on_border { "┃" } else { "▐" }, colour.into());
    }
    // Where the track is also a divider, only the thumb scrolls.
    let shared = matches!(canvas.target_at(track.as_position()), Some((_, Target::Divider(_))));
    canvas.target(if shared { thumb } else { track }, Target::Scrollbar(pane.terminal_id.into()));
}
