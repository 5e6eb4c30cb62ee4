//! Any key name is refused, or has a canonical name that means the same and can be encoded.

#![no_main]

use herdr_proto::keys::{key_name, parse_key};
use herdr_terminal::{Size, Terminal};

libfuzzer_sys::fuzz_target!(|name: &str| {
    let Ok(key) = parse_key(name) else { return };
    let again = parse_key(&key_name(&key)).unwrap();
    assert_eq!((again.code, again.modifiers), (key.code, key.modifiers));
    let mut terminal = Terminal::new(Size::MIN, 0);
    for modes in ["", "\x1b[>4;2m", "\x1b[>31u"] {
        terminal.feed(modes.as_bytes());
        terminal.encode(&key.clone().into(), &mut Vec::new());
    }
});
