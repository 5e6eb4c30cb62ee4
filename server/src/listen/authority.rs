//! Lets gRPC's C core (Python, Ruby, C++) connect with its default options.
//!
//! On a Unix socket it sends the percent-encoded path as `:authority`, which h2 refuses. The header comes
//! as a plain HPACK literal, and nothing here uses it, so its value is overwritten as it is read. The
//! length stays, so the frame and both ends' header tables stay in step.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::UnixStream;

const PREFACE_BYTES: usize = 24;
const FRAME_HEADER_BYTES: usize = 9;
const HEADERS: u8 = 1;
const CONTINUATION: u8 = 9;

/// The header's name, after its length.
const NAME: &[u8] = b"\x0a:authority";

pub struct AuthorityFix {
    stream: UnixStream,
    frames: Frames,
}

impl AuthorityFix {
    pub fn new(stream: UnixStream) -> Self {
        Self { stream, frames: Frames::new() }
    }
}

/// Follows the frames, however the reads cut them, so that only header blocks are touched.
struct Frames {
    header: [u8; FRAME_HEADER_BYTES],
    header_filled: usize,
    payload_left: usize,
    literal: Literal,
}

impl Frames {
    fn new() -> Self {
        Self { header: [0; _], header_filled: 0, payload_left: PREFACE_BYTES, literal: Literal::Name(0) }
    }

    fn patch(&mut self, mut bytes: &mut [u8]) {
        while let Some(&first) = bytes.first() {
            let taken = self.payload_left.clamp(1, bytes.len());
            if self.payload_left == 0 {
                self.header[self.header_filled] = first;
                self.header_filled = (self.header_filled + 1) % FRAME_HEADER_BYTES;
                if self.header_filled == 0 {
                    self.begin_frame();
                }
            } else {
                self.payload_left -= taken;
                if matches!(self.header[3], HEADERS | CONTINUATION) {
                    bytes[..taken].iter_mut().for_each(|byte| self.literal = self.literal.after(byte));
                }
            }
            bytes = &mut bytes[taken..];
        }
    }

    fn begin_frame(&mut self) {
        let [high, middle, low, kind, ..] = self.header;
        self.payload_left = u32::from_be_bytes([0, high, middle, low]) as usize;
        if kind == HEADERS {
            self.literal = Literal::Name(0);
        }
    }
}

/// How far into the header's literal the reading is.
#[derive(Clone, Copy)]
enum Literal {
    /// This many bytes of [`NAME`] have been seen.
    Name(usize),
    Length,
    /// A length of 127 or more goes on in further bytes, seven bits each.
    LongLength {
        sum: usize,
        shift: u32,
    },
    /// This many bytes of the value are left.
    Value(usize),
}

impl Literal {
    fn after(self, byte: &mut u8) -> Self {
        let value = |length| if length == 0 { Self::Name(0) } else { Self::Value(length) };
        let (low_bits, high_bit) = (usize::from(*byte & 0x7f), *byte >= 0x80);
        match self {
            Self::Name(seen) if *byte != NAME[seen] => Self::Name((*byte == NAME[0]).into()),
            Self::Name(seen) if seen + 1 < NAME.len() => Self::Name(seen + 1),
            Self::Name(_) => Self::Length,
            // The high bit marks a Huffman-coded value, which comes from some other client.
            Self::Length if high_bit => Self::Name(0),
            Self::Length if low_bits == 127 => Self::LongLength { sum: 127, shift: 0 },
            Self::Length => value(low_bits),
            Self::LongLength { shift: 21.., .. } => Self::Name(0),
            Self::LongLength { sum, shift } if high_bit => {
                Self::LongLength { sum: sum + (low_bits << shift), shift: shift + 7 }
            }
            Self::LongLength { sum, shift } => value(sum + (low_bits << shift)),
            Self::Value(left) => {
                *byte = b'h';
                value(left - 1)
            }
        }
    }
}

impl AsyncRead for AuthorityFix {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(cx, buffer))?;
        self.frames.patch(&mut buffer.filled_mut()[before..]);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for AuthorityFix {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(cx, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(kind: u8, payload: &[u8]) -> Vec<u8> {
        [&(payload.len() as u32).to_be_bytes()[1..], &[kind, 0, 0, 0, 0, 1], payload].concat()
    }

    fn literal(value: &str) -> Vec<u8> {
        let length =
            if value.len() < 127 { vec![value.len() as u8] } else { vec![127, (value.len() - 127) as u8] };
        [b"\x40", NAME, &length, value.as_bytes(), b"\x40\x01x\x01%"].concat()
    }

    /// A client's bytes, with the header in a block that spans two frames, and its look-alike in data.
    fn conversation(authority: &str) -> Vec<u8> {
        let block = literal(authority);
        let frames = [frame(4, b""), frame(HEADERS, &block[..16]), frame(CONTINUATION, &block[16..])];
        [vec![b'P'; PREFACE_BYTES], frames.concat(), frame(0, &literal("a%2Fb"))].concat()
    }

    #[test]
    fn only_the_authority_changes_however_the_reads_are_cut() {
        for authority in ["tmp%2Fherdr.sock".to_owned(), "%2Fa".repeat(50)] {
            for read_size in [1, 2, 7, 9, 33, 4096] {
                let (mut bytes, mut frames) = (conversation(&authority), Frames::new());
                bytes.chunks_mut(read_size).for_each(|read| frames.patch(read));
                assert_eq!(bytes, conversation(&"h".repeat(authority.len())), "{read_size}");
            }
        }
    }
}
