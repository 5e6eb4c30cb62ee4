//! End-to-end tests: resilience.
