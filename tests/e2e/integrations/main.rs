//! End-to-end tests: integrations.
