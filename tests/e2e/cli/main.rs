//! The command line, against a real server.

mod calls;
mod offline;
mod sessions;
