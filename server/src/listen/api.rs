//! Every RPC as one tower service, under the layers that all calls share.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, LazyLock};

use futures_util::FutureExt;
use herdr_proto::v1::agent_service_server::{self, AgentServiceServer};
use herdr_proto::v1::integration_service_server::{self, IntegrationServiceServer};
use herdr_proto::v1::pane_service_server::{self, PaneServiceServer};
use herdr_proto::v1::server_service_server::{self, ServerServiceServer};
use herdr_proto::v1::tab_service_server::{self, TabServiceServer};
use herdr_proto::v1::workspace_service_server::{self, WorkspaceServiceServer};
use herdr_proto::v1::worktree_service_server::{self, WorktreeServiceServer};
use herdr_proto::{DESCRIPTORS, Error, MAX_REQUEST_BYTES, VIEWER_ID_KEY};
use tonic::body::Body;
use tonic::codegen::BoxFuture;
use tonic::service::Routes;
use tonic::{Code, Status};
use tower::util::BoxCloneSyncService;
use tower::{Service, ServiceBuilder, ServiceExt};

use super::bulk;
use crate::hub::Hub;
use crate::services::Services;

pub type Request = http::Request<Body>;
pub type Response = http::Response<Body>;

/// Both protocols and both transports call the handlers through this.
pub type Api = BoxCloneSyncService<Request, Response, Infallible>;

pub fn new(services: Services) -> Api {
    let (viewers, hub) = (services.clone(), services.hub.clone());
    let api = ServiceBuilder::new()
        .map_future(answer_panic)
        .map_future(bulk::encode)
        .map_future(move |call| pass_gate(hub.clone(), call))
        .map_request(log)
        .map_request(move |request| act_as_viewer(&viewers, request))
        .service_fn(move |request| route(services.clone(), request));
    Api::new(api)
}

/// The answer to a call that reaches no handler.
pub fn refusal(error: Error) -> Response {
    Status::from(error).into_http()
}

async fn answer_panic(
    call: impl Future<Output = Result<Response, Infallible>>,
) -> Result<Response, Infallible> {
    AssertUnwindSafe(call).catch_unwind().await.unwrap_or_else(|_| {
        let message = "the call met a bug in the server; its log has the details";
        Ok(refusal(Error::new(Code::Internal, "internal_error", message)))
    })
}

async fn pass_gate(hub: Arc<Hub>, call: BoxFuture<Response, Infallible>) -> Result<Response, Infallible> {
    hub.gate.admit(call).await.unwrap_or_else(|error| Ok(refusal(error)))
}

fn log(request: Request) -> Request {
    tracing::debug!("call {}", request.uri().path());
    request
}

fn act_as_viewer(services: &Services, request: Request) -> Request {
    if let Some(id) = request.headers().get(VIEWER_ID_KEY).and_then(|id| id.to_str().ok()) {
        services.use_viewer(id);
    }
    request
}

fn route(services: Services, request: Request) -> BoxFuture<Response, Infallible> {
    macro_rules! call {
        ($server:ident) => {
            $server::new(services).max_decoding_message_size(MAX_REQUEST_BYTES).call(request)
        };
    }
    match request.uri().path().split('/').nth(1).unwrap_or_default() {
        workspace_service_server::SERVICE_NAME => call!(WorkspaceServiceServer),
        tab_service_server::SERVICE_NAME => call!(TabServiceServer),
        pane_service_server::SERVICE_NAME => call!(PaneServiceServer),
        agent_service_server::SERVICE_NAME => call!(AgentServiceServer),
        integration_service_server::SERVICE_NAME => call!(IntegrationServiceServer),
        worktree_service_server::SERVICE_NAME => call!(WorktreeServiceServer),
        server_service_server::SERVICE_NAME => call!(ServerServiceServer),
        _ => Box::pin(REFLECTION.clone().oneshot(request)),
    }
}

/// Built on first use: indexing the descriptors takes longer than the rest of start-up.
static REFLECTION: LazyLock<Routes> = LazyLock::new(|| {
    let builder =
        || tonic_reflection::server::Builder::configure().register_encoded_file_descriptor_set(DESCRIPTORS);
    let valid = "the build wrote valid descriptors";
    Routes::new(builder().build_v1().expect(valid)).add_service(builder().build_v1alpha().expect(valid))
});
