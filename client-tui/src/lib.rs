//! The Herdr terminal interface.
