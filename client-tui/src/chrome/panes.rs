//! The terminals of the tab in view, and the popup over them.

use herdr_sdk::config::{Action, HostCursor};
use herdr_sdk::v1 as pb;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Style, Stylize};

use super::{Regions, frames};
use crate::canvas::{Canvas, Cursor, below};
use crate::context::Context;
use crate::fleet::Connection;
use crate::screen::Screen;
use crate::selection::Point;
use crate::target::Target;
use crate::widgets;

/// A visible pane. Another client may have sized the tab, so `content` can reach past the room for it.
pub struct Placed<'a> {
    pub pane_id: &'a str,
    pub terminal_id: &'a str,
    pub content: Rect,
    pub focused: bool,
}

/// A rectangle of a tab, in the screen's cells.
pub fn on_screen(rect: pb::Rect, room: Rect) -> Rect {
    let [x, y, width, height] =
        [rect.x, rect.y, rect.width, rect.height].map(|cells| cells.min(10_000) as u16);
    Rect::new(room.x + x, room.y + y, width, height)
}

pub fn placed(cx: &Context, room: Rect) -> Vec<Placed<'_>> {
    let server = cx.fleet.shown();
    let Some(layout) = server.layout() else {
        let only = server.focused_terminal().filter(|_| cx.direct);
        return Vec::from_iter(only.map(|id| Placed {
            pane_id: id,
            terminal_id: id,
            content: room,
            focused: true,
        }));
    };
    let visible = layout.panes.iter().filter_map(|pane| {
        let (terminal_id, content) =
            (server.view.terminals.get(&pane.pane_id)?, on_screen(pane.content?, room));
        Some(Placed { pane_id: &pane.pane_id, terminal_id, content, focused: pane.focused })
    });
    visible.collect()
}

/// Where a terminal is on screen.
pub fn find<'a>(cx: &'a Context, terminal_id: &str) -> Option<(Rect, &'a Screen)> {
    let (server, room) = (cx.fleet.shown(), Regions::of(cx).panes);
    let screen = server.screens.get(terminal_id)?;
    if server.view.popup_terminal_id.as_deref() == Some(terminal_id) {
        return Some((popup_area(cx.area, screen).inner(ratatui::layout::Margin::new(1, 1)), screen));
    }
    let pane = placed(cx, room).into_iter().find(|pane| pane.terminal_id == terminal_id)?;
    Some((pane.content.intersection(room), screen))
}

/// Where a cell of the terminal is on screen, if it is in view.
pub fn position(area: Rect, screen: &Screen, point: Point) -> Option<Position> {
    let row = point.row.checked_sub(screen.top()).filter(|&row| row < area.height.into())?;
    (point.col < area.width).then(|| Position::new(area.x + point.col, area.y + row as u16))
}

/// Restyles the text from one cell to another.
pub fn tint_text(
    canvas: &mut Canvas,
    area: Rect,
    screen: &Screen,
    (start, end): (Point, Point),
    style: Style,
) {
    for (number, row) in
        (screen.top()..).zip(area.rows()).filter(|(number, _)| (start.row..=end.row).contains(number))
    {
        let first = if number == start.row { start.col } else { 0 };
        let last = if number == end.row { end.col } else { row.width };
        let cells = Rect { x: row.x + first, width: (last + 1).saturating_sub(first), ..row };
        canvas.tint(cells.intersection(row), style);
    }
}

pub fn draw(canvas: &mut Canvas, room: Rect, cx: &Context) {
    let (server, panes) = (cx.fleet.shown(), placed(cx, room));
    if panes.is_empty() {
        return draw_emptiness(canvas, room, cx);
    }
    frames::draw(canvas, room, cx, &panes);
    for pane in &panes {
        if let Some(screen) = server.screens.get(pane.terminal_id) {
            draw_terminal(canvas, pane.content.intersection(room), cx, pane.terminal_id, screen);
            frames::draw_scrollbar(canvas, room, cx, pane, screen);
        }
    }
    if server.link().is_none() {
        canvas.tint(room, Style::new().dim());
        canvas.cursor = None;
    }
}

fn draw_terminal(canvas: &mut Canvas, area: Rect, cx: &Context, terminal_id: &str, screen: &Screen) {
    let theme = &cx.prefs.theme;
    for (number, row) in (screen.top()..).zip(area.rows()) {
        canvas.terminal_row(row, screen.row(number));
    }
    canvas.target(area, Target::Terminal(terminal_id.into()));
    let selection = cx.selection.as_ref().filter(|selection| selection.terminal_id == terminal_id);
    if let Some(ends) = selection.and_then(|selection| selection.ends(screen)) {
        tint_text(canvas, area, screen, ends, Style::new().fg(theme.text).bg(theme.selection).not_reversed());
    }
    if screen.offset() > 0 {
        canvas.line_right(
            area,
            format!(" ↑ {} ", screen.offset()).fg(theme.subtext).bg(theme.field).not_reversed(),
        );
    }
    if cx.fleet.shown().focused_terminal().is_some_and(|id| id == terminal_id) {
        place_cursor(canvas, area, cx, screen);
    }
}

