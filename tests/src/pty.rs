//! A program on a pseudo-terminal of our own.

use std::ffi::OsStr;
use std::fs::File;
use std::os::fd::BorrowedFd;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::{Cell, Session};

pub struct OnPty {
    pub child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
}

impl OnPty {
    /// In the session's home, and with its environment.
    pub fn spawn(session: &Session, argv: impl IntoIterator<Item = impl AsRef<OsStr>>, size: Cell) -> Self {
        let pair = native_pty_system().openpty(pty_size(size)).unwrap();
        let mut command =
            CommandBuilder::from_argv(argv.into_iter().map(|word| word.as_ref().into()).collect());
        command.cwd(session.home());
        command.env_clear();
        command.env("TERM", "xterm-256color");
        session.env().iter().for_each(|(name, value)| command.env(name, value));
        Self { child: pair.slave.spawn_command(command).unwrap(), master: pair.master }
    }

    /// Reads what the program writes, and writes what it reads.
    pub fn terminal(&self) -> File {
        // SAFETY: the master is open, and outlives this borrow.
        let master = unsafe { BorrowedFd::borrow_raw(self.master.as_raw_fd().unwrap()) };
        master.try_clone_to_owned().unwrap().into()
    }

    pub fn resize(&self, size: Cell) {
        self.master.resize(pty_size(size)).unwrap();
    }
}

fn pty_size((cols, rows): Cell) -> PtySize {
    PtySize { cols, rows, ..PtySize::default() }
}
