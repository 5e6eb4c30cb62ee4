//! `pane read`, history and frames.

use herdr_sdk::v1 as pb;
use herdr_tests::{Session, within};

#[tokio::test]
async fn any_number_of_lines_can_be_read_from_each_source() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.run(&pane, r"seq 30000; printf '\033[31mred\033[m %0400d\n' 7; cat").await;
    session.wait_for(&pane, "000007").await;
    let read = async |options: &[&str]| {
        session.cli(&[&["pane", "read", &pane], options].concat()).await.success().to_owned()
    };
    let long = format!("{:0400}", 7);

    let all = read(&["--source", "recent-unwrapped", "--lines", "30001"]).await;
    assert!(all.lines().eq((1..=30000).map(|number| number.to_string()).chain([format!("red {long}")])));
    assert_eq!(read(&[]).await.lines().count(), 80);
    let visible = read(&["--source", "visible"]).await;
    assert!(visible.replace('\n', "").ends_with(&format!("30000red {long}")) && !visible.contains(&long));
    assert_eq!(read(&["--source", "detection"]).await, visible);
    let ansi = read(&["--source", "recent-unwrapped", "--lines", "1", "--ansi"]).await;
    assert_eq!(ansi.trim_end(), format!("\x1b[0;38;5;1mred\x1b[0m {long}"));
}

#[tokio::test]
async fn the_configured_limit_bounds_history() {
    let session = Session::with_config("[advanced]\nscrollback_limit_bytes = 20000").await;
    let pane = session.shell().await;
    session.run(&pane, "seq 100000").await;
    session.wait_for(&pane, "100000").await;
    let text = session.read(&pane).await;
    assert!((10_000..22_000).contains(&text.len()), "{}", text.len());
}

#[tokio::test]
async fn frames_rebuild_the_screen_and_history_is_fetched_by_row_number() {
    let session = Session::start().await;
    let pane_id = session.shell().await;
    let request = pb::WatchScreenRequest { pane_id: pane_id.clone() };
    let mut frames = session.panes().watch_screen(request).await.unwrap().into_inner();
    session.run(&pane_id, "seq 5000; echo fin$((1+1)); cat").await;

    let text = |row: &pb::Row| row.runs.iter().map(|run| run.text.as_str()).collect::<String>();
    let (mut screen, mut history) = (Vec::new(), pb::HistoryRange::default());
    while !screen.contains(&"fin2".to_owned()) {
        let frame = within("a frame", frames.message()).await.unwrap().unwrap().frame.unwrap();
        screen.resize(frame.size.unwrap().rows as usize, String::new());
        frame.rows.iter().for_each(|row| screen[row.index as usize] = text(row));
        history = frame.history.unwrap();
    }
    let top: u64 = screen[0].parse().unwrap();
    let request =
        pb::ReadRowsRequest { pane_id: pane_id.clone(), start_row: history.screen_row - 1000, count: 2 };
    let page = session.panes().read_rows(request).await.unwrap().into_inner();
    assert_eq!(
        page.rows.iter().map(text).collect::<Vec<_>>(),
        [top - 1000, top - 999].map(|number| number.to_string())
    );

    let request =
        pb::SearchPaneRequest { pane_id, text: (top - 1000).to_string(), from: None, backward: true };
    let found = session.panes().search_pane(request).await.unwrap().into_inner();
    assert_eq!(found.start, Some(pb::TextPosition { row: page.start_row, col: 0 }));
}
