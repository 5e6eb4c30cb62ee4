//! Hooks and switches in TOML files.

use toml_edit::{InlineTable, Item, TableLike};

use super::{Job, Script, Version, Wiring};
use crate::Outcome;
use crate::edit::Flaw;
use crate::edit::toml::{self, Fence};

const HOOKS: &str = "hooks";
const TIMEOUT_SECONDS: i64 = 10;

/// A switch that must be on. An uninstall leaves it, as the user's other hooks may rely on it.
pub struct TomlFlag {
    pub file: &'static str,
    pub table: &'static str,
    pub key: &'static str,
    /// Its deprecated name.
    pub former: &'static str,
}

impl Wiring for TomlFlag {
    fn install(&self, job: &mut Job) -> Outcome {
        job.ensure(self.file, |text| toml::enable(text, self.table, self.key, self.former))
    }

    fn holds(&self, job: &Job) -> bool {
        let is_on = |text: String| toml::parse(&text).ok()?.get(self.table)?.get(self.key)?.as_bool();
        job.read(self.file).and_then(is_on) == Some(true)
    }
}

/// A `[[hooks]]` table for each event and matcher.
pub struct TomlHooks {
    pub file: &'static str,
    pub events: &'static [Event],
    /// Events with the first release known to have them. One that an agent lacks would stop its config loading.
    pub newer_events: &'static [(Version, Event)],
}

/// An event, the pattern that its tool must match, and the argument that the script gets.
type Event = (&'static str, Option<&'static str>, &'static str);

fn fence(job: &Job) -> Fence {
    let target = job.integration.target;
    Fence {
        open: format!("# >>> herdr {target} integration"),
        close: format!("# <<< herdr {target} integration"),
    }
}

fn text_of<'a>(hook: &'a dyn TableLike, key: &str) -> Option<&'a str> {
    hook.get(key).and_then(Item::as_str)
}

fn argument_of(hook: &dyn TableLike, script: &Script) -> Option<String> {
    script.argument_in(text_of(hook, "command")?)
}

fn without_ours(text: &str, script: &Script, fence: &Fence) -> Result<String, Flaw> {
    toml::remove_tables(text, HOOKS, |hook| argument_of(hook, script).is_some(), fence)
}

impl Wiring for TomlHooks {
    fn install(&self, job: &mut Job) -> Outcome {
        let (script, fence) = (job.script(), fence(job));
        let table = |&(event, matcher, argument): &Event| {
            let command = script.command("bash", argument);
            let texts = [("event", Some(event)), ("matcher", matcher), ("command", Some(&command))];
            let mut table: InlineTable =
                texts.into_iter().filter_map(|(key, text)| Some((key, text?))).collect();
            table.insert("timeout", TIMEOUT_SECONDS.into());
            table
        };
        let newer = self.newer_events.iter().filter(|(since, _)| job.agent_version >= Some(*since));
        let tables = self.events.iter().chain(newer.map(|(_, event)| event)).map(table).collect();
        job.ensure(self.file, |text| {
            toml::append_tables(&without_ours(text, &script, &fence)?, HOOKS, tables, &fence)
        })
    }

    fn uninstall(&self, job: &mut Job) -> Outcome {
        let (script, fence) = (job.script(), fence(job));
        job.clean(self.file, |text| without_ours(text, &script, &fence))
    }

    fn holds(&self, job: &Job) -> bool {
        let (script, text) = (job.script(), job.read(self.file).unwrap_or_default());
        let Ok(document) = toml::parse(&text) else { return false };
        let hooks = toml::tables(&document, HOOKS);
        self.events.iter().all(|&(event, _, argument)| {
            hooks.iter().any(|&hook| {
                text_of(hook, "event") == Some(event)
                    && argument_of(hook, &script).as_deref() == Some(argument)
            })
        })
    }
}
