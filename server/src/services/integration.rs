use herdr_integrations::{Environment, INTEGRATIONS, Integration};
use herdr_proto::v1::integration_service_server::IntegrationService;
use herdr_proto::{Error, Result, v1 as pb};
use tonic::Request;

use super::{Reply, Services, reply};

type Change = fn(&'static Integration, &Environment) -> Result<Vec<String>>;

#[tonic::async_trait]
impl IntegrationService for Services {
    async fn list_integrations(
        &self,
        _: Request<pb::ListIntegrationsRequest>,
    ) -> Reply<pb::ListIntegrationsResponse> {
        let offered = INTEGRATIONS.iter().filter(|integration| !integration.experimental);
        let listed = off_thread(|env| Ok(offered.map(|integration| integration.status(env)).collect()));
        reply(listed.await.map(|integrations| pb::ListIntegrationsResponse { integrations }))
    }

    async fn install_integration(
        &self,
        request: Request<pb::InstallIntegrationRequest>,
    ) -> Reply<pb::InstallIntegrationResponse> {
        let (target, details) = change(&request.get_ref().target, Integration::install).await?;
        reply(Ok(pb::InstallIntegrationResponse { target, details }))
    }

    async fn uninstall_integration(
        &self,
        request: Request<pb::UninstallIntegrationRequest>,
    ) -> Reply<pb::UninstallIntegrationResponse> {
        let (target, details) = change(&request.get_ref().target, Integration::uninstall).await?;
        reply(Ok(pb::UninstallIntegrationResponse { target, details }))
    }
}

async fn change(target: &str, change: Change) -> Result<(String, Option<pb::IntegrationDetails>)> {
    // JSON-lines clients spell `antigravity-cli` with an underscore.
    let integration = herdr_integrations::find(&target.replace('_', "-"))?;
    if integration.experimental {
        let message = format!("{target} is experimental: use `herdr integration` on that machine");
        return Err(Error::invalid("invalid_target", message));
    }
    let messages = off_thread(move |env| change(integration, env)).await?;
    Ok((target.into(), Some(pb::IntegrationDetails { messages })))
}

async fn off_thread<T: Send + 'static>(
    work: impl FnOnce(&Environment) -> Result<T> + Send + 'static,
) -> Result<T> {
    let done = tokio::task::spawn_blocking(|| work(&Environment::of_process())).await;
    done.map_err(|error| Error::failed("internal_error", error))?
}
