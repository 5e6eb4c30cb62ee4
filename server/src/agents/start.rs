//! Starts an agent at a pane's shell prompt, and follows it until it is ready.

use std::path::PathBuf;
use std::sync::Arc;

use herdr_agents::{LaunchFailure, Millis, Session, State};
use herdr_detection::Kind;
use herdr_proto::text::one_line;
use herdr_proto::{Error, Result, v1 as pb};

use super::shell::{self, Command};
use super::target::{check_name, enter, pane_by_id};
use super::wait::Change;
use super::{Monitor, Target, catalog, instant, now, sleep_until};
use crate::hub::Hub;
use crate::mux::TerminalId;
use crate::panes::exit;

pub const DEFAULT_TIMEOUT: Millis = 30_000;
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
    let argv: Vec<_> = [kind.executable.clone()].into_iter().chain(request.args).collect();
    let launch =
        Launch { name: Some(request.name), kind, argv: argv.clone(), cwd: None, session: None, timeout };
    let (pending, outcome) = begin(hub, terminal, launch).await?;
    let agent = if request.no_wait { pending } else { outcome.await? };
    Ok(pb::StartAgentResponse { agent: Some(agent), argv })
}

/// Has the command typed. Returns the pending agent, and a future for the ready one; the launch goes
/// on if that is dropped.
pub async fn begin(
    hub: &Arc<Hub>,
    terminal: TerminalId,
    launch: Launch,
) -> Result<(pb::Agent, impl Future<Output = Result<pb::Agent>> + use<>)> {
    let Launch { name, kind, argv, cwd, session, timeout } = launch;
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
    let id = monitor.edit(hub, |memory, now| {
        (memory.argv, memory.cwd) = (repeatable(hub, &kind, &argv), cwd);
        memory.tracker.launch(name, &kind.id, session, now + timeout, now)
    });
    {
        let senses = &mut monitor.lock().senses;
        senses.forget_agent();
        senses.command = Some(command.line.clone());
    }
    let target = Target { hub: hub.clone(), monitor, id, name: shown_name };
    let pending = target.record()?;
    let task = tokio::spawn(follow(target, command, kind));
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

async fn follow(target: Target, command: Command, kind: Arc<Kind>) -> Result<pb::Agent> {
    let Target { hub, monitor, .. } = &target;
    let (_following, mut steps) = (monitor.follow(), hub.agents.steps.subscribe());
    // Ctrl+U first, so that the command is not joined to a half-typed one.
    let typed = vec![pb::Input::raw(*b"\x15"), pb::Input::paste(&*command.line), enter()];
    if let Err(error) = monitor.process.pty.send(typed).await {
        monitor.edit(hub, |memory, _| memory.tracker.abort_launch());
        return Err(Error::failed("agent_start_input_failed", error));
    }
    let mut resting = (String::new(), now());
    loop {
        let step = tokio::select! {
            Ok(step) = steps.recv() => step,
            () = sleep_until(Some(now() + PROBE_PERIOD)) => {
                monitor.refresh(hub);
                let text = monitor.process.pty.terminal().screen_text();
                let is_unread = shell::ends_in(&text, &command.line);
                if text != resting.0 || is_unread || !is_at_prompt(hub, monitor) {
                    resting = (text, now());
                } else if now() >= resting.1 + SHELL_REST {
                    monitor.edit(hub, |memory, _| memory.tracker.abort_launch());
                }
                match monitor.step(hub).filter(|step| step.agent.id == target.id) {
                    Some(step) => step.into(),
                    None if steps.is_empty() => return target.record(),
                    None => continue,
                }
            }
        };
        if (step.terminal, step.agent.id) != (monitor.terminal, target.id) {
            continue;
        }
        let name = &target.name;
        return match &step.change {
            Change::Now(_) if step.agent.is_launching() => continue,
            Change::Now(record) if step.agent.state == State::Blocked => {
                hub.save();
                let question = record.dialog.as_ref().map_or("", |dialog| &dialog.question);
                let advice = format!("see `herdr agent get {name}`, and use `herdr agent answer`");
                Err(target.not_ready(&format!("it started with a dialog; {advice}. It asks:\n{question}")))
            }
            Change::Now(record) => {
                hub.save();
                Ok((**record).clone())
            }
            Change::Gone { failure, last_lines } => {
                Err(failed(failure, &format!("{} as {name}", kind.id), last_lines))
            }
        };
    }
}

fn failed(failure: &Option<LaunchFailure>, what: &str, last_lines: &str) -> Error {
    let said = |cause: &str| format!("could not start {what}: {cause}. The screen ends:\n{last_lines}");
    match failure {
        Some(LaunchFailure::TimedOut) => Error::timeout(said("it was not ready in time")),
        Some(LaunchFailure::OtherKind(kind)) => {
            Error::failed("agent_kind_mismatch", said(&format!("{kind} appeared instead")))
        }
        Some(LaunchFailure::Exited) | None => Error::failed("agent_start_failed", said("the command ended")),
    }
}
