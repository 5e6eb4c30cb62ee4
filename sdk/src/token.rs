//! The secret that guards a loopback TCP port, which every user of a machine can reach.

use sha2::{Digest, Sha256};
use tonic::Code;

use crate::{Error, Result};

pub(crate) const HEADER: &str = "authorization";

pub struct Token(String);

impl Token {
    pub fn generate() -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| Error::failed("open_tcp_failed", error))?;
        Ok(Self(crate::paths::hex(&bytes)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Fails with `unauthenticated` unless the request bears this token, which it then loses.
    pub fn check(&self, headers: &mut http::HeaderMap) -> Result<()> {
        let header = headers.remove(HEADER);
        let stated = header.as_ref().and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
        // How long two digests take to compare says nothing about the token.
        if stated.map(Sha256::digest) == Some(Sha256::digest(&self.0)) {
            return Ok(());
        }
        Err(Error::new(
            Code::Unauthenticated,
            "unauthenticated",
            "this port needs `authorization: Bearer <token>`",
        ))
    }
}
