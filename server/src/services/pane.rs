use std::sync::Arc;
use std::time::Duration;

use herdr_proto::v1::pane_service_server::PaneService;
use herdr_proto::v1::*;
use herdr_proto::{Error, Result};
use herdr_pty::Pty;
use tokio_stream::StreamExt;
use tonic::Request;
use tonic::codegen::BoxStream;

use super::{Reply, Services, params, reply, stream};
use crate::agents::report;
use crate::mux::arrange::{self, Destination};
use crate::mux::{Beside, Caller, Mux, TerminalId, Tree, find, records};
use crate::panes::create::{self, NewPane};
use crate::panes::{exec, exit, foreground, output};

impl Services {
    fn pty(&self, pane_id: &str) -> Result<Arc<Pty>> {
        self.hub.read(|Mux { tree, .. }| tree[find::pane(tree, pane_id)?].pty())
    }

    async fn pty_for_input(&self, pane_id: &str) -> Result<Arc<Pty>> {
        exit::pty_for_input(&self.hub, self.hub.read(|mux| find::pane(&mux.tree, pane_id))?).await
    }

    async fn send(&self, pane_id: &str, inputs: Vec<Input>) -> Result<()> {
        self.pty_for_input(pane_id).await?.send(inputs).await
    }

    fn reader(&self, pane_id: &str) -> Result<output::Reader> {
        self.hub.read(|Mux { tree, .. }| output::Reader::of(&tree[find::pane(tree, pane_id)?]))
    }

    /// Changes the named, calling or focused pane.
    fn edit<T>(
        &self,
        caller: &Caller,
        named: Option<String>,
        edit: impl FnOnce(&mut Tree, TerminalId) -> T,
    ) -> Result<T> {
        self.hub.change(|Mux { tree, .. }| caller.pane(tree, named.as_deref()).map(|pane| edit(tree, pane)))
    }

    /// Looks at the named, calling or focused pane, with its directories up to date.
    fn look<T>(
        &self,
        caller: &Caller,
        named: Option<String>,
        look: impl FnOnce(&Tree, TerminalId) -> T,
    ) -> Result<T> {
        let monitor =
            self.hub.read(|Mux { tree, .. }| tree[caller.pane(tree, named.as_deref()).ok()?].agent.monitor());
        monitor.inspect(|monitor| monitor.refresh(&self.hub));
        self.hub.observe(|Mux { tree, .. }| {
            let pane = caller.pane(tree, named.as_deref())?;
            foreground::refresh_if_stale(tree, pane);
            Ok(look(tree, pane))
        })
    }
}

#[tonic::async_trait]
impl PaneService for Services {
    type ExecPaneStream = BoxStream<ExecPaneResponse>;
    type WatchScreenStream = BoxStream<WatchScreenResponse>;
    type WatchOutputStream = BoxStream<WatchOutputResponse>;

    async fn split_pane(&self, request: Request<SplitPaneRequest>) -> Reply<SplitPaneResponse> {
        let (caller, request) = Caller::split(request);
        let target =
            self.hub.read(|Mux { tree, .. }| match (&request.target_pane_id, &request.workspace_id) {
                (None, Some(workspace)) => Ok(caller.pane_within(tree, find::workspace(tree, workspace)?)),
                (pane, _) => caller.pane(tree, pane.as_deref()),
            })?;
        let place =
            Beside { target, axis: params::axis(request.direction())?, ratio: params::ratio(request.ratio)? };
        let new = NewPane {
            source: Some(target),
            label: params::label(request.label.as_deref())?,
            right_click_to_pane: request.right_click() == RightClick::Pane,
            ..params::new_pane(request.cwd.as_deref(), request.env, request.command)?
        };
        let split = create::split(&self.hub, place, new, |Mux { tree, .. }, pane| {
            if request.focus {
                tree.focus_pane(pane);
            }
            SplitPaneResponse { pane: Some(records::pane(tree, pane)) }
        });
        reply(split.await)
    }

    async fn list_panes(&self, request: Request<ListPanesRequest>) -> Reply<ListPanesResponse> {
        reply(self.hub.observe(|Mux { tree, .. }| {
            let workspaces = find::workspaces(tree, request.get_ref().workspace_id.as_deref())?;
            let panes: Vec<_> = workspaces.into_iter().flat_map(|id| tree[id].panes()).collect();
            panes.iter().for_each(|&pane| foreground::refresh_if_stale(tree, pane));
            Ok(ListPanesResponse { panes: panes.into_iter().map(|pane| records::pane(tree, pane)).collect() })
        }))
    }

