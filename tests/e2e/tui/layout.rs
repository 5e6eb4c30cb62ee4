//! Workspaces, tabs and panes, by the keys alone.

use crate::{file_is, focus_is, home, open, start, until};

#[tokio::test]
async fn typing_ahead_of_a_split_lands_in_the_new_pane() {
    let (session, tui) = start("").await;
    tui.send("\x02vprintf $HERDR_PANE_ID > right\r\x02-printf $HERDR_PANE_ID > below\r\x02hprintf $HERDR_PANE_ID > left\r");
    for (file, pane_id) in [("right", "w1:p2"), ("below", "w1:p3"), ("left", "w1:p1")] {
        file_is(&session, file, pane_id).await;
    }
    assert_eq!(tui.screen().matches('╭').count(), 3);
}

#[tokio::test]
async fn panes_zoom_swap_resize_rename_and_close() {
    let (session, tui) = start("").await;
    tui.prefix("v");
    tui.prefix("Plogs\r");
    let (before, _) = tui.sees("╭ logs").await;
    tui.prefix("rhh");
    tui.sees("RESIZE").await;
    tui.escape();
    until(&session, "a wider pane", |now| (now.layouts[0].splits[0].ratio - 0.4).abs() < 0.01).await;
    tui.prefix("H");
    until(&session, "the swap", |now| now.layouts[0].panes[0].pane_id == "w1:p2").await;
    tui.loses("╮╭ logs").await;
    assert!(tui.sees("╭ logs").await.0 < before);
    tui.prefix("z");
    tui.loses("╭").await;
    tui.prefix("z\x02\t");
    focus_is(&session, "w1:p1").await;
    tui.prefix("x");
    until(&session, "one pane", |now| now.panes.len() == 1 && now.panes[0].label() == "logs").await;
}

#[tokio::test]
async fn tabs_are_made_named_switched_and_closed() {
    let (session, tui) = start("").await;
    tui.prefix("ctests\r");
    tui.sees(" 2 tests ").await;
    tui.prefix("1");
    focus_is(&session, "w1:p1").await;
    tui.prefix("Tmain\r\x02n");
    tui.sees(" 1 main ").await;
    focus_is(&session, "w1:p2").await;
    tui.prefix("X");
    tui.loses("tests").await;
}

#[tokio::test]
async fn workspaces_are_navigated_found_and_closed_after_asking() {
    let (session, tui) = start("").await;
    tui.prefix("N\x02W\x15backend\r\x02N\x02W\x15frontend\r");
    tui.sees("frontend").await;
    tui.prefix("w\x1b[A\r");
    focus_is(&session, "w2:p1").await;
    tui.prefix("gfrnt\r");
    focus_is(&session, "w3:p1").await;
    tui.prefix("D");
    tui.sees("This closes frontend").await;
    tui.send("n");
    tui.loses("This closes").await;
    assert_eq!(session.snapshot().await.workspaces.len(), 3);
    tui.prefix("Dy");
    tui.loses("frontend").await;
}

#[tokio::test]
async fn the_help_finds_an_action_and_does_it() {
    let (session, tui) = start("").await;
    tui.prefix("?split down");
    tui.until("one match", |screen| screen.contains("ctrl+b -") && !screen.contains("Detach")).await;
    tui.send("\r");
    until(&session, "a split", |now| now.panes.len() == 2).await;
}

#[tokio::test]
async fn worktrees_are_made_shown_under_their_repository_and_removed() {
    let mut session = home("");
    let repository = session.repository("api").await;
    session.launch().await;
    session.shell_in(&repository).await;
    let tui = herdr_tests::Tui::attach(&session).await;
    tui.sees("main").await;
    tui.prefix("Gfeat/auth\r");
    tui.until("the worktree", |screen| {
        screen.lines().any(|line| line.contains("└ ") && line.contains("auth"))
    })
    .await;
    tui.send("echo more >> README\r");
    tui.sees("+1").await;

    tui.prefix("w\x1b[A\r");
    tui.click("▾").await;
    tui.loses("└ ").await;
    tui.click("▸").await;
    tui.right_click("└ ").await;
    tui.click("Remove worktree").await;
    tui.sees("Its branch stays").await;
    tui.send("\r");
    tui.sees("It has changed files").await;
    tui.send("y");
    until(&session, "the removal", |now| now.workspaces.len() == 1).await;
}

#[tokio::test]
async fn worktrees_are_made_opened_and_removed_from_another_worktree() {
    let mut session = home("");
    let repository = session.repository("api").await;
    session.launch().await;
    session.shell_in(&repository).await;
    let tui = herdr_tests::Tui::attach(&session).await;
    tui.prefix("Gone\r\x02G");
    focus_is(&session, "w2:p1").await;
    tui.sees("New worktree of api").await;
    tui.send("two\r");
    focus_is(&session, "w3:p1").await;
    tui.sees("└ · two").await;
    tui.prefix("?open worktree\rone\r");
    focus_is(&session, "w2:p1").await;

    crate::agents::report(&session, "w2:p1", "working", "").await;
    tui.sees("1 working").await;
    tui.prefix("?remove worktree\r\r");
    tui.sees("An agent in it").await;
    tui.sees("not committed").await;
}

#[tokio::test]
async fn an_empty_session_offers_a_new_workspace() {
    let (session, tui) = open(home("")).await;
    tui.send("exit\r");
    tui.sees("No workspace is open").await;
    tui.click("New workspace").await;
    focus_is(&session, "w2:p1").await;
}
