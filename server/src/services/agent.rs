use herdr_proto::v1::agent_service_server::AgentService;

use super::Services;

#[tonic::async_trait]
impl AgentService for Services {}
