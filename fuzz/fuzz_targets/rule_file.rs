//! Any rule file is refused with a reason, or can read any screen. A NUL parts the two in the input.

#![no_main]

use herdr_detection::{Catalog, Screen};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (rules, text) =
        input.split_once('\0').unwrap_or((input, "Allow?\n❯ 1. Yes\n  2. No\n───\n> draft\n───\n"));
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("codex.toml"), rules).unwrap();
    let catalog = Catalog::load(dir.path());
    if catalog.warnings().next().is_none() {
        let (kind, screen) = (catalog.kind("codex").unwrap(), Screen::of_text(text));
        _ = (kind.explain(&screen), kind.input_box(&screen), kind.dialog(&screen), kind.resume(text));
    }
});
