//! Cuts the bytes that the outer terminal sends into whole sequences.

use std::time::Duration;

const ESC: u8 = 0x1b;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
const MAX_SEQUENCE_BYTES: usize = 512;
pub const MAX_PASTE_BYTES: usize = 16 << 20;

/// How long bytes that are a key by themselves, such as Esc, wait to become something longer.
const KEY_PATIENCE: Duration = Duration::from_millis(60);
/// How long bytes that mean nothing by themselves wait for the rest.
const SEQUENCE_PATIENCE: Duration = Duration::from_millis(500);
const PASTE_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    /// One character, with or without a leading Esc, or one escape sequence.
    Sequence(Vec<u8>),
    Paste(Vec<u8>),
    OversizedPaste,
}

#[derive(Default)]
pub struct Cutter {
    pending: Vec<u8>,
    paste: Option<Paste>,
}

#[derive(Default)]
struct Paste {
    text: Vec<u8>,
    oversized: bool,
}

impl Paste {
    fn extend(&mut self, bytes: &[u8]) {
        self.oversized |= self.text.len() + bytes.len() > MAX_PASTE_BYTES;
        if !self.oversized {
            self.text.extend_from_slice(bytes);
        }
    }

    fn finish(self) -> Piece {
        if self.oversized { Piece::OversizedPaste } else { Piece::Paste(self.text) }
    }
}

impl Cutter {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Piece> {
        self.pending.extend_from_slice(bytes);
        let mut pieces = Vec::new();
        let mut rest = self.pending.as_slice();
        while !rest.is_empty() {
            if let Some(paste) = &mut self.paste {
                let Some(end) = memchr::memmem::find(rest, PASTE_END) else {
                    // The tail may be the start of the end marker.
                    let (text, tail) = rest.split_at(rest.len().saturating_sub(PASTE_END.len() - 1));
                    paste.extend(text);
                    rest = tail;
                    break;
                };
                paste.extend(&rest[..end]);
                rest = &rest[end + PASTE_END.len()..];
                pieces.extend(self.paste.take().map(Paste::finish));
                continue;
            }
            let Some(length) = sequence_length(rest) else { break };
            let (sequence, after) = rest.split_at(length);
            match sequence {
                PASTE_START => self.paste = Some(Paste::default()),
                _ => pieces.push(Piece::Sequence(sequence.to_vec())),
            }
            rest = after;
        }
        let used = self.pending.len() - rest.len();
        self.pending.drain(..used);
        pieces
    }

    /// How long to wait for more before calling [`Self::flush`], if anything is unfinished.
    pub fn patience(&self) -> Option<Duration> {
        match self.pending.as_slice() {
            _ if self.paste.is_some() => Some(PASTE_PATIENCE),
            [] => None,
            [ESC] | [ESC, b'[' | b']' | b'O'] => Some(KEY_PATIENCE),
            _ => Some(SEQUENCE_PATIENCE),
        }
    }

    /// Takes what is unfinished as it is.
    pub fn flush(&mut self) -> Option<Piece> {
        let pending = std::mem::take(&mut self.pending);
        match self.paste.take() {
            Some(mut paste) => {
                paste.extend(&pending);
                Some(paste.finish())
            }
            None => (!pending.is_empty()).then_some(Piece::Sequence(pending)),
        }
    }
}

/// The length of the sequence that `bytes` starts with, or `None` if it may go on.
fn sequence_length(bytes: &[u8]) -> Option<usize> {
    let window = &bytes[..bytes.len().min(MAX_SEQUENCE_BYTES)];
    let length = match window {
        [ESC] | [ESC, b']'] => None,
        [ESC, ESC, ..] => Some(1),
        // A mouse report in the oldest encoding, and the Linux console's F1 to F5.
        [ESC, b'[', b'M', rest @ ..] => (rest.len() >= 3).then_some(6),
        [ESC, b'[', b'[', rest @ ..] => (!rest.is_empty()).then_some(4),
        [ESC, b'[' | b'O', rest @ ..] => {
            let end = rest.iter().position(|byte| !(0x20..0x40).contains(byte));
            end.map(|end| 2 + end + usize::from((0x40..0x7f).contains(&rest[end])))
        }
        [ESC, b']', b'0'..=b'9', rest @ ..] => {
            match memchr::memchr2(0x07, ESC, rest).map(|end| (end, &rest[end..])) {
                None | Some((_, [ESC])) => None,
                Some((end, [ESC, b'\\', ..])) => Some(end + 5),
                Some((end, [ESC, ..])) => Some(end + 3),
                Some((end, _)) => Some(end + 4),
            }
        }
        [ESC, rest @ ..] => character_length(rest).map(|length| length + 1),
        _ => character_length(window),
    };
    length.or((window.len() == MAX_SEQUENCE_BYTES).then_some(MAX_SEQUENCE_BYTES))
}

fn character_length(bytes: &[u8]) -> Option<usize> {
    let window = &bytes[..bytes.len().min(4)];
    match window.utf8_chunks().next()?.valid().chars().next() {
        Some(character) => Some(character.len_utf8()),
        None => str::from_utf8(window).err()?.error_len(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn sequence(bytes: &[u8]) -> Piece {
        Piece::Sequence(bytes.to_vec())
    }

    #[test]
    fn a_split_mouse_report_gives_no_escape_key() {
        let mut cutter = Cutter::default();
        assert_eq!(cutter.feed(b"\x1b"), []);
        assert!(cutter.patience() > Some(Duration::from_millis(30)));
        assert_eq!(cutter.feed(b"[<0;10;5M"), [sequence(b"\x1b[<0;10;5M")]);
        assert_eq!(cutter.patience(), None);
    }

    #[test]
    fn typing_after_a_reply_is_kept() {
        let pieces = Cutter::default().feed("\x1b[?997;1na\x1b]11;rgb:0/0/0\x1b\\é".as_bytes());
        let expected = ["\x1b[?997;1n", "a", "\x1b]11;rgb:0/0/0\x1b\\", "é"];
        assert_eq!(pieces, expected.map(|text| sequence(text.as_bytes())));
    }

    #[test]
    fn an_oversized_paste_is_dropped_whole() {
        let mut cutter = Cutter::default();
        cutter.feed(PASTE_START);
        cutter.feed(&vec![b'x'; MAX_PASTE_BYTES + 1]);
        assert_eq!(cutter.feed(b"\x1b[201~a"), [Piece::OversizedPaste, sequence(b"a")]);
    }

    fn fragment() -> impl Strategy<Value = Vec<u8>> {
        let known =
            ["\x1b", "\x1b[", "\x1b]1", "\x1bO", "\x1b[200~", "\x1b[201~", "\x1b[<0;0;0M", "27;2;13~"];
        prop_oneof![
            prop::sample::select(known.to_vec()).prop_map(|text| text.as_bytes().to_vec()),
            "[0-9;:]{0,12}[u~mMAntI]".prop_map(String::into_bytes),
            prop::collection::vec(any::<u8>(), 1..4),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn pieces_do_not_depend_on_reads_and_all_decode(
            fragments in prop::collection::vec(fragment(), 0..12),
            read_size in 1..9usize,
        ) {
            let bytes = fragments.concat();
            let cut = |size: usize| {
                let mut cutter = Cutter::default();
                let mut pieces: Vec<_> = bytes.chunks(size).flat_map(|read| cutter.feed(read)).collect();
                pieces.extend(cutter.flush());
                pieces
            };
            let whole = cut(usize::MAX);
            prop_assert_eq!(&cut(read_size), &whole);
            for piece in whole {
                crate::outer::decode::decode(piece);
            }
        }
    }
}
