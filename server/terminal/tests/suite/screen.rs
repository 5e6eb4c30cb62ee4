//! What sequences draw, where alacritty cannot be the judge.

use herdr_proto::style::Color;
use herdr_proto::v1::{self as pb, CursorShape, Underline};
use herdr_terminal::{Baseline, Signal};

use crate::random::CLUSTERS;
use crate::{all_rows, all_text, cells, terminal};

#[test]
fn clusters_read_back_whole_and_take_the_cells_that_viewers_count() {
    for cluster in CLUSTERS {
        let width = herdr_proto::width::text_width(cluster);
        for before in 0..10 {
            let line = format!("{}{cluster}|", "x".repeat(before));
            let mut terminal = terminal(10, 1, "");
            line.bytes().for_each(|byte| terminal.feed(&[byte]));
            assert_eq!(all_text(&mut terminal), line);
        }
        let mut terminal = terminal(10, 1, &format!("\x1b[9G|\r{cluster}"));
        assert_eq!(terminal.cursor().col as usize, width, "{cluster}");
        assert_eq!(terminal.screen_text(), format!("{cluster}{}|\n", " ".repeat(8 - width)));
    }
}

#[test]
fn overwriting_half_of_a_wide_cluster_leaves_no_stale_cell() {
    assert_eq!(terminal(6, 1, "日❤\u{fe0f}|\x1b[2Gab").screen_text(), " ab |\n");
    assert_eq!(terminal(4, 1, "ab❤\u{fe0f}\x1b[4Gx").screen_text(), "ab x\n");
    assert_eq!(terminal(5, 1, "a日本\x1b[3G\x1b[@").screen_text(), "a\n");
}

#[test]
fn a_wrapped_link_and_rich_styles_survive_in_history() {
    let output = "\x1b]8;id=1;https://example.org\x07\x1b[4:3;9;5;58;2;1;4;7mwrapped link\x1b[m\x1b]8;;\x07";
    let mut terminal = terminal(8, 2, output);
    let style = pb::Style {
        underline: Underline::Curly.into(),
        underline_color: Color::Rgb(1, 4, 7).into(),
        strikethrough: true,
        blink: true,
        link: "https://example.org".into(),
        ..Default::default()
    };
    let on_screen = terminal.screen_rows();
    assert!(on_screen.iter().flat_map(|row| &row.runs).all(|run| run.style.as_ref() == Some(&style)));
    terminal.feed(b"\r\n\r\n\r\n");
    assert_eq!(all_rows(&mut terminal)[..2], on_screen);
}

#[test]
fn styles_that_no_cell_uses_are_dropped_without_changing_the_screen() {
    let mut terminal = terminal(4, 2, "\x1b[31m⚠\u{fe0f}\r\n");
    for shade in 0..2000 {
        terminal.feed(format!("\r\x1b[38;2;{};{};0mx", shade / 256, shade % 256).as_bytes());
    }
    let colors: Vec<_> = terminal.screen_rows().iter().map(|row| cells(row).remove(0)).collect();
    let colors: Vec<_> =
        colors.into_iter().map(|(text, style)| (text, style.unwrap().foreground.into())).collect();
    assert_eq!(
        colors,
        [("⚠\u{fe0f}".to_owned(), Color::Indexed(1)), ("x".to_owned(), Color::Rgb(7, 207, 0))]
    );
}

#[test]
fn margins_tabs_and_modes_follow_xterm() {
    let filled = "abcde\r\nfghij\r\nklmno";
    for (output, screen) in [
        (format!("{filled}\x1b[?69h\x1b[2;4s\x1b[S"), "aghie\nflmnj\nk   o\n"),
        (format!("{filled}\x1b[?69h\x1b[2;4s\x1b[2;2H\x1b[L"), "abcde\nf   j\nkghio\n"),
        (format!("{filled}\x1b[?69h\x1b[2;4s\x1b[1;2H\x1b[P\x1b[2;2H\x1b[@"), "acd e\nf ghj\nklmno\n"),
        (format!("{filled}\x1b[?69h\x1b[2;3s\x1b[1;2H123"), "a12de\nf3hij\nklmno\n"),
        (format!("{filled}\x1b[2;1H\x1bl\x1b[3;1H\n\x1bm"), "abcde\nklmno\n"),
        (format!("{filled}\x1b[2;2H\x1b[1J"), "\n  hij\nklmno\n"),
        (format!("{filled}\x1b[1;3H\x1b[9P"), "ab\nfghij\nklmno\n"),
        ("\x1b[2;3r\x1b[?6h\x1b[Hx\x1b[9;1Hy\x1b[9Az".into(), "\nxz\ny\n"),
        ("\x1b[3g\x1b[3G\x1bH\r\tx\x1b[5G\x1b[Zy\tz\t!".into(), "  y z\n!\n"),
        ("\x1b)0a\x0eq\x0fq\x1b[2b".into(), "a─qqq\n"),
        ("\x1b[20ha\nb\x1b[s\x1b[Hc\x1b[ud".into(), "c\nbd\n"),
        ("é\x7fabcde".into(), "éabcd\ne\n"),
        ("\x1b#8".into(), "EEEEE\nEEEEE\nEEEEE\n"),
    ] {
        assert_eq!(terminal(5, 3, &output).screen_text(), screen, "{output:?}");
    }
}

