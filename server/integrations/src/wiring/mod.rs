//! The steps that make an agent load Herdr's files.

use std::path::{Path, PathBuf};

use crate::changes::{self, Changes};
use crate::edit::Flaw;
use crate::{Environment, Integration, Outcome};

mod checks;
mod json_hooks;
mod plugin_lists;
mod toml_settings;

pub use checks::{ApartFrom, MinimumVersion};
pub use json_hooks::{JsonHooks, OwnHookFile, OwnHookKey, ShadowingHookFile};
pub use plugin_lists::{JsonPluginList, YamlPluginList};
pub use toml_settings::{TomlFlag, TomlHooks};

type Version = [u32; 3];

pub trait Wiring: Sync {
    fn install(&self, job: &mut Job) -> Outcome;

    fn uninstall(&self, _job: &mut Job) -> Outcome {
        Ok(())
    }

    /// Whether the agent would find what `install` gives it.
    fn holds(&self, _job: &Job) -> bool {
        true
    }
}

/// One install, uninstall or inspection: its places, its planned changes, and its lines for the user.
pub struct Job<'a> {
    pub env: &'a Environment,
    pub dir: PathBuf,
    pub main_file: PathBuf,
    pub changes: Changes,
    integration: &'static Integration,
    /// The agent's own version, if a step has asked for it.
    agent_version: Option<Version>,
    messages: Vec<String>,
}

impl<'a> Job<'a> {
    pub fn new(integration: &'static Integration, env: &'a Environment) -> Self {
        let dir: PathBuf = (integration.dir)(env).components().collect();
        let main_file = dir.join(integration.files[0].path);
        Self {
            env,
            dir,
            main_file,
            changes: Changes::default(),
            integration,
            agent_version: None,
            messages: Vec::new(),
        }
    }

    pub fn finish(self) -> Outcome<Vec<String>> {
        self.changes.commit()?;
        Ok(self.messages)
    }

    pub fn say(&mut self, message: String) {
        self.messages.push(message);
    }

    pub fn is_silent(&self) -> bool {
        self.messages.is_empty()
    }

    pub fn noun(&self) -> &'static str {
        if self.integration.files[0].is_script() { "hook" } else { "plugin" }
    }

    /// Deletes a file of Herdr's.
    pub fn delete(&mut self, path: &Path) {
        if self.changes.delete(path) {
            self.say(format!("removed {} {} at {}", self.integration.target, self.noun(), path.display()));
        }
    }

    fn read(&self, file: &str) -> Option<String> {
        changes::read(&self.dir.join(file))
    }

    /// Puts Herdr's entries into one of the user's files.
    fn ensure(&mut self, file: &str, edit: impl FnOnce(&str) -> Result<String, Flaw>) -> Outcome {
        let path = self.dir.join(file);
        self.changes.edit(&path, edit)?;
        let subject = path.file_stem().unwrap_or_default().display();
        self.say(format!("ensured {} {subject} at {}", self.integration.target, path.display()));
        Ok(())
    }

    /// Takes Herdr's entries out of one of the user's files.
    fn clean(&mut self, file: &str, edit: impl FnOnce(&str) -> Result<String, Flaw>) -> Outcome {
        let path = self.dir.join(file);
        if self.changes.edit(&path, edit)? {
            let (target, noun) = (self.integration.target, self.noun());
            self.say(format!("removed herdr {target} {noun} entries from {}", path.display()));
        }
        Ok(())
    }

    fn script(&self) -> Script {
        let under_home = self.main_file.strip_prefix(self.env.home()).ok();
        let from_home = |home| Some(format!("{home}/{}", under_home?.display()));
        let aliases = ["~", "$HOME", "${HOME}"].into_iter().filter_map(from_home).collect();
        Script { path: self.main_file.display().to_string(), aliases }
    }
}

/// An integration's hook script, as commands name it.
struct Script {
    path: String,
    /// Its path as users rewrite it to share their settings between machines.
    aliases: Vec<String>,
}

impl Script {
    fn command(&self, shell: &str, argument: &str) -> String {
        format!("{shell} '{}' {argument}", self.path.replace('\'', r#"'"'"'"#)).trim_end().into()
    }

    /// The argument, if `command` runs this script and nothing else.
    fn argument_in(&self, command: &str) -> Option<String> {
        let words = shell_words::split(command).ok()?;
        let at = words.iter().position(|word| *word == self.path || self.aliases.contains(word))?;
        (at <= 1 && words.len() <= at + 2).then(|| words.get(at + 1).cloned().unwrap_or_default())
    }
}