fn place_cursor(canvas: &mut Canvas, area: Rect, cx: &Context, screen: &Screen) {
    let pb::Cursor { row, col, visible, .. } = screen.cursor;
    let col = (col as u16).min(screen.cols.saturating_sub(1));
    let at = position(area, screen, Point { row: screen.history.screen_row + u64::from(row), col });
    canvas.cursor = at.map(|at| Cursor { at, shape: screen.cursor.shape(), visible });
    let Some(cursor) = &mut canvas.cursor else { return };
    if visible && cx.prefs.config.ui.host_cursor == HostCursor::Drawn {
        cursor.visible = false;
        canvas.buffer[cursor.at].modifier.toggle(ratatui::style::Modifier::REVERSED);
    } else if let Some(shape) = cx.prefs.input_method_cursor(cx.fleet.shown()).filter(|_| !visible) {
        (cursor.visible, cursor.shape) = (true, shape);
    }
}

/// Redraws some rows of one terminal, and returns what it touched. `None` if only a whole frame will do.
pub fn draw_rows(canvas: &mut Canvas, cx: &Context, terminal_id: &str, rows: &[u16]) -> Option<Vec<Rect>> {
    let (server, room) = (cx.fleet.shown(), Regions::of(cx).panes);
    let screen = server.screens.get(terminal_id).filter(|screen| screen.is_live())?;
    let pane = placed(cx, room).into_iter().find(|pane| pane.terminal_id == terminal_id)?;
    let area = pane.content.intersection(room);
    let selected = cx.selection.as_ref().is_some_and(|selection| selection.terminal_id == terminal_id);
    let row_at = |index: u16| Rect { y: area.y + index, height: 1, ..area };
    let rows = rows.iter().copied().filter(|&index| index < area.height);
    let cursor_row = u16::try_from(screen.cursor.row).ok().filter(|&index| index < area.height);
    let covered = rows.clone().chain(cursor_row).any(|index| canvas.is_covered(row_at(index)));
    if covered || selected || cx.prefs.config.ui.host_cursor == HostCursor::Drawn {
        return None;
    }
    let mut damage = Vec::new();
    for index in rows {
        canvas.terminal_row(row_at(index), screen.live_rows().get(usize::from(index)));
        damage.push(row_at(index));
    }
    if server.focused_terminal().is_some_and(|id| id == terminal_id) {
        place_cursor(canvas, area, cx, screen);
    }
    Some(damage)
}

fn popup_area(room: Rect, screen: &Screen) -> Rect {
    let (width, height) = ((screen.cols + 2).min(room.width), (screen.height() + 2).min(room.height));
    Rect::new((room.width - width) / 2, (room.height - height) / 2, width, height)
}

pub fn draw_popup(canvas: &mut Canvas, cx: &Context) {
    let (theme, server) = (&cx.prefs.theme, cx.fleet.shown());
    let Some((id, screen)) =
        server.view.popup_terminal_id.as_ref().and_then(|id| server.screens.get_key_value(id))
    else {
        return;
    };
    // Nothing behind a popup answers the mouse.
    canvas.target(cx.area, Target::Nothing);
    let title = server.popup.as_ref().map_or("", |popup| &popup.title);
    let inside = widgets::panel(canvas, popup_area(cx.area, screen), theme, theme.accent, title);
    draw_terminal(canvas, inside, cx, id, screen);
}

fn draw_emptiness(canvas: &mut Canvas, room: Rect, cx: &Context) {
    let (theme, server) = (&cx.prefs.theme, cx.fleet.shown());
    let middle = below(room, room.height / 3);
    if !matches!(server.connection, Connection::Up(_)) {
        canvas.line_centred(middle, format!("Connecting to {}…", server.name).fg(theme.muted));
    } else if !cx.direct && server.session().workspaces.is_empty() && !server.session().version.is_empty() {
        canvas.line_centred(middle, "No workspace is open".bold());
        for (row, action) in [(2, Action::NewWorkspace), (3, Action::Detach)] {
            let (keys, label) = (cx.prefs.keys_for(action), crate::actions::label(action));
            let used = canvas.line_centred(
                below(middle, row),
                vec![format!("{keys:>16}  ").fg(theme.accent), format!("{label:<16}").fg(theme.muted)],
            );
            canvas.target(used, Target::Action(action));
        }
    }
}
