//! Git worktrees as workspaces, grouped under their repository's.

mod checkout;
mod git;
mod repository;
mod status;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::StreamExt;
use herdr_proto::v1::{self as pb, event::Kind};
use herdr_proto::{Error, Result};

use git::{Git, SLOW};
use repository::Checkout;
pub use repository::Repository;
pub use status::may_have_changed;

use crate::hub::Hub;
use crate::mux::{Mux, TerminalId, Tree, WorkspaceId, find, records};
use crate::panes::create::{self, NewPane, NewWorkspace};
use crate::panes::foreground;

#[derive(Default)]
pub struct Worktrees {
    status: status::StatusReader,
    /// Requests that come together take turns: git locks its config, and each repository must
    /// get one parent workspace.
    writing: tokio::sync::Mutex<()>,
    opening: tokio::sync::Mutex<()>,
}

pub struct Opening {
    pub label: Option<String>,
    pub focus: bool,
}

pub enum Wanted {
    Branch(String),
    Path(PathBuf),
}

/// The workspaces of the linked checkouts under a repository's workspace.
pub fn children(tree: &Tree, parent: WorkspaceId) -> Vec<WorkspaceId> {
    let Some(own) = tree[parent].worktree.as_ref().filter(|own| !own.is_linked_worktree) else {
        return Vec::new();
    };
    let is_child = |other: &pb::WorkspaceWorktree| other.is_linked_worktree && other.repo_key == own.repo_key;
    tree.workspaces()
        .filter(|other| other.worktree.as_ref().is_some_and(is_child))
        .map(|other| other.id)
        .collect()
}

/// The workspace that is grouped as this checkout's, or else an ungrouped one that is in it.
fn workspace_of(tree: &Tree, checkout: &Path) -> Option<WorkspaceId> {
    let within = tree.workspaces().filter(|workspace| {
        let root = records::workspace_root(tree, workspace);
        let below = || root.starts_with(checkout) && git::checkout_root(root) == Some(checkout);
        root == checkout || (workspace.worktree.is_none() && below())
    });
    within.min_by_key(|workspace| workspace.worktree.is_none()).map(|workspace| workspace.id)
}

pub async fn list(hub: &Hub, repository: &Repository) -> pb::ListWorktreesResponse {
    let reads: Vec<_> = repository.checkouts.iter().map(changes_in).collect();
    let statuses: Vec<_> = futures_util::stream::iter(reads).buffered(4).collect().await;
    hub.read(|Mux { tree, .. }| {
        let open_in = |checkout: &Checkout| workspace_of(tree, &checkout.path).map(|id| id.to_string());
        let worktrees = repository.checkouts.iter().zip(statuses).map(|(checkout, git)| pb::Worktree {
            open_workspace_id: open_in(checkout),
            git,
            ..repository.describe(checkout)
        });
        let pb::WorkspaceWorktree {
            repo_key, repo_name, repo_root, checkout_path: source_checkout_path, ..
        } = repository.membership(repository.source());
        let source_workspace_id = open_in(repository.source());
        let source =
            pb::WorktreeSource { repo_key, repo_name, repo_root, source_checkout_path, source_workspace_id };
        pb::ListWorktreesResponse { source: Some(source), worktrees: worktrees.collect() }
    })
}

async fn changes_in(checkout: &Checkout) -> Option<pb::GitStatus> {
    if checkout.bare || checkout.prunable { None } else { status::read(&checkout.path).await }
}

/// All of a bare repository's checkouts are linked, so there any may be the source.
fn check_source(repository: &Repository) -> Result<()> {
    if repository.source().linked && !repository.main().bare {
        let message =
            format!("start from the repository's main checkout, {}", repository.main().path.display());
        return Err(Error::refused("linked_worktree_source", message));
    }
    Ok(())
}

pub async fn create(
    hub: &Arc<Hub>,
    repository: Repository,
    branch: Option<String>,
    base: Option<String>,
    path: Option<PathBuf>,
    opening: Opening,
) -> Result<pb::OpenWorktreeResponse> {
    check_source(&repository)?;
    let (config, source) = (hub.config(), repository.source());
    let turn = hub.worktrees.writing.lock().await;
    let path = checkout::add(&config, &repository, branch, base, path).await?;
    let updated = Repository::containing(&source.path).await?;
    drop(turn);
    let left_behind = |error: Error| Error {
        message: format!("{error}; the checkout was made, at {}", path.display()),
        ..error
    };
    if !source.bare {
        checkout::copy_files(&config.worktrees.copy_files, &source.path, &path).await.map_err(left_behind)?;
    }
    let checkout =
        updated.at(&path).ok_or_else(|| Error::failed("worktree_create_failed", "git does not list it"));
    let setup = Some(&config.worktrees.setup_command).filter(|command| !command.trim().is_empty());
    let opened =
        open_checkout(hub, &updated, checkout.map_err(left_behind)?, opening, setup, Kind::WorktreeCreated);
    opened.await.map_err(left_behind)
}