    async fn get_pane(&self, request: Request<GetPaneRequest>) -> Reply<GetPaneResponse> {
        let (caller, GetPaneRequest { pane_id }) = Caller::split(request);
        reply(Ok(GetPaneResponse { pane: Some(self.look(&caller, Some(pane_id), records::pane)?) }))
    }

    async fn get_current_pane(
        &self,
        request: Request<GetCurrentPaneRequest>,
    ) -> Reply<GetCurrentPaneResponse> {
        let (caller, GetCurrentPaneRequest { caller_pane_id }) = Caller::split(request);
        reply(Ok(GetCurrentPaneResponse { pane: Some(self.look(&caller, caller_pane_id, records::pane)?) }))
    }

    async fn focus_pane(&self, request: Request<FocusPaneRequest>) -> Reply<FocusPaneResponse> {
        let (caller, FocusPaneRequest { pane_id }) = Caller::split(request);
        reply(self.edit(&caller, Some(pane_id), |tree, pane| {
            tree.focus_pane(pane);
            FocusPaneResponse { pane: Some(records::pane(tree, pane)) }
        }))
    }

    async fn rename_pane(&self, request: Request<RenamePaneRequest>) -> Reply<RenamePaneResponse> {
        let (caller, RenamePaneRequest { pane_id, label }) = Caller::split(request);
        let label = params::label(label.as_deref())?;
        reply(self.edit(&caller, Some(pane_id), |tree, pane| {
            tree[pane].label = label;
            RenamePaneResponse { pane: Some(records::pane(tree, pane)) }
        }))
    }

    async fn close_pane(&self, request: Request<ClosePaneRequest>) -> Reply<ClosePaneResponse> {
        let (caller, ClosePaneRequest { pane_id }) = Caller::split(request);
        self.edit(&caller, Some(pane_id), |tree, pane| tree.close_panes(&[pane]))?;
        reply(Ok(ClosePaneResponse {}))
    }

    async fn set_pane_input(&self, request: Request<SetPaneInputRequest>) -> Reply<SetPaneInputResponse> {
        let (caller, request) = Caller::split(request);
        let to_pane = request.right_click() == RightClick::Pane;
        self.edit(&caller, request.pane_id, |tree, pane| tree[pane].right_click_to_pane = to_pane)?;
        reply(Ok(SetPaneInputResponse {}))
    }

    async fn get_process_info(
        &self,
        request: Request<GetProcessInfoRequest>,
    ) -> Reply<GetProcessInfoResponse> {
        let (caller, GetProcessInfoRequest { pane_id }) = Caller::split(request);
        let processes = self.look(&caller, pane_id, |tree, pane| foreground::processes(&tree[pane]))??;
        reply(Ok(GetProcessInfoResponse { process_info: Some(processes) }))
    }

    async fn exec_pane(&self, request: Request<ExecPaneRequest>) -> Reply<BoxStream<ExecPaneResponse>> {
        let (caller, ExecPaneRequest { argv, target_pane_id, cwd, env, keep, timeout_ms }) =
            Caller::split(request);
        if argv.is_empty() {
            return Err(params::invalid("a program to run is needed").into());
        }
        let (target, beside) =
            self.look(&caller, target_pane_id, |tree, pane| (pane, tree[pane].cwd.clone()))?;
        let mut new = NewPane { keep_open: keep, ..params::new_pane(cwd.as_deref(), env, argv)? };
        new.cwd.get_or_insert(beside);
        let steps = exec::exec(self.hub.clone(), target, new, timeout_ms.map(Duration::from_millis)).await?;
        stream(steps, |kind| ExecPaneResponse { kind: Some(kind) })
    }

    async fn get_pane_layout(&self, request: Request<GetPaneLayoutRequest>) -> Reply<GetPaneLayoutResponse> {
        let (caller, GetPaneLayoutRequest { pane_id }) = Caller::split(request);
        let layout =
            self.look(&caller, pane_id, |tree, pane| records::layout(tree, &tree[tree[pane].tab]))?;
        reply(Ok(GetPaneLayoutResponse { layout: Some(layout) }))
    }

    async fn get_pane_edges(&self, request: Request<GetPaneEdgesRequest>) -> Reply<GetPaneEdgesResponse> {
        let (caller, GetPaneEdgesRequest { pane_id }) = Caller::split(request);
        reply(Ok(GetPaneEdgesResponse { edges: Some(self.look(&caller, pane_id, arrange::edges)?) }))
    }

