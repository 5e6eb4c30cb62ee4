//! End-to-end tests, the mock model and the benchmark.

pub mod mock_model;
mod output;
mod pty;
pub mod real_agents;
mod session;
mod tui;
mod wait;

pub use output::Output;
pub use pty::OnPty;
pub use session::{Session, binary};
pub use tui::{Cell, Tui};
pub use wait::{PATIENCE, eventually, within};
