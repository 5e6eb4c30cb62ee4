//! The agent that a call names. A call stays with that agent, and ends if another takes its pane.

use std::sync::Arc;

use herdr_agents::{Agent, Millis, Tracker};
use herdr_proto::text::{is_agent_name, one_line};
use herdr_proto::{Error, Result, v1 as pb};

use super::monitor::Monitor;
use super::senses::{Sight, last_lines};
use super::wait::Change;
use super::{now, sleep_until};
use crate::hub::Hub;
use crate::mux::{Pane, PaneId, Tree};

#[derive(Clone)]
pub struct Target {
    pub hub: Arc<Hub>,
    pub monitor: Arc<Monitor>,
    pub(super) id: u64,
    /// As the caller wrote it.
    pub name: String,
}

/// A pane by its present id. Its earlier ids name no agent.
pub fn pane_by_id<'a>(tree: &'a Tree, id: &str) -> Option<&'a Pane> {
    let id: PaneId = id.parse().ok()?;
    tree.pane(tree.terminal_of(id)?).filter(|pane| pane.id == id)
}

impl Target {
    /// Finds an agent by its name or its pane, and brings it up to date.
    pub fn find(hub: &Arc<Hub>, name: &str) -> Result<Self> {
        let monitor = hub.read(|mux| {
            let by_name = || mux.tree.panes().find(|pane| pane.agent.name() == Some(name));
            pane_by_id(&mux.tree, name).or_else(by_name)?.agent.monitor()
        });
        monitor.and_then(|monitor| Self::of(hub, monitor, name)).ok_or_else(|| {
            let message =
                format!("no agent {} found; `herdr agent list` shows names and panes", one_line(name, 80));
            Error::not_found("agent_not_found", message)
        })
    }

    /// Every agent, in layout order.
    pub fn all(hub: &Arc<Hub>) -> Vec<Self> {
        let with_agents: Vec<_> = hub.read(|mux| {
            let panes = mux.tree.panes().filter(|pane| pane.agent.view.agent.is_some() || !pane.settled);
            let name = |pane: &Pane| pane.agent.name().map_or_else(|| pane.id.to_string(), str::to_owned);
            panes.filter_map(|pane| Some((pane.agent.monitor()?, name(pane)))).collect()
        });
        with_agents.into_iter().filter_map(|(monitor, name)| Self::of(hub, monitor, &name)).collect()
    }

    pub(super) fn of(hub: &Arc<Hub>, monitor: Arc<Monitor>, name: &str) -> Option<Self> {
        monitor.refresh(hub);
        let id = monitor.lock().memory.tracker.agent()?.id;
        Some(Self { hub: hub.clone(), monitor, id, name: name.to_owned() })
    }

    pub fn record(&self) -> Result<pb::Agent> {
        match self.monitor.step(&self.hub).filter(|step| step.agent.id == self.id).map(|step| step.change) {
            Some(Change::Now(record)) => Ok(*record),
            _ => Err(self.gone(&last_lines(&self.monitor.process.pty))),
        }
    }

    pub(super) fn inspect<T>(&self, look: impl FnOnce(&Tracker, &Agent) -> T) -> Result<T> {
        let inner = self.monitor.lock();
        let agent = inner.memory.tracker.agent().filter(|agent| agent.id == self.id);
        let seen = agent.map(|agent| look(&inner.memory.tracker, agent));
        seen.ok_or_else(|| self.gone(&last_lines(&self.monitor.process.pty)))
    }

    pub(super) fn edit<T>(&self, edit: impl FnOnce(&mut Agent, Millis) -> T) -> Result<T> {
        let edited = self.monitor.edit(&self.hub, |memory, now| {
            memory.tracker.agent_mut().filter(|agent| agent.id == self.id).map(|agent| edit(agent, now))
        });
        edited.ok_or_else(|| self.gone(&last_lines(&self.monitor.process.pty)))
    }

    pub(super) fn gone(&self, last_lines: &str) -> Error {
        let is_closed = self.hub.read(|mux| mux.tree.pane(self.monitor.terminal).is_none());
        let cause = if is_closed { "its pane was closed" } else { "it exited, or was released or replaced" };
        let message =
            format!("agent {} is no longer running: {cause}. Its screen ended:\n{last_lines}", self.name);
        Error::failed("agent_not_running", message)
    }

    pub(super) fn not_ready(&self, why: &str) -> Error {
        Error::refused("agent_not_ready", format!("agent {} is not ready for input: {why}", self.name))
    }

