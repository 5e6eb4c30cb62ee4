//! Lines in and out of one connection, and noticing when the client has gone.

use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::time::Duration;

use herdr_proto::{Error, Result};
use serde_json::Value;
use tokio::io::Interest;
use tokio::net::UnixStream;
use tokio::time::timeout;

const MAX_LINE_BYTES: usize = 1 << 20;

/// To a quick reader, one write could otherwise go on for as long as the line does.
const MAX_WRITE_BYTES: usize = 256 << 10;

/// How long a request's line may take, from its first byte.
const READ_PATIENCE: Duration = Duration::from_secs(5);

pub struct Connection {
    stream: UnixStream,
}

impl Connection {
    pub fn new(stream: UnixStream) -> Self {
        Self { stream }
    }

    /// The first line, unless it is blank. The end of the input ends it too.
    pub async fn read_line(&self) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        let reading = async {
            let mut chunk = vec![0; 8192];
            loop {
                let count = self.read(&mut chunk).await.unwrap_or(0);
                let end = chunk[..count].iter().position(|&byte| byte == b'\n');
                line.extend(&chunk[..end.unwrap_or(count)]);
                if line.len() > MAX_LINE_BYTES {
                    return Err(Error::limit("a request's line can have 1 MiB; gRPC takes larger requests"));
                } else if count == 0 || end.is_some() {
                    return Ok(());
                }
            }
        };
        let late = |_| Error::timeout(format!("a request must end with a newline within {READ_PATIENCE:?}"));
        timeout(READ_PATIENCE, reading).await.map_err(late)??;
        let text = line.trim_prefix("\u{feff}".as_bytes()).trim_ascii();
        Ok((!text.is_empty()).then(|| text.to_vec()))
    }

    pub async fn send(&self, value: &Value) -> Result<()> {
        self.send_line(&line(value)).await
    }

    /// Waits for a slow reader. Streams produce nothing meanwhile, so that costs no memory.
    pub async fn send_line(&self, mut rest: &[u8]) -> Result<()> {
        while !rest.is_empty() {
            self.stream.writable().await.map_err(gone)?;
            match self.stream.try_write(&rest[..rest.len().min(MAX_WRITE_BYTES)]) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                written => rest = &rest[written.map_err(gone)?..],
            }
            if !rest.is_empty() {
                tokio::task::yield_now().await;
            }
        }
        // A burst of events to a quick reader must not keep the panes waiting.
        tokio::task::consume_budget().await;
        Ok(())
    }

    /// Drops the work if the client hangs up first.
    pub async fn while_open(&self, work: impl Future<Output = Result<()>>) -> Result<()> {
        tokio::select! {
            biased;
            outcome = work => outcome,
            _ = self.hung_up() => Ok(()),
        }
    }

    /// The end of the input is not enough: `nc` and `socat` shut their sending side and go on reading.
    async fn hung_up(&self) -> io::Result<()> {
        while self.read(&mut [0; 512]).await? > 0 {}
        // A registration of its own, because this forgets that the socket is writable.
        let watcher = UnixStream::from_std(self.stream.as_fd().try_clone_to_owned()?.into())?;
        while !watcher.ready(Interest::WRITABLE).await?.is_write_closed() {
            _ = watcher.try_io(Interest::WRITABLE, || Err::<(), _>(ErrorKind::WouldBlock.into()));
        }
        Ok(())
    }

    async fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.async_io(Interest::READABLE, || Ok(rustix::io::read(&self.stream, &mut *buffer)?)).await
    }
}

pub fn line(value: &Value) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("a value is valid JSON");
    line.push(b'\n');
    line
}

fn gone(cause: impl std::fmt::Display) -> Error {
    Error::unavailable(format!("cannot answer: {cause}"))
}
