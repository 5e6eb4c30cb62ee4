//! The mouse on panes, tabs and sidebar, when no layer takes it.

use std::time::Duration;

use herdr_sdk::proto::keys::{ALT, CTRL, SHIFT};
use herdr_sdk::v1::{self as pb, Mouse, MouseAction, MouseButton, MouseTracking, RightClick, SplitDirection};
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use tokio::time::Instant;

use crate::calls::Effect;
use crate::canvas::Canvas;
use crate::chrome::{Regions, Section, panes};
use crate::context::Context;
use crate::fleet::{Place, Spot};
use crate::screen::Screen;
use crate::selection::{Point, Selection, Text, Unit};
use crate::target::Target;
use crate::{actions, clipboard, menus};

const MULTI_CLICK: Duration = Duration::from_millis(400);
/// How often a selection that is dragged past its pane's edge scrolls on.
const EDGE_SCROLL: Duration = Duration::from_millis(40);

/// What a held button is doing.
enum Drag {
    /// Its motion and release go to this terminal's program, less the modifiers that sent it there.
    Program(String, u32),
    Select {
        terminal_id: String,
        anchor: Point,
        /// Whether the view moved with the output before it was held.
        was_live: bool,
    },
    Scrollbar(String),
    /// With the pane that a mere click there focuses.
    Divider(usize, Option<Place>),
    SidebarEdge,
    /// A tab, a workspace or a pane, to be dropped on another.
    Reorder(Place),
}

#[derive(Default)]
pub struct Pointer {
    drag: Option<Drag>,
    at: Position,
    /// The last press, and how many there have been in quick succession at its place.
    last_click: Option<(Instant, Position, u8)>,
    /// When to call [`Self::scroll_on`].
    pub deadline: Option<Instant>,
}

pub fn position(mouse: &Mouse) -> Position {
    Position::new(mouse.col.min(10_000) as u16, mouse.row.min(10_000) as u16)
}

/// -1 for up and 1 for down, if it is a notch of the wheel.
pub fn wheel(mouse: &Mouse) -> Option<i8> {
    match mouse.button() {
        MouseButton::WheelUp => Some(-1),
        MouseButton::WheelDown => Some(1),
        MouseButton::WheelLeft | MouseButton::WheelRight => Some(0),
        _ => None,
    }
}

impl Pointer {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn skips_motion(&self) -> bool {
        matches!(self.drag, Some(Drag::Divider(..)))
    }

    /// Returns whether anything of Herdr's own may look different now.
    pub fn handle(&mut self, mouse: Mouse, target: &Target, canvas: &Canvas, cx: &mut Context) -> bool {
        self.at = position(&mouse);
        match (mouse.action(), wheel(&mouse), &self.drag, target) {
            (_, Some(notch), ..) => return self.turn_wheel(mouse, notch, target, canvas, cx),
            (MouseAction::Unspecified, ..) => self.drag = self.press(mouse, target, canvas, cx),
            (MouseAction::Move, _, Some(Drag::Program(id, spent)), _) => {
                forward(cx, id, Mouse { modifiers: mouse.modifiers & !spent, ..mouse });
                return false;
            }
            (MouseAction::Move, _, None, Target::Terminal(id))
                if mouse.button() == MouseButton::Unspecified =>
            {
                forward(cx, id, mouse);
                return false;
            }
            (MouseAction::Move, _, None, _) => return false,
            (MouseAction::Move, ..) => self.drag_on(cx),
            (MouseAction::Release, ..) => self.release(mouse, target, cx),
        }
        true
    }

