//! Starts an agent at a pane's shell prompt, and follows it until it is ready.

use std::path::PathBuf;
use std::sync::Arc;

use herdr_agents::{Agent, LaunchFailure, Millis, Session, State};
use herdr_detection::Kind;
use herdr_proto::text::one_line;
use herdr_proto::{Error, Result, v1 as pb};
use serde::{Deserialize, Serialize};

use super::ledger::request_key;
use super::senses::last_lines;
use super::shell::{self, Command, Typed};
use super::target::{check_name, enter, pane_by_id};
use super::{Monitor, Target, catalog, instant, now, sleep_until};
use crate::hub::Hub;
use crate::mux::{TerminalId, find};
use crate::panes::exit;

const DEFAULT_TIMEOUT: Millis = 30_000;
/// How long a shell that is still starting gets to reach its prompt.
const SHELL_GRACE: Millis = 2000;
/// A shell that has answered the command and stays at its prompt this long did not start it.
const SHELL_REST: Millis = 1500;
/// How often a starting program is looked at, since it may print nothing.
const PROBE_PERIOD: Millis = 100;
const MAX_ARGUMENT_BYTES: usize = 128 * 1024 - 1;

#[derive(Clone)]
pub struct Launch {
    pub name: Option<String>,
    pub kind: Arc<Kind>,
    pub argv: Vec<String>,
    /// Where it must run, if not just wherever the shell is.
    pub cwd: Option<PathBuf>,
    /// The conversation that `argv` resumes.
    pub session: Option<Session>,
    pub timeout: Millis,
    /// The key of the request that asked for it.
    pub request: Option<u64>,
}

/// A pane's last start, which a retry or the next server takes up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Started {
    request: Option<u64>,
    pub agent: u64,
    kind: String,
    pub line: Typed,
    pub failure: Option<LaunchFailure>,
}

pub async fn start(hub: &Arc<Hub>, request: pb::StartAgentRequest) -> Result<pb::StartAgentResponse> {
    let kind = catalog(hub).kind(&request.kind).ok_or_else(|| {
        let kinds: Vec<_> = catalog(hub).kinds().map(|kind| kind.id.clone()).collect();
        let message =
            format!("unknown agent kind {}; the kinds are {}", one_line(&request.kind, 80), kinds.join(", "));
        Error::invalid("unsupported_agent_kind", message)
    })?;
    let timeout = request.timeout_ms.unwrap_or(DEFAULT_TIMEOUT);
    if !(3001..=300_000).contains(&timeout) {
        return Err(Error::invalid(
            "invalid_agent_timeout",
            "the timeout of a start is from 3001 to 300000 ms",
        ));
    }
    let is_bad = |c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t');
    if request.args.iter().any(|argument| argument.contains(is_bad) || argument.len() > MAX_ARGUMENT_BYTES) {
        let message = "an argument must be under 128 KiB, with no control characters but tabs and line ends";
        return Err(Error::invalid("invalid_agent_argument", message));
    }
    let key = request_key(request.request_id.as_deref());
    let argv: Vec<_> = [kind.executable.clone()].into_iter().chain(request.args).collect();
    if let Some((target, started)) = earlier_try(hub, &request.pane_id, &request.name, key) {
        let agent = match target.record() {
            Ok(agent) if request.no_wait => agent,
            _ => follow(&target, &started).await?,
        };
        return Ok(pb::StartAgentResponse { agent: Some(agent), argv });
    }
    check_name(hub, &request.name, None)?;
    let terminal = hub.read(|mux| pane_by_id(&mux.tree, &request.pane_id).map(|pane| pane.terminal));
    let terminal = terminal.ok_or_else(|| {
        Error::not_found("agent_pane_not_found", format!("pane {} not found", one_line(&request.pane_id, 80)))
    })?;
    let deadline = now() + timeout;
    let set_up = tokio::time::timeout_at(instant(deadline), exit::shell_takes_over(hub, terminal));
    hub.unless_stopping(set_up).await?.map_err(|_| {
        let message =
            format!("pane {} is still running its set-up command; give a longer timeout", request.pane_id);
        Error::refused("agent_pane_busy", message)
    })?;
    let timeout = deadline.saturating_sub(now());
    let name = Some(request.name);
    let launch = Launch { name, kind, argv: argv.clone(), cwd: None, session: None, timeout, request: key };
    let (pending, outcome) = begin(hub, terminal, launch).await?;
    let agent = if request.no_wait { pending } else { outcome.await? };
    Ok(pb::StartAgentResponse { agent: Some(agent), argv })
}

fn earlier_try(hub: &Arc<Hub>, pane: &str, name: &str, key: Option<u64>) -> Option<(Target, Started)> {
    let monitor = hub.read(|mux| mux.tree.pane(find::pane(&mux.tree, pane).ok()?)?.agent.monitor())?;
    last_start(hub, monitor, name.to_owned()).filter(|(_, started)| key.is_some() && started.request == key)
}

fn last_start(hub: &Arc<Hub>, monitor: Arc<Monitor>, name: String) -> Option<(Target, Started)> {
    let started = monitor.lock().memory.started.clone()?;
    Some((Target { hub: hub.clone(), monitor, id: started.agent, name }, started))
}

/// Follows the starts that an earlier server left under way, so that one which fails frees its pane.
pub fn take_over(hub: &Arc<Hub>) {
    let pending: Vec<_> = hub.read(|mux| {
        let panes =
            mux.tree.panes().filter(|pane| pane.agent.view.agent.as_ref().is_some_and(Agent::is_launching));
        panes.filter_map(|pane| Some((pane.agent.monitor()?, pane.id.to_string()))).collect()
    });
    for (target, started) in pending.into_iter().filter_map(|(monitor, pane)| last_start(hub, monitor, pane))
    {
        tokio::spawn(async move { follow(&target, &started).await });
    }
}