pub async fn open(
    hub: &Arc<Hub>,
    repository: &Repository,
    wanted: &Wanted,
    opening: Opening,
) -> Result<pb::OpenWorktreeResponse> {
    check_source(repository)?;
    let found: Vec<_> = match wanted {
        Wanted::Path(path) => repository.at(path).into_iter().collect(),
        Wanted::Branch(branch) => {
            repository.checkouts.iter().filter(|found| found.branch.as_ref() == Some(branch)).collect()
        }
    };
    match found[..] {
        [checkout] if !checkout.prunable => {
            open_checkout(hub, repository, checkout, opening, None, Kind::WorktreeOpened).await
        }
        [_, _, ..] => Err(Error::refused(
            "ambiguous_worktree_branch",
            "several checkouts have that branch; give a path",
        )),
        _ => Err(Error::not_found(
            "worktree_not_found",
            "there is no such checkout; `herdr worktree list` shows them all",
        )),
    }
}

async fn open_checkout(
    hub: &Arc<Hub>,
    repository: &Repository,
    checkout: &Checkout,
    opening: Opening,
    setup: Option<&String>,
    event: fn(pb::WorktreeEvent) -> Kind,
) -> Result<pb::OpenWorktreeResponse> {
    let _turn = hub.worktrees.opening.lock().await;
    hub.observe(|mux| foreground::refresh_all(&mut mux.tree));
    if checkout.linked {
        workspace_for(hub, repository, repository.main(), None).await?;
    }
    let (pane, already_open) = workspace_for(hub, repository, checkout, setup).await?;
    hub.change(|Mux { tree, .. }| {
        let id = find::still(tree, pane)?.tab.workspace;
        if opening.label.is_some() {
            tree[id].label = opening.label;
        }
        if opening.focus {
            tree.focus_pane(find::active_pane(tree, id));
        }
        let pb::CreateWorkspaceResponse { workspace, tab, root_pane } = records::with_ancestors(tree, pane);
        let worktree =
            Some(pb::Worktree { open_workspace_id: Some(id.to_string()), ..repository.describe(checkout) });
        tree.announce(event(pb::WorktreeEvent {
            workspace: workspace.clone(),
            worktree: worktree.clone(),
            already_open,
        }));
        Ok(pb::OpenWorktreeResponse { workspace, tab, root_pane, worktree, already_open })
    })
}

/// Groups a checkout's workspace, making it if need be. Returns its first pane, and whether it existed.
async fn workspace_for(
    hub: &Arc<Hub>,
    repository: &Repository,
    checkout: &Checkout,
    setup: Option<&String>,
) -> Result<(TerminalId, bool)> {
    let worktree = Some(repository.membership(checkout));
    let existing = hub.change(|Mux { tree, .. }| {
        let id = workspace_of(tree, &checkout.path)?;
        tree[id].worktree.clone_from(&worktree);
        Some(tree[tree[id].focus.current()].root.first_pane())
    });
    if let Some(pane) = existing {
        return Ok((pane, true));
    }
    let mut pane = NewPane { cwd: Some(checkout.path.clone()), ..NewPane::default() };
    if let Some(setup) = setup {
        // It runs in the pane, where it can be watched and answered, and a shell follows it.
        (pane.command, pane.keep_open) = (["/bin/sh", "-c", setup].map(str::to_owned).into(), true);
        pane.env.insert("HERDR_REPO_ROOT".to_owned(), records::shown(&repository.main().path));
    }
    let new = NewWorkspace { worktree, pane, ..NewWorkspace::default() };
    create::workspace(hub, new, |_, pane| (pane, false)).await
}

pub async fn remove(hub: &Hub, id: WorkspaceId, own: &pb::WorkspaceWorktree, forced: bool) -> Result<()> {
    let _turn = hub.worktrees.writing.lock().await;
    let repository = Repository::containing(own.repo_root.as_ref()).await?;
    let checkout = repository.at(own.checkout_path.as_ref());
    let checkout = checkout
        .ok_or_else(|| Error::not_found("worktree_not_found", "git no longer lists this checkout"))?;
    // Git's own check misses untracked files where the user's config hides them from `status`.
    let remove = Git::within(
        &repository.main().path,
        &["-c", "status.showUntrackedFiles=normal", "worktree", "remove"],
    );
    remove
        .args(forced.then_some("--force"))
        .args(["--".as_ref(), checkout.path.as_os_str()])
        .run(SLOW)
        .await
        .map_err(|cause| {
            if !forced && (cause.contains("--force") || cause.contains("submodules")) {
                Error::refused("dirty_worktree_requires_force", format!("{cause}; nothing was removed"))
            } else {
                Error::failed("worktree_remove_failed", cause)
            }
        })?;
    hub.change(|Mux { tree, .. }| {
        let workspace = tree.workspace(id).map(|_| records::workspace(tree, id));
        let worktree = Some(repository.describe(checkout));
        let panes: Vec<_> = tree.workspace(id).into_iter().flat_map(|workspace| workspace.panes()).collect();
        tree.announce(Kind::WorktreeRemoved(pb::WorktreeRemovedEvent {
            workspace_id: id.to_string(),
            workspace,
            worktree,
            forced,
        }));
        tree.close_panes(&panes);
    });
    Ok(())
}