    fn turn_wheel(
        &self,
        mouse: Mouse,
        notch: i8,
        target: &Target,
        canvas: &Canvas,
        cx: &mut Context,
    ) -> bool {
        match target {
            Target::Terminal(id) | Target::Scrollbar(id) => {
                let rows = i64::from(notch) * i64::from(cx.prefs.config.ui.mouse_scroll_lines);
                let Some(screen) = screen_mut(cx, id) else { return false };
                if screen.modes.takes_wheel && screen.is_live() && mouse.modifiers & SHIFT == 0 {
                    forward(cx, id, mouse);
                    return false;
                }
                screen.scroll_by(rows);
            }
            Target::Entry(_) | Target::Fold(_) | Target::Section(_) => {
                let sections = canvas.targets().filter(|(area, _)| area.contains(self.at));
                let in_agents =
                    sections.into_iter().any(|(_, target)| *target == Target::Section(Section::Agents));
                cx.sidebar
                    .scroll(if in_agents { Section::Agents } else { Section::Workspaces }, notch.into());
            }
            Target::Tab(_) if notch != 0 => actions::step_tab(cx, notch.into()),
            _ => {}
        }
        true
    }

    fn press(&mut self, mouse: Mouse, target: &Target, canvas: &Canvas, cx: &mut Context) -> Option<Drag> {
        let again = self.last_click.filter(|&(when, at, _)| at == self.at && when.elapsed() < MULTI_CLICK);
        let clicks = again.map_or(1, |(.., clicks)| clicks % 3 + 1);
        self.last_click = Some((Instant::now(), self.at, clicks));
        // The frame that lies under a divider or a scrollbar.
        let frame = canvas.targets().find_map(|(area, target)| match target {
            Target::Frame(place) if area.contains(self.at) => Some(place.clone()),
            _ => None,
        });
        match (mouse.button(), target) {
            (_, Target::Terminal(id)) => return self.press_terminal(mouse, clicks, id, cx),
            (_, Target::Toast(id)) => {
                let place = cx.toasts.dismiss(*id)?.place?;
                actions::focus(cx, &place);
            }
            (_, Target::MainMenu) | (MouseButton::Right, Target::Section(_)) => menus::main(cx, self.at),
            (MouseButton::Right, Target::Entry(place) | Target::Fold(place) | Target::Tab(place)) => {
                menus::about(cx, self.at, place, Vec::new());
            }
            (MouseButton::Right, _) => menus::about(cx, self.at, &frame?, Vec::new()),
            (_, Target::Action(action)) => actions::perform(cx, *action),
            (_, Target::Entry(place) | Target::Tab(place) | Target::Frame(place)) => {
                actions::focus(cx, place);
                return Some(Drag::Reorder(place.clone()));
            }
            (_, Target::Fold(place)) => cx.sidebar.toggle_fold(place),

            (_, Target::Divider(index)) => return Some(Drag::Divider(*index, frame)),
            (_, Target::SidebarEdge) => return Some(Drag::SidebarEdge),
            (_, Target::Scrollbar(id)) => {
                drag_scrollbar(cx, id, self.at);
                return Some(Drag::Scrollbar(id.clone()));
            }
            _ => {}
        }
        None
    }

    fn press_terminal(&self, mut mouse: Mouse, clicks: u8, id: &str, cx: &mut Context) -> Option<Drag> {
        let ((area, screen), held) = (panes::find(cx, id)?, mouse.modifiers);
        let (point, epoch) = (point_at(area, screen, self.at), screen.history.epoch);
        let link = Text(screen).link_at(point);
        let tracked = screen.modes.mouse() != MouseTracking::Unspecified && screen.is_live();
        let server = cx.fleet.shown();
        let place = pane_of(cx, id);
        if mouse.button() == MouseButton::Right {
            let pane = place.as_ref().and_then(|place| server.pane(&place.spot));
            let modifier = cx.prefs.config.ui.right_click_passthrough_modifier.0;
            if modifier != 0 && mouse.modifiers == modifier {
                mouse.modifiers = 0;
            } else if let Some(place) =
                place.as_ref().filter(|_| pane.is_none_or(|p| p.right_click() != RightClick::Pane))
            {
                menus::about(cx, self.at, place, menus::for_text(cx, link));
                return None;
            }
        } else if let Some(link) = link.filter(|_| mouse.modifiers & (CTRL | ALT) != 0) {
            clipboard::open_link(cx, link);
            return None;
        }
        cx.selection = None;
        if let Some(place) = place.filter(|_| !cx.direct) {
            actions::focus(cx, &place);
        }
        if tracked && mouse.modifiers & SHIFT == 0 {
            forward(cx, id, mouse);
            return Some(Drag::Program(id.into(), held ^ mouse.modifiers));
        }
        if mouse.button() != MouseButton::Left {
            return None;
        }
        let screen = screen_mut(cx, id)?;
        let was_live = screen.offset() == 0;
        screen.hold(true);
        let unit = [Unit::Word, Unit::Line].into_iter().zip(2..).find(|&(_, count)| count == clicks);
        cx.selection = unit.map(|(unit, _)| Selection {
            terminal_id: id.into(),
            epoch,
            anchor: point,
            head: point,
            unit,
        });
        Some(Drag::Select { terminal_id: id.into(), anchor: point, was_live })
    }

