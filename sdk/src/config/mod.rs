//! `config.toml`: typed settings, the diagnostics for a file, and edits that keep its comments.

mod actions;
mod edit;
mod keys;
mod palettes;
mod read;
mod server;
mod sidebar;
#[cfg(test)]
mod tests;
mod theme;
mod ui;

use std::path::Path;

pub use actions::*;
pub(crate) use edit::TomlFile;
pub use edit::{reset_keys, set};
pub use keys::*;
pub use read::ByKind;
use read::{Entry, Problems, Setting, sections};
pub use server::*;
pub use sidebar::*;
pub use theme::*;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
pub use ui::*;

/// More than anyone would read, and a bound on the size of a reply that carries them.
const MAX_DIAGNOSTICS: usize = 100;

sections! {
    pub struct Config {
        /// Whether to show the first-run screen.
        onboarding: bool = true,
        server: Server,
        terminal: Terminal,
        update: Update,
        session: Session,
        worktrees: Worktrees,
        remote: Remote,
        advanced: Advanced,
        experimental: Experimental,
        theme: Theme,
        ui: Ui,
        keys: Keymap,
    }
}

impl Config {
    /// A theme's colours with the user's own laid over them.
    pub fn palette(&self, theme: ThemeName) -> Palette {
        self.theme.custom.over(theme, self.ui.accent)
    }
}

/// A config file that lists every key with its default, commented out.
pub fn default_text() -> String {
    let mut bindings = String::new();
    for group in ACTIONS.chunk_by(|a, b| a.group == b.group) {
        bindings += &format!("\n## {}\n", group[0].group);
        for ActionInfo { name, default, description, .. } in group {
            bindings += &format!("# {:<44}# {description}\n", format!("{name} = {default:?}"));
        }
    }
    include_str!("default.toml").replace("## {bindings}\n", &bindings)
}

#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// What the file says, with the default wherever it is silent or wrong.
    pub config: Config,
    /// Each problem, as `file:line: message`.
    pub diagnostics: Vec<String>,
    /// The file could not be read as TOML, so `config` holds nothing of it.
    pub failed: bool,
}

/// Reads a config file. A missing one gives the defaults.
pub fn load(path: &Path) -> Loaded {
    match crate::files::read_text(path) {
        Ok(text) => parse(&text, path),
        Err(error) => {
            let diagnostics = vec![format!("cannot read {}: {error}", path.display())];
            Loaded { diagnostics, failed: true, ..Loaded::default() }
        }
    }
}

fn parse(text: &str, path: &Path) -> Loaded {
    let table = match DeTable::parse(text) {
        Ok(table) => table,
        Err(error) => {
            let diagnostics = vec![syntax_error(path, text, error.span(), error.message())];
            return Loaded { diagnostics, failed: true, ..Loaded::default() };
        }
    };
    let (mut config, problems) = (Config::default(), Problems::default());
    config.read(&Entry::root(&Spanned::new(0..0, DeValue::Table(table.into_inner())), &problems));
    let mut problems = problems.into_inner();
    problems.sort();
    let shown = problems.iter().take(MAX_DIAGNOSTICS);
    let diagnostics = shown.map(|(offset, message)| locate(path, text, *offset, message)).collect();
    Loaded { config, diagnostics, failed: false }
}

fn syntax_error(path: &Path, text: &str, span: Option<std::ops::Range<usize>>, message: &str) -> String {
    locate(path, text, span.map_or(0, |span| span.start), &format!("config parse error: {message}"))
}

fn locate(path: &Path, text: &str, offset: usize, message: &str) -> String {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    format!("{}:{line}: {message}", path.display())
}
