//! The Rust client for Herdr: where a session's files are, what the config says, and connections to
//! servers on this machine or over SSH.
//!
//! It holds no session state of its own and draws nothing. That is left to the server and the clients.

mod client;
pub mod config;
pub mod events;
pub mod files;
pub mod fleet;
mod forward;
mod host;
mod launch;
mod mirror;
pub mod paths;
mod proxy;
pub mod ssh;
mod token;

pub use client::{Client, Transport};
pub use forward::Forward;
pub use herdr_proto::{self as proto, Error, Result, v1};
pub use host::{Backoff, Host, LOCAL, can_pass};
pub use mirror::Mirror;
pub use paths::Session;
pub use token::Token;
