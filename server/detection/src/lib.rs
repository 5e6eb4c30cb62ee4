//! Which agent a process is, and what its screen shows.
