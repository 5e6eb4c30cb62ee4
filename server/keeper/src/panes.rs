//! The pane processes that a keeper holds, from their start to their end.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, WaitStatus, kill_process_group, test_kill_process_group};

use crate::channel::{SharedFd, sleep};
use crate::launch::launch;
use crate::wire::{Exit, Message, Spawn};

/// What a closed pane's processes get after SIGHUP, each after this long, until none is left.
const ESCALATION: [(Duration, Signal); 2] =
    [(Duration::from_millis(500), Signal::TERM), (Duration::from_millis(1000), Signal::KILL)];

struct Pane {
    pid: Pid,
    master: SharedFd,
    store: SharedFd,
    /// For a process of an earlier keeper, which sends us no SIGCHLD.
    watch: Option<OwnedFd>,
    exit: Option<Exit>,
}

impl Pane {
    fn record_exit(&mut self, terminal_id: &str, status: Option<WaitStatus>) -> Exit {
        self.watch = None;
        let code = status.and_then(|status| status.exit_status());
        let signal = status.and_then(|status| status.terminating_signal());
        self.exit.insert(Exit { terminal_id: terminal_id.to_owned(), code, signal }).clone()
    }

    fn describe(&self, terminal_id: &str) -> (Message, Vec<SharedFd>) {
        let message =
            Message::Pane { terminal_id: terminal_id.to_owned(), pid: self.pid.as_raw_pid() as u32 };
        (message, vec![self.master.clone(), self.store.clone()])
    }
}

/// The process groups of a closed pane.
struct Ending {
    groups: Vec<Pid>,
    step: usize,
    due: Instant,
}

#[derive(Default)]
pub struct Panes {
    kept: BTreeMap<String, Pane>,
    closed: Vec<Pane>,
    endings: Vec<Ending>,
}

impl Panes {
    pub fn len(&self) -> usize {
        self.kept.len()
    }

    /// Starts a pane, and returns the message that tells the server of it.
    pub fn spawn(&mut self, spawn: &Spawn, open_files: Option<u64>) -> io::Result<(Message, Vec<SharedFd>)> {
        // A server that died before it could save this id has left a process behind.
        self.close(&spawn.terminal_id);
        let store = Arc::new(herdr_os::shared_memory()?);
        let (pid, master) = launch(spawn, open_files)?;
        let pane = Pane { pid, master: Arc::new(master), store, watch: None, exit: None };
        Ok(self.kept.entry(spawn.terminal_id.clone()).or_insert(pane).describe(&spawn.terminal_id))
    }

    /// Takes in a pane that an earlier keeper started.
    pub fn adopt(&mut self, terminal_id: String, pid: Pid, master: OwnedFd, store: OwnedFd) {
        let (master, store) = (Arc::new(master), Arc::new(store));
        // Starting a server takes a few descriptors, and matters more.
        let watch =
            herdr_os::exit_watch(pid).ok().filter(|watch| herdr_os::descriptors_left_after(watch) >= 16);
        let mut pane = Pane { pid, master, store, watch, exit: None };
        if pane.watch.is_none() && !herdr_os::is_running(pid.as_raw_pid() as u32) {
            pane.record_exit(&terminal_id, None);
        }
        self.kept.insert(terminal_id, pane);
    }

    pub fn inheritance(&self) -> impl Iterator<Item = (Message, Vec<SharedFd>)> {
        self.kept.iter().map(|(terminal_id, pane)| pane.describe(terminal_id))
    }

    /// The exits that no server has answered with a close.
    pub fn exits(&self) -> impl Iterator<Item = Exit> {
        self.kept.values().filter_map(|pane| pane.exit.clone())
    }

    pub fn reaped(&mut self, pid: Pid, status: WaitStatus) -> Option<Exit> {
        let (terminal_id, pane) =
            self.kept.iter_mut().find(|(_, pane)| pane.pid == pid && pane.exit.is_none())?;
        Some(pane.record_exit(terminal_id, Some(status)))
    }

    pub fn watches(&self) -> impl Iterator<Item = PollFd<'_>> {
        self.kept.values().filter_map(|pane| Some(PollFd::new(pane.watch.as_ref()?, PollFlags::IN)))
    }

    /// The adopted panes that have exited since the last look.
    pub fn watched_exits(&mut self) -> Vec<Exit> {
        let mut watches: Vec<PollFd> = self.watches().collect();
        if watches.is_empty() || sleep(&mut watches, Some(Instant::now())).is_err() {
            return Vec::new();
        }
        let fired: Vec<bool> = watches.iter().map(|watch| !watch.revents().is_empty()).collect();
        let watched = self.kept.iter_mut().filter(|(_, pane)| pane.watch.is_some());
        let exited = watched.zip(fired).filter(|(_, fired)| *fired);
        exited.map(|((terminal_id, pane), _)| pane.record_exit(terminal_id, None)).collect()
    }

    /// Lets go of a pane. The next [`Self::escalate`] hangs up on its processes.
    pub fn close(&mut self, terminal_id: &str) {
        self.closed.extend(self.kept.remove(terminal_id));
    }

    pub fn close_all(&mut self) {
        self.closed.extend(std::mem::take(&mut self.kept).into_values());
    }

    fn hang_up(&mut self, now: Instant) {
        // As in any terminal, what a shell left running when it exited by itself may stay.
        self.closed.retain(|pane| pane.exit.is_none());
        if self.closed.is_empty() {
            return;
        }
        let sessions = herdr_os::session_groups(self.closed.iter().map(|pane| pane.pid.as_raw_pid() as u32));
        for groups in sessions.into_values() {
            let mut groups: Vec<Pid> = groups.into_iter().filter_map(|id| Pid::from_raw(id as i32)).collect();
            for signal in [Signal::HUP, Signal::CONT] {
                groups.retain(|&group| kill_process_group(group, signal).is_ok());
            }
            self.endings.push(Ending { groups, step: 0, due: now + ESCALATION[0].0 });
        }
        self.closed.clear();
    }

    /// Signals the processes of closed panes that are due, and forgets those that are gone.
    pub fn escalate(&mut self, now: Instant) {
        self.hang_up(now);
        self.endings.retain_mut(|ending| {
            ending.groups.retain(|&group| test_kill_process_group(group).is_ok());
            if now >= ending.due {
                ending.groups.retain(|&group| kill_process_group(group, ESCALATION[ending.step].1).is_ok());
                ending.step += 1;
                let Some((delay, _)) = ESCALATION.get(ending.step) else { return false };
                ending.due = now + *delay;
            }
            !ending.groups.is_empty()
        });
    }

    /// When [`Self::escalate`] next has work; `None` once every closed pane has ended.
    pub fn deadline(&self) -> Option<Instant> {
        self.endings.iter().map(|ending| ending.due).min()
    }
}