#[test]
fn no_frame_is_cut_inside_a_synchronized_update() {
    let (mut terminal, mut baseline) = (terminal(10, 2, "old"), Baseline::default());
    assert!(terminal.frame(&mut baseline).unwrap().full);
    terminal.feed(b"\x1b[?2026h\x1b[2J");
    assert_eq!(terminal.frame(&mut baseline), None);
    terminal.feed(b"\x1b[Hold\x1b[2Hnew\x1b[5 q\x1b[?2026l");
    let frame = terminal.frame(&mut baseline).unwrap();
    assert_eq!(frame.rows.iter().map(|row| row.index).collect::<Vec<_>>(), [1]);
    assert_eq!(frame.cursor.unwrap().shape(), CursorShape::BlinkingBar);
}

#[test]
fn redefined_colours_and_the_flash_reach_viewers() {
    let (mut terminal, mut baseline) = (terminal(3, 1, "\x1b[31mx"), Baseline::default());
    let mut after = |output: &str| {
        terminal.feed(output.as_bytes());
        let cells = cells(&terminal.frame(&mut baseline).unwrap().rows[0]);
        (cells.len(), cells[0].1.clone().unwrap())
    };
    assert_eq!(after("\x1b]4;1;rgb:12/34/56\x1b\\").1.foreground, u32::from(Color::Rgb(0x12, 0x34, 0x56)));
    let (width, style) = after("\x1b]104\x07\x1b]11;#fff\x07");
    assert_eq!(
        (width, style.foreground.into(), style.background.into()),
        (3, Color::Indexed(1), Color::Rgb(255, 255, 255))
    );
    assert!(after("\x1b]111\x07\x1b[?5h").1.inverse);
}

#[test]
fn programs_signal_through_osc() {
    let mut terminal = terminal(10, 2, "");
    terminal.set_hostname("here.local".into());
    let notification =
        |title: &str, body: &str| Some(Signal::Notification { title: title.into(), body: body.into() });
    for (body, signal) in [
        ("2;◇  a;b\u{202e}", Some(Signal::Title("◇  a;b".into()))),
        ("7;file://here/a%20b", Some(Signal::Directory("/a b".into()))),
        ("7;file://elsewhere/a", None),
        ("9;4;1;50", Some(Signal::Progress("4;1;50".into()))),
        ("9;done", notification("", "done")),
        ("777;notify;Build;ok; really", notification("Build", "ok; really")),
        ("52;c;aGk=", Some(Signal::Clipboard("hi".into()))),
        ("52;c;aGVs\nbG8=", Some(Signal::Clipboard("hello".into()))),
        ("52;c;?", None),
        ("133;A;k=s", Some(Signal::PromptMark('A'))),
        ("7501;state=idle", Some(Signal::ProgramStatus("state=idle".into()))),
    ] {
        terminal.feed(format!("\x1b]{body}\x07").as_bytes());
        assert_eq!(terminal.take_signals(), Vec::from_iter(signal), "{body}");
    }
    terminal.feed(b"\x07\x1b[22t\x1b]0;vim\x07\x1b[23t");
    assert_eq!(
        terminal.take_signals(),
        [Signal::Bell, Signal::Title("vim".into()), Signal::Title("◇  a;b".into())]
    );
    assert_eq!(terminal.screen_text(), "");
}

#[test]
fn a_string_that_never_ends_does_not_swallow_the_pane() {
    for start in ["\x1b]0;", "\x1b]52;c;", "\x1bP", "\x1b_"] {
        let mut terminal = terminal(10, 2, start);
        terminal.feed(&vec![b'A'; 5 << 20]);
        terminal.feed(b"\r\nalive");
        assert_eq!((terminal.screen_text().as_str(), terminal.take_signals()), ("\nalive\n", vec![]));
    }
}
