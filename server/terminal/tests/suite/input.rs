//! The bytes that a program gets for keys, the mouse and pastes.

use herdr_proto::keys::{CTRL, parse_key};
use herdr_proto::v1::input::Kind;
use herdr_proto::v1::{self as pb, KeyAction, MouseAction, MouseButton};

use crate::terminal;

fn encoded(modes: &str, input: impl Into<pb::Input>) -> String {
    let mut bytes = Vec::new();
    terminal(80, 24, modes).encode(&input.into(), &mut bytes);
    String::from_utf8(bytes).unwrap()
}

fn key(name: &str, original: &str) -> pb::Key {
    pb::Key { original: original.into(), ..parse_key(name).unwrap() }
}

#[test]
fn keys_follow_the_modes_that_the_program_set() {
    let modes = ["", "\x1b[?1h\x1b[>4;2m", "\x1b[>1u", "\x1b[>29u"];
    for (name, expected) in [
        ("a", ["a", "a", "a", "\x1b[97;;97u"]),
        ("A", ["A", "A", "A", "\x1b[97:65;2;65u"]),
        ("enter", ["\r", "\r", "\r", "\x1b[13u"]),
        ("shift+enter", ["\r", "\x1b[27;2;13~", "\x1b[13;2u", "\x1b[13;2u"]),
        ("esc", ["\x1b", "\x1b", "\x1b[27u", "\x1b[27u"]),
        ("ctrl+c", ["\x03", "\x1b[27;5;99~", "\x1b[99;5u", "\x1b[99;5u"]),
        ("ctrl+space", ["\0", "\x1b[27;5;32~", "\x1b[32;5u", "\x1b[32;5u"]),
        ("ctrl+alt+]", ["\x1b\x1d", "\x1b[27;7;93~", "\x1b[93;7u", "\x1b[93;7u"]),
        ("alt+backspace", ["\x1b\x7f", "\x1b[27;3;127~", "\x1b[127;3u", "\x1b[127;3u"]),
        ("super+k", ["", "\x1b[27;9;107~", "\x1b[107;9u", "\x1b[107;9u"]),
        ("shift+tab", ["\x1b[Z", "\x1b[Z", "\x1b[9;2u", "\x1b[9;2u"]),
        ("up", ["\x1b[A", "\x1bOA", "\x1b[A", "\x1b[A"]),
        ("ctrl+end", ["\x1b[1;5F"; 4]),
        ("alt+delete", ["\x1b[3;3~"; 4]),
        ("f3", ["\x1bOR", "\x1bOR", "\x1b[13~", "\x1b[13~"]),
        ("f12", ["\x1b[24~"; 4]),
        ("f13", ["\x1b[1;2P", "\x1b[1;2P", "\x1b[57376u", "\x1b[57376u"]),
    ] {
        assert_eq!(modes.map(|modes| encoded(modes, key(name, ""))), expected, "{name}");
    }
}

#[test]
fn the_hosts_spelling_is_translated_but_its_own_bindings_pass() {
    for original in ["\x1b[13;2u", "\x1b[27;2;13~"] {
        assert_eq!(encoded("\x1b[>1u", key("shift+enter", original)), "\x1b[13;2u");
        assert_eq!(encoded("", key("shift+enter", original)), "\r");
    }
    assert_eq!(encoded("\x1b[?1h", key("up", "\x1b[A")), "\x1bOA");
    for (name, original) in [("ctrl+j", "\n"), ("alt+enter", "\x1b\r"), ("alt+b", "\x1bb")] {
        assert_eq!(["", "\x1b[>1u"].map(|modes| encoded(modes, key(name, original))), [original; 2]);
    }
}

#[test]
fn releases_reach_only_a_program_that_asked() {
    let release = |name| pb::Key { action: KeyAction::Release.into(), ..key(name, "\x1b[97;1:3u") };
    assert_eq!(
        ["", "\x1b[>1u", "\x1b[>3u"].map(|modes| encoded(modes, release("a"))),
        ["", "", "\x1b[97;1:3u"]
    );
    assert_eq!(encoded("\x1b[>3u", release("enter")), "");
}

#[test]
fn ctrl_with_a_cyrillic_letter_is_the_latin_shortcut() {
    let key = pb::Key { base_layout: 119, ..key("ctrl+ц", "\x1b[1094::119;5u") };
    let sent = ["", "\x1b[>1u", "\x1b[>5u"].map(|modes| encoded(modes, key.clone()));
    assert_eq!(sent, ["\x17", "\x1b[119;5u", "\x1b[1094::119;5u"]);
}

#[test]
fn each_screen_has_its_own_keyboard_flags() {
    assert_eq!(encoded("\x1b[?1049h\x1b[>1u\x1b[?1049l", key("esc", "")), "\x1b");
}

#[test]
fn the_mouse_is_reported_as_asked() {
    use MouseAction::{Move, Release, Unspecified as Press};
    use MouseButton::{Left, Right, Unspecified as NoButton, WheelUp};
    for (modes, action, button, col, expected) in [
        ("", Press, Left, 9, ""),
        ("9", Press, Left, 9, "\x1b[M *%"),
        ("9", Release, Left, 9, ""),
        ("1000", Release, Right, 9, "\x1b[M3*%"),
        ("1000", Press, Left, 300, ""),
        ("1000;1005", Press, Left, 300, "\x1b[M0\u{14d}%"),
        ("1000;1015", Press, Left, 300, "\x1b[48;301;5M"),
        ("1000;1006", Release, Right, 9, "\x1b[<18;10;5m"),
        ("1000;1006", Move, Left, 9, ""),
        ("1002;1006", Move, Left, 9, "\x1b[<48;10;5M"),
        ("1002;1006", Move, NoButton, 9, ""),
        ("1003;1006", Move, NoButton, 9, "\x1b[<51;10;5M"),
        ("1000;1016", Press, WheelUp, 9, "\x1b[<80;76;72M"),
        ("1;1049", Press, WheelUp, 9, "\x1bOA\x1bOA\x1bOA"),
        ("", Press, WheelUp, 9, ""),
    ] {
        let mouse = pb::Mouse { action: action.into(), button: button.into(), col, row: 4, modifiers: CTRL };
        assert_eq!(
            encoded(&format!("\x1b[?{modes}h"), pb::Input { kind: Some(Kind::Mouse(mouse)) }),
            expected,
            "{modes}"
        );
    }
}

#[test]
fn focus_is_reported_only_if_asked() {
    let lost = pb::Input { kind: Some(Kind::Focus(false)) };
    assert_eq!(["", "\x1b[?1004h"].map(|modes| encoded(modes, lost.clone())), ["", "\x1b[O"]);
}

#[test]
fn a_paste_is_bracketed_only_if_asked_and_cannot_end_itself() {
    assert_eq!(encoded("", pb::Input::paste("a\r\nb\nc")), "a\rb\rc");
    let hostile = "a~\n\x1b[201~b\x1b[20\x1b[201~1~c\x1b[2\x0301~d\u{9b}201~";
    assert_eq!(encoded("\x1b[?2004h", pb::Input::paste(hostile)), "\x1b[200~a~\nbcd\x1b[201~");
}
