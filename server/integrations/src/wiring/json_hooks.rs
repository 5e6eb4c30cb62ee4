//! Hooks that are registered in JSON files.

use serde_json::Value;

use super::{Job, Script, Wiring};
use crate::Outcome;
use crate::edit::Flaw;
use crate::edit::json::{self, Verdict};

/// Entries among the user's own, in an array for each event.
pub struct JsonHooks {
    pub file: &'static str,
    /// The keys that lead to the object of events.
    pub under: &'static [&'static str],
    /// JSON text, in which `COMMAND` stands for the command.
    pub entry: &'static str,
    /// Each event, with the argument that the script gets.
    pub events: &'static [(&'static str, &'static str)],
    /// A top-level key that the agent insists on, with its value as JSON text. Such a file also keeps an emptied
    /// object of events.
    pub required: Option<(&'static str, &'static str)>,
    /// Whether the agent ignores a file with comments or trailing commas.
    pub strict: bool,
}

fn fill(entry: &str, command: String) -> String {
    entry.replace("COMMAND", &Value::from(command).to_string())
}

/// The argument of a handler that runs Herdr's script.
fn argument_of(handler: &Value, script: &Script) -> Option<String> {
    ["command", "bash", "powershell"].iter().find_map(|key| script.argument_in(handler.get(key)?.as_str()?))
}

/// The handlers of a group, or else the entry itself.
fn handlers(entry: &Value) -> &[Value] {
    entry.get("hooks").and_then(Value::as_array).map_or(std::slice::from_ref(entry), Vec::as_slice)
}

impl JsonHooks {
    fn entries<'v>(&self, root: &'v Value, event: &str) -> &'v [Value] {
        let events = self.under.iter().fold(root, |value, key| &value[key]);
        events[event].as_array().map_or(&[], Vec::as_slice)
    }

    /// Leaves `events` with exactly one current entry each, and no other entry of Herdr's.
    fn converge(&self, text: &str, script: &Script, events: &[(&str, &str)]) -> Result<String, Flaw> {
        let before = json::value(text)?;
        let mut text = text.to_owned();
        if let Some((key, value)) = self.required.filter(|_| !events.is_empty()) {
            text = json::set_default(&text, &[key], value)?;
        }
        // A current entry stays where it is, since Codex ties the user's trust to its position.
        let mut wanted = Vec::new();
        for &(event, argument) in events {
            let entry = fill(self.entry, script.command("bash", argument));
            let value = json::value(&entry)?;
            if !self.entries(&before, event).contains(&value) {
                text = json::append(&text, &[self.under, &[event]].concat(), &entry)?;
            }
            wanted.push((event, value));
        }
        json::remove(&text, |keys, value| match keys.strip_prefix(self.under) {
            Some([]) if self.required.is_some() => Verdict::Search,
            Some([] | [_]) => Verdict::Prune,
            Some([event, "[]"]) => {
                if let Some(at) = wanted.iter().position(|(name, entry)| name == event && entry == value) {
                    wanted.swap_remove(at);
                    return Verdict::Keep;
                }
                let all = handlers(value);
                let only_ours =
                    !all.is_empty() && all.iter().all(|handler| argument_of(handler, script).is_some());
                if only_ours { Verdict::Remove } else { Verdict::Search }
            }
            Some([_, "[]", "hooks"]) => Verdict::Search,
            Some([_, "[]", "hooks", "[]"]) if argument_of(value, script).is_some() => Verdict::Remove,
            _ => Verdict::Keep,
        })
    }

    fn is_ignored(&self, job: &Job) -> bool {
        let is_lenient =
            |text: String| !text.trim().is_empty() && serde_json::from_str::<Value>(&text).is_err();
        self.strict && job.read(self.file).is_some_and(is_lenient)
    }
}

impl Wiring for JsonHooks {
    fn install(&self, job: &mut Job) -> Outcome {
        let script = job.script();
        job.ensure(self.file, |text| self.converge(text, &script, self.events))?;
        if self.is_ignored(job) {
            let (product, file) = (job.integration.product, self.file);
            job.say(format!(
                "warning: {product} ignores {file} until its comments and trailing commas are removed"
            ));
        }
        Ok(())
    }

