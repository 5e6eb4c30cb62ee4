//! A repository and its checkouts, as git lists them.

use std::path::{Path, PathBuf};

use herdr_proto::{Error, Result, v1 as pb};

use super::git::{self, Git, QUICK};
use crate::mux::records::shown;

pub struct Repository {
    /// The common Git directory.
    key: PathBuf,
    /// The main checkout, or the bare repository, comes first.
    pub checkouts: Vec<Checkout>,
    /// The index of the one that the request pointed into.
    source: usize,
}

#[derive(Clone, Default)]
pub struct Checkout {
    pub path: PathBuf,
    pub branch: Option<String>,
    pub bare: bool,
    pub detached: bool,
    pub linked: bool,
    pub prunable: bool,
}

impl Repository {
    pub async fn containing(directory: &Path) -> Result<Self> {
        let key =
            Git::within(directory, &["rev-parse", "--path-format=absolute", "--git-common-dir"]).run(QUICK);
        let list = Git::within(directory, &["worktree", "list", "--porcelain", "-z"]).run(QUICK);
        let (key, list) = tokio::try_join!(key, list).map_err(|cause| {
            let outside = cause.contains("not a git repository") || !directory.is_dir();
            let code = if outside { "not_git_worktree" } else { "worktree_list_failed" };
            Error::refused(code, format!("{}: {cause}", directory.display()))
        })?;
        let key = git::path(key.trim_suffix(b"\n"));
        let mut checkouts = parse_list(&list);
        let directory = directory.canonicalize().unwrap_or_else(|_| directory.to_owned());
        let around =
            checkouts.iter().enumerate().filter(|(_, checkout)| directory.starts_with(&checkout.path));
        let source =
            around.max_by_key(|(_, checkout)| checkout.path.as_os_str().len()).map(|(index, _)| index);
        let Some(main) = checkouts.first_mut() else {
            return Err(Error::failed("worktree_list_failed", "git listed no checkout"));
        };
        // For a submodule, git lists its Git directory in place of its main checkout.
        if let (None, Some(root)) = (source, git::checkout_root(&directory)) {
            main.path = root.to_owned();
        }
        Ok(Self { key, checkouts, source: source.unwrap_or(0) })
    }

    pub fn main(&self) -> &Checkout {
        &self.checkouts[0]
    }

    pub fn source(&self) -> &Checkout {
        &self.checkouts[self.source]
    }

    pub fn key(&self) -> String {
        shown(&self.key)
    }

    /// `app` for each of `app`, `app.git` and `app/.bare`.
    pub fn name(&self) -> String {
        let main = self.main();
        let mut names = main.path.iter().rev().map(|name| name.to_string_lossy());
        let name = names.find(|name| !(main.bare && name.starts_with('.'))).unwrap_or_default();
        name.strip_suffix(".git").filter(|_| main.bare).unwrap_or(&name).to_owned()
    }

    pub fn membership(&self, checkout: &Checkout) -> pb::WorkspaceWorktree {
        pb::WorkspaceWorktree {
            repo_key: self.key(),
            repo_name: self.name(),
            repo_root: shown(&self.main().path),
            checkout_path: shown(&checkout.path),
            is_linked_worktree: checkout.linked,
        }
    }

    pub fn describe(&self, checkout: &Checkout) -> pb::Worktree {
        pb::Worktree {
            path: shown(&checkout.path),
            branch: checkout.branch.clone(),
            label: self.name(),
            is_bare: checkout.bare,
            is_detached: checkout.detached,
            is_linked_worktree: checkout.linked,
            is_prunable: checkout.prunable,
            ..Default::default()
        }
    }

    pub fn at(&self, path: &Path) -> Option<&Checkout> {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.checkouts.iter().find(|checkout| checkout.path == path)
    }
}

fn parse_list(list: &[u8]) -> Vec<Checkout> {
    let mut checkouts = Vec::new();
    for field in list.split(|&byte| byte == 0) {
        if let Some(path) = field.strip_prefix(b"worktree ").map(git::path) {
            let path = path.canonicalize().unwrap_or(path);
            checkouts.push(Checkout { path, linked: !checkouts.is_empty(), ..Checkout::default() });
        } else if let Some(checkout) = checkouts.last_mut() {
            if let Some(branch) = field.strip_prefix(b"branch refs/heads/") {
                checkout.branch = Some(String::from_utf8_lossy(branch).into_owned());
            }
            checkout.bare |= field == b"bare";
            checkout.detached |= field == b"detached";
            checkout.prunable |= field.starts_with(b"prunable");
        }
    }
    checkouts
}
