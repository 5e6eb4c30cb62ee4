use std::path::{Path, PathBuf};

use herdr_sdk::v1 as pb;
use herdr_tests::{Output, Session};

use crate::{call, herdr, listed, refusal};

async fn sh(session: &Session, script: &str) -> String {
    Output::of(session.program("sh").args(["-ec", script])).await.success().trim().to_owned()
}

async fn create(session: &Session, flags: &str) -> PathBuf {
    call(session, &format!("worktree create {flags}")).await["worktree"]["path"].as_str().unwrap().into()
}

#[tokio::test]
async fn worktrees_made_at_once_share_one_parent_that_closes_them_only_by_force() {
    let session = Session::start().await;
    session.repository("app").await;
    let flags = ["a", "b", "Feat/C_1"].map(|branch| format!("--cwd app --branch {branch}"));
    let paths = futures_util::future::join_all(flags.iter().map(|flags| create(&session, flags))).await;
    assert_eq!(paths[2], session.home().join(".herdr/worktrees/app/feat-c-1"));
    assert_eq!(listed(&session, "workspace", "label").await.len(), 4);

    assert_eq!(refusal(&session, "workspace close w1").await, "confirmation_required");
    herdr(&session, "workspace close w1 --force").await.success();
    assert!(listed(&session, "workspace", "label").await.is_empty());
    assert!(paths.iter().all(|path| path.join("README").exists()));
}

#[tokio::test]
async fn untracked_work_is_removed_only_by_force_and_the_branch_stays() {
    let session = Session::start().await;
    session.repository("app").await;
    sh(&session, "git -C app config status.showUntrackedFiles no").await;
    let notes = session.write(create(&session, "--cwd app --branch fix").await.join("notes"), "precious");
    assert_eq!(refusal(&session, "worktree remove --workspace w1").await, "not_linked_worktree");
    assert_eq!(refusal(&session, "worktree remove --workspace w2").await, "dirty_worktree_requires_force");
    crate::report(&session, "w2:p1", "working").await;
    let refused = herdr(&session, "worktree remove --workspace w2").await.stderr;
    assert!(refused.contains("agent in w2:p1") && refused.contains("uncommitted"), "{refused}");
    assert!(notes.exists());
    call(&session, "worktree remove --workspace w2 --force").await;
    assert!(!notes.exists());
    assert_eq!(sh(&session, "git -C app branch --list fix").await, "fix");
}

#[tokio::test]
async fn a_list_counts_changes_and_commits_against_the_upstream() {
    let session = Session::start().await;
    session.repository("app").await;
    sh(&session, "cd app; git branch -q --track topic main; git commit -qm later --allow-empty").await;
    let path = create(&session, "--cwd app --branch topic").await;
    let script = "git commit -qm one --allow-empty; git commit -qm two --allow-empty; printf 'a\\nb\\nc\\n' > README; : > new";
    sh(&session, &format!("cd {}; {script}", path.display())).await;
    let git = &call(&session, "worktree list --workspace w2").await["worktrees"][1]["git"];
    let counts = ["ahead", "behind", "changed_files", "insertions", "deletions"]
        .map(|name| git[name].as_u64().unwrap());
    assert_eq!((git["branch"].as_str().unwrap(), counts), ("topic", [2, 1, 2, 3, 1]));
}

#[tokio::test]
async fn a_new_checkout_gets_the_chosen_files_and_the_set_up_command() {
    let config = "[worktrees]\ncopy_files = ['.env']\nsetup_command = 'echo set up with $(cat .env) for ${HERDR_REPO_ROOT##*/}'";
    let session = Session::with_config(config).await;
    session.repository("app").await;
    sh(&session, "cd app; echo key > .env; echo big > cache; printf '.env\\ncache\\n' > .gitignore").await;
    let path = create(&session, "--cwd app").await;
    session.wait_for("w2:p1", "set up with key for app").await;
    assert!(!path.join("cache").exists());
}

#[tokio::test]
async fn the_shell_after_the_set_up_command_gets_the_next_line_and_a_waiting_agent() {
    let session = Session::with_config("worktrees.setup_command = 'read go'").await;
    session.repository("app").await;
    session.script("codex", r"printf '\033]7501;state=idle\033\\> '; read prompt");
    let exits = pb::WatchEventsRequest { types: vec!["pane_exited".into()], ..Default::default() };
    let mut exits = session.server().watch_events(exits).await.unwrap().into_inner();
    exits.message().await.unwrap();
    create(&session, "--cwd app").await;
    session.run("w2:p1", "go").await;
    exits.message().await.unwrap();
    session.run("w2:p1", "echo $((6*7))").await;
    session.wait_for("w2:p1", "42").await;

    create(&session, "--cwd app").await;
    let start = ["agent", "start", "coder", "--kind", "codex", "--pane", "w3:p1"];
    let too_soon = session.cli(&[&start[..], &["--timeout", "3001"]].concat()).await;
    assert!(too_soon.stderr.contains("still running its set-up command"), "{too_soon:?}");
    let (started, ()) = tokio::join!(session.cli(&start), session.run("w3:p1", "go"));
    assert_eq!(started.result()["agent"]["agent_status"], "idle");
}

#[tokio::test]
async fn bare_repositories_and_submodules_work() {
    let session = Session::start().await;
    session.repository("library").await;
    session.repository("app").await;
    let add = "git -c protocol.file.allow=always submodule";
    sh(
        &session,
        &format!("cd app; {add} -q add ../library; git commit -qm more; git clone -q --bare . ../store.git"),
    )
    .await;

    let first = create(&session, "--cwd store.git --branch one").await;
    assert!(first.ends_with("store/one") && first.join(".gitmodules").exists());
    assert!(create(&session, "--workspace w2 --branch two").await.ends_with("store/two"));

    let inner = call(&session, "worktree list --cwd app/library").await;
    assert_eq!(Path::new(inner["source"]["repo_root"].as_str().unwrap()), session.home().join("app/library"));
}

#[tokio::test]
async fn a_refused_worktree_leaves_no_branch_behind() {
    let session = Session::start().await;
    session.repository("app").await;
    session.write("taken/file", "");
    assert_eq!(refusal(&session, "worktree create --cwd app --branch=--detach").await, "invalid_params");
    assert_eq!(
        refusal(&session, "worktree create --cwd app --branch new --path taken").await,
        "worktree_create_failed"
    );
    assert_eq!(
        refusal(&session, "worktree create --cwd app --branch new --base nowhere").await,
        "worktree_create_failed"
    );
    assert_eq!(refusal(&session, "worktree create --cwd taken").await, "not_git_worktree");
    assert_eq!(sh(&session, "git -C app branch").await, "* main");
}

#[tokio::test]
async fn a_stuck_git_holds_up_nothing_else() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.script("git", "echo > \"$HOME/stuck\"; exec sleep 60");
    let _listing = session.command(&["worktree", "list"]).spawn().unwrap();
    session.run(&pane, "until [ -e stuck ]; do sleep 0.05; done; echo still-$?").await;
    session.wait_for(&pane, "still-0").await;
}
