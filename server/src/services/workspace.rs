use std::collections::HashSet;

use herdr_proto::Error;
use herdr_proto::v1::event::Kind;
use herdr_proto::v1::workspace_service_server::WorkspaceService;
use herdr_proto::v1::*;
use tonic::Request;

use super::{Reply, Services, params, reply};
use crate::agents::report;
use crate::mux::{Caller, Mux, find, records};
use crate::panes::create::{self, NewPane, NewWorkspace};
use crate::worktrees;

#[tonic::async_trait]
impl WorkspaceService for Services {
    async fn create_workspace(
        &self,
        request: Request<CreateWorkspaceRequest>,
    ) -> Reply<CreateWorkspaceResponse> {
        let (caller, CreateWorkspaceRequest { label, cwd, env, focus }) = Caller::split(request);
        let source = self.hub.read(|mux| caller.pane(&mux.tree, None).ok());
        let pane = NewPane { source, ..params::new_pane(cwd.as_deref(), env, Vec::new())? };
        let new = NewWorkspace { label: params::label(label.as_deref())?, worktree: None, pane, focus };
        reply(create::workspace(&self.hub, new, |mux, pane| records::with_ancestors(&mux.tree, pane)).await)
    }

    async fn list_workspaces(&self, _: Request<ListWorkspacesRequest>) -> Reply<ListWorkspacesResponse> {
        reply(Ok(ListWorkspacesResponse { workspaces: self.hub.read(|mux| records::workspaces(&mux.tree)) }))
    }

    async fn get_workspace(&self, request: Request<GetWorkspaceRequest>) -> Reply<GetWorkspaceResponse> {
        reply(self.hub.read(|Mux { tree, .. }| {
            let id = find::workspace(tree, &request.get_ref().workspace_id)?;
            Ok(GetWorkspaceResponse { workspace: Some(records::workspace(tree, id)) })
        }))
    }

    async fn focus_workspace(
        &self,
        request: Request<FocusWorkspaceRequest>,
    ) -> Reply<FocusWorkspaceResponse> {
        reply(self.hub.change(|Mux { tree, .. }| {
            let id = find::workspace(tree, &request.get_ref().workspace_id)?;
            tree.focus_pane(find::active_pane(tree, id));
            Ok(FocusWorkspaceResponse { workspace: Some(records::workspace(tree, id)) })
        }))
    }

    async fn rename_workspace(
        &self,
        request: Request<RenameWorkspaceRequest>,
    ) -> Reply<RenameWorkspaceResponse> {
        let RenameWorkspaceRequest { workspace_id, label } = request.into_inner();
        reply(self.hub.change(|Mux { tree, .. }| {
            let id = find::workspace(tree, &workspace_id)?;
            tree[id].label = params::label(Some(&label))?;
            let workspace = records::workspace(tree, id);
            tree.announce(Kind::WorkspaceRenamed(WorkspaceRenamedEvent {
                workspace_id,
                label: workspace.label.clone(),
            }));
            Ok(RenameWorkspaceResponse { workspace: Some(workspace) })
        }))
    }

    async fn move_workspace(&self, request: Request<MoveWorkspaceRequest>) -> Reply<MoveWorkspaceResponse> {
        let MoveWorkspaceRequest { workspace_id, insert_index } = request.into_inner();
        reply(self.hub.change(|Mux { tree, .. }| {
            let id = find::workspace(tree, &workspace_id)?;
            let from = tree.position(id).unwrap_or_default();
            let to = params::insertion(insert_index, from, tree.order().len(), "workspace_move_failed")?;
            let before = tree.order().iter().copied().filter(|&other| other != id).nth(to);
            tree.reorder(&[id], before);
            let workspaces = records::workspaces(tree);
            let moved = WorkspaceMovedEvent { workspace_id, insert_index, workspaces: workspaces.clone() };
            tree.announce(Kind::WorkspaceMoved(moved));
            Ok(MoveWorkspaceResponse { workspaces })
        }))
    }

    async fn move_workspace_block(
        &self,
        request: Request<MoveWorkspaceBlockRequest>,
    ) -> Reply<MoveWorkspaceBlockResponse> {
        let MoveWorkspaceBlockRequest { workspace_ids, before_workspace_id } = request.into_inner();
        reply(self.hub.change(|Mux { tree, .. }| {
            let block =
                workspace_ids.iter().map(|id| find::workspace(tree, id)).collect::<Result<Vec<_>, _>>()?;
            let before = before_workspace_id.as_deref().map(|id| find::workspace(tree, id)).transpose()?;
            let mut named = HashSet::new();
            if block.is_empty() || !block.iter().chain(&before).all(|id| named.insert(id)) {
                let message = "name at least one workspace, each once, and not the one that follows them";
                return Err(Error::invalid("workspace_move_block_failed", message));
            }
            tree.reorder(&block, before);
            let workspaces = records::workspaces(tree);
            let moved = WorkspaceReorderedEvent {
                workspace_ids,
                before_workspace_id,
                workspaces: workspaces.clone(),
            };
            tree.announce(Kind::WorkspaceReordered(moved));
            Ok(MoveWorkspaceBlockResponse { workspaces })
        }))
    }

    async fn close_workspace(
        &self,
        request: Request<CloseWorkspaceRequest>,
    ) -> Reply<CloseWorkspaceResponse> {
        let CloseWorkspaceRequest { workspace_id, force } = request.into_inner();
        reply(self.hub.change(|Mux { tree, .. }| {
            let id = find::workspace(tree, &workspace_id)?;
            let children = worktrees::children(tree, id);
            let names: Vec<_> = children.iter().map(ToString::to_string).collect();
            params::confirm(
                force || names.is_empty(),
                &format!("also close its worktrees {}", names.join(", ")),
            )?;
            let panes: Vec<_> = children.into_iter().chain([id]).flat_map(|id| tree[id].panes()).collect();
            params::spare_busy_agents(tree, &panes, force)?;
            tree.close_panes(&panes);
            Ok(CloseWorkspaceResponse {})
        }))
    }

    async fn report_workspace_metadata(
        &self,
        request: Request<ReportWorkspaceMetadataRequest>,
    ) -> Reply<ReportWorkspaceMetadataResponse> {
        reply(
            report::workspace_metadata(&self.hub, request.into_inner())
                .map(|()| ReportWorkspaceMetadataResponse {}),
        )
    }
}
