//! The user's config, as the TUI uses it.

use std::path::PathBuf;

use herdr_sdk::config::{self, Action, Config, Delivery, ImeCursorShape, Scope, StatusIndicators};
use herdr_sdk::paths;
use herdr_sdk::proto::keys::SHIFT;
use herdr_sdk::v1::key::Code;
use herdr_sdk::v1::{AgentStatus, CursorShape, Key, ReloadConfigRequest};
use ratatui::style::Stylize;
use ratatui::text::Span;

use crate::chrome::StatusValues;
use crate::context::Context;
use crate::fleet::{Server, Spot};
use crate::sound::Chime;
use crate::target::Target;
use crate::theme::Theme;
use crate::widgets::Hint;

pub struct Prefs {
    pub config: Config,
    pub theme: Theme,
    /// The outer terminal's mode, once it has told.
    pub is_light: Option<bool>,
}

impl Prefs {
    pub fn new(config: Config, is_light: Option<bool>) -> Self {
        Self { theme: Theme::new(&config, config.theme.chosen(is_light), is_light), config, is_light }
    }

    pub fn set_dark(&mut self, dark: bool) {
        *self = Self::new(std::mem::take(&mut self.config), Some(!dark));
    }

    pub fn is_prefix(&self, key: &Key) -> bool {
        self.config.keys.prefix.matches(key)
    }

    pub fn direct(&self, key: &Key) -> Option<Action> {
        self.config.keys.action(Scope::Direct, key)
    }

    /// The key that does an action after the prefix, such as `N`.
    pub fn key_after_prefix(&self, action: Action) -> Option<String> {
        let binding = self.config.keys.bindings_of(action).find(|binding| binding.scope == Scope::Prefix)?;
        Some(spell(binding.chord))
    }

    /// An action's first binding as one presses it, such as `ctrl+b N`. Empty if it has none.
    pub fn keys_for(&self, action: Action) -> String {
        let keys = &self.config.keys;
        keys.bindings_of(action).next().map_or(String::new(), |binding| match binding.scope {
            Scope::Prefix => format!("{} {}", keys.prefix, spell(binding.chord)),
            Scope::Direct | Scope::Navigate => spell(binding.chord),
        })
    }

    pub fn hint(&self, action: Action, label: &str) -> Hint {
        Hint { keys: self.keys_for(action), label: label.into(), target: Target::Action(action) }
    }

    /// Each state has a shape of its own as well as a colour.
    pub fn mark(&self, status: AgentStatus) -> Span<'static> {
        let dots = self.config.ui.status_indicators == StatusIndicators::Dots;
        let shape = match status {
            AgentStatus::Blocked if dots => "◉",
            AgentStatus::Blocked => "▲",
            AgentStatus::Done if dots => "●",
            AgentStatus::Done => "✓",
            AgentStatus::Working => "◐",
            AgentStatus::Idle => "○",
            AgentStatus::Unknown | AgentStatus::Unspecified => "·",
        };
        shape.fg(self.theme.status(status))
    }

    pub fn notifies(&self) -> bool {
        self.config.ui.toast.delivery() != Delivery::Off
    }

    /// The user's own file for a chime.
    pub fn sound_file(&self, chime: Chime) -> Option<PathBuf> {
        let sound = &self.config.ui.sound;
        let own = if chime == Chime::Done { &sound.done_path } else { &sound.request_path };
        Some(paths::config_file().parent()?.join(paths::expand_tilde(own.as_ref().or(sound.path.as_ref())?)))
    }

    /// The cursor to show in the focused pane, for an input method, while its program hides its own.
    pub fn input_method_cursor(&self, server: &Server) -> Option<CursorShape> {
        let options =
            Some(&self.config.experimental).filter(|options| options.reveal_hidden_cursor_for_cjk_ime)?;
        let kind = || server.pane(&Spot::Pane(server.layout()?.focused_pane_id.clone()))?.agent.as_ref();
        let applies = options.cjk_ime_agents.is_empty()
            || kind().is_some_and(|kind| options.cjk_ime_agents.contains(kind));
        applies.then_some(match options.cjk_ime_cursor_shape {
            ImeCursorShape::SteadyBlock => CursorShape::Block,
            ImeCursorShape::Block => CursorShape::BlinkingBlock,
            ImeCursorShape::SteadyUnderline => CursorShape::Underline,
            ImeCursorShape::Underline => CursorShape::BlinkingUnderline,
            ImeCursorShape::SteadyBar => CursorShape::Bar,
            ImeCursorShape::Bar => CursorShape::BlinkingBar,
        })
    }
}

/// A key as it is printed on a keyboard, where the config says `shift+n` and `minus`.
fn spell(chord: config::Chord) -> String {
    match (chord.code, chord.modifiers) {
        (Code::Character(code @ 0x21..0x7f), 0) => char::from(code as u8).into(),
        (Code::Character(code @ 0x61..=0x7a), SHIFT) => char::from(code as u8).to_ascii_uppercase().into(),
        _ => chord.to_string(),
    }
}

/// Reads the config file again, and returns its problems. One that is not TOML changes nothing.
pub fn reload(cx: &mut Context) -> Vec<String> {
    let loaded = config::load(&paths::config_file());
    if !loaded.failed {
        cx.prefs = Prefs::new(loaded.config, cx.prefs.is_light);
        StatusValues::restart(cx);
    }
    loaded.diagnostics
}

/// Reloads here, and on the server in view, which tells its other clients.
pub fn reload_everywhere(cx: &mut Context) {
    let problems = reload(cx);
    if problems.is_empty() {
        cx.toasts.note("Config reloaded".into());
    }
    report(cx, &problems);
    tell_server(cx, cx.fleet.active);
}

pub fn report(cx: &mut Context, problems: &[String]) {
    match problems {
        [] => {}
        [only] => cx.toasts.error(only),
        [first, rest @ ..] => {
            cx.toasts.error(&format_args!("{first} (and {} more: herdr config check)", rest.len()))
        }
    }
}

/// Writes one setting to the config file, and applies it.
pub fn save(cx: &mut Context, key: &str, value: impl Into<toml_edit::Value>) {
    if let Err(error) = config::set(&paths::config_file(), key, value) {
        cx.toasts.error(&error);
    }
    reload(cx);
    if !cx.fleet.servers[0].remote {
        tell_server(cx, 0);
    }
}

fn tell_server(cx: &Context, server: usize) {
    cx.attempt(
        server,
        |client| async move { Ok(client.server().reload_config(ReloadConfigRequest {}).await?) },
        |_, _| {},
    );
}
