//! Branch and changes of each workspace's checkout. They are read again after a pane there has
//! stirred, and only while someone is attached to see them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use herdr_proto::text::one_line;
use herdr_proto::v1 as pb;
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::git::{self, Git, QUICK};
use crate::hub::Hub;
use crate::mux::{WorkspaceId, records};

const MIN_REST: Duration = Duration::from_secs(2);

/// After reading a status, git rests this many times as long, which bounds its share of a core.
const REST_FACTOR: u32 = 20;

pub struct StatusReader {
    /// The workspaces being read or resting, each with whether it must be read once more.
    pending: Mutex<HashMap<WorkspaceId, bool>>,
    turn: Semaphore,
}

impl Default for StatusReader {
    fn default() -> Self {
        Self { pending: Mutex::default(), turn: Semaphore::new(1) }
    }
}

pub fn may_have_changed(hub: &Arc<Hub>, workspace: WorkspaceId) {
    if hub.read(|mux| !mux.viewers.is_empty())
        && hub.worktrees.status.pending.lock().insert(workspace, true).is_none()
    {
        tokio::spawn(keep_fresh(hub.clone(), workspace));
    }
}

async fn keep_fresh(hub: Arc<Hub>, id: WorkspaceId) {
    let reader = &hub.worktrees.status;
    while reader.pending.lock().insert(id, false) == Some(true) {
        let root =
            hub.read(|mux| Some(records::workspace_root(&mux.tree, mux.tree.workspace(id)?).to_owned()));
        let Some(root) = root else { break };
        let turn = reader.turn.acquire().await;
        let began = Instant::now();
        let status = read(&root).await;
        drop(turn);
        hub.observe(|mux| {
            if mux.tree.workspace(id).is_some_and(|workspace| workspace.git != status) {
                mux.tree[id].git = status;
            }
        });
        tokio::time::sleep(MIN_REST.max(began.elapsed() * REST_FACTOR)).await;
    }
    reader.pending.lock().remove(&id);
}

pub async fn read(directory: &Path) -> Option<pb::GitStatus> {
    let root = git::checkout_root(directory)?;
    // Merely entering a directory must not run the monitor that its config names.
    let ask = |args: &[&str]| Git::glance(root, &["-c", "core.fsmonitor=false"]).args(args).run(QUICK);
    let mut status =
        parse_status(&String::from_utf8_lossy(&ask(&["status", "--porcelain=v2", "--branch"]).await.ok()?));
    if status.changed_files > 0 {
        let diff = ask(&["diff", "--shortstat", "--no-ext-diff", "--no-textconv", "HEAD", "--"])
            .await
            .unwrap_or_default();
        let diff = String::from_utf8_lossy(&diff);
        let count =
            |noun| diff.split(',').find(|part| part.contains(noun))?.split_whitespace().next()?.parse().ok();
        (status.insertions, status.deletions) =
            (count("insertion").unwrap_or(0), count("deletion").unwrap_or(0));
    }
    Some(status)
}

fn parse_status(porcelain: &str) -> pb::GitStatus {
    let mut status = pb::GitStatus::default();
    for line in porcelain.lines() {
        if let Some(branch) = line.strip_prefix("# branch.head ") {
            status.branch = (branch != "(detached)").then(|| one_line(branch, 256));
        } else if let Some((ahead, behind)) =
            line.strip_prefix("# branch.ab +").and_then(|ab| ab.split_once(" -"))
        {
            (status.ahead, status.behind) = (ahead.parse().unwrap_or(0), behind.parse().unwrap_or(0));
        } else if !line.starts_with('#') {
            status.changed_files += 1;
        }
    }
    status
}
