use herdr_tests::{Output, Session, eventually};

use crate::{call, herdr, listed, refusal, report, terminal_size};

#[tokio::test]
async fn a_pane_knows_where_it_is_and_env_cannot_say_otherwise() {
    let session = Session::start().await;
    call(&session, "workspace create --env ROLE=docs --env HERDR_PANE_ID=forged").await;
    session
        .run("w1:p1", "echo $ROLE/$HERDR_ENV/$HERDR_WORKSPACE_ID/$HERDR_TAB_ID/$HERDR_PANE_ID/$TERM")
        .await;
    assert!(session.wait_for("w1:p1", "docs/").await.ends_with("docs/1/w1/w1:t1/w1:p1/xterm-256color"));
}

#[tokio::test]
async fn a_pane_can_call_a_herdr_that_is_not_on_the_path() {
    let mut session = Session::prepare();
    session.set_env("PATH", session.home().join("nothing")).launch().await;
    session.shell().await;
    call(&session, "workspace create --env PATH=/chosen").await;
    session.run("w1:p1", "herdr pane get w1:p1 >/dev/null; echo code=$?.").await;
    assert!(session.wait_for("w1:p1", "code=0.").await.ends_with("code=0."));
    session.run("w2:p1", "echo path=$PATH").await;
    assert!(session.wait_for("w2:p1", "path=/").await.ends_with("path=/chosen"));
}

#[tokio::test]
async fn a_bad_request_makes_nothing() {
    let session = Session::start().await;
    assert_eq!(refusal(&session, "tab create").await, "workspace_not_found");
    assert_eq!(refusal(&session, "workspace create --cwd /no/such/directory").await, "invalid_cwd");
    assert_eq!(
        refusal(&session, &format!("workspace create --label {}", "x".repeat(1025))).await,
        "limit_exceeded"
    );
    assert!(listed(&session, "workspace", "workspace_id").await.is_empty());
    assert_eq!(session.shell().await, "w1:p1");
}

#[tokio::test]
async fn a_label_stays_one_line_of_text() {
    let session = Session::start().await;
    let created = session.cli(&["workspace", "create", "--label", "a\x1b]0;x\x07\nb"]).await.result();
    assert_eq!(created["workspace"]["label"], "a]0;x b");
}

#[tokio::test]
async fn without_a_target_a_command_means_the_calling_pane() {
    let session = Session::start().await;
    session.shell().await;
    let caller = session.shell().await;
    let mut split = session.command(&["pane", "split", "--direction", "down"]);
    assert_eq!(Output::of(split.env("HERDR_PANE_ID", caller)).await.result()["pane"]["pane_id"], "w2:p2");
    assert_eq!(call(&session, "pane split --direction down").await["pane"]["pane_id"], "w1:p2");
}

#[tokio::test]
async fn a_split_follows_its_pane_into_a_new_directory_and_takes_half_its_room() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.run(&pane, "mkdir inner && cd inner && echo moved-$?").await;
    session.wait_for(&pane, "moved-0").await;
    let new = call(&session, "pane split w1:p1 --direction right --ratio 0.25").await;
    assert_eq!(new["pane"]["cwd"], session.home().join("inner").to_str().unwrap());
    assert_eq!(terminal_size(&session, "w1:p1").await, "40 30");
    assert_eq!(terminal_size(&session, "w1:p2").await, "40 90");
}

#[tokio::test]
async fn an_exit_closes_the_pane_and_focus_goes_back_to_where_it_was() {
    let session = Session::start().await;
    for _ in 0..3 {
        session.shell().await;
    }
    call(&session, "workspace focus w3").await;
    session.run("w3:p1", "exit").await;
    eventually("the workspace to close", async || {
        (session.snapshot().await.workspaces.len() == 2).then_some(())
    })
    .await;
    assert_eq!(session.snapshot().await.focused_pane_id.unwrap(), "w1:p1");
}

