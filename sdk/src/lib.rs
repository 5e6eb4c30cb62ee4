//! The Rust client for Herdr.
