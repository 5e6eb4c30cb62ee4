//! Any state file is refused, or becomes a tree that can be published.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(herdr_server::rehearse_restore(bytes)));
