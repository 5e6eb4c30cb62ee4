//! The `herdr.v1` contract: messages, stubs and their JSON form.
//!
//! It holds what both ends must agree on. Sockets, files and clocks belong to the other crates.

mod error;
pub mod json;
pub mod keys;
pub mod schema;
pub mod style;
pub mod text;
pub mod width;

pub use error::{Error, Result};

#[allow(clippy::large_enum_variant)]
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/herdr.v1.rs"));
}

/// The encoded `FileDescriptorSet`, with comments and options.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What `ping` tells JSON-lines clients, which compare it with their own.
pub const PROTOCOL: u32 = 20;

/// The largest request that a server accepts.
pub const MAX_REQUEST_BYTES: usize = 64 << 20;

/// Request metadata: the pane that the caller runs in.
pub const PANE_ID_KEY: &str = "herdr-pane-id";

/// Request metadata: the attached client whose view the call acts on.
pub const VIEWER_ID_KEY: &str = "herdr-viewer-id";
