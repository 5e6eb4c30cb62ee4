//! The process that owns pane processes and outlives the server.
//!
//! [`run`] is the keeper: it holds the session's lock and socket, starts and reaps pane processes, keeps
//! a copy of each PTY master, and restarts the server when that dies. [`Keeper`] is the server's end.
//!
//! The keeper never reads a pane's output, and leaves layout, ids and saved state to the server.

mod channel;
mod claim;
mod launch;
mod link;
mod panes;
mod servers;
mod supervisor;
mod wire;

pub use channel::SharedFd;
pub use claim::is_claimed;
pub use link::{Inherited, Keeper, KeptPane};
pub use supervisor::{KeeperOptions, run};
pub use wire::{Exit, Spawn};
