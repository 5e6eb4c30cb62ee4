//! Brings back the agents that were in conversations when the session stopped.

use std::collections::HashSet;
use std::path::PathBuf;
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

#[derive(Clone)]
struct Resumption {
    terminal: TerminalId,
    pane: PaneId,
    launch: Launch,
}

/// The agents to resume, in order.
pub struct Plan(Vec<Resumption>);

impl Plan {
    /// Decides for the restored panes, each given with whether its process survived.
    pub fn for_panes(hub: &Hub, panes: impl Iterator<Item = (TerminalId, bool)>) -> Self {
        let enabled = hub.config().session.resume_agents_on_restore;
        let (mut wanted, mut conversations) = (Vec::new(), HashSet::new());
        let mut resumptions = Vec::new();
        hub.observe(|mux| {
            for (terminal, survived) in panes {
                let Some(pane) = mux.tree.pane_mut(terminal) else { continue };
                let saved = pane.agent.restored.take_if(|saved| !survived || saved.awaits_resume);
                let Some(mut saved) = saved.filter(|_| enabled) else { continue };
                saved.cwd.get_or_insert_with(|| pane.missing_cwd.as_ref().unwrap_or(&pane.cwd).clone());
                let Some(launch) = launch(hub, &saved) else { continue };
                // Two agents in one conversation would write over each other.
                if conversations.insert(launch.session.clone().map(|session| (session.agent, session.value)))
                {
                    wanted.push((Resumption { terminal, pane: pane.id, launch }, saved));
                }
            }
            let projects: Vec<_> = wanted.iter().filter_map(|(it, _)| latest_only_in(&it.launch)).collect();
            for (resumption, mut saved) in wanted {
                let Resumption { terminal, pane, launch } = &resumption;
                let project = latest_only_in(launch);
                if projects.iter().filter(|other| Some(*other) == project.as_ref()).count() > 1 {
                    let own = saved.session.map_or_default(|session| session.value);
                    let why =
                        "it can only reopen its project's latest conversation, and several panes had one";
                    warn(hub, launch, *pane, &format!("{why}; this pane's was {own}"));
                    continue;
                }
                let missing = launch.cwd.as_ref().filter(|cwd| !cwd.is_dir());
                missing.inspect(|cwd| warn(hub, launch, *pane, &format!("{} is missing", cwd.display())));
                saved.awaits_resume = missing.is_none();
                resumptions.extend(saved.awaits_resume.then(|| resumption.clone()));
                // Saved again until the agent is back, so that an early stop or an unmounted disk loses nothing.
                if let Some(pane) = mux.tree.pane_mut(*terminal) {
                    pane.agent.restored = Some(saved);
                }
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
                // What follows the first sentence quotes the screen, which must stay out of the log.
                warn(&hub, &launch, pane, error.message.split(". ").next().unwrap_or_default());
            }
        };
        _ = hub
            .unless_stopping(futures_util::stream::iter(self.0).for_each_concurrent(AT_ONCE, resume_one))
            .await;
    }
}

fn warn(hub: &Hub, launch: &Launch, pane: PaneId, why: &str) {
    hub.warn(format!("{} was not resumed in pane {pane}: {why}", launch.kind.id));
}

/// The kind and the project, for an agent that opens its project's latest conversation whichever it is told.
fn latest_only_in(launch: &Launch) -> Option<(String, PathBuf)> {
    let cwd = launch.cwd.as_deref().filter(|_| launch.kind.resumes_only_latest())?;
    let root = cwd.ancestors().find(|directory| directory.join(".git").exists()).unwrap_or(cwd);
    Some((launch.kind.id.clone(), root.to_owned()))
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
        cwd: saved.cwd.clone(),
        session: Some(session),
        timeout: GIVE_UP_AFTER,
        request: None,
    })
}

async fn resume(hub: &Arc<Hub>, terminal: TerminalId, launch: &Launch) -> Result<()> {
    let deadline = Instant::now() + SHELL_PATIENCE;
    let is_untouched = || {
        let monitor = hub.read(|mux| mux.tree.pane(terminal)?.agent.monitor());
        monitor.is_some_and(|monitor| monitor.lock().inputs() == 0)
    };
    let begun = loop {
        match start::begin(hub, terminal, launch.clone()).await {
            Err(error) if error.code == "agent_pane_busy" && is_untouched() && Instant::now() < deadline => {
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
            begun => break begun,
        }
    };
    hub.observe(|mux| {
        let saved = mux.tree.pane_mut(terminal).and_then(|pane| pane.agent.restored.as_mut());
        saved.into_iter().for_each(|saved| saved.awaits_resume = false);
    });
    match timeout(HEAD_START, begun?.1).await {
        // An agent that opens with a dialog is back all the same.
        Ok(Err(error)) if error.code != "agent_not_ready" => Err(error),
        _ => Ok(()),
    }
}
