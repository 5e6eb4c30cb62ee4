//! The secret that guards a loopback TCP port, which every user of a machine can reach.
//!
//! It works both ways. A client shows it with every call. But once a server has gone, anyone can listen
//! on its port, so first the server proves that it has the token, by signing a number of the client's.

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tonic::metadata::BinaryMetadataValue;
use tonic::{Code, Request, Status};

use crate::v1::PingRequest;
use crate::{Client, Error, Result};

pub(crate) const HEADER: &str = "authorization";
const CHALLENGE_KEY: &str = "herdr-challenge-bin";
const PROOF_KEY: &str = "herdr-proof-bin";

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Token(String);

/// What came of challenging whoever listens on a port.
pub(crate) enum Listener {
    Proven,
    Stranger,
    Absent,
}

impl Token {
    pub fn generate() -> Result<Self> {
        Ok(Self(hex::encode(random()?)))
    }

    pub(crate) fn from_far_server(token: String) -> Self {
        Self(token)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Refuses with `unauthenticated` unless the request bears this token, which it then loses. The
    /// refusal answers the request's challenge, if it has one.
    pub fn check(&self, headers: &mut http::HeaderMap) -> Result<(), Status> {
        let header = headers.remove(HEADER);
        let stated = header.as_ref().and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
        // How long two digests take to compare says nothing about the token.
        if stated.map(Sha256::digest) == Some(Sha256::digest(&self.0)) {
            return Ok(());
        }
        let message = "this port needs `authorization: Bearer <token>`";
        let mut refusal = Status::from(Error::new(Code::Unauthenticated, "unauthenticated", message));
        if let Some(challenge) = headers.get(CHALLENGE_KEY) {
            let proof = self.signer(challenge.as_bytes()).finalize().into_bytes();
            refusal.metadata_mut().insert_bin(PROOF_KEY, BinaryMetadataValue::from_bytes(&proof));
        }
        Err(refusal)
    }

    /// Finds out whether the other end of a connection has this token, without giving it away.
    pub(crate) async fn challenge(&self, client: &Client) -> Result<Listener> {
        let challenge = BinaryMetadataValue::from_bytes(&random()?);
        let expected = self.signer(challenge.as_encoded_bytes());
        let mut request = Request::new(PingRequest {});
        request.metadata_mut().insert_bin(CHALLENGE_KEY, challenge);
        // A stranger is not let send an answer of any size.
        let Err(refusal) = client.server().max_decoding_message_size(0).ping(request).await else {
            return Ok(Listener::Stranger);
        };
        let proof = refusal.metadata().get_bin(PROOF_KEY).and_then(|proof| proof.to_bytes().ok());
        Ok(match proof {
            Some(proof) if expected.verify_slice(&proof).is_ok() => Listener::Proven,
            _ if crate::can_pass(&refusal.into()) => Listener::Absent,
            _ => Listener::Stranger,
        })
    }

    fn signer(&self, challenge: &[u8]) -> Hmac<Sha256> {
        let signer = Hmac::<Sha256>::new_from_slice(self.0.as_bytes());
        signer.expect("HMAC takes a key of any length").chain_update(challenge)
    }
}

fn random() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| Error::failed("open_tcp_failed", error))?;
    Ok(bytes)
}