/// Has the command typed. Returns the pending agent, and a future for the ready one; the launch goes
/// on if that is dropped.
pub async fn begin(
    hub: &Arc<Hub>,
    terminal: TerminalId,
    launch: Launch,
) -> Result<(pb::Agent, impl Future<Output = Result<pb::Agent>> + use<>)> {
    let Launch { name, kind, argv, cwd, session, timeout, request } = launch;
    let found =
        hub.read(|mux| mux.tree.pane(terminal).and_then(|pane| Some((pane.agent.monitor()?, pane.id))));
    let (monitor, pane) =
        found.ok_or_else(|| Error::refused("agent_pane_unavailable", "the pane has no terminal"))?;
    let grace = now() + SHELL_GRACE;
    loop {
        monitor.refresh(hub);
        let is_taken = monitor.lock().memory.tracker.is_taken();
        if !is_taken && is_at_prompt(hub, &monitor) {
            break;
        }
        if is_taken || now() >= grace {
            let what = if is_taken { "already has an agent" } else { "is running a program" };
            return Err(Error::refused(
                "agent_pane_busy",
                format!("pane {pane} {what}; an agent needs an idle shell"),
            ));
        }
        sleep_until(Some(now() + PROBE_PERIOD)).await;
    }
    name.iter().try_for_each(|name| check_name(hub, name, None))?;
    let chains = herdr_os::process(monitor.process.pid).is_some_and(|shell| shell::can_chain(&shell));
    let command = Command::of(&argv, cwd.as_deref(), chains)
        .map_err(|error| Error::failed("agent_start_input_failed", error))?;
    let shown_name = name.clone().unwrap_or_else(|| pane.to_string());
    let line = Typed::of(&command.line);
    let started = monitor.edit(hub, |memory, now| {
        (memory.argv, memory.cwd) = (repeatable(hub, &kind, &argv), cwd);
        let agent = memory.tracker.launch(name, &kind.id, session, now + timeout, now);
        memory.started.insert(Started { request, agent, kind: kind.id.clone(), line, failure: None }).clone()
    });
    {
        let senses = &mut monitor.lock().senses;
        senses.forget_agent();
        senses.command = Some(line);
    }
    let target = Target { hub: hub.clone(), monitor, id: started.agent, name: shown_name };
    let pending = target.record()?;
    let task = tokio::spawn(async move {
        type_command(&target, &command).await?;
        follow(&target, &started).await
    });
    Ok((pending, async { task.await.map_err(|error| Error::failed("agent_start_failed", error))? }))
}

/// As much of a command as may go to disk, which prompts and keys must not.
pub fn repeatable(hub: &Hub, kind: &Kind, argv: &[String]) -> Vec<String> {
    let also_allowed = hub.config().session.resume_flags.get(&kind.id).cloned().unwrap_or_default();
    [kind.executable.clone()].into_iter().chain(kind.kept_flags(argv, &also_allowed)).collect()
}

fn is_at_prompt(hub: &Hub, monitor: &Monitor) -> bool {
    let group = herdr_os::foreground_group(monitor.process.pty.master());
    group.and_then(herdr_os::process).is_some_and(|leader| shell::is_interactive(hub, &leader))
}

async fn type_command(Target { hub, monitor, .. }: &Target, command: &Command) -> Result<()> {
    // Ctrl+U first, so that the command is not joined to a half-typed one.
    let typed = vec![pb::Input::raw(*b"\x15"), pb::Input::paste(&*command.line), enter()];
    monitor.process.pty.send(typed).await.map_err(|error| {
        monitor.edit(hub, |memory, _| memory.tracker.abort_launch());
        Error::failed("agent_start_input_failed", error)
    })
}

async fn follow(target: &Target, started: &Started) -> Result<pb::Agent> {
    let Target { hub, monitor, name, .. } = target;
    let mut resting = (String::new(), now());
    let ended = target.watch(None, Some(PROBE_PERIOD), |sight| {
        if let Some(state) = target.inspect(|_, agent| (!agent.is_launching()).then_some(agent.state))? {
            return Ok(Some((state, target.record()?)));
        }
        if sight.text != resting.0 || started.line.ends(&sight.text) || !is_at_prompt(hub, monitor) {
            resting = (sight.text.clone(), now());
        } else if now() >= resting.1 + SHELL_REST {
            resting.1 = now();
            monitor.edit(hub, |memory, _| memory.tracker.abort_launch());
        }
        Ok(None)
    });
    let Ok(Some((state, record))) = ended.await else { return Err(failed(target, &started.kind)) };
    hub.save();
    if state == State::Blocked {
        let question = record.dialog.as_ref().map_or("", |dialog| &dialog.question);
        let advice = format!("see `herdr agent get {name}`, and use `herdr agent answer`");
        return Err(target.not_ready(&format!("it started with a dialog; {advice}. It asks:\n{question}")));
    }
    Ok(record)
}

fn failed(Target { monitor, id, name, .. }: &Target, kind: &str) -> Error {
    let started = monitor.lock().memory.started.clone().filter(|started| started.agent == *id);
    let screen = last_lines(&monitor.process.pty);
    let said = |cause: &str| format!("could not start {kind} as {name}: {cause}. The screen ends:\n{screen}");
    match started.and_then(|started| started.failure) {
        Some(LaunchFailure::TimedOut) => Error::timeout(said("it was not ready in time")),
        Some(LaunchFailure::OtherKind(kind)) => {
            Error::failed("agent_kind_mismatch", said(&format!("{kind} appeared instead")))
        }
        Some(LaunchFailure::Exited) | None => Error::failed("agent_start_failed", said("the command ended")),
    }
}
