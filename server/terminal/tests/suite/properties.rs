//! What must hold for any output.

use herdr_proto::v1::{self as pb, ReadFormat, ReadSource};
use herdr_proto::width::text_width;
use herdr_terminal::{Baseline, Size};

use crate::random::{self, for_seeds};
use crate::{all_rows, all_text, appearance, cells, terminal};

#[test]
fn the_flood_shortcut_equals_the_plain_path() {
    for step in [random::plain_step, random::step] {
        for_seeds(100, |rng| {
            let (Size { cols, rows }, output) = (random::size(rng), random::output(rng, step, 120));
            // Looking after every byte puts each character straight into the cells.
            let mut watched = terminal(cols, rows, "");
            for byte in output.bytes() {
                watched.feed(&[byte]);
                watched.screen_text();
            }
            let mut flooded = terminal(cols, rows, &output);
            assert_eq!(appearance(&mut flooded), appearance(&mut watched), "{cols}x{rows} {output:?}");
        });
    }
}

#[test]
fn any_run_of_frames_with_skips_rebuilds_the_screen() {
    for_seeds(100, |rng| {
        let mut terminal = terminal(20, 6, "");
        let (mut baseline, mut shown, mut last) =
            (Baseline::default(), Vec::new(), pb::ScreenFrame::default());
        for _ in 0..40 {
            match rng.usize(..8) {
                0 => terminal.resize(random::size(rng)),
                _ => terminal.feed(random::output(rng, random::step, 6).as_bytes()),
            }
            if rng.bool() {
                continue;
            }
            if let Some(frame) = terminal.frame(&mut baseline) {
                if frame.full {
                    shown = vec![pb::Row::default(); frame.size.unwrap().rows as usize];
                }
                frame.rows.iter().for_each(|row| shown[row.index as usize] = row.clone());
                last = frame;
            }
            let seen =
                |rows: &[pb::Row]| rows.iter().map(|row| (cells(row), row.wrapped)).collect::<Vec<_>>();
            assert_eq!(seen(&shown), seen(&terminal.screen_rows()));
            assert_eq!((last.cursor, last.modes), (Some(terminal.cursor()), Some(terminal.modes())));
            assert_eq!(last.history, Some(terminal.history_range()));
            let width = |row: &pb::Row| row.runs.iter().map(|run| text_width(&run.text)).sum::<usize>();
            assert!(shown.iter().all(|row| width(row) <= usize::from(terminal.size().cols)));
        }
    });
}

#[test]
fn any_run_of_resizes_keeps_the_text() {
    for_seeds(200, |rng| {
        let Size { cols, rows } = random::size(rng);
        let mut terminal = terminal(cols, rows, "");
        for _ in 0..4 {
            terminal.feed(random::output(rng, random::step, 60).as_bytes());
            terminal.feed(b"\x1b[?1049l");
            let (before, alternate) = (all_text(&mut terminal), rng.bool());
            terminal.feed(if alternate { b"\x1b[?1049h" } else { b"" });
            (0..rng.usize(1..5)).for_each(|_| terminal.resize(random::size(rng)));
            terminal.feed(b"\x1b[?1049l");
            assert_eq!(all_text(&mut terminal), before);
        }
    });
}

#[test]
fn resizing_between_writes_gives_the_text_that_a_wide_screen_would() {
    for_seeds(100, |rng| {
        let (mut resized, mut wide) = (terminal(20, 5, ""), terminal(1000, 5, ""));
        for _ in 0..30 {
            // With a background, scrolling would paint a whole row of either width.
            let line = random::output(rng, random::plain_step, 6)
                .replace("\x1b[4", "\x1b[3")
                .replace("\x1b[104", "\x1b[94")
                + ".";
            [&mut resized, &mut wide].into_iter().for_each(|terminal| terminal.feed(line.as_bytes()));
            resized.resize(random::size(rng));
        }
        assert_eq!(all_text(&mut resized), all_text(&mut wide));
    });
}

#[test]
fn a_row_keeps_its_number_as_it_scrolls_into_history() {
    for_seeds(200, |rng| {
        let Size { cols, rows } = random::size(rng);
        let output = random::output(rng, random::step, 100);
        let mut terminal = terminal(cols, rows, &output);
        terminal.feed(b"\x1b[?1049l\x1b[!p");
        let (before, range) = (terminal.screen_rows(), terminal.history_range());
        terminal.feed(format!("\x1b[{rows}S").as_bytes());
        let page = terminal.transcript(ReadSource::Recent).rows(range.screen_row, rows.into());
        assert_eq!(
            page.rows.iter().map(cells).collect::<Vec<_>>(),
            before.iter().map(cells).collect::<Vec<_>>(),
            "{cols}x{rows} {output:?}"
        );
        assert_eq!(
            all_rows(&mut terminal).len() as u64,
            range.screen_row - range.first_row + 2 * u64::from(rows)
        );
    });
}

#[test]
fn an_ansi_read_draws_the_same_text_again() {
    for_seeds(50, |rng| {
        let mut first = terminal(20, 5, &random::output(rng, random::plain_step, 100));
        let ansi = first.read(ReadSource::RecentUnwrapped, ReadFormat::Ansi, Some(u32::MAX)).text;
        let mut second = terminal(20, 200, &ansi.replace('\n', "\r\n"));
        let inked =
            |rows: Vec<pb::Row>| rows.iter().flat_map(cells).filter(|cell| cell.0 != " ").collect::<Vec<_>>();
        assert_eq!(inked(all_rows(&mut second)), inked(all_rows(&mut first)));
    });
}

#[test]
fn random_bytes_leave_a_terminal_that_works() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut terminal = terminal(80, 24, "");
    let mut noise = vec![0; 1 << 20];
    rng.fill(&mut noise);
    terminal.feed(&noise);
    terminal.feed(b"\x18\x1bcstill here");
    assert_eq!(terminal.screen_text(), "still here\n");
}
