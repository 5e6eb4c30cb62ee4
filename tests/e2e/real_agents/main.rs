//! End-to-end tests: real agents.
