//! `[ui]`: how the TUI looks and behaves.

use std::path::PathBuf;

use herdr_proto::keys;
use serde::Deserialize;

use super::read::{ByKind, Entry, Setting, sections};
use super::sidebar::Sidebar;
use super::theme::ThemeColor;

const MAX_STATUS_ENTRIES: usize = 16;

sections! {
    pub struct Ui {
        sidebar_width: u16 = 30 => 1..=500,
        sidebar_min_width: u16 = 18 => 1..=500,
        sidebar_max_width: u16 = 36 => 1..=500,
        sidebar_start_collapsed: bool,
        sidebar_collapsed_mode: CollapsedMode,
        /// At or under this many columns, the layout has one column.
        mobile_width_threshold: u16 = 64,
        mouse_capture: bool = true,
        copy_on_select: bool = true,
        mouse_scroll_lines: u16 = 3 => 1..=1000,
        right_click_passthrough_modifier: Modifiers,
        host_cursor: HostCursor,
        redraw_on_focus_gained: bool = true,
        confirm_close: bool = true,
        prompt_new_tab_name: bool = true,
        prompt_new_workspace_name: bool,
        pane_borders: bool = true,
        pane_outer_borders: bool = true,
        /// If false, neighbours share a divider.
        pane_gaps: bool = true,
        pane_scrollbars: bool = true,
        show_agent_labels_on_pane_borders: bool,
        hide_tab_bar_when_single_tab: bool,
        tab_bar_position: TabBarPosition,
        tab_bar_right: StatusEntries,
        tab_bar_right_separator: String = " ".into(),
        /// Empty leaves the outer terminal's title alone.
        window_title: String = "{hostname}: {workspace}".into(),
        agent_panel_sort: AgentSort,
        status_indicators: StatusIndicators,
        /// Unset leaves the theme's own.
        accent: Option<ThemeColor>,
        toast: Toast,
        sound: Sound,
        sidebar: Sidebar,
    }

    pub struct Toast {
        /// Read it with [`Toast::delivery()`].
        delivery: Option<Delivery>,
        /// The older way to choose a delivery.
        enabled: Option<bool>,
        /// How long a state must last to be announced.
        delay_seconds: u32 = 1 => 0..=3600,
        herdr: InAppToast,
        clipboard: ClipboardToast,
    }

    pub struct InAppToast {
        position: ToastPosition = ToastPosition::BottomRight,
    }

    pub struct ClipboardToast {
        enabled: bool = true,
        position: ToastPosition = ToastPosition::BottomCenter,
    }

    /// Its paths are relative to the config file's directory, and may start with `~`.
    pub struct Sound {
        enabled: bool = true,
        path: Option<PathBuf>,
        done_path: Option<PathBuf>,
        request_path: Option<PathBuf>,
        agents: ByKind<SoundChoice>,
    }
}

impl Toast {
    pub fn delivery(&self) -> Delivery {
        self.delivery.unwrap_or(match self.enabled {
            None => Delivery::Auto,
            Some(true) => Delivery::Herdr,
            Some(false) => Delivery::Off,
        })
    }
}

impl Sound {
    /// Whether an agent of this kind makes sounds.
    pub fn is_on_for(&self, kind: &str) -> bool {
        let older_name = match kind {
            "opencode" => "open_code",
            "copilot" => "github_copilot",
            kind => kind,
        };
        self.enabled
            && match self.agents.get(kind).or(self.agents.get(older_name)) {
                Some(SoundChoice::On) => true,
                Some(SoundChoice::Off) => false,
                // Droid plays sounds of its own.
                Some(SoundChoice::Default) | None => kind != "droid",
            }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CollapsedMode {
    #[default]
    Compact,
    Hidden,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HostCursor {
    #[default]
    Auto,
    Native,
    Drawn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TabBarPosition {
    #[default]
    Top,
    Bottom,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentSort {
    #[default]
    #[serde(alias = "workspaces")]
    Spaces,
    Priority,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StatusIndicators {
    /// Shape and colour.
    #[default]
    Symbols,
    Dots,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    /// A toast, and the terminal's own notification while it is not focused.
    Auto,
    Off,
    Herdr,
    Terminal,
    System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToastPosition {
    TopLeft,
    TopCenter,
    TopRight,
    BottomLeft,
    BottomCenter,
    BottomRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SoundChoice {
    Default,
    On,
    Off,
}

/// A sum of the modifier bits of [`keys`]; 0 for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Modifiers(pub u32);

impl TryFrom<String> for Modifiers {
    type Error = &'static str;

    fn try_from(names: String) -> Result<Self, Self::Error> {
        if names.trim().is_empty() {
            return Ok(Self(0));
        }
        match keys::parse_key(&format!("{names}+a")) {
            Ok(key) if key.modifiers & keys::SHIFT == 0 => Ok(Self(key.modifiers)),
            _ => Err("expected ctrl, alt, cmd, super, meta or hyper, joined by +"),
        }
    }
}

/// What the right end of the tab bar shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StatusEntries(pub Vec<StatusEntry>);

impl Setting for StatusEntries {
    fn read(&mut self, entry: &Entry) {
        let elements = entry.elements();
        if elements.len() > MAX_STATUS_ENTRIES {
            return entry.refuse(format_args!("it has more than {MAX_STATUS_ENTRIES} entries"));
        }
        for element in elements {
            match element.parse() {
                Some(StatusEntry::Command { interval_seconds, timeout_seconds, .. })
                    if !(1..=31_536_000).contains(&interval_seconds)
                        || !(1..=3600).contains(&timeout_seconds) =>
                {
                    element
                        .refuse("interval_seconds is from 1 to 31536000, and timeout_seconds from 1 to 3600");
                }
                parsed => self.0.extend(parsed),
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum StatusEntry {
    Zoom,
    Hostname,
    Datetime {
        /// As for `strftime`.
        #[serde(default = "hours_and_minutes")]
        format: String,
    },
    Text {
        text: String,
    },
    /// The last line that a shell line prints on the server.
    Command {
        command: String,
        #[serde(default = "seconds::<5>")]
        interval_seconds: u64,
        #[serde(default = "seconds::<2>")]
        timeout_seconds: u64,
    },
}

fn hours_and_minutes() -> String {
    "%H:%M".into()
}

fn seconds<const N: u64>() -> u64 {
    N
}