    async fn get_pane_neighbor(
        &self,
        request: Request<GetPaneNeighborRequest>,
    ) -> Reply<GetPaneNeighborResponse> {
        let (caller, request) = Caller::split(request);
        let side = params::side(request.direction())?;
        let neighbor = self.look(&caller, request.pane_id, |tree, pane| PaneNeighbor {
            pane_id: tree[pane].id.to_string(),
            direction: request.direction,
            neighbor_pane_id: arrange::neighbor(tree, pane, side)
                .map(|neighbor| tree[neighbor].id.to_string()),
            layout: Some(records::layout(tree, &tree[tree[pane].tab])),
        })?;
        reply(Ok(GetPaneNeighborResponse { neighbor: Some(neighbor) }))
    }

    async fn focus_neighbor(&self, request: Request<FocusNeighborRequest>) -> Reply<FocusNeighborResponse> {
        let (caller, request) = Caller::split(request);
        let side = params::side(request.direction())?;
        let focus =
            self.edit(&caller, request.pane_id, |tree, pane| arrange::focus_neighbor(tree, pane, side))?;
        reply(Ok(FocusNeighborResponse { focus: Some(focus) }))
    }

    async fn resize_pane(&self, request: Request<ResizePaneRequest>) -> Reply<ResizePaneResponse> {
        let (caller, request) = Caller::split(request);
        let side = params::side(request.direction())?;
        let amount = params::finite(request.amount.unwrap_or(0.05))?.abs().min(0.5);
        let resize =
            self.edit(&caller, request.pane_id, |tree, pane| arrange::resize(tree, pane, side, amount))?;
        reply(Ok(ResizePaneResponse { resize: Some(resize) }))
    }

    async fn zoom_pane(&self, request: Request<ZoomPaneRequest>) -> Reply<ZoomPaneResponse> {
        let (caller, request) = Caller::split(request);
        let mode = request.mode();
        let zoom = self.edit(&caller, request.pane_id, |tree, pane| arrange::zoom(tree, pane, mode))?;
        reply(Ok(ZoomPaneResponse { zoom: Some(zoom) }))
    }

    async fn swap_panes(&self, request: Request<SwapPanesRequest>) -> Reply<SwapPanesResponse> {
        let (caller, request) = Caller::split(request);
        let side = params::side(request.direction()).ok();
        let swap = match (side, request.source_pane_id, request.target_pane_id) {
            (Some(side), None, None) => self.edit(&caller, request.pane_id, |tree, pane| {
                let neighbor = arrange::neighbor(tree, pane, side);
                arrange::swap(tree, pane, neighbor.ok_or(NoChangeReason::NoNeighbor))
            }),
            (None, source @ Some(_), Some(target)) => self.edit(&caller, source, |tree, pane| {
                let target = find::pane(tree, &target);
                arrange::swap(tree, pane, target.map_err(|_| NoChangeReason::NotFound))
            }),
            _ => Err(Error::invalid(
                "invalid_pane_swap",
                "give a direction, or both a source and a target pane",
            )),
        };
        reply(Ok(SwapPanesResponse { swap: Some(swap?) }))
    }

    async fn move_pane(&self, request: Request<MovePaneRequest>) -> Reply<MovePaneResponse> {
        let (caller, MovePaneRequest { pane_id, destination: named, focus }) = Caller::split(request);
        let moved = self.edit(&caller, Some(pane_id), |tree, pane| {
            let destination = destination(tree, pane, named)?;
            arrange::move_pane(tree, pane, destination, focus)
        })??;
        reply(Ok(MovePaneResponse { move_result: Some(moved) }))
    }

    async fn run_in_pane(&self, request: Request<RunInPaneRequest>) -> Reply<RunInPaneResponse> {
        let RunInPaneRequest { pane_id, text } = request.into_inner();
        // Enter takes the place of a last line end, such as piped text has.
        let line = text.trim_end_matches(['\r', '\n']);
        reply(self.pty_for_input(&pane_id).await?.run(line).await.map(|()| RunInPaneResponse {}))
    }

    async fn send_input(&self, request: Request<SendInputRequest>) -> Reply<SendInputResponse> {
        let SendInputRequest { pane_id, text, keys, events } = request.into_inner();
        let paste = (!text.is_empty()).then(|| Input::paste(text));
        let inputs = paste.into_iter().chain(params::keys(&keys)?).chain(events).collect();
        reply(self.send(&pane_id, inputs).await.map(|()| SendInputResponse {}))
    }

    async fn send_text(&self, request: Request<SendTextRequest>) -> Reply<SendTextResponse> {
        let SendTextRequest { pane_id, text } = request.into_inner();
        reply(self.send(&pane_id, vec![Input::raw(text)]).await.map(|()| SendTextResponse {}))
    }

