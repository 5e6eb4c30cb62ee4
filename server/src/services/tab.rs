use herdr_proto::Error;
use herdr_proto::v1::event::Kind;
use herdr_proto::v1::tab_service_server::TabService;
use herdr_proto::v1::*;
use tonic::Request;

use super::{Reply, Services, layout, params, reply};
use crate::mux::{Caller, Mux, Node, find, records};
use crate::panes::create::{self, NewPane, NewTab};
use crate::panes::foreground;

#[tonic::async_trait]
impl TabService for Services {
    async fn create_tab(&self, request: Request<CreateTabRequest>) -> Reply<CreateTabResponse> {
        let (caller, CreateTabRequest { workspace_id, label, cwd, env, focus }) = Caller::split(request);
        let (workspace, source) = self.hub.read(|Mux { tree, .. }| {
            caller.workspace(tree, workspace_id.as_deref()).map(|id| (id, Some(caller.pane_within(tree, id))))
        })?;
        let panes = vec![NewPane { source, ..params::new_pane(cwd.as_deref(), env, Vec::new())? }];
        let terminal = self.hub.launcher.next_terminal_id();
        let new = NewTab {
            workspace,
            label: params::label(label.as_deref())?,
            root: Node::Pane(terminal),
            panes,
            focus,
        };
        let created = create::tab(&self.hub, new, |Mux { tree, .. }, tab| CreateTabResponse {
            tab: Some(records::tab(tree, tab)),
            root_pane: Some(records::pane(tree, terminal)),
        });
        reply(created.await)
    }

    async fn list_tabs(&self, request: Request<ListTabsRequest>) -> Reply<ListTabsResponse> {
        reply(self.hub.read(|Mux { tree, .. }| {
            let workspaces = find::workspaces(tree, request.get_ref().workspace_id.as_deref())?;
            Ok(ListTabsResponse {
                tabs: workspaces.into_iter().flat_map(|id| records::tabs(tree, &tree[id])).collect(),
            })
        }))
    }

    async fn get_tab(&self, request: Request<GetTabRequest>) -> Reply<GetTabResponse> {
        reply(self.hub.read(|Mux { tree, .. }| {
            Ok(GetTabResponse { tab: Some(records::tab(tree, find::tab(tree, &request.get_ref().tab_id)?)) })
        }))
    }

    async fn focus_tab(&self, request: Request<FocusTabRequest>) -> Reply<FocusTabResponse> {
        reply(self.hub.change(|Mux { tree, .. }| {
            let id = find::tab(tree, &request.get_ref().tab_id)?;
            tree.enter_tab(id);
            Ok(FocusTabResponse { tab: Some(records::tab(tree, id)) })
        }))
    }

    async fn rename_tab(&self, request: Request<RenameTabRequest>) -> Reply<RenameTabResponse> {
        let RenameTabRequest { tab_id, label } = request.into_inner();
        reply(self.hub.change(|Mux { tree, .. }| {
            let id = find::tab(tree, &tab_id)?;
            tree[id].label = params::label(Some(&label))?;
            let tab = records::tab(tree, id);
            let (workspace_id, label) = (tab.workspace_id.clone(), tab.label.clone());
            tree.announce(Kind::TabRenamed(TabRenamedEvent { tab_id, workspace_id, label }));
            Ok(RenameTabResponse { tab: Some(tab) })
        }))
    }

    async fn move_tab(&self, request: Request<MoveTabRequest>) -> Reply<MoveTabResponse> {
        let MoveTabRequest { tab_id, insert_index } = request.into_inner();
        reply(self.hub.change(|Mux { tree, .. }| {
            let id = find::tab(tree, &tab_id)?;
            let workspace = &mut tree[id.workspace];
            let from = workspace.tab_index(id).unwrap_or_default();
            workspace.move_tab(
                from,
                params::insertion(insert_index, from, workspace.tabs.len(), "tab_move_failed")?,
            );
            let (tabs, workspace_id) = (records::tabs(tree, &tree[id.workspace]), id.workspace.to_string());
            tree.announce(Kind::TabMoved(TabMovedEvent {
                tab_id,
                workspace_id,
                insert_index,
                tabs: tabs.clone(),
            }));
            Ok(MoveTabResponse { tabs })
        }))
    }

    async fn close_tab(&self, request: Request<CloseTabRequest>) -> Reply<CloseTabResponse> {
        let CloseTabRequest { tab_id, force } = request.into_inner();
        reply(self.hub.change(|Mux { tree, .. }| {
            let panes: Vec<_> = tree[find::tab(tree, &tab_id)?].root.panes().collect();
            params::spare_busy_agents(tree, &panes, force)?;
            tree.close_panes(&panes);
            Ok(CloseTabResponse {})
        }))
    }

    async fn export_layout(&self, request: Request<ExportLayoutRequest>) -> Reply<ExportLayoutResponse> {
        let (caller, ExportLayoutRequest { tab_id, pane_id }) = Caller::split(request);
        reply(self.hub.observe(|Mux { tree, .. }| {
            let id = caller.tab(tree, tab_id.as_deref(), pane_id.as_deref())?;
            records::check_depth(tree[id].root.depth())?;
            tree[id].root.clone().panes().for_each(|pane| foreground::refresh(tree, pane));
            Ok(ExportLayoutResponse { layout: Some(records::description(tree, id)) })
        }))
    }

    async fn apply_layout(&self, request: Request<ApplyLayoutRequest>) -> Reply<ApplyLayoutResponse> {
        let (caller, request) = Caller::split(request);
        reply(Ok(ApplyLayoutResponse { layout: Some(layout::apply(&self.hub, &caller, request).await?) }))
    }

    async fn set_split_ratio(&self, request: Request<SetSplitRatioRequest>) -> Reply<SetSplitRatioResponse> {
        let (caller, SetSplitRatioRequest { tab_id, pane_id, path, ratio }) = Caller::split(request);
        reply(self.hub.change(|Mux { tree, .. }| {
            let id = caller.tab(tree, tab_id.as_deref(), pane_id.as_deref())?;
            let missing =
                || Error::not_found("split_not_found", format!("tab {id} has no split at that path"));
            tree[id].root.split_at(&path).ok_or_else(missing)?.ratio = params::ratio(Some(ratio))?;
            Ok(SetSplitRatioResponse { layout: Some(records::description(tree, id)) })
        }))
    }

    async fn even_layout(&self, request: Request<EvenLayoutRequest>) -> Reply<EvenLayoutResponse> {
        let (caller, EvenLayoutRequest { tab_id, pane_id }) = Caller::split(request);
        reply(self.hub.change(|Mux { tree, .. }| {
            let id = caller.tab(tree, tab_id.as_deref(), pane_id.as_deref())?;
            tree[id].root.even();
            Ok(EvenLayoutResponse { layout: Some(records::description(tree, id)) })
        }))
    }
}
