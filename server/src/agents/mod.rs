//! The agents in panes.

use std::collections::BTreeMap;

use herdr_proto::v1::{self as pb, AgentStatus};
use serde::{Deserialize, Serialize};

/// What all panes' agents share.
#[derive(Default)]
pub struct Shared {}

/// What a pane knows of its agent.
#[derive(Default)]
pub struct Slot {}

/// The part of a [`Slot`] that goes into the state file.
#[derive(Serialize, Deserialize)]
pub struct Saved {}

impl Slot {
    pub fn restored(_saved: Option<Saved>) -> Self {
        Self {}
    }

    pub fn saved(&self) -> Option<Saved> {
        None
    }

    pub fn status(&self) -> AgentStatus {
        AgentStatus::Unknown
    }

    /// Whether a finished turn has not been looked at. Each commit marks the tabs in sight as seen.
    pub fn is_unseen(&self) -> bool {
        self.status() == AgentStatus::Done
    }

    pub fn mark_seen(&mut self) {}

    /// Fills in a pane record's agent, session, message and metadata.
    pub fn describe(&self, _pane: &mut pb::Pane) {}

    /// The agent's record, if the pane has an agent.
    pub fn record(&self, _pane: impl FnOnce() -> pb::Pane) -> Option<pb::Agent> {
        None
    }
}

/// What has been reported for a workspace.
#[derive(Default)]
pub struct WorkspaceSlot {}

impl WorkspaceSlot {
    pub fn tokens(&self) -> BTreeMap<String, String> {
        BTreeMap::new()
    }
}
