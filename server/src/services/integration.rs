use herdr_proto::v1::integration_service_server::IntegrationService;

use super::Services;

#[tonic::async_trait]
impl IntegrationService for Services {}
