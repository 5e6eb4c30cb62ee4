//! Whatever the outer terminal sends, in whatever pieces, is cut and decoded, and nothing stays behind.

#![no_main]
#![allow(dead_code)]

#[path = "../../client-tui/src/outer/cutter.rs"]
mod cutter;
#[path = "../../client-tui/src/outer/decode.rs"]
mod decode;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&cut, bytes)) = input.split_first() else { return };
    let mut cutter = cutter::Cutter::default();
    let mut pieces: Vec<_> = bytes.chunks(usize::from(cut) + 1).flat_map(|read| cutter.feed(read)).collect();
    pieces.extend(cutter.flush());
    assert_eq!(cutter.patience(), None);
    pieces.into_iter().for_each(|piece| drop(decode::decode(piece)));
});
