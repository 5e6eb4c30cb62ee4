//! The mouse alone.

use crate::{copies, file_is, focus_is, home, open, record, start, until};

#[tokio::test]
async fn clicks_and_menus_make_and_focus_things() {
    let (session, tui) = start("[ui]\nprompt_new_tab_name = false").await;
    tui.click_at(2, (60, 10));
    tui.click("Split right").await;
    focus_is(&session, "w1:p2").await;
    tui.sees("╮╭").await;
    tui.click_at(0, (40, 10));
    focus_is(&session, "w1:p1").await;
    tui.click(" + ").await;
    focus_is(&session, "w1:p3").await;
    tui.click("≡ menu").await;
    tui.click("New workspace").await;
    focus_is(&session, "w2:p1").await;
    tui.click("home").await;
    focus_is(&session, "w1:p3").await;
    tui.click("«").await;
    tui.loses("home").await;
    tui.click("»").await;
    tui.sees("home").await;
}

#[tokio::test]
async fn dividers_panes_tabs_and_the_sidebar_are_dragged() {
    let (session, tui) = start("").await;
    tui.prefix("v");
    let (divider, _) = tui.sees("╮╭").await;
    tui.drag((divider, 10), (divider - 20, 10));
    tui.until("the divider to follow", |screen| {
        screen.lines().any(|line| line.chars().nth(usize::from(divider) - 20) == Some('╮'))
    })
    .await;

    tui.drag((35, 1), (100, 10));
    until(&session, "the panes to swap", |now| now.layouts[0].panes[0].pane_id == "w1:p2").await;

    tui.prefix("csecond\r");
    let from = tui.sees("second").await;
    tui.drag(from, tui.sees(" 1 ").await);
    until(&session, "the tab to move", |now| now.tabs[0].label == "second").await;

    tui.drag((29, 10), (20, 10));
    tui.until("a narrower sidebar", |screen| screen.chars().nth(20) == Some('│')).await;
}

#[tokio::test]
async fn selecting_copies_cells_words_and_wrapped_lines() {
    let (_session, tui) = start("").await;
    tui.send("clear; printf 'alpha src/%s.rs beta\\n' main; seq -s- 1 60\r");
    let (col, row) = tui.sees("alpha src/main.rs").await;
    tui.sees("59-60").await;
    tui.drag((col + 1, row), (col + 7, row));
    copies(&tui, "lpha sr").await;
    tui.writes("Copied").await;
    (0..2).for_each(|_| tui.click_at(0, (col + 9, row)));
    copies(&tui, "src/main.rs").await;
    (0..3).for_each(|_| tui.click_at(0, (col + 3, row + 2)));
    copies(&tui, &(1..=60).map(|number| number.to_string()).collect::<Vec<_>>().join("-")).await;
}

#[tokio::test]
async fn a_selection_stays_on_its_text_while_output_runs() {
    let (session, tui) = start("[ui]\ncopy_on_select = false").await;
    tui.send("clear; seq -s- 1 60; while [ ! -e go ]; do sleep 0.05; done; seq 1000 1200; echo FINI''SHED\r");
    let (col, row) = tui.sees("1-2-3").await;
    let (end_col, end_row) = tui.sees("-60").await;
    tui.mouse(0, (col, row), true);
    tui.mouse(32, (col + 3, row), true);
    tui.until("a highlight", |_| tui.style_of("1-2-").is_some_and(|style| style.background != 0)).await;
    session.write("go", "");
    session.wait_for("w1:p1", "FINISHED").await;
    tui.mouse(32, (end_col + 2, end_row), true);
    tui.mouse(0, (end_col + 2, end_row), false);
    tui.send("\x03");
    copies(&tui, &(1..=60).map(|number| number.to_string()).collect::<Vec<_>>().join("-")).await;
}

#[tokio::test]
async fn a_program_that_asks_gets_the_mouse_in_its_own_cells() {
    let (session, tui) = start("[ui]\nright_click_passthrough_modifier = 'alt'").await;
    record(&tui, r"\033[?1002h\033[?1006h").await;
    // The pane starts after 30 columns of sidebar and a row of tabs.
    tui.drag((34, 3), (36, 4));
    tui.mouse(64, (34, 3), true);
    tui.click_at(2 + 8, (34, 3));
    file_is(&session, "got", "\x1b[<0;5;3M\x1b[<32;7;4M\x1b[<0;7;4m\x1b[<64;5;3M\x1b[<2;5;3M\x1b[<2;5;3m")
        .await;
}

#[tokio::test]
async fn links_open_and_desktop_helpers_cannot_hold_up_typing() {
    let mut session = home("");
    session.set_env("DISPLAY", ":none");
    for opener in ["open", "xdg-open"] {
        session.script(opener, r#"printf %s "$1" > "$HOME/opened""#);
    }
    session.script("pbcopy", r#"cat > "$HOME/copied"; exec sleep 5"#);
    let (session, tui) = open(session).await;
    tui.send("clear; echo see 'https://'example.invalid/a?b=1.\r");
    let link = tui.sees("https://example").await;
    tui.click_at(16, link);
    file_is(&session, "opened", "https://example.invalid/a?b=1").await;
    tui.click_at(2, link);
    tui.click("Copy link").await;
    file_is(&session, "copied", "https://example.invalid/a?b=1").await;
    tui.send("echo still''here\r");
    tui.sees("stillhere").await;
}

#[tokio::test]
async fn a_click_during_output_leaves_the_view_following_it() {
    let (session, tui) = start("").await;
    tui.mouse(0, (60, 10), true);
    tui.prefix("");
    tui.sees("PREFIX").await;
    session.run("w1:p1", "seq 200; echo FINI''SHED").await;
    tui.sees("↑ ").await;
    tui.mouse(0, (60, 10), false);
    tui.sees("FINISHED").await;
}