    fn uninstall(&self, job: &mut Job) -> Outcome {
        let script = job.script();
        job.clean(self.file, |text| self.converge(text, &script, &[]))
    }

    fn holds(&self, job: &Job) -> bool {
        let Some(Ok(root)) = job.read(self.file).map(|text| json::value(&text)) else { return false };
        let script = job.script();
        let is_hooked = |&(event, argument): &(&str, &str)| {
            let mut all = self.entries(&root, event).iter().flat_map(handlers);
            all.any(|handler| argument_of(handler, &script).as_deref() == Some(argument))
        };
        self.events.iter().all(is_hooked) && !self.is_ignored(job)
    }
}

/// A second file of hooks, which older versions of Herdr wrote to and which the agent prefers.
pub struct ShadowingHookFile(pub JsonHooks);

impl Wiring for ShadowingHookFile {
    fn install(&self, job: &mut Job) -> Outcome {
        self.uninstall(job)?;
        let path = job.dir.join(self.0.file);
        if path.exists() {
            let product = job.integration.product;
            job.say(format!(
                "warning: {product} may ignore the hooks in its settings while {} exists",
                path.display()
            ));
        }
        Ok(())
    }

    fn uninstall(&self, job: &mut Job) -> Outcome {
        self.0.uninstall(job)
    }
}

/// A top-level key that is Herdr's alone, in a file of the user's.
pub struct OwnHookKey {
    pub file: &'static str,
    pub key: &'static str,
    /// JSON text, in which `COMMAND` stands for the command.
    pub value: &'static str,
}

impl OwnHookKey {
    fn wanted(&self, job: &Job) -> String {
        fill(self.value, job.script().command("bash", "session"))
    }

    fn is_in(&self, text: &str, wanted: &str) -> Result<bool, Flaw> {
        Ok(json::value(text)?[self.key] == json::value(wanted)?)
    }

    fn without(&self, text: &str) -> Result<String, Flaw> {
        json::remove(text, |keys, _| if keys == [self.key] { Verdict::Remove } else { Verdict::Keep })
    }
}

impl Wiring for OwnHookKey {
    fn install(&self, job: &mut Job) -> Outcome {
        let wanted = self.wanted(job);
        job.ensure(self.file, |text| match self.is_in(text, &wanted)? {
            true => Ok(text.into()),
            false => json::set_default(&self.without(text)?, &[self.key], &wanted),
        })
    }

    fn uninstall(&self, job: &mut Job) -> Outcome {
        job.clean(self.file, |text| self.without(text))
    }

    fn holds(&self, job: &Job) -> bool {
        job.read(self.file).is_some_and(|text| self.is_in(&text, &self.wanted(job)) == Ok(true))
    }
}

/// A file of hooks that is Herdr's alone.
pub struct OwnHookFile {
    pub file: &'static str,
    /// The `SessionStart` entry, as in `JsonHooks`.
    pub entry: &'static str,
}

impl OwnHookFile {
    fn wanted(&self, job: &Job) -> Outcome<String> {
        let entry = fill(self.entry, job.script().command("sh", "session"));
        json::append("", &["hooks", "SessionStart"], &entry).map_err(|flaw| flaw.cause)
    }
}

impl Wiring for OwnHookFile {
    fn install(&self, job: &mut Job) -> Outcome {
        let (path, text) = (job.dir.join(self.file), self.wanted(job)?);
        job.changes.write(&path, text, 0o644)?;
        job.say(format!("registered {} hook config at {}", job.integration.target, path.display()));
        Ok(())
    }

    fn uninstall(&self, job: &mut Job) -> Outcome {
        job.delete(&job.dir.join(self.file));
        Ok(())
    }

    fn holds(&self, job: &Job) -> bool {
        let value = |text: Option<String>| serde_json::from_str::<Value>(&text?).ok();
        value(job.read(self.file)) == value(self.wanted(job).ok())
    }
}
