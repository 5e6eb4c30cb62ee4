//! Messages with descriptors over a Unix stream socket. Neither end can make the other block.
//!
//! A frame is a four-byte length and then JSON. Its descriptors travel with its first byte.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, recvmsg,
    sendmsg,
};

use crate::wire::Message;

const HEADER: usize = 4;
const MAX_BODY: usize = 16 << 20;
const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(8));

/// Shared, so that queueing a descriptor needs no free one.
pub type SharedFd = Arc<dyn AsFd + Send + Sync>;

/// A message and its descriptors. Some are missing if this process has run out of them.
pub type Received = (Message, Vec<OwnedFd>);

struct Frame {
    bytes: Vec<u8>,
    sent: usize,
    fds: Vec<SharedFd>,
}

pub struct Channel {
    socket: UnixStream,
    outbox: VecDeque<Frame>,
    partial: Vec<u8>,
    partial_fds: Vec<OwnedFd>,
}

impl Channel {
    pub fn new(socket: UnixStream) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { socket, outbox: VecDeque::new(), partial: Vec::new(), partial_fds: Vec::new() })
    }

    /// Queues a message and sends what it can. A dead peer shows in [`Self::receive`], not here.
    pub fn send(&mut self, message: &Message, fds: Vec<SharedFd>) -> io::Result<()> {
        let body = serde_json::to_vec(message)?;
        if body.len() > MAX_BODY {
            return Err(Errno::TOOBIG.into());
        }
        let bytes = [&(body.len() as u32).to_le_bytes(), &body[..]].concat();
        self.outbox.push_back(Frame { bytes, sent: 0, fds });
        self.flush();
        Ok(())
    }

    pub fn has_unsent(&self) -> bool {
        !self.outbox.is_empty()
    }

    pub fn flush(&mut self) {
        while let Some(frame) = self.outbox.front_mut() {
            let fds: Vec<BorrowedFd> = frame.fds.iter().map(|fd| fd.as_fd()).collect();
            let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
            let mut control = SendAncillaryBuffer::new(&mut space);
            if !fds.is_empty() {
                control.push(SendAncillaryMessage::ScmRights(&fds));
            }
            let rest = [IoSlice::new(&frame.bytes[frame.sent..])];
            match sendmsg(&self.socket, &rest, &mut control, SendFlags::empty()) {
                Ok(count) => frame.sent += count,
                Err(Errno::INTR) => continue,
                Err(Errno::PIPE | Errno::CONNRESET) => return self.outbox.clear(),
                Err(_) => return,
            }
            frame.fds.clear();
            if frame.sent == frame.bytes.len() {
                self.outbox.pop_front();
            }
        }
    }

    /// The next message: `WouldBlock` until it is whole, and any other error once the peer is gone.
    pub fn receive(&mut self) -> io::Result<Received> {
        self.fill(HEADER)?;
        let length = self.partial.first_chunk().map_or(0, |&header| u32::from_le_bytes(header) as usize);
        if length > MAX_BODY {
            return Err(ErrorKind::InvalidData.into());
        }
        self.fill(HEADER + length)?;
        let message = serde_json::from_slice(&std::mem::take(&mut self.partial)[HEADER..])?;
        Ok((message, std::mem::take(&mut self.partial_fds)))
    }

    /// Blocks until the next message is here, sending queued ones meanwhile.
    pub fn wait(&mut self) -> io::Result<Received> {
        loop {
            self.flush();
            match self.receive() {
                Err(error) if error.kind() == ErrorKind::WouldBlock => sleep(&mut [self.poll_fd()], None)?,
                received => return received,
            }
        }
    }

    pub fn poll_fd(&self) -> PollFd<'_> {
        let unsent = if self.has_unsent() { PollFlags::OUT } else { PollFlags::empty() };
        PollFd::new(&self.socket, PollFlags::IN | unsent)
    }

    /// Never reads past the frame, so descriptors cannot be credited to the wrong message.
    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        while self.partial.len() < wanted {
            let mut chunk = [0; 8192];
            let room = chunk.len().min(wanted - self.partial.len());
            let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
            let mut control = RecvAncillaryBuffer::new(&mut space);
            let target = &mut [IoSliceMut::new(&mut chunk[..room])];
            let count = match recvmsg(&self.socket, target, &mut control, herdr_os::receive_flags()) {
                Ok(received) if received.bytes == 0 => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(received) => received.bytes,
                Err(Errno::INTR) => continue,
                Err(error) => return Err(error.into()),
            };
            self.partial.extend_from_slice(&chunk[..count]);
            for message in control.drain() {
                if let RecvAncillaryMessage::ScmRights(fds) = message {
                    self.partial_fds.extend(fds.filter(|fd| fcntl_setfd(fd, FdFlags::CLOEXEC).is_ok()));
                }
            }
        }
        Ok(())
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

/// Returns when a descriptor is ready, a signal arrives or the deadline passes.
pub fn sleep(fds: &mut [PollFd], deadline: Option<Instant>) -> io::Result<()> {
    let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
    match poll(fds, left.and_then(|left| Timespec::try_from(left).ok()).as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[test]
    fn messages_past_the_socket_buffer_arrive_whole_with_their_own_descriptors() {
        let (near, far) = UnixStream::pair().unwrap();
        let (mut near, mut far) = (Channel::new(near).unwrap(), Channel::new(far).unwrap());
        let fd: SharedFd = Arc::new(herdr_os::shared_memory().unwrap());
        for n in 0..30 {
            near.send(&Message::Close { terminal_id: "x".repeat(n * 9000) }, vec![fd.clone(); n % 3])
                .unwrap();
        }
        assert!(near.has_unsent());

        let mut n = 0;
        while n < 30 {
            near.flush();
            if let Ok((Message::Close { terminal_id }, fds)) = far.receive() {
                assert_eq!((terminal_id.len(), fds.len()), (n * 9000, n % 3));
                n += 1;
            }
        }
        drop(near);
        assert_eq!(far.receive().unwrap_err().kind(), ErrorKind::UnexpectedEof);
    }

    #[test]
    fn a_newer_peers_messages_and_fields_are_ignored() {
        let parse = |json| serde_json::from_str::<Message>(json).unwrap();
        assert_matches!(parse(r#"{"type":"later","x":1}"#), Message::Unknown);
        assert_matches!(parse(r#"{"type":"close","terminal_id":"t","x":1}"#), Message::Close { .. });
    }
}
