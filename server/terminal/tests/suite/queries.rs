//! The questions that programs ask their terminal.

use herdr_proto::v1 as pb;
use herdr_terminal::Size;

use crate::terminal;

#[test]
fn each_query_is_answered_once_and_in_order_however_it_is_cut() {
    let version = format!("\x1bP>|herdr {}\x1b\\", herdr_proto::VERSION);
    let exchanges = [
        ("\x1b]7501;?\x1b\\\x1b[c", "\x1b]7501;?\x1b\\\x1b[?62;22;52c"),
        ("\x1b[>c\x1b[5n", "\x1b[>1;10;0c\x1b[0n"),
        ("\x1b[>0q", &version),
        ("\x1b[3;4H日\x1b[6n\x1b[?6n", "\x1b[3;6R\x1b[?3;6R"),
        ("\x1b[?u\x1b[>5u\x1b[=2;2u\x1b[?u\x1b[<u\x1b[?u", "\x1b[?0u\x1b[?7u\x1b[?0u"),
        ("\x1b[>4;2m\x1b[>4;?m\x1b[?4m", "\x1b[>4;2m\x1b[>4;2m"),
        ("\x1b[14t\x1b[16t\x1b[18t", "\x1b[4;384;640t\x1b[6;16;8t\x1b[8;24;80t"),
        ("\x1b[?2004h\x1b[?2004$p\x1b[?2026$p\x1b[?2027$p", "\x1b[?2004;1$y\x1b[?2026;2$y\x1b[?2027;3$y"),
        ("\x1b[?1016$p\x1b[?31337$p\x1b[8$p\x1b[4$p", "\x1b[?1016;2$y\x1b[?31337;0$y\x1b[8;0$y\x1b[4;2$y"),
        ("\x1b]11;?\x1b\\\x1b[?996n", "\x1b]11;rgb:0000/0000/0000\x1b\\\x1b[?997;1n"),
        ("\x1b]10;#123456\x07\x1b]10;?\x07", "\x1b]10;rgb:1212/3434/5656\x07"),
        ("\x1b]4;196;?;244;?\x07", "\x1b]4;196;rgb:ffff/0000/0000\x07\x1b]4;244;rgb:8080/8080/8080\x07"),
        ("\x1bP+q436f;6e6f;rm -rf\x1b\\", "\x1bP1+r436f=323536\x1b\\\x1bP0+r6e6f\x1b\\"),
        ("\x1b[4:3m\x1bP$qm\x1b\\\x1bP$qx\x1b\\", "\x1bP1$r0;4:3m\x1b\\\x1bP0$r\x1b\\"),
        ("\x1b]52;c;c2VjcmV0\x07\x1b]52;c;?\x07", "\x1b]52;c;\x07"),
        // Graphics, sized text and kitty's notifications are not there, and a title is never reported.
        ("\x1b_Gi=1,a=q;AAAA\x1b\\\x1b]66;w=1; \x07\x1b]99;p=?;\x07\x1b]1337;Capabilities\x07\x1b[21t", ""),
    ];
    let (queries, answers): (String, String) = exchanges.into_iter().unzip();
    for piece in [1, 7, usize::MAX] {
        let mut terminal = terminal(80, 24, "");
        queries.as_bytes().chunks(piece).for_each(|bytes| terminal.feed(bytes));
        assert_eq!(String::from_utf8(terminal.take_replies()).unwrap(), answers);
    }
}

#[test]
fn the_host_gives_colours_and_pixels_and_its_changes_are_announced() {
    let mut terminal = terminal(80, 24, "\x1b[?2031h");
    let palette = [(1, 0xaa0000)].into();
    terminal.set_host(&pb::HostTerminal {
        foreground: None,
        background: Some(0xfdf6e3),
        palette,
        cell_width: 10,
        cell_height: 20,
    });
    terminal.feed(b"\x1b]11;?\x07\x1b]4;1;?\x07\x1b[?2048h");
    terminal.resize(Size { cols: 10, rows: 2 });
    assert_eq!(
        String::from_utf8(terminal.take_replies()).unwrap(),
        "\x1b[?997;2n\x1b]11;rgb:fdfd/f6f6/e3e3\x07\x1b]4;1;rgb:aaaa/0000/0000\x07\x1b[48;24;80;480;800t\x1b[48;2;10;40;100t"
    );
}