    /// Refuses unless keys would reach the agent.
    pub(super) fn require_terminal(&self) -> Result<()> {
        let has_terminal = self.inspect(|tracker, _| tracker.has_terminal())?;
        has_terminal.ok_or_else(|| self.not_ready("its process is not in the foreground of its pane"))
    }

    /// Shows `check` each whole frame, and the time when it is `tick`, until it gives an answer.
    /// `None` if `deadline` comes first.
    pub(super) async fn watch<T>(
        &self,
        deadline: Option<Millis>,
        tick: Option<Millis>,
        mut check: impl FnMut(&Sight) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let _following = self.monitor.follow();
        self.monitor.refresh(&self.hub);
        loop {
            let updated = self.monitor.next_update();
            self.inspect(|_, _| ())?;
            let sight = self.monitor.lock().senses.sight(&self.monitor.process.pty);
            if let Some(answer) = sight.as_ref().map(&mut check).transpose()?.flatten() {
                return Ok(Some(answer));
            }
            if deadline.is_some_and(|deadline| now() >= deadline) {
                return Ok(None);
            }
            tokio::select! {
                () = updated => {}
                () = sleep_until(herdr_agents::sooner(deadline, tick.map(|tick| now() + tick))) => {
                    self.monitor.refresh(&self.hub);
                }
            }
        }
    }

    /// The screen as it is now, once its frame is whole.
    pub(super) async fn sight(&self) -> Result<Sight> {
        let sight = self.watch(None, Some(50), |sight| Ok(Some(sight.clone()))).await?;
        sight.ok_or_else(|| self.not_ready("its screen is in the middle of a frame"))
    }

    pub async fn send_keys(&self, keys: Vec<pb::Input>) -> Result<()> {
        self.require_terminal()?;
        let is_interrupt =
            |name| herdr_proto::keys::parse_key(name).is_ok_and(|key| keys.contains(&key.into()));
        if ["esc", "ctrl+c"].into_iter().any(is_interrupt) {
            self.edit(Agent::interrupt)?;
        }
        self.monitor.process.pty.send([focus_in()].into_iter().chain(keys).collect()).await
    }

    pub async fn explain(&self) -> Result<pb::Explanation> {
        use herdr_agents::Source;
        let sight = self.sight().await?;
        let kind = self.monitor.lock().senses.kind.clone();
        let by_rules = kind.map_or_default(|kind| kind.explain(&sight.screen()));
        self.inspect(|_, agent| {
            let unavailable = || {
                Error::refused(
                    "agent_explain_unavailable",
                    format!("agent {} has not appeared yet", self.name),
                )
            };
            let decided_by = match agent.decided_by {
                Source::Lifecycle | Source::Report => "report",
                Source::ProgramStatus => "program_status",
                Source::Screen => "screen",
                Source::Stillness => "stillness",
            };
            let (state, decided_by) = (super::slot::status(agent).into(), decided_by.to_owned());
            Ok(pb::Explanation {
                agent: agent.label.clone().ok_or_else(unavailable)?,
                state,
                decided_by,
                ..by_rules
            })
        })?
    }
}

/// Goes before our keys, since some agents ignore keys after they have lost the focus.
pub fn focus_in() -> pb::Input {
    pb::Input { kind: Some(pb::input::Kind::Focus(true)) }
}

pub fn enter() -> pb::Input {
    pb::Key::named(pb::NamedKey::Enter).into()
}

/// Refuses a malformed name, or one that an agent other than `own` has.
pub fn check_name(hub: &Hub, name: &str, own: Option<&Target>) -> Result<()> {
    if !is_agent_name(name) {
        let message = "an agent's name is a lower-case letter, then up to 31 of a-z, 0-9, `-` and `_`";
        return Err(Error::invalid("invalid_agent_name", message));
    }
    let is_other = |pane: &&Pane| own.is_none_or(|own| own.monitor.terminal != pane.terminal);
    match hub.read(|mux| {
        mux.tree.panes().filter(is_other).find(|pane| pane.agent.name() == Some(name)).map(|pane| pane.id)
    }) {
        Some(pane) => Err(Error::refused(
            "agent_name_taken",
            format!("the agent in pane {pane} is already called {name}"),
        )),
        None => Ok(()),
    }
}

pub fn rename(target: &Target, name: Option<String>) -> Result<pb::Agent> {
    name.iter().try_for_each(|name| check_name(&target.hub, name, Some(target)))?;
    if target.inspect(|_, agent| agent.is_launching())? {
        return Err(Error::refused(
            "agent_launch_pending",
            format!("agent {} is still starting", target.name),
        ));
    }
    target.edit(|agent, _| agent.name = name)?;
    target.hub.save();
    target.record()
}
