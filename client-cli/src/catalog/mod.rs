//! All commands, generated and hand-written, and the search for the one that was invoked.

use std::ffi::OsString;

use clap::{Arg, Command};

use crate::commands::{GROUPS, WRITTEN};
use crate::invocation::Invocation;
use crate::output::Outcome;
use crate::rpc::{RPCS, Rpc};

/// The flags that choose a server, which every command takes.
const GLOBALS: [(&str, &str, &str); 2] = [
    ("session", "NAME", "Use this named session."),
    ("remote", "HOST", "Use the server on this saved host or SSH destination."),
];

/// A hand-written command. It takes the place of a generated one with the same path.
pub struct Written {
    path: &'static str,
    /// `None` keeps the generated command's description and arguments.
    about: Option<&'static str>,
    args: fn(Command) -> Command,
    pub run: fn(&Invocation) -> Outcome,
}

impl Written {
    /// `path` is such as `session list`.
    pub const fn new(
        path: &'static str,
        about: &'static str,
        args: fn(Command) -> Command,
        run: fn(&Invocation) -> Outcome,
    ) -> Self {
        Self { path, about: Some(about), args, run }
    }

    /// Adds to a generated command, which `run` finds at [`Invocation::rpc`].
    pub const fn extending(
        path: &'static str,
        args: fn(Command) -> Command,
        run: fn(&Invocation) -> Outcome,
    ) -> Self {
        Self { path, about: None, args, run }
    }
}

/// A command, a group of commands, or both. The root's path is empty.
#[derive(Clone, Copy)]
pub struct Node {
    pub path: &'static str,
}

impl Node {
    pub const ROOT: Self = Self { path: "" };

    pub fn written(self) -> Option<&'static Written> {
        WRITTEN.iter().copied().flatten().find(|written| written.path == self.path)
    }

    pub fn rpc(self) -> Option<&'static Rpc> {
        RPCS.iter().find(|rpc| rpc.method.command == self.path)
    }

    fn name(self) -> &'static str {
        if self.path.is_empty() { "herdr" } else { self.path.rsplit(' ').next().unwrap_or_default() }
    }

    /// With repeats.
    fn children(self) -> impl Iterator<Item = Self> {
        let generated = RPCS.iter().map(|rpc| rpc.method.command);
        let written = WRITTEN.iter().copied().flatten().map(|written| written.path);
        generated.chain(written).filter_map(move |path| {
            let below =
                if self.path.is_empty() { path } else { path.strip_prefix(self.path)?.strip_prefix(' ')? };
            let name = below.split(' ').next().filter(|name| !name.is_empty())?;
            Some(Self { path: &path[..path.len() - below.len() + name.len()] })
        })
    }

    fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    /// The parser of this node and all below it, as if it were a program of its own.
    pub fn parser(self) -> Command {
        let globals = GLOBALS.map(|(name, value, help)| {
            Arg::new(name).long(name).value_name(value).help(help).global(true).help_heading("Server")
        });
        self.command().bin_name(format!("herdr {}", self.path).trim_end()).args(globals).max_term_width(110)
    }

    fn command(self) -> Command {
        let mut command = Command::new(self.name()).args_override_self(true);
        let written = self.written();
        command = match (written.and_then(|written| written.about), self.rpc()) {
            (Some(about), _) => command.about(about),
            (None, Some(rpc)) => rpc.define(command),
            (None, None) => {
                let about = GROUPS.iter().find(|(path, _)| *path == self.path).map_or("", |(_, about)| about);
                command.about(about).subcommand_required(true).arg_required_else_help(true)
            }
        };
        for child in self.children() {
            if command.find_subcommand(child.name()).is_none() {
                command = command.subcommand(child.command());
            }
        }
        match written {
            Some(written) => (written.args)(command),
            None => command,
        }
    }
}

/// Walks down to the invoked command first, so that only its own parser is built.
pub fn parse(arguments: Vec<OsString>) -> Result<Invocation, clap::Error> {
    let (mut node, mut rest) = (Node::ROOT, Vec::from([OsString::from("herdr")]));
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let word = argument.to_str().unwrap_or_default();
        if let Some(child) = node.child(word) {
            node = child;
            continue;
        }
        let (takes_value, has_value) =
            (is_global(word), word.split_once('=').is_some_and(|(flag, _)| is_global(flag)));
        rest.push(argument);
        if takes_value {
            rest.extend(arguments.next());
        } else if !has_value {
            break;
        }
    }
    rest.extend(arguments);
    if node.rpc().is_some_and(Rpc::takes_words) {
        rescue_global(&mut rest);
    }

    let mut matches = node.parser().try_get_matches_from(rest)?;
    while let Some((name, below)) = matches.remove_subcommand() {
        (node, matches) = (node.child(&name).expect("the parser has only this node's children"), below);
    }
    Ok(Invocation { node, matches })
}

fn is_global(word: &str) -> bool {
    GLOBALS.iter().any(|(name, ..)| word.strip_prefix("--") == Some(name))
}

/// Words are taken as they stand, flags included. But in `pane run ID "make test" --session work` the
/// quoted text is complete, and typing the flag would put the command into another session's pane.
fn rescue_global(arguments: &mut [OsString]) {
    if let [.., text, flag, _] = arguments
        && flag.to_str().is_some_and(is_global)
        && text.as_encoded_bytes().iter().any(u8::is_ascii_whitespace)
    {
        arguments[1..].rotate_right(2);
    }
}

#[cfg(test)]
mod tests;
