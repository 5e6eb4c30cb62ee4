//! End-to-end tests: json lines.
