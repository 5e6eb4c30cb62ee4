//! `config.toml`: typed settings, the diagnostics for a file, and edits that keep its comments.

mod edit;
mod read;
mod server;

use std::path::Path;

pub use edit::{reset_keys, set};
pub use read::ByKind;
use read::{Entry, Problems, Setting, sections};
pub use server::*;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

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
    }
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
