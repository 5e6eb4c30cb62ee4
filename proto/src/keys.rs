//! Key names, as `send-keys` and key bindings spell them.
