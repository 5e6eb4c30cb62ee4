//! Starting a process on a new PTY.
//!
//! portable-pty opens the terminal. The process is started by `std`, since portable-pty's own spawn
//! visits every open descriptor, takes a failed exec for success and a missing directory for `$HOME`.

use std::fs::File;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use portable_pty::{PtySize, native_pty_system};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, ioctl_tiocsctty, setrlimit, setsid};
use rustix::termios::{InputModes, OptionalActions, tcgetattr, tcsetattr};

use crate::wire::Spawn;

/// Variables that say which terminal, multiplexer or agent the session was started in.
const OUTER_IDENTITY: &str = "\
    TMUX TMUX_PANE STY WINDOW ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME \
    HERDR_WORKSPACE_ID HERDR_TAB_ID HERDR_PANE_ID HERDR_AGENT \
    TERM_PROGRAM TERM_PROGRAM_VERSION TERM_SESSION_ID TERMCAP ITERM_SESSION_ID LC_TERMINAL \
    LC_TERMINAL_VERSION KITTY_WINDOW_ID KITTY_PID WEZTERM_PANE VTE_VERSION WT_SESSION COLUMNS LINES \
    CLAUDECODE CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ID CLAUDE_CODE_CHILD_SESSION \
    CLAUDE_CODE_SSE_PORT CODEX_THREAD_ID CODEX_SESSION_ID CODEX_CI CODEX_SANDBOX \
    CODEX_SANDBOX_NETWORK_DISABLED GEMINI_CLI QWEN_CODE OPENCODE OPENCODE_PID CURSOR_AGENT AI_AGENT";

/// Returns the process and its terminal's master. The caller reaps it.
pub fn launch(spawn: &Spawn, open_files: Option<u64>) -> io::Result<(Pid, OwnedFd)> {
    let (program, arguments) = spawn.argv.split_first().ok_or_else(|| io::Error::other("no command"))?;
    let (master, slave) = open_terminal(spawn.cols, spawn.rows)?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&spawn.cwd);
    if spawn.login {
        command.arg0(format!("-{}", program.rsplit('/').next().unwrap_or(program)));
    }
    for name in OUTER_IDENTITY.split_ascii_whitespace() {
        command.env_remove(name);
    }
    command.env("TERM", "xterm-256color").env("COLORTERM", "truecolor").env("PWD", &spawn.cwd);
    command.envs(spawn.env.iter().map(|(name, value)| (name, value)));
    command.stdin(slave.try_clone()?).stdout(slave.try_clone()?).stderr(slave);
    // Programs that use select(), or close every descriptor, suffer under a huge limit.
    let limit = Rlimit { current: open_files, ..getrlimit(Resource::Nofile) };
    // SAFETY: the closure makes only async-signal-safe system calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            reset_signals();
            setsid()?;
            ioctl_tiocsctty(rustix::stdio::stdin())?;
            Ok(setrlimit(Resource::Nofile, limit)?)
        });
    }
    Ok((Pid::from_child(&command.spawn()?), master))
}

fn open_terminal(cols: u16, rows: u16) -> io::Result<(OwnedFd, File)> {
    let size = PtySize { cols, rows, ..PtySize::default() };
    // Its error is only text; errno still has the cause.
    let pair = native_pty_system().openpty(size).map_err(|_| io::Error::last_os_error())?;
    let (master, name) =
        pair.master.as_raw_fd().zip(pair.master.tty_name()).ok_or(io::ErrorKind::NotFound)?;
    // SAFETY: `pair` keeps the descriptor open until this function returns.
    let master = unsafe { BorrowedFd::borrow_raw(master) }.try_clone_to_owned()?;
    let slave = File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(name)?;
    let mut modes = tcgetattr(&slave)?;
    modes.input_modes |= InputModes::IUTF8;
    tcsetattr(&slave, OptionalActions::Now, &modes)?;
    Ok((master, slave))
}

/// Ignored and blocked signals would otherwise pass through exec.
fn reset_signals() {
    // SAFETY: these calls are async-signal-safe, and the set is initialised before it is read.
    unsafe {
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}
