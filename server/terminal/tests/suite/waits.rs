//! Which lines an output wait is shown.

use std::cell::RefCell;

use herdr_proto::v1::ReadSource;
use herdr_terminal::{Size, Terminal};

use crate::{numbered_lines, terminal};

/// The lines that count as the last command's output, less blank ones.
fn command_output(terminal: &mut Terminal) -> Vec<String> {
    let lines = RefCell::new(Vec::new());
    terminal.command_output(ReadSource::Recent).find_line(None, |line| {
        lines.borrow_mut().extend((!line.is_empty()).then(|| line.to_owned()));
        false
    });
    lines.into_inner()
}

#[test]
fn a_command_is_followed_by_its_output_and_never_by_its_echo() {
    let long = format!("echo {}", "0123456789".repeat(9));
    for (before, command, after, expected) in [
        ("old\r\n$ ", "echo hi", "echo hi\r\nhi\r\n", &["hi"][..]),
        ("$ ", &long, &format!("{long}\r\nok\r\n"), &["ok"]),
        // Typed before the shell is ready, so both the tty and the line editor show it.
        ("", "echo hi", "echo hi\r\n\x1b[?2004h> echo hi\r\n\x1b[?2004lhi\r\n", &["hi"]),
        ("", "echo hi", "echo hi\r\n\x1b[?2004h❯ echo hi\x1b[?2004l\r\nhi\r\n", &["hi"]),
        ("", "echo hi", "echo hi\r\n$ echo hi\r\nhi\r\n", &["hi"]),
        ("", "hi", "hi\r\nhi\r\nyou said hi\r\n", &["hi", "you said hi"]),
        ("Password: ", "secret", "\r\nwelcome\r\n", &["welcome"]),
        ("$ ", "a1\nb2", "a1\r\none\r\n$ b2\r\ntwo\r\n", &["one", "two"]),
        ("1\r\n2\r\n3\r\n4\r\n$ ", "clear", "clear\r\n\x1b[H\x1b[2Jtop\r\n", &["top"]),
    ] {
        for scrolled in [0, 10] {
            let mut terminal = terminal(20, 4, before);
            terminal.begin_command(command);
            terminal.collect_lines(true);
            let mut live = String::new();
            for byte in after.bytes().chain(std::iter::repeat_n(b'\n', scrolled)) {
                terminal.feed(&[byte]);
                live += &terminal.take_new_lines();
            }
            assert_eq!(live.lines().collect::<Vec<_>>(), expected, "{after:?}");
            assert_eq!(command_output(&mut terminal), expected, "{after:?}");
            terminal.resize(Size { cols: 7, rows: 30 });
            assert_eq!(command_output(&mut terminal), expected, "{after:?}");
        }
    }
}

#[test]
fn half_an_echo_is_not_output_but_a_prompt_is() {
    let mut terminal = terminal(40, 4, "$ ");
    terminal.begin_command("echo done; read x");
    terminal.collect_lines(true);
    terminal.feed(b"echo done");
    assert_eq!((terminal.unfinished_line(), command_output(&mut terminal)), (None, vec![]));
    terminal.feed(b"; read x\r\nName: ");
    assert_eq!(terminal.unfinished_line().as_deref(), Some("Name:"));
}

#[test]
fn lines_are_seen_even_if_nothing_keeps_them() {
    let lines = numbered_lines(0..100);
    for (before, after) in
        [("", ""), ("", "\x1b[2J\x1b[3J"), ("\x1b[?1049h", "\x1b[?1049l"), ("\x1b[2;3r\x1b[2H", "\x1bc")]
    {
        let mut terminal = Terminal::new(Size { cols: 20, rows: 4 }, 0);
        terminal.feed(b"old\r\n");
        terminal.collect_lines(true);
        terminal.feed(format!("{before}{lines}{after}").as_bytes());
        assert_eq!(terminal.take_new_lines(), lines.replace('\r', ""), "{before:?} {after:?}");
        assert_eq!(terminal.take_new_lines(), "");
    }
}
