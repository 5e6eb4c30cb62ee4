//! A parsed command line.

use clap::{Arg, ArgAction, ArgMatches};
use herdr_sdk::{Host, Session};

use crate::catalog::Node;
use crate::output::{Failure, Outcome};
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
        self.matches.get_one::<String>(id).map(String::as_str)
    }

    /// Whether a [`switch`] was given.
    pub fn has(&self, id: &str) -> bool {
        self.matches.get_flag(id)
    }

    /// The server that the command is for.
    pub fn host(&self) -> Outcome<Host> {
        Host::resolve(self.text("remote"), self.text("session")).map_err(Failure::usage)
    }

    /// The session, for a command that works only on this machine.
    pub fn local_session(&self) -> Outcome<Session> {
        self.refuse_remote()?;
        Session::resolve(self.text("session")).map_err(Failure::usage)
    }

    pub fn refuse_remote(&self) -> Outcome {
        match self.text("remote") {
            Some(_) => Err(Failure::usage(format!(
                "`herdr {}` works only on this machine; run it there with ssh",
                self.node.path
            ))),
            None => Ok(()),
        }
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
