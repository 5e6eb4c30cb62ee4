//! Takes what hooks report about panes and workspaces.

use std::sync::Arc;

use herdr_agents::{Report, SessionReport, State};
use herdr_proto::text::one_line;
use herdr_proto::v1::{self as pb, ReportedState};
use herdr_proto::{Error, Result};

use super::{Monitor, catalog, now, sleep_until};
use crate::hub::Hub;
use crate::mux::find;

const MAX_WORD_CHARS: usize = 80;
const MAX_ANCESTORS: usize = 64;

fn monitor(hub: &Hub, pane: &str) -> Result<Arc<Monitor>> {
    hub.read(|mux| {
        let pane = &mux.tree[find::pane(&mux.tree, pane)?];
        pane.agent
            .monitor()
            .ok_or_else(|| Error::refused("pane_unavailable", format!("pane {} has no process", pane.id)))
    })
}

/// A kind's id for any of its names, or else the label as it is.
fn label(hub: &Hub, agent: &str) -> (String, bool) {
    let label = one_line(agent, MAX_WORD_CHARS);
    catalog(hub).kind(&label).map_or((label, false), |kind| (kind.id.clone(), true))
}

fn report(hub: &Hub, source: &str, agent: &str, seq: Option<u64>) -> Result<Report> {
    let (source, (label, is_known_kind)) = (one_line(source, MAX_WORD_CHARS), label(hub, agent));
    if label.is_empty() {
        return Err(Error::invalid("invalid_agent", "a report needs an agent's kind or label"));
    }
    if source.is_empty() {
        return Err(Error::invalid("invalid_params", "a report needs a source, such as custom:my-agent"));
    }
    let official = herdr_integrations::of_source(&source).map(|integration| integration.standing);
    Ok(Report { source, label, is_known_kind, seq, official })
}

pub fn state(hub: &Hub, request: pb::ReportAgentRequest) -> Result<()> {
    let (monitor, report) =
        (monitor(hub, &request.pane_id)?, report(hub, &request.source, &request.agent, request.seq)?);
    let state = match request.state() {
        ReportedState::Idle => State::Idle,
        ReportedState::Working => State::Working,
        ReportedState::Blocked => State::Blocked,
        ReportedState::Unknown => State::Unknown,
        ReportedState::Unspecified => {
            return Err(Error::invalid(
                "invalid_params",
                "a report needs a state: idle, working, blocked or unknown",
            ));
        }
    };
    let session = SessionReport {
        id: request.agent_session_id,
        path: request.agent_session_path,
        ..Default::default()
    };
    let told = (state, request.message.as_deref());
    monitor.edit(hub, |memory, now| memory.tracker.report_state(&report, told, &session, now))?;
    hub.save();
    Ok(())
}

pub fn session(hub: &Hub, request: pb::ReportAgentSessionRequest) -> Result<()> {
    let (monitor, report) =
        (monitor(hub, &request.pane_id)?, report(hub, &request.source, &request.agent, request.seq)?);
    monitor.refresh(hub);
    if request
        .reporter_pid
        .zip(monitor.agent_pid())
        .is_some_and(|(reporter, agent)| is_nested(hub, reporter, agent))
    {
        return Ok(());
    }
    let session = SessionReport {
        id: request.agent_session_id,
        path: request.agent_session_path,
        start: request.session_start_source,
        transcript: request.transcript_path,
    };
    monitor.edit(hub, |memory, now| memory.tracker.report_session(&report, &session, now))?;
    hub.save();
    Ok(())
}

/// Whether the reporter belongs to another agent that the pane's own has run as a tool. An agent's own
/// launchers and workers follow each other directly, in one process group; its daemon has no terminal
/// of its own either, but is told apart by its command.
fn is_nested(hub: &Hub, reporter: u32, agent: u32) -> bool {
    let lineage = std::iter::successors(herdr_os::process(reporter), |child| herdr_os::process(child.parent));
    let mut lineage: Vec<_> = lineage.take(MAX_ANCESTORS).collect();
    let Some(at) = lineage.iter().position(|process| process.pid == agent) else { return false };
    let group = lineage[at].group;
    lineage.truncate(at);
    let catalog = catalog(hub);
    // `HERDR_AGENT` is inherited by every descendant, so it says nothing here.
    let is_agent = |process: &herdr_os::Process| {
        herdr_os::env_var(process.pid, "HERDR_AGENT").is_none()
            && catalog.recognise(std::slice::from_ref(process), process.pid).is_some()
    };
    let is_own = |process: &&herdr_os::Process| {
        is_agent(process) && (process.group == group || process.argv.iter().any(|word| word == "app-server"))
    };
    lineage.iter().skip(1).rev().skip_while(is_own).any(is_agent)
}

pub fn release(hub: &Hub, request: pb::ReleaseAgentRequest) -> Result<()> {
    let (monitor, report) =
        (monitor(hub, &request.pane_id)?, report(hub, &request.source, &request.agent, request.seq)?);
    monitor.edit(hub, |memory, _| memory.tracker.release(&report))?;
    hub.save();
    Ok(())
}

pub fn clear_authority(hub: &Hub, request: pb::ClearAgentAuthorityRequest) -> Result<()> {
    let source = request.source.map(|source| one_line(&source, MAX_WORD_CHARS));
    monitor(hub, &request.pane_id)?
        .edit(hub, |memory, _| memory.tracker.clear_authority(source.as_deref(), request.seq))
}

pub fn pane_metadata(hub: &Hub, mut request: pb::ReportPaneMetadataRequest) -> Result<()> {
    request.agent = request.agent.map(|agent| label(hub, &agent).0);
    monitor(hub, &request.pane_id)?.edit(hub, |memory, now| memory.metadata.report(&request, now))
}

pub fn workspace_metadata(hub: &Arc<Hub>, request: pb::ReportWorkspaceMetadataRequest) -> Result<()> {
    hub.observe(|mux| {
        let id = find::workspace(&mux.tree, &request.workspace_id)?;
        let slot = &mut mux.tree[id].metadata;
        slot.metadata.report_workspace(request, now())?;
        let (hub, mut next) = (hub.clone(), slot.metadata.expire(now()));
        let expiry = tokio::spawn(async move {
            while next.is_some() {
                sleep_until(next).await;
                next = hub.observe(|mux| {
                    mux.tree.workspace(id).is_some().then(|| mux.tree[id].metadata.metadata.expire(now()))?
                });
            }
        });
        slot.expiry.replace(expiry.abort_handle()).inspect(|earlier| earlier.abort());
        Ok(())
    })
}
