//! Resolves what a request names, or leaves unnamed.

use herdr_proto::text::one_line;
use herdr_proto::{Error, PANE_ID_KEY, Result};
use tonic::Request;

use super::{Pane, PaneId, TabId, TerminalId, Tree, WorkspaceId};

/// Where a request came from.
#[derive(Clone, Default)]
pub struct Caller {
    pane: Option<String>,
}

impl Caller {
    pub fn split<T>(request: Request<T>) -> (Self, T) {
        let pane = request.metadata().get(PANE_ID_KEY).and_then(|id| id.to_str().ok());
        (Self { pane: pane.filter(|id| !id.is_empty()).map(str::to_owned) }, request.into_inner())
    }

    /// The named pane, else the calling one, else the focused one.
    pub fn pane(&self, tree: &Tree, named: Option<&str>) -> Result<TerminalId> {
        match named.or(self.pane.as_deref()) {
            Some(id) => pane(tree, id),
            None => tree.focused_pane().ok_or_else(|| nothing_focused("pane_not_found")),
        }
    }

    /// The named workspace, else the calling pane's, else the focused one.
    pub fn workspace(&self, tree: &Tree, named: Option<&str>) -> Result<WorkspaceId> {
        match (named, &self.pane) {
            (Some(id), _) => workspace(tree, id),
            (None, Some(id)) => Ok(tree[pane(tree, id)?].tab.workspace),
            (None, None) => {
                Ok(tree.focused_tab().ok_or_else(|| nothing_focused("workspace_not_found"))?.workspace)
            }
        }
    }

    /// The named tab, else that of the named, calling or focused pane.
    pub fn tab(&self, tree: &Tree, named: Option<&str>, named_pane: Option<&str>) -> Result<TabId> {
        named.map_or_else(|| Ok(tree[self.pane(tree, named_pane)?].tab), |id| tab(tree, id))
    }

    /// The pane whose directory something new in `workspace` follows: the caller's if it is there.
    pub fn pane_within(&self, tree: &Tree, workspace: WorkspaceId) -> TerminalId {
        let own = self.pane(tree, None).ok().filter(|&pane| tree[pane].tab.workspace == workspace);
        own.unwrap_or_else(|| active_pane(tree, workspace))
    }
}

pub fn active_pane(tree: &Tree, workspace: WorkspaceId) -> TerminalId {
    tree[tree[workspace].focus.current()].focus.current()
}

pub fn workspace(tree: &Tree, id: &str) -> Result<WorkspaceId> {
    let parsed = id.parse().ok();
    let found = parsed.filter(|&id| tree.workspace(id).is_some());
    found.ok_or_else(|| unknown("workspace_not_found", "workspace", id, parsed.is_none().then_some("w1")))
}

/// The named workspace, or all of them.
pub fn workspaces(tree: &Tree, only: Option<&str>) -> Result<Vec<WorkspaceId>> {
    only.map_or_else(|| Ok(tree.order().to_vec()), |id| Ok(vec![workspace(tree, id)?]))
}

pub fn tab(tree: &Tree, id: &str) -> Result<TabId> {
    let parsed = id.parse().ok();
    let found = parsed.filter(|&id| tree.tab(id).is_some());
    found.ok_or_else(|| unknown("tab_not_found", "tab", id, parsed.is_none().then_some("w1:t1")))
}

/// By its id, an id that it had before a move, or its terminal id.
pub fn pane(tree: &Tree, id: &str) -> Result<TerminalId> {
    let (found, well_formed) = match (id.parse::<PaneId>(), id.parse()) {
        (Ok(id), _) => (tree.terminal_of(id), true),
        (_, Ok(terminal)) => (tree.pane(terminal).map(|_| terminal), true),
        _ => (None, false),
    };
    found.ok_or_else(|| unknown("pane_not_found", "pane", id, (!well_formed).then_some("w1:p1")))
}

/// A pane that was found earlier, and may have closed since.
pub fn still(tree: &Tree, terminal: TerminalId) -> Result<&Pane> {
    tree.pane(terminal).ok_or_else(|| Error::not_found("pane_not_found", "the pane has closed"))
}

fn unknown(code: &'static str, noun: &str, id: &str, example: Option<&str>) -> Error {
    let form = example.map_or_default(|example| format!("{noun} ids look like {example}, and "));
    Error::not_found(
        code,
        format!("{noun} {} not found; {form}`herdr {noun} list` shows them all", one_line(id, 80)),
    )
}

fn nothing_focused(code: &'static str) -> Error {
    Error::not_found(code, "the session has no workspace; make one with `herdr workspace create`")
}
