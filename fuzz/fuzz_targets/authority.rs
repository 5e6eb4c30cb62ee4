//! The `:authority` fix only ever overwrites bytes, and does the same however the reads are cut.

#![no_main]

#[allow(dead_code)]
#[path = "../../server/src/listen/authority.rs"]
mod authority;

use authority::AuthorityFix;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

async fn fixed(bytes: &[u8], read_size: usize) -> Vec<u8> {
    let (mut client, server) = UnixStream::pair().unwrap();
    client.write_all(bytes).await.unwrap();
    let (mut fix, mut read) = (AuthorityFix::new(server), vec![0; bytes.len()]);
    for chunk in read.chunks_mut(read_size) {
        fix.read_exact(chunk).await.unwrap();
    }
    read
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // More would not fit the socket before anyone reads.
    let Some((&cut, frames)) = input.split_first().filter(|_| input.len() <= 4096) else { return };
    let bytes = [b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", frames].concat();
    tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap().block_on(async {
        let whole = fixed(&bytes, bytes.len()).await;
        assert_eq!(fixed(&bytes, usize::from(cut) + 1).await, whole);
        assert!(whole.iter().zip(&bytes).all(|(now, was)| now == was || *now == b'h'));
    });
});
