//! Accepts connections.

use herdr_proto::v1::*;
use tokio_stream::wrappers::UnixListenerStream;

use crate::services::Services;

pub async fn serve(
    listener: std::os::unix::net::UnixListener,
    services: Services,
    shutdown: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let incoming = UnixListenerStream::new(tokio::net::UnixListener::from_std(listener)?);
    let router = tonic::transport::Server::builder()
        .add_service(workspace_service_server::WorkspaceServiceServer::new(services.clone()))
        .add_service(tab_service_server::TabServiceServer::new(services.clone()))
        .add_service(pane_service_server::PaneServiceServer::new(services.clone()))
        .add_service(agent_service_server::AgentServiceServer::new(services.clone()))
        .add_service(worktree_service_server::WorktreeServiceServer::new(services.clone()))
        .add_service(integration_service_server::IntegrationServiceServer::new(services.clone()))
        .add_service(server_service_server::ServerServiceServer::new(services));
    Ok(router.serve_with_incoming_shutdown(incoming, shutdown).await?)
}