    fn drag_on(&mut self, cx: &mut Context) {
        match &mut self.drag {
            Some(Drag::Select { .. }) if self.deadline.is_none() => self.scroll_on(cx),
            Some(Drag::Select { terminal_id, anchor, .. }) => {
                _ = extend_selection(cx, terminal_id, *anchor, self.at)
            }
            Some(Drag::Scrollbar(id)) => drag_scrollbar(cx, id, self.at),
            Some(Drag::Divider(index, frame)) => {
                *frame = None;
                drag_divider(cx, *index, self.at);
            }
            Some(Drag::SidebarEdge) => {
                (cx.sidebar.collapsed, cx.sidebar.dragged_width) = (false, Some(self.at.x + 1))
            }
            _ => {}
        }
    }

    /// Extends the selection, and scrolls if the pointer is above or below its pane.
    pub fn scroll_on(&mut self, cx: &mut Context) {
        self.deadline = None;
        let Some(Drag::Select { terminal_id, anchor, .. }) = &self.drag else { return };
        let Some(area) = extend_selection(cx, terminal_id, *anchor, self.at) else { return };
        let beyond =
            i64::from(self.at.y) - i64::from(self.at.y.min(area.bottom().saturating_sub(1)).max(area.y));
        if let Some(screen) = screen_mut(cx, terminal_id).filter(|_| beyond != 0) {
            screen.scroll_by(beyond);
            self.deadline = Some(Instant::now() + EDGE_SCROLL);
        }
    }

    fn release(&mut self, mouse: Mouse, target: &Target, cx: &mut Context) {
        self.deadline = None;
        match (self.drag.take(), target) {
            (Some(Drag::Program(id, spent)), _) => {
                forward(cx, &id, Mouse { modifiers: mouse.modifiers & !spent, ..mouse })
            }
            (Some(Drag::Select { terminal_id, was_live, .. }), _) => {
                let copies = cx.prefs.config.ui.copy_on_select;
                if copies {
                    clipboard::copy_selection(cx);
                }
                let follows = was_live && (copies || cx.selection.is_none());
                match screen_mut(cx, &terminal_id) {
                    Some(screen) if follows => screen.follow(),
                    Some(screen) => screen.hold(false),
                    None => {}
                }
            }
            (Some(Drag::Divider(_, Some(place))), _) => actions::focus(cx, &place),
            (Some(Drag::Reorder(moved)), _) => {
                if let Some(onto) = drop_place(cx, &moved, target) {
                    actions::move_onto(cx, &moved, &onto.spot);
                }
            }
            _ => {}
        }
    }

    /// Shows where what is being dragged would land.
    pub fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        if let Some(Drag::Reorder(moved)) = &self.drag
            && let Some((area, target)) = canvas.target_at(self.at)
            && drop_place(cx, moved, target).is_some()
        {
            canvas.tint(*area, Style::new().bg(cx.prefs.theme.active_row));
        }
    }
}