#[tokio::test]
async fn a_moved_pane_keeps_its_process_and_answers_to_its_old_id() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.shell().await;
    session.run(&pane, "kept=yes").await;
    let moved = &call(&session, "pane move w1:p1 --tab w2:t1 --split down").await["move_result"];
    assert_eq!((&moved["pane"]["pane_id"], &moved["closed_workspace_id"]), (&"w2:p2".into(), &"w1".into()));
    session.run("w1:p1", "echo kept-$kept").await;
    session.wait_for("w2:p2", "kept-yes").await;
    assert_eq!(terminal_size(&session, "w2:p2").await, "20 120");
}

#[tokio::test]
async fn a_workspace_s_only_pane_can_move_to_a_new_tab_there() {
    let session = Session::start().await;
    session.shell().await;
    call(&session, "pane move w1:p1 --new-tab --no-focus").await;
    assert_eq!(listed(&session, "workspace", "active_tab_id").await, ["w1:t2"]);
}

#[tokio::test]
async fn workspaces_and_tabs_can_be_reordered() {
    let session = Session::start().await;
    for line in ["workspace create"; 4].into_iter().chain(["tab create"; 2]) {
        call(&session, line).await;
    }
    call(&session, "workspace move w1 3").await;
    assert_eq!(listed(&session, "workspace", "workspace_id").await, ["w2", "w3", "w1", "w4"]);
    call(&session, "workspace move-block w4 w3 --before w2").await;
    assert_eq!(listed(&session, "workspace", "workspace_id").await, ["w4", "w3", "w2", "w1"]);
    call(&session, "tab move w1:t3 0").await;
    assert_eq!(listed(&session, "tab", "tab_id").await[3..], ["w1:t3", "w1:t1", "w1:t2"]);
    assert_eq!(refusal(&session, "tab move w1:t3 4").await, "tab_move_failed");
}

#[tokio::test]
async fn a_busy_agent_is_closed_only_by_name_or_by_force() {
    let session = Session::start().await;
    for pane in [session.shell().await, session.shell().await] {
        report(&session, &pane, "working").await;
    }
    assert_eq!(refusal(&session, "tab close w1:t1").await, "confirmation_required");
    assert_eq!(refusal(&session, "workspace close w1").await, "confirmation_required");
    herdr(&session, "workspace close w1 --force").await.success();
    herdr(&session, "pane close w2:p1").await.success();
    assert!(listed(&session, "pane", "pane_id").await.is_empty());
}

#[tokio::test]
async fn the_layout_comes_back_after_a_stop_and_no_id_is_used_again() {
    let mut session = Session::start().await;
    let lines = [
        "workspace create --label api",
        "pane split --direction right --ratio 0.3",
        "pane rename w1:p2 tests",
        "tab create --label logs --focus",
        "tab create",
        "tab close w1:t3",
        "workspace create",
        "workspace close w2",
    ];
    for line in lines {
        call(&session, line).await;
    }
    let before = session.snapshot().await;
    session.restart().await;
    let after = session.snapshot().await;
    assert_eq!(
        (&after.workspaces, &after.tabs, &after.layouts),
        (&before.workspaces, &before.tabs, &before.layouts)
    );
    assert!(after.seq > before.seq);
    assert_eq!(call(&session, "pane get w1:p2").await["pane"]["label"], "tests");
    assert_eq!(terminal_size(&session, "w1:p2").await, "40 84");
    assert_eq!(call(&session, "tab create").await["root_pane"]["pane_id"], "w1:p5");
    assert_eq!(session.shell().await, "w3:p1");
}

#[tokio::test]
async fn a_reload_applies_the_good_keys_and_disturbs_no_pane() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.configure("[server]\nheadless_cols = 100\nheadless_rows = \"tall\"\n");
    assert_eq!(call(&session, "server reload-config").await["status"], "partial");
    session.configure("[server");
    assert_eq!(call(&session, "server reload-config").await["status"], "failed");
    assert_eq!(terminal_size(&session, &pane).await, "40 100");
}
