//! A server process as its keeper sees it, and when to start the next.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, WaitStatus, kill_process, waitpid};

use crate::channel::{Channel, SharedFd};
use crate::wire::Message;

/// Long enough for someone who is killing both of our processes to reach the second.
const FIRST_DELAY: Duration = Duration::from_millis(25);
const LONGEST_DELAY: Duration = Duration::from_secs(5);
/// A server that lasts this long was not in a crash loop.
const STEADY: Duration = Duration::from_secs(10);

/// Starts a process whose stdin is a channel to this one.
pub fn start_peer(command: &mut Command) -> io::Result<(Pid, Channel)> {
    let (ours, theirs) = UnixStream::pair()?;
    // In its own group, so that Ctrl+C at a foreground keeper is handled once.
    let child = command.stdin(OwnedFd::from(theirs)).process_group(0).spawn()?;
    Ok((Pid::from_child(&child), Channel::new(ours)?))
}

pub struct Server {
    pub pid: Pid,
    pub channel: Channel,
    pub argv: Vec<String>,
    pub started: Instant,
    pub ready: bool,
    /// Known once it has been reaped.
    pub status: Option<WaitStatus>,
}

impl Server {
    pub fn start(argv: Vec<String>) -> io::Result<Self> {
        let (program, arguments) = argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let (pid, channel) = start_peer(Command::new(program).args(arguments))?;
        Ok(Self::new(pid, channel, argv))
    }

    pub fn new(pid: Pid, channel: Channel, argv: Vec<String>) -> Self {
        Self { pid, channel, argv, started: Instant::now(), ready: false, status: None }
    }

    pub fn send(&mut self, message: &Message, fds: Vec<SharedFd>) {
        // Only encoding can fail, and all that a keeper sends came to it as JSON or was checked at start.
        let _ = self.channel.send(message, fds);
    }

    pub fn signal(&self, signal: Signal) {
        if self.status.is_none() {
            let _ = kill_process(self.pid, signal);
        }
    }

    /// Makes sure that it is gone, and says how it ended.
    pub fn finish(self) -> Death {
        self.signal(Signal::KILL);
        let reap = || waitpid(Some(self.pid), WaitOptions::empty()).ok()?.map(|(_, status)| status);
        let status = self.status.or_else(reap);
        let signal = status.and_then(|status| status.terminating_signal());
        let cause = match (status.and_then(|status| status.exit_status()), signal) {
            (Some(code), _) => format!("exited with code {code}"),
            (_, Some(signal)) => format!("was ended by signal {signal}"),
            _ => "ended".to_owned(),
        };
        let was_killed = signal == Some(Signal::KILL.as_raw());
        Death { cause, is_loop: !self.ready || (!was_killed && self.started.elapsed() < STEADY) }
    }
}

pub struct Death {
    pub cause: String,
    /// Whether the next server is likely to go the same way.
    pub is_loop: bool,
}

#[derive(Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    pub fn delay_after(&mut self, death: &Death) -> Duration {
        self.failures = if death.is_loop { self.failures.saturating_add(1) } else { 0 };
        (FIRST_DELAY * (1 << self.failures.min(16))).min(LONGEST_DELAY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_loop_doubles_the_delay_up_to_a_cap_and_a_steady_run_resets_it() {
        let mut backoff = Backoff::default();
        let mut after = |is_loop| backoff.delay_after(&Death { cause: String::new(), is_loop }).as_millis();
        let delays: Vec<u128> = (0..100).map(|_| after(true)).collect();
        assert_eq!(delays[..4], [50, 100, 200, 400]);
        assert_eq!(delays[99], 5000);
        assert_eq!(after(false), 25);
    }
}