    async fn send_keys(&self, request: Request<SendKeysRequest>) -> Reply<SendKeysResponse> {
        let SendKeysRequest { pane_id, keys } = request.into_inner();
        reply(self.send(&pane_id, params::keys(&keys)?).await.map(|()| SendKeysResponse {}))
    }

    async fn read_pane(&self, request: Request<ReadPaneRequest>) -> Reply<ReadPaneResponse> {
        let request = request.into_inner();
        let reader = self.reader(&request.pane_id)?;
        reply(Ok(ReadPaneResponse {
            read: Some(reader.read(request.source(), request.format(), request.lines).await),
        }))
    }

    async fn wait_for_output(&self, request: Request<WaitForOutputRequest>) -> Reply<WaitForOutputResponse> {
        let request = request.into_inner();
        let reader = self.reader(&request.pane_id)?;
        reply(self.hub.unless_stopping(reader.wait(&request)).await?)
    }

    async fn watch_screen(
        &self,
        request: Request<WatchScreenRequest>,
    ) -> Reply<BoxStream<WatchScreenResponse>> {
        let frames = self.pty(&request.get_ref().pane_id)?.frames();
        stream(frames.map(Ok), |frame| WatchScreenResponse { frame: Some(frame) })
    }

    async fn watch_output(
        &self,
        request: Request<WatchOutputRequest>,
    ) -> Reply<BoxStream<WatchOutputResponse>> {
        stream(self.pty(&request.get_ref().pane_id)?.raw_output().map(Ok), |chunk| chunk)
    }

    async fn read_rows(&self, request: Request<ReadRowsRequest>) -> Reply<ReadRowsResponse> {
        let ReadRowsRequest { pane_id, start_row, count } = request.into_inner();
        reply(Ok(self.pty(&pane_id)?.rows(start_row, count).await))
    }

    async fn search_pane(&self, request: Request<SearchPaneRequest>) -> Reply<SearchPaneResponse> {
        reply(self.pty(&request.get_ref().pane_id)?.search(request.get_ref()).await)
    }

    async fn report_agent(&self, request: Request<ReportAgentRequest>) -> Reply<ReportAgentResponse> {
        reply(report::state(&self.hub, request.into_inner()).map(|()| ReportAgentResponse {}))
    }

    async fn report_agent_session(
        &self,
        request: Request<ReportAgentSessionRequest>,
    ) -> Reply<ReportAgentSessionResponse> {
        reply(report::session(&self.hub, request.into_inner()).map(|()| ReportAgentSessionResponse {}))
    }

    async fn release_agent(&self, request: Request<ReleaseAgentRequest>) -> Reply<ReleaseAgentResponse> {
        reply(report::release(&self.hub, request.into_inner()).map(|()| ReleaseAgentResponse {}))
    }

    async fn clear_agent_authority(
        &self,
        request: Request<ClearAgentAuthorityRequest>,
    ) -> Reply<ClearAgentAuthorityResponse> {
        reply(
            report::clear_authority(&self.hub, request.into_inner()).map(|()| ClearAgentAuthorityResponse {}),
        )
    }

    async fn report_pane_metadata(
        &self,
        request: Request<ReportPaneMetadataRequest>,
    ) -> Reply<ReportPaneMetadataResponse> {
        reply(report::pane_metadata(&self.hub, request.into_inner()).map(|()| ReportPaneMetadataResponse {}))
    }
}

fn destination(tree: &Tree, pane: TerminalId, named: Option<MoveDestination>) -> Result<Destination> {
    let label = |label: &Option<String>| params::label(label.as_deref());
    Ok(
        match named.and_then(|named| named.kind).ok_or_else(|| params::invalid("a destination is needed"))? {
            move_destination::Kind::Tab(place) => {
                let tab = find::tab(tree, &place.tab_id)?;
                let target = place.target_pane_id.as_ref().map_or(Ok(tree[tab].focus.current()), |id| {
                    let target = find::pane(tree, id).ok().filter(|&target| tree[target].tab == tab);
                    target.ok_or_else(|| {
                        Error::not_found("target_pane_not_found", format!("tab {tab} has no pane {id:?}"))
                    })
                })?;
                Destination::Beside(Beside {
                    target,
                    axis: params::axis(place.split())?,
                    ratio: params::ratio(place.ratio)?,
                })
            }
            move_destination::Kind::NewTab(new) => {
                let own = Ok(tree[pane].tab.workspace);
                let workspace = new.workspace_id.as_ref().map_or(own, |id| find::workspace(tree, id))?;
                Destination::NewTab { workspace, label: label(&new.label)? }
            }
            move_destination::Kind::NewWorkspace(new) => {
                Destination::NewWorkspace { label: label(&new.label)?, tab_label: label(&new.tab_label)? }
            }
        },
    )
}
