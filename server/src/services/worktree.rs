use std::path::PathBuf;

use herdr_proto::v1::worktree_service_server::WorktreeService;
use herdr_proto::v1::*;
use herdr_proto::{Error, Result};
use tonic::Request;

use super::{Reply, Services, params, reply};
use crate::mux::{Caller, Mux, find, records};
use crate::panes::foreground;
use crate::worktrees::{self, Opening, Repository, Wanted};

impl Services {
    /// The repository of a workspace or a directory.
    async fn repository(
        &self,
        caller: &Caller,
        workspace: Option<String>,
        cwd: Option<String>,
    ) -> Result<Repository> {
        let directory = match (workspace, absolute(cwd)?) {
            (Some(_), Some(_)) => return Err(conflict("give a workspace or a directory, not both")),
            (None, Some(cwd)) => cwd,
            (workspace, None) => self.hub.observe(|Mux { tree, .. }| {
                let id = caller.workspace(tree, workspace.as_deref())?;
                foreground::refresh_if_stale(tree, tree[id].tabs[0].root.first_pane());
                Ok::<_, Error>(records::workspace_root(tree, &tree[id]).to_owned())
            })?,
        };
        Repository::containing(&directory).await
    }
}

#[tonic::async_trait]
impl WorktreeService for Services {
    async fn list_worktrees(&self, request: Request<ListWorktreesRequest>) -> Reply<ListWorktreesResponse> {
        let (caller, ListWorktreesRequest { workspace_id, cwd }) = Caller::split(request);
        reply(Ok(worktrees::list(&self.hub, &self.repository(&caller, workspace_id, cwd).await?).await))
    }

    async fn create_worktree(
        &self,
        request: Request<CreateWorktreeRequest>,
    ) -> Reply<CreateWorktreeResponse> {
        let (caller, CreateWorktreeRequest { workspace_id, cwd, branch, base, path, label, focus }) =
            Caller::split(request);
        let (path, opening) = (absolute(path)?, Opening { label: params::label(label.as_deref())?, focus });
        let (repository, hub) = (self.repository(&caller, workspace_id, cwd).await?, self.hub.clone());
        let created =
            to_the_end(async move { worktrees::create(&hub, repository, branch, base, path, opening).await });
        let OpenWorktreeResponse { workspace, tab, root_pane, worktree, .. } = created.await?;
        reply(Ok(CreateWorktreeResponse { workspace, tab, root_pane, worktree }))
    }

    async fn open_worktree(&self, request: Request<OpenWorktreeRequest>) -> Reply<OpenWorktreeResponse> {
        let (caller, OpenWorktreeRequest { workspace_id, cwd, branch, path, label, focus }) =
            Caller::split(request);
        let wanted = match (branch, absolute(path)?) {
            (Some(branch), None) => Wanted::Branch(branch),
            (None, Some(path)) => Wanted::Path(path),
            _ => return Err(conflict("give either a branch or a path").into()),
        };
        let opening = Opening { label: params::label(label.as_deref())?, focus };
        reply(
            worktrees::open(&self.hub, &self.repository(&caller, workspace_id, cwd).await?, &wanted, opening)
                .await,
        )
    }

    async fn remove_worktree(
        &self,
        request: Request<RemoveWorktreeRequest>,
    ) -> Reply<RemoveWorktreeResponse> {
        let RemoveWorktreeRequest { workspace_id, force } = request.into_inner();
        let (id, checkout) = self.hub.read(|Mux { tree, .. }| {
            let id = find::workspace(tree, &workspace_id)?;
            let checkout =
                tree[id].worktree.clone().filter(|checkout| checkout.is_linked_worktree).ok_or_else(
                    || {
                        Error::refused(
                            "not_linked_worktree",
                            format!("workspace {id} is not a linked worktree's"),
                        )
                    },
                )?;
            params::spare_busy_agents(tree, &tree[id].panes().collect::<Vec<_>>(), force)
                .map(|()| (id, checkout))
                .map_err(|mut refusal| {
                    refusal.message += ", which also deletes any uncommitted changes";
                    refusal
                })
        })?;
        let (hub, path) = (self.hub.clone(), checkout.checkout_path.clone());
        to_the_end(async move { worktrees::remove(&hub, id, &checkout, force).await }).await?;
        reply(Ok(RemoveWorktreeResponse { workspace_id, path, forced: force }))
    }
}

/// Carries on if the caller goes away, so that git is never cut off halfway.
async fn to_the_end<T: Send + 'static>(work: impl Future<Output = Result<T>> + Send + 'static) -> Result<T> {
    tokio::spawn(work).await.unwrap_or_else(|error| Err(Error::failed("internal_error", error)))
}

fn conflict(message: &str) -> Error {
    Error::invalid("invalid_request", message)
}

fn absolute(path: Option<String>) -> Result<Option<PathBuf>> {
    match path.map(PathBuf::from) {
        Some(path) if path.is_relative() => Err(conflict(&format!("{path:?} is not an absolute path"))),
        path => Ok(path),
    }
}
