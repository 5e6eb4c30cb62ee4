use herdr_proto::Result;
use herdr_proto::v1::agent_service_server::AgentService;
use herdr_proto::v1::*;
use tonic::Request;
use tonic::codegen::BoxStream;

use super::{Reply, Services, params, reply, stream};
use crate::agents::{self, Target};
use crate::panes::foreground;

impl Services {
    fn target(&self, name: &str) -> Result<Target> {
        let target = Target::find(&self.hub, name)?;
        self.hub.observe(|mux| foreground::refresh_if_stale(&mut mux.tree, target.monitor.terminal));
        Ok(target)
    }

    async fn lasting<T: prost::Message>(&self, work: impl Future<Output = Result<T>>) -> Reply<T> {
        reply(self.hub.unless_stopping(work).await?)
    }
}

#[tonic::async_trait]
impl AgentService for Services {
    type WaitAgentStream = BoxStream<WaitAgentResponse>;

    async fn list_agents(&self, _: Request<ListAgentsRequest>) -> Reply<ListAgentsResponse> {
        let targets = Target::all(&self.hub);
        self.hub.observe(|mux| foreground::refresh_all(&mut mux.tree));
        reply(Ok(ListAgentsResponse {
            agents: targets.iter().filter_map(|target| target.record().ok()).collect(),
        }))
    }

    async fn get_agent(&self, request: Request<GetAgentRequest>) -> Reply<GetAgentResponse> {
        reply(Ok(GetAgentResponse { agent: Some(self.target(&request.get_ref().target)?.record()?) }))
    }

    async fn start_agent(&self, request: Request<StartAgentRequest>) -> Reply<StartAgentResponse> {
        self.hub.agents.admit().await;
        self.lasting(agents::start::start(&self.hub, request.into_inner())).await
    }

    async fn prompt_agent(&self, request: Request<PromptAgentRequest>) -> Reply<PromptAgentResponse> {
        self.hub.agents.admit().await;
        let target = self.target(&request.get_ref().target)?;
        self.lasting(agents::prompt::prompt(target, request.into_inner())).await
    }

    async fn wait_agent(&self, request: Request<WaitAgentRequest>) -> Reply<BoxStream<WaitAgentResponse>> {
        stream(agents::wait::stream(self.hub.clone(), request.into_inner())?, |step| step)
    }

    async fn read_agent(&self, request: Request<ReadAgentRequest>) -> Reply<ReadAgentResponse> {
        let read = agents::read::read(self.target(&request.get_ref().target)?, request.get_ref());
        self.lasting(async { Ok(ReadAgentResponse { read: Some(read.await?) }) }).await
    }

    async fn get_agent_reply(&self, request: Request<GetAgentReplyRequest>) -> Reply<GetAgentReplyResponse> {
        self.lasting(agents::reply::reply(self.target(&request.get_ref().target)?)).await
    }

    async fn answer_agent(&self, request: Request<AnswerAgentRequest>) -> Reply<AnswerAgentResponse> {
        let target = self.target(&request.get_ref().target)?;
        self.lasting(agents::answer::answer(target, request.into_inner())).await
    }

    async fn send_agent_keys(&self, request: Request<SendAgentKeysRequest>) -> Reply<SendAgentKeysResponse> {
        let SendAgentKeysRequest { target, keys } = request.into_inner();
        self.target(&target)?.send_keys(params::keys(&keys)?).await?;
        reply(Ok(SendAgentKeysResponse {}))
    }

    async fn rename_agent(&self, request: Request<RenameAgentRequest>) -> Reply<RenameAgentResponse> {
        let RenameAgentRequest { target, name } = request.into_inner();
        reply(Ok(RenameAgentResponse { agent: Some(agents::rename(&self.target(&target)?, name)?) }))
    }

    async fn focus_agent(&self, request: Request<FocusAgentRequest>) -> Reply<FocusAgentResponse> {
        let target = self.target(&request.get_ref().target)?;
        self.hub.change(|mux| mux.tree.focus_pane(target.monitor.terminal));
        reply(Ok(FocusAgentResponse { agent: Some(target.record()?) }))
    }

    async fn explain_agent(&self, request: Request<ExplainAgentRequest>) -> Reply<ExplainAgentResponse> {
        reply(Ok(ExplainAgentResponse {
            explain: Some(self.target(&request.get_ref().target)?.explain().await?),
        }))
    }

    async fn list_agent_manifests(
        &self,
        _: Request<ListAgentManifestsRequest>,
    ) -> Reply<ListAgentManifestsResponse> {
        reply(Ok(ListAgentManifestsResponse { manifests: agents::catalog(&self.hub).manifests() }))
    }

    async fn reload_agent_manifests(
        &self,
        _: Request<ReloadAgentManifestsRequest>,
    ) -> Reply<ReloadAgentManifestsResponse> {
        reply(Ok(ReloadAgentManifestsResponse { manifests: agents::reload_catalog(&self.hub).manifests() }))
    }
}
