//! Brings back the agents that were in conversations when the session stopped.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use herdr_agents::Millis;
use herdr_proto::Result;
use tokio::time::{Instant, timeout};

use crate::agents::start::{self, Launch};
use crate::agents::{self, Saved};
use crate::hub::Hub;
use crate::mux::{PaneId, TerminalId};

/// An agent takes most of a core to start.
const AT_ONCE: usize = 4;
/// After this, an agent that is slow to get ready no longer holds up the next.
const HEAD_START: Duration = Duration::from_secs(10);
/// Giving up costs the agent its name, and a machine that has just booted is slow.
const GIVE_UP_AFTER: Millis = 300_000;
/// How long a new shell's start-up files may keep it busy.
const SHELL_PATIENCE: Duration = Duration::from_secs(60);

struct Resumption {
    terminal: TerminalId,
    pane: PaneId,
    launch: Launch,
}

/// The agents to resume, in order.
pub struct Plan(Vec<Resumption>);

impl Plan {
    /// Decides for the panes whose processes did not survive.
    pub fn for_panes(hub: &Hub, terminals: impl Iterator<Item = TerminalId>) -> Self {
        let enabled = hub.config().session.resume_agents_on_restore;
        let (mut resumptions, mut conversations) = (Vec::new(), HashSet::new());
        hub.observe(|mux| {
            for terminal in terminals {
                let Some(pane) = mux.tree.pane_mut(terminal) else { continue };
                let Some(mut saved) = pane.agent.restored.take().filter(|_| enabled) else { continue };
                let Some(launch) = launch(hub, &saved) else { continue };
                // Two agents in one conversation would write over each other.
                if !conversations.insert(launch.session.clone().map(|session| (session.agent, session.value)))
                {
                    continue;
                }
                let cwd =
                    saved.cwd.get_or_insert_with(|| pane.missing_cwd.as_ref().unwrap_or(&pane.cwd).clone());
                if cwd.is_dir() {
                    let launch = Launch { cwd: Some(cwd.clone()), ..launch };
                    resumptions.push(Resumption { terminal, pane: pane.id, launch });
                } else {
                    hub.warn(format!(
                        "{} was not resumed in pane {}: {} is missing",
                        saved.kind,
                        pane.id,
                        cwd.display()
                    ));
                }
                // Saved again until the agent is back, so that an early stop or an unmounted disk loses nothing.
                pane.agent.restored = Some(saved);
            }
            resumptions.sort_by_key(|resumption| Some(resumption.terminal) != mux.tree.focused_pane());
        });
        Self(resumptions)
    }

    pub fn includes(&self, terminal: TerminalId) -> bool {
        self.0.iter().any(|resumption| resumption.terminal == terminal)
    }

    pub async fn carry_out(self, hub: Arc<Hub>) {
        let resume_one = async |Resumption { terminal, pane, launch }| {
            if let Err(error) = resume(&hub, terminal, &launch).await {
                hub.warn(format!("{} was not resumed in pane {pane}: {error}", launch.kind.id));
            }
        };
        _ = hub
            .unless_stopping(futures_util::stream::iter(self.0).for_each_concurrent(AT_ONCE, resume_one))
            .await;
    }
}

fn launch(hub: &Hub, saved: &Saved) -> Option<Launch> {
    let session = saved.session.clone()?;
    let kind = agents::catalog(hub).kind(&session.agent).filter(|kind| kind.id == saved.kind)?;
    let mut argv = kind.resume(&session.value)?;
    // Judged again, as the allow-list may have shrunk since they were saved.
    argv.extend(start::repeatable(hub, &kind, &saved.argv).into_iter().skip(1));
    Some(Launch {
        name: saved.name.clone(),
        kind,
        argv,
        cwd: None,
        session: Some(session),
        timeout: GIVE_UP_AFTER,
    })
}

async fn resume(hub: &Arc<Hub>, terminal: TerminalId, launch: &Launch) -> Result<()> {
    let deadline = Instant::now() + SHELL_PATIENCE;
    let is_untouched = || {
        let monitor = hub.read(|mux| mux.tree.pane(terminal)?.agent.monitor());
        monitor.is_some_and(|monitor| monitor.lock().inputs() == 0)
    };
    let ready = loop {
        match start::begin(hub, terminal, launch.clone()).await {
            Err(error) if error.code == "agent_pane_busy" && is_untouched() && Instant::now() < deadline => {
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
            begun => break begun?.1,
        }
    };
    match timeout(HEAD_START, ready).await {
        // An agent that opens with a dialog is back all the same.
        Ok(Err(error)) if error.code != "agent_not_ready" => Err(error),
        _ => Ok(()),
    }
}
