//! Tells a shell at its prompt from a job, and words a command so that every shell reads it alike.

use std::io::{self, Write};
use std::path::Path;

use herdr_agents::fingerprint;
use herdr_os::Process;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::hub::Hub;

const SHELLS: &[&str] = &[
    "sh", "bash", "zsh", "fish", "dash", "ash", "ksh", "mksh", "csh", "tcsh", "nu", "elvish", "pwsh", "yash",
    "osh",
];

/// A terminal in line mode drops what exceeds 1024 bytes on macOS, and 4096 on Linux.
pub const MAX_LINE_BYTES: usize = 1000;

/// Whether the process is a shell that runs neither a script nor a command.
pub fn is_interactive(hub: &Hub, process: &Process) -> bool {
    let Some((program, arguments)) = process.argv.split_first() else { return false };
    let base_name = |path: &str| path.rsplit('/').next().unwrap_or(path).trim_start_matches('-').to_owned();
    let is_configured = || {
        let configured =
            [hub.config().terminal.default_shell.clone(), std::env::var("SHELL").unwrap_or_default()];
        configured.iter().any(|shell| [base_name(program), process.name.clone()].contains(&base_name(shell)))
    };
    let takes_value = |option: &str| matches!(option, "--rcfile" | "--init-file" | "-o" | "-O");
    let is_command =
        |option: &str| option == "--command" || !option.starts_with("--") && option.contains('c');
    let only_options = arguments.iter().enumerate().all(|(at, argument)| {
        argument.starts_with('-') && !is_command(argument) || at > 0 && takes_value(&arguments[at - 1])
    });
    only_options && (SHELLS.contains(&base_name(program).as_str()) || is_configured())
}

/// Whether the shell understands `&&`.
pub fn can_chain(shell: &Process) -> bool {
    SHELLS.contains(&shell.name.as_str()) && !matches!(shell.name.as_str(), "nu" | "elvish")
}

/// A line to type, and the script that it runs, if it needs one.
pub struct Command {
    pub line: String,
    _script: Option<NamedTempFile>,
}

impl Command {
    /// Shells differ in how they quote, so all but plain words go through a script for `sh`.
    /// The script removes itself before anything else.
    ///
    /// With a `cwd`, it runs there or not at all, wherever the shell's start-up files have gone.
    pub fn of(argv: &[String], cwd: Option<&Path>, can_chain: bool) -> io::Result<Self> {
        let cwd = cwd.map(Path::to_string_lossy);
        let cd = cwd.iter().map(|cwd| portable(cwd).filter(|_| can_chain).map(|cwd| format!("cd {cwd} &&")));
        let words: Option<Vec<_>> = cd.chain(argv.iter().map(|word| portable(word))).collect();
        if let Some(line) = words.map(|words| words.join(" ")).filter(|line| line.len() <= MAX_LINE_BYTES) {
            return Ok(Self { line, _script: None });
        }
        let mut script = tempfile::Builder::new().prefix("herdr-start-").tempfile()?;
        let cd = cwd.map_or_default(|cwd| format!("cd {} && ", shell_words::quote(&cwd)));
        writeln!(script, "/bin/rm -f -- \"$0\"\n{cd}exec {}", shell_words::join(argv))?;
        let path = script.path().to_str().and_then(portable);
        let path = path.ok_or_else(|| io::Error::other("the temporary directory's path cannot be quoted"))?;
        Ok(Self { line: format!("/bin/sh {path}"), _script: Some(script) })
    }
}

/// Knows a typed line by its echo, without keeping the line, which may hold a prompt.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Typed {
    letters: usize,
    fingerprint: u64,
}

impl Typed {
    pub fn of(line: &str) -> Self {
        Self { letters: line.chars().filter(|c| !c.is_whitespace()).count(), fingerprint: fingerprint(line) }
    }

    /// Whether nothing has been printed since the echo.
    pub fn ends(self, screen: &str) -> bool {
        let letters = screen.char_indices().rev().filter(|(_, c)| !c.is_whitespace());
        letters
            .take(self.letters)
            .last()
            .is_some_and(|(at, _)| fingerprint(&screen[at..]) == self.fingerprint)
    }
}

fn portable(word: &str) -> Option<String> {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "-_./:=".contains(c);
    let is_quotable = |c: char| matches!(c, ' '..='~') && !"'\\!".contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_bare) {
        return Some(word.to_owned());
    }
    word.chars().all(is_quotable).then(|| format!("'{word}'"))
}
