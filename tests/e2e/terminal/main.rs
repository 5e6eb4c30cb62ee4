//! End-to-end tests: terminal.
