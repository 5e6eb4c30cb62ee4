//! Builds the command that takes an agent back into a conversation.

use serde::Deserialize;

use crate::pattern::Pattern;

const SESSION: &str = "{session}";

/// The `[resume]` table of a rule file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Resume {
    command: Vec<String>,
    /// Tried before `command`.
    forms: Vec<Form>,
    /// `--flag`, `--flag=` (with any value) or `--flag=value` (with that one).
    keep_flags: Vec<String>,
    pub only_latest: bool,
}

/// The command for references of one shape.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Form {
    /// Its first group stands for the reference.
    session: Pattern,
    command: Vec<String>,
}

impl Resume {
    pub fn check(&self) -> Result<(), String> {
        self.forms.iter().try_for_each(|form| form.session.check())?;
        for command in self.forms.iter().map(|form| &form.command).chain([&self.command]) {
            if command.iter().position(|word| word.contains(SESSION)).is_none_or(|at| at == 0) {
                return Err(format!("a command needs a program, and {SESSION} in one of its arguments"));
            }
        }
        match self.keep_flags.iter().find(|flag| !flag.starts_with('-')) {
            Some(flag) => Err(format!("`{flag}` in keep_flags is not a flag")),
            None => Ok(()),
        }
    }

    /// Lets a user's file list flags without repeating the command.
    pub fn inherit_command(&mut self, bundled: &Self) {
        if self.command.is_empty() {
            self.command.clone_from(&bundled.command);
            self.forms.extend_from_slice(&bundled.forms);
            self.only_latest |= bundled.only_latest;
        }
    }

    pub fn command(&self, session: &str) -> Option<Vec<String>> {
        let special = self.forms.iter().find_map(|form| {
            let found = form.session.captures(session)?;
            Some((&form.command, found.get(1).map_or(session, |group| group.as_str())))
        });
        let (command, session) = special.unwrap_or((&self.command, session));
        let is_plain_value = !session.is_empty() && !session.starts_with('-');
        is_plain_value.then(|| command.iter().map(|word| word.replace(SESSION, session)).collect())
    }

    pub fn kept_flags(&self, arguments: &[String], also_allowed: &[String]) -> Vec<String> {
        let allowed = || self.keep_flags.iter().chain(also_allowed);
        let takes = |flag: &str, value: &str| {
            allowed().filter_map(|entry| entry.split_once('=')).any(|(name, only)| {
                name == flag && !value.starts_with('-') && (only.is_empty() || only == value)
            })
        };
        let mut kept = Vec::new();
        let mut words = arguments.iter().take_while(|word| *word != "--").peekable();
        while let Some(word) = words.next() {
            if let Some(value) = words.next_if(|value| takes(word, value)) {
                kept.extend([word.clone(), value.clone()]);
            } else if word.split_once('=').map_or(allowed().any(|entry| entry == word), |(f, v)| takes(f, v))
            {
                kept.push(word.clone());
            }
        }
        kept
    }
}