/// The place at a target, if it is another of the same kind as the one that is being dragged.
fn drop_place(cx: &Context, moved: &Place, target: &Target) -> Option<Place> {
    let onto = match target {
        Target::Entry(place @ Place { spot: Spot::Workspace(_), .. })
        | Target::Tab(place)
        | Target::Frame(place) => place.clone(),
        Target::Terminal(id) => pane_of(cx, id)?,
        _ => return None,
    };
    (onto.server == moved.server && onto.spot.noun() == moved.spot.noun() && onto != *moved).then_some(onto)
}

fn pane_of(cx: &Context, terminal_id: &str) -> Option<Place> {
    let (pane_id, _) =
        cx.fleet.shown().view.terminals.iter().find(|(_, terminal)| *terminal == terminal_id)?;
    Some(Place::pane(cx.fleet.active, pane_id))
}

fn screen_mut<'a>(cx: &'a mut Context, terminal_id: &str) -> Option<&'a mut Screen> {
    cx.fleet.shown_mut().screens.get_mut(terminal_id)
}

/// The nearest cell of an area, counted from its corner.
fn cell_in(area: Rect, at: Position) -> (u16, u16) {
    let within = |at: u16, start: u16, length: u16| at.saturating_sub(start).min(length.saturating_sub(1));
    (within(at.x, area.x, area.width), within(at.y, area.y, area.height))
}

fn point_at(area: Rect, screen: &Screen, at: Position) -> Point {
    let (col, row) = cell_in(area, at);
    Point { row: screen.top() + u64::from(row), col }
}

fn forward(cx: &Context, terminal_id: &str, mouse: Mouse) {
    let Some((area, screen)) = panes::find(cx, terminal_id) else { return };
    // Mere motion must not count as using a pane that has no interest in it.
    if mouse.action() == MouseAction::Move && screen.modes.mouse() < MouseTracking::Drag {
        return;
    }
    let (col, row) = cell_in(area, position(&mouse));
    let event =
        pb::Input { kind: Some(pb::input::Kind::Mouse(Mouse { col: col.into(), row: row.into(), ..mouse })) };
    cx.fleet.shown().type_into(terminal_id.into(), event);
}

/// Returns the terminal's area.
fn extend_selection(cx: &mut Context, terminal_id: &str, anchor: Point, at: Position) -> Option<Rect> {
    let (area, screen) = panes::find(cx, terminal_id)?;
    let (head, epoch) = (point_at(area, screen, at), screen.history.epoch);
    let new = || Selection { terminal_id: terminal_id.into(), epoch, anchor, head, unit: Unit::Cell };
    cx.selection.get_or_insert_with(new).head = head;
    Some(area)
}

fn drag_scrollbar(cx: &mut Context, terminal_id: &str, at: Position) {
    let Some((area, screen)) = panes::find(cx, terminal_id) else { return };
    let (first, bottom) = (screen.extent().start, screen.history.screen_row);
    let top = first + (bottom - first) * u64::from(cell_in(area, at).1) / u64::from(area.height.max(2) - 1);
    screen_mut(cx, terminal_id).into_iter().for_each(|screen| screen.scroll_to(top));
}

fn drag_divider(cx: &mut Context, index: usize, at: Position) {
    let Some(layout) = cx.fleet.shown().layout() else { return };
    let Some(split) = layout.splits.get(index) else { return };
    let whole = panes::on_screen(split.rect.unwrap_or_default(), Regions::of(cx).panes);
    let (col, row) = cell_in(whole, at);
    let (cells, length) =
        if split.direction() == SplitDirection::Right { (col, whole.width) } else { (row, whole.height) };
    let ratio = f64::from(cells + 1) / f64::from(length.max(1));
    let (tab_id, path) = (Some(layout.tab_id.clone()), split.path.clone());
    cx.act(cx.fleet.active, |client| async move {
        client
            .tabs()
            .set_split_ratio(pb::SetSplitRatioRequest { tab_id, pane_id: None, path, ratio })
            .await?;
        Ok(Effect::Unchanged)
    });
}
