//! An agent's state, turns and replies, from evidence and time.
