//! Makes a new checkout on disk: its branch, its place, and the ignored files that go with it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use herdr_proto::{Error, Result};
use herdr_sdk::config::Config;
use herdr_sdk::paths::expand_tilde;

use super::Repository;
use super::git::{self, Git, QUICK, SLOW};

const ADJECTIVES: [&str; 12] =
    ["amber", "brisk", "calm", "deft", "eager", "fond", "keen", "lucid", "mild", "nimble", "quiet", "vivid"];
const NOUNS: [&str; 12] =
    ["brook", "cedar", "delta", "fern", "grove", "heron", "ibex", "lark", "meadow", "otter", "ridge", "wren"];

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::failed("worktree_create_failed", cause)
}

/// Checks out a branch, creating it from `base` if need be, and returns the new directory.
pub async fn add(
    config: &Config,
    repository: &Repository,
    branch: Option<String>,
    base: Option<String>,
    path: Option<PathBuf>,
) -> Result<PathBuf> {
    let branch = branch.unwrap_or_else(made_up_branch);
    if let Some(name) =
        [&branch].into_iter().chain(&base).find(|name| name.is_empty() || name.starts_with('-'))
    {
        return Err(Error::invalid(
            "invalid_params",
            format!("{name:?} is not the name of a branch or commit"),
        ));
    }
    let default_path =
        || expand_tilde(&config.worktrees.directory).join(repository.name()).join(slug(&branch));
    let path = std::path::absolute(path.unwrap_or_else(default_path)).map_err(failed)?;
    // Git would create the branch first, and leave it behind on finding this out.
    if path.symlink_metadata().is_ok()
        && !fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_none())
    {
        return Err(failed(format!("{} already exists; open it, or choose another path", path.display())));
    }
    let source = &repository.source().path;
    let lookup = Git::within(source, &["show-ref", "--verify", "--quiet", &format!("refs/heads/{branch}")]);
    let (options, start) = match lookup.run(QUICK).await {
        Ok(_) => (vec![], branch.as_str()),
        Err(_) => (vec!["-b", &branch], base.as_deref().unwrap_or("HEAD")),
    };
    let add = Git::within(source, &["worktree", "add", "--quiet"])
        .args(options)
        .args(["--".as_ref(), path.as_os_str()]);
    add.args([start]).run(SLOW).await.map_err(failed)?;
    Ok(path)
}

/// Copies the untracked files that match the user's patterns, which are written as in `.gitignore`.
pub async fn copy_files(patterns: &[String], from: &Path, to: &Path) -> Result<()> {
    if patterns.is_empty() {
        return Ok(());
    }
    let list = Git::within(from, &["ls-files", "-z", "--others", "--ignored"]);
    let list = list
        .args(patterns.iter().map(|pattern| format!("--exclude={pattern}")))
        .run(SLOW)
        .await
        .map_err(failed)?;
    let (from, to) = (from.to_owned(), to.to_owned());
    let copied = tokio::task::spawn_blocking(move || {
        // A name with a final slash is another repository.
        let mut files = list
            .split(|&byte| byte == 0)
            .filter(|name| !name.is_empty() && !name.ends_with(b"/"))
            .map(git::path);
        files.try_for_each(|file| {
            copy(&from.join(&file), &to, &file)
                .map_err(|error| failed(format!("could not copy {file:?}: {error}")))
        })
    });
    copied.await.map_err(failed)?
}

/// Never replaces what the branch has, nor writes through a link of the branch's.
fn copy(source: &Path, checkout: &Path, file: &Path) -> io::Result<()> {
    let target = checkout.join(file);
    let mut parents = file.ancestors().skip(1).filter(|parent| !parent.is_empty());
    if target.symlink_metadata().is_ok() || parents.any(|parent| checkout.join(parent).is_symlink()) {
        return Ok(());
    }
    fs::create_dir_all(target.parent().unwrap_or(checkout))?;
    match fs::read_link(source) {
        Ok(link) => std::os::unix::fs::symlink(source.parent().unwrap_or(source).join(link), target),
        Err(_) => fs::copy(source, target).map(drop),
    }
}

fn made_up_branch() -> String {
    let [adjective, noun] = [ADJECTIVES, NOUNS].map(|words| words[fastrand::usize(..words.len())]);
    format!("worktree/{adjective}-{noun}-{:04x}", fastrand::u16(..))
}

fn slug(branch: &str) -> String {
    let lower = branch.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "worktree".to_owned() } else { words.join("-") }
}
