//! One task per pane: it follows what the program signals and draws, what runs in front, and its exit.

use std::future::{pending, poll_fn};
use std::os::fd::OwnedFd;
use std::pin::pin;
use std::sync::Arc;

use herdr_agents::{Millis, sooner};
use rustix::process::Pid;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

use super::{exit, foreground};
use crate::agents::{self, Monitor, now};
use crate::hub::Hub;
use crate::{pane_history, worktrees};

/// After input or output, the processes are looked at again after each of these gaps, then left alone.
const SURVEY_GAPS: [Millis; 4] = [20, 250, 1000, 2000];
/// An agent's exit and the end of its turn are both noticed at once, so its output calls for few surveys.
const AGENT_SURVEY_GAP: Millis = 5000;

pub async fn watch(hub: Arc<Hub>, monitor: Arc<Monitor>) {
    let (terminal, process) = (monitor.terminal, &monitor.process);
    let mut activity = process.pty.activity();
    let mut surveys = Surveys::default();
    let mut agent = AgentExit::default();
    surveys.start_over(false);
    let mut exited = pin!(process.exited());
    let mut timer = pin!(tokio::time::sleep_until(agents::instant(0)));
    let code = loop {
        agent.follow(monitor.agent_pid());
        if monitor.has_moved_on() {
            surveys.hasten();
        }
        let update = monitor.due();
        if surveys.next.is_some_and(|at| at <= now()) {
            surveys.done();
            monitor.update(&hub, true);
            let workspace = hub.observe(|mux| {
                foreground::refresh(&mut mux.tree, terminal);
                let pane = mux.tree.pane_mut_quietly(terminal)?;
                pane.settled = surveys.next.is_none();
                Some(pane.tab.workspace)
            });
            workspace.inspect(|&workspace| worktrees::may_have_changed(&hub, workspace));
            pane_history::may_have_changed(&hub);
            continue;
        } else if update.is_some_and(|at| at <= now()) {
            monitor.update(&hub, false);
            tokio::task::consume_budget().await;
            continue;
        }
        let due = sooner(update, surveys.next).map(agents::instant);
        due.filter(|&due| due != timer.deadline()).inspect(|&due| timer.as_mut().reset(due));
        tokio::select! {
            biased;
            Ok(()) = activity.changed() => {
                if surveys.next.is_none() {
                    hub.observe(|mux| mux.tree.pane_mut_quietly(terminal).map(|pane| pane.settled = false));
                }
                surveys.start_over(agent.watch.is_some());
            }
            () = poll_fn(|context| monitor.poll_signals(&hub, context)) => {}
            () = &mut timer, if due.is_some() => {}
            () = monitor.nudge.notified() => {}
            () = agent.exited() => monitor.update(&hub, true),
            code = &mut exited => break code,
        }
    };
    process.pty.drain().await;
    monitor.end(&hub);
    exit::finish(&hub, terminal, process, code).await;
}

/// Tells of an agent's exit even if nothing is printed.
#[derive(Default)]
struct AgentExit {
    pid: Option<u32>,
    watch: Option<AsyncFd<OwnedFd>>,
}

impl AgentExit {
    fn follow(&mut self, pid: Option<u32>) {
        if std::mem::replace(&mut self.pid, pid) != pid {
            let watch = pid.and_then(|pid| herdr_os::exit_watch(Pid::from_raw(pid as i32)?).ok());
            // SAFETY: an `OwnedFd` keeps one descriptor open for as long as it lives.
            let register = |watch| unsafe { AsyncFd::register_with_interest(watch, Interest::READABLE) };
            self.watch = watch.and_then(|watch| register(watch).ok());
        }
    }

    async fn exited(&mut self) {
        let Some(watch) = &self.watch else { return pending().await };
        _ = watch.readable().await;
        self.watch = None;
    }
}

#[derive(Default)]
struct Surveys {
    next: Option<Millis>,
    last: Millis,
    done: usize,
}

impl Surveys {
    fn done(&mut self) {
        self.done += 1;
        self.last = now();
        self.next = SURVEY_GAPS.get(self.done).map(|gap| self.last + gap);
    }

    /// Steady output gets a look every second gap, not every first.
    fn start_over(&mut self, has_agent: bool) {
        if has_agent {
            self.next.get_or_insert_with(|| now() + AGENT_SURVEY_GAP);
            self.done = SURVEY_GAPS.len();
        } else {
            self.hasten();
            self.done = 0;
        }
    }

    fn hasten(&mut self) {
        self.next = sooner(self.next, Some((now() + SURVEY_GAPS[0]).max(self.last + SURVEY_GAPS[1])));
    }
}
