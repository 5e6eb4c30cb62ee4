use std::time::Duration;

use herdr_proto::v1::attach_response::Kind as Message;
use herdr_proto::v1::server_service_server::ServerService;
use herdr_proto::v1::*;
use herdr_sdk::{config, paths};
use tonic::codegen::BoxStream;
use tonic::{Request, Streaming};

use super::{Reply, Services, params, reply, stream};
use crate::events;
use crate::mux::{Mux, records};
use crate::panes::foreground;
use crate::recovery;
use crate::viewers::{attach, commands, notices};

#[tonic::async_trait]
impl ServerService for Services {
    type WatchEventsStream = BoxStream<WatchEventsResponse>;
    type AttachStream = BoxStream<AttachResponse>;

    async fn ping(&self, _: Request<PingRequest>) -> Reply<PingResponse> {
        let keeper = &self.hub.launcher.keeper;
        reply(Ok(PingResponse {
            version: herdr_proto::VERSION.to_owned(),
            protocol: herdr_proto::PROTOCOL,
            capabilities: Some(Capabilities {
                live_handoff: true,
                detached_server_daemon: keeper.is_detached(),
            }),
            pid: std::process::id(),
            keeper_pid: keeper.pid(),
            warnings: self.hub.warnings(),
        }))
    }

    async fn stop_server(&self, _: Request<StopServerRequest>) -> Reply<StopServerResponse> {
        self.hub.observe(|mux| foreground::refresh_all(&mut mux.tree));
        self.hub.save();
        self.hub.stopping.cancel();
        reply(Ok(StopServerResponse {}))
    }

    async fn live_handoff(&self, request: Request<LiveHandoffRequest>) -> Reply<LiveHandoffResponse> {
        reply(recovery::hand_over(&self.hub, request.into_inner()).await.map(|()| LiveHandoffResponse {}))
    }

    async fn reload_config(&self, _: Request<ReloadConfigRequest>) -> Reply<ReloadConfigResponse> {
        let loaded = config::load(&paths::config_file());
        let status = match (loaded.failed, loaded.diagnostics.is_empty()) {
            (true, _) => ReloadStatus::Failed,
            (false, false) => ReloadStatus::Partial,
            (false, true) => ReloadStatus::Applied,
        };
        if !loaded.failed {
            self.hub.set_config(loaded.config);
            self.hub.read(|mux| mux.viewers.tell_all(&Message::ConfigReloaded(true)));
        }
        let diagnostics = loaded.diagnostics.iter().map(ToString::to_string).collect();
        reply(Ok(ReloadConfigResponse { status: status.into(), diagnostics }))
    }

    async fn get_snapshot(&self, _: Request<GetSnapshotRequest>) -> Reply<GetSnapshotResponse> {
        self.hub.observe(|mux| foreground::refresh_all(&mut mux.tree));
        let snapshot = self.hub.read(|Mux { tree, events, .. }| records::snapshot(tree, events.last()));
        reply(Ok(GetSnapshotResponse { snapshot: Some(snapshot) }))
    }

    async fn watch_events(
        &self,
        request: Request<WatchEventsRequest>,
    ) -> Reply<BoxStream<WatchEventsResponse>> {
        stream(events::watch(self.hub.clone(), request.into_inner())?, |kind| WatchEventsResponse {
            kind: Some(kind),
        })
    }

    async fn attach(&self, request: Request<Streaming<AttachRequest>>) -> Reply<BoxStream<AttachResponse>> {
        stream(attach::attach(self.hub.clone(), request.into_inner()).await?, |kind| AttachResponse {
            kind: Some(kind),
        })
    }

    async fn show_notification(
        &self,
        request: Request<ShowNotificationRequest>,
    ) -> Reply<ShowNotificationResponse> {
        let ShowNotificationRequest { title, body, sound, position } = request.into_inner();
        let notification =
            Notification { sound, position, ..notices::notification(&title, &body.unwrap_or_default()) };
        if notification.title.is_empty() {
            return Err(params::invalid("a notification needs a title").into());
        }
        let reason = notices::show(&self.hub, notification);
        reply(Ok(ShowNotificationResponse {
            shown: reason == NotificationReason::Shown,
            reason: reason.into(),
        }))
    }

    async fn set_window_title(
        &self,
        request: Request<SetWindowTitleRequest>,
    ) -> Reply<SetWindowTitleResponse> {
        let changed = notices::set_window_title(&self.hub, &request.get_ref().title);
        let reason = if changed { WindowTitleReason::Set } else { WindowTitleReason::NoForegroundClient };
        reply(Ok(SetWindowTitleResponse { changed, reason: reason.into() }))
    }

    async fn clear_window_title(
        &self,
        _: Request<ClearWindowTitleRequest>,
    ) -> Reply<ClearWindowTitleResponse> {
        let changed = notices::set_window_title(&self.hub, "");
        let reason = if changed { WindowTitleReason::Cleared } else { WindowTitleReason::NoForegroundClient };
        reply(Ok(ClearWindowTitleResponse { changed, reason: reason.into() }))
    }

    async fn close_popup(&self, _: Request<ClosePopupRequest>) -> Reply<ClosePopupResponse> {
        reply(commands::close_popup(&self.hub).map(|()| ClosePopupResponse {}))
    }

    async fn run_command(&self, request: Request<RunCommandRequest>) -> Reply<RunCommandResponse> {
        let RunCommandRequest { command, timeout_ms } = request.into_inner();
        reply(commands::run(&self.hub, &command, timeout_ms.map(Duration::from_millis)).await)
    }

    async fn open_tcp(&self, _: Request<OpenTcpRequest>) -> Reply<OpenTcpResponse> {
        reply(self.hub.tcp_port.open(self).await)
    }

    async fn upload_file(&self, request: Request<UploadFileRequest>) -> Reply<UploadFileResponse> {
        let path = commands::upload(&self.hub, request.into_inner()).await?;
        reply(Ok(UploadFileResponse { path: records::shown(&path) }))
    }
}
