//! A parsed command line.

use clap::{Arg, ArgAction, ArgMatches};
use herdr_sdk::{Host, Session};

use crate::catalog::Node;
use crate::fleet;
use crate::output::{Failure, Outcome, print, warn};
use crate::rpc::Rpc;

pub struct Invocation {
    pub node: Node,
    pub matches: ArgMatches,
}

impl Invocation {
    pub fn run(&self) -> Outcome {
        match self.node.written() {
            Some(written) => (written.run)(self),
            None => self.rpc().run(self),
        }
    }

    /// The generated command at this path. Only for commands that have one.
    pub fn rpc(&self) -> &'static Rpc {
        self.node.rpc().expect("the command extends a generated one")
    }

    /// The value of a hand-written argument.
    pub fn text(&self, id: &str) -> Option<&str> {
        self.matches.get_one::<String>(id).map(|value| fleet::without_prefix(id, value))
    }

    /// Whether a [`switch`] was given.
    pub fn has(&self, id: &str) -> bool {
        self.matches.get_flag(id)
    }

    /// The server that the command is for: the one before its targets' slash, or else the flags'.
    pub fn host(&self) -> Outcome<Host> {
        match (&fleet::prefixes(&self.matches)[..], self.text("remote")) {
            ([], _) => self.flagged_host(),
            ([name], remote) if remote.is_none_or(|remote| remote == *name) => {
                fleet::prefixed_host(name, self.text("session"))
            }
            _ => Err(Failure::usage("this command works on one host at a time")),
        }
    }

    /// The server that `--remote` and `--session` name.
    pub fn flagged_host(&self) -> Outcome<Host> {
        Host::resolve(self.text("remote"), self.text("session")).map_err(Failure::usage)
    }

    /// The session, for a command that works only on this machine.
    pub fn local_session(&self) -> Outcome<Session> {
        if let Some(host) = self.text("remote") {
            let advice = format!("to start a server on another, run `herdr host start {host}`");
            return Err(Failure::usage(format!("`herdr {}` runs on this machine; {advice}", self.node.path)));
        }
        Session::resolve(self.text("session")).map_err(Failure::usage)
    }

    /// For a command about a machine's files rather than its server: with `--remote`, the far `herdr`
    /// runs it, and this returns the failure that ends the command as that one ended.
    pub fn relay_if_remote(&self) -> Outcome {
        if self.text("remote").is_none() {
            return Ok(());
        }
        let host = self.flagged_host()?;
        let remote = host.ssh().expect("--remote was given");
        let mut given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        let mut arguments = Vec::new();
        while let Some(word) = given.next() {
            match word.strip_prefix("--remote") {
                Some("") => _ = given.next(),
                Some(rest) if rest.starts_with('=') => {}
                _ => arguments.push(word),
            }
        }
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        let ran = block_on(async { Ok(remote.run_herdr(&arguments).await?) })?;
        print(ran.stdout)?;
        ran.stderr.lines().for_each(warn);
        Err(Failure::Exit(ran.exit_code))
    }
}

/// A flag without a value.
pub fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

/// A flag with a value.
pub fn flag(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value_name).help(help).allow_hyphen_values(true)
}

/// Runs the asynchronous part of a command on this thread.
pub fn block_on<T>(work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    // The process is about to end, and must not wait for a thread that is reading the terminal.
    runtime.shutdown_background();
    outcome
}
