//! The configured palette, by the job that each colour does.

use herdr_sdk::config::{Config, ThemeName};
use herdr_sdk::v1::AgentStatus;
use ratatui::style::{Color, Style};

use crate::canvas::colour;

pub struct Theme {
    pub accent: Color,
    /// Behind dialogs and menus.
    pub panel: Color,
    /// Behind the sidebar and the bars.
    pub sidebar: Color,
    pub active_row: Color,
    pub selection: Color,
    /// Behind text that is being typed.
    pub field: Color,
    pub border: Color,
    /// Text on a coloured badge.
    on_colour: Color,
    /// Text, from the strongest to the weakest.
    pub text: Color,
    pub subtext: Color,
    pub muted: Color,
    pub faint: Color,
    pub branch: Color,
    pub ahead: Color,
    pub behind: Color,
    pub host: Color,
    pub green: Color,
    pub yellow: Color,
    pub red: Color,
}

impl Theme {
    /// `is_light` is the outer terminal's mode, if it has told.
    pub fn new(config: &Config, name: ThemeName, is_light: Option<bool>) -> Self {
        let (palette, clashes) = (config.palette(name), is_light.unwrap_or(false) != name.is_light());
        let sidebar = colour(palette.sidebar_bg);
        Self {
            accent: colour(palette.accent),
            panel: colour(palette.panel_bg),
            // Our text would not be readable on the terminal's own background.
            sidebar: if clashes && sidebar == Color::Reset { colour(palette.panel_bg) } else { sidebar },
            active_row: colour(palette.active_row_bg),
            selection: colour(palette.selection_bg),
            field: colour(palette.surface0),
            border: colour(palette.surface1),
            on_colour: colour(palette.surface_dim),
            text: colour(palette.text),
            subtext: colour(palette.subtext0),
            muted: colour(palette.overlay1),
            faint: colour(palette.overlay0),
            branch: colour(palette.mauve),
            ahead: colour(palette.teal),
            behind: colour(palette.peach),
            host: colour(palette.blue),
            green: colour(palette.green),
            yellow: colour(palette.yellow),
            red: colour(palette.red),
        }
    }

    pub fn status(&self, status: AgentStatus) -> Color {
        match status {
            AgentStatus::Blocked => self.red,
            AgentStatus::Done => self.green,
            AgentStatus::Working => self.yellow,
            AgentStatus::Idle => self.muted,
            AgentStatus::Unknown | AgentStatus::Unspecified => self.faint,
        }
    }

    /// Reversed, so that it is also right where the text's colour is the terminal's background.
    pub fn badge(&self, background: Color) -> Style {
        Style::new().fg(background).bg(self.on_colour).reversed().bold()
    }
}
