//! Everything that is always on screen: sidebar, tabs, panes and status line.

pub mod entries;
mod frames;
pub mod panes;
mod sidebar;
mod status;
mod status_values;
mod tabs;
mod toasts;
pub mod words;

use herdr_sdk::config::{CollapsedMode, TabBarPosition};
use herdr_sdk::v1::{Chrome, Size, Viewport};
use ratatui::layout::Rect;

pub use self::frames::thumb;
pub use self::sidebar::{Section, Sidebar};
pub use self::status_values::StatusValues;
pub use self::toasts::{Toast, Toasts};
use crate::canvas::{Canvas, after, below, take_last_rows, take_rows};
use crate::context::Context;
use crate::layers::Mode;

const COMPACT_WIDTH: u16 = 5;

/// How the screen is divided. A part that is not shown has no size.
pub struct Regions {
    pub sidebar: Rect,
    pub tabs: Rect,
    pub panes: Rect,
    pub status: Rect,
    /// One column, as on a phone.
    pub narrow: bool,
}

impl Regions {
    pub fn of(cx: &Context) -> Self {
        let ui = &cx.prefs.config.ui;
        let narrow = cx.area.width <= ui.mobile_width_threshold;
        if cx.direct {
            return Self {
                sidebar: Rect::ZERO,
                tabs: Rect::ZERO,
                panes: cx.area,
                status: Rect::ZERO,
                narrow,
            };
        }
        let width = match (cx.sidebar.collapsed, ui.sidebar_collapsed_mode) {
            _ if narrow => 0,
            (false, _) => cx.sidebar.width(ui).min(cx.area.width / 2),
            (true, CollapsedMode::Compact) => COMPACT_WIDTH.min(cx.area.width / 2),
            (true, CollapsedMode::Hidden) => 0,
        };
        let mut panes = after(cx.area, width);
        let status = take_last_rows(&mut panes, u16::from(cx.area.height >= 8));
        let server = cx.fleet.shown();
        let single = || server.layout().is_none_or(|layout| server.tabs_of(&layout.workspace_id).len() < 2);
        let rows =
            u16::from(cx.area.height >= 3 && (narrow || !(ui.hide_tab_bar_when_single_tab && single())));
        let tabs = match ui.tab_bar_position {
            TabBarPosition::Top => take_rows(&mut panes, rows),
            TabBarPosition::Bottom => take_last_rows(&mut panes, rows),
        };
        Self { sidebar: Rect { width, ..cx.area }, tabs, panes, status, narrow }
    }

    /// A row to type in: the status line, or else the panes' last.
    pub fn prompt(&self) -> Rect {
        if self.status.is_empty() {
            below(self.panes, self.panes.height.saturating_sub(1))
        } else {
            self.status
        }
    }
}

/// The room that this client has for a tab.
pub fn viewport(cx: &Context) -> Viewport {
    let (ui, regions) = (&cx.prefs.config.ui, Regions::of(cx));
    let chrome = Chrome {
        borders: ui.pane_borders,
        outer_borders: ui.pane_outer_borders,
        gaps: ui.pane_gaps,
        scrollbars: ui.pane_scrollbars,
        single_pane: regions.narrow,
    };
    Viewport { size: Some(size_of(regions.panes)), chrome: (!cx.direct).then_some(chrome) }
}

pub fn size_of(area: Rect) -> Size {
    Size { cols: area.width.into(), rows: area.height.into() }
}

pub fn draw(canvas: &mut Canvas, cx: &Context, mode: Option<Mode>) {
    let regions = Regions::of(cx);
    panes::draw(canvas, regions.panes, cx);
    if !regions.sidebar.is_empty() {
        cx.sidebar.draw(canvas, regions.sidebar, cx, None);
    }
    if !regions.tabs.is_empty() {
        tabs::draw(canvas, &regions, cx);
    }
    status::draw(canvas, &regions, cx, mode);
    panes::draw_popup(canvas, cx);
}
