//! Scrolling, copy mode and the editor.

use crate::{copies, file_is, home, open, start};

#[tokio::test]
async fn a_scrolled_view_stays_put_until_one_types() {
    let (session, tui) = start("").await;
    tui.send("seq -f 'row-%g.' 1 300; while [ ! -e go ]; do sleep 0.05; done; seq 1 500; echo FINI''SHED\r");
    tui.sees("row-300.").await;
    (0..30).for_each(|_| tui.mouse(64, (60, 10), true));
    tui.sees("↑ 90").await;
    let place = tui.sees("row-200.").await;
    session.write("go", "");
    tui.sees("↑ 591").await;
    assert_eq!(tui.sees("row-200.").await, place);

    tui.click_at(0, (119, 1));
    tui.sees("row-1.").await;
    tui.send(" ");
    tui.sees("FINISHED").await;
}

#[tokio::test]
async fn copy_mode_searches_selects_and_copies_across_pages() {
    let (_session, tui) = start("").await;
    tui.send("seq -f 'row %g end' 1 3000\r");
    tui.sees("row 3000 end").await;
    tui.prefix("[?row 17 end\r");
    tui.sees("row 16 end").await;
    tui.send("wveey");
    copies(&tui, "17 end").await;
    tui.sees("row 3000 end").await;

    tui.prefix("[?row 5 end\r");
    tui.sees("row 6 end").await;
    tui.send("V/row 2500 end\r");
    tui.sees("row 2499 end").await;
    tui.send("y");
    copies(&tui, &(5..=2500).map(|number| format!("row {number} end")).collect::<Vec<_>>().join("\n")).await;
}

#[tokio::test]
async fn the_editor_gets_the_whole_history() {
    let mut session = home("");
    session.script("my-editor", r#"grep -c '^row' "$2" > "$HOME/counted"; echo "editing $1"; read x"#);
    session.set_env("EDITOR", "my-editor --flag");
    let (session, tui) = open(session).await;
    tui.send("seq -f row%g 1 2000\r");
    tui.sees("row2000").await;
    tui.prefix("e");
    tui.sees("editing --flag").await;
    file_is(&session, "counted", "2000\n").await;
    tui.send("\r");
    tui.loses("editing").await;
}

#[tokio::test]
async fn a_programs_copy_reaches_the_outer_terminal() {
    let (_session, tui) = start("").await;
    tui.send("printf '\\033]52;c;aGVsbG8=\\007'\r");
    copies(&tui, "hello").await;
}
