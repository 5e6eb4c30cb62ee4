//! What `ssh` is told to connect to.

use std::fmt;
use std::str::FromStr;

use herdr_proto::text::one_line;

use crate::Error;

/// An alias, `user@host` or `ssh://user@host:port`. No part of it can be taken for an option or hold
/// shell syntax, since `ssh` pastes the user and the host into a `ProxyCommand`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination(String);

impl Destination {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Destination {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let uri = text.strip_prefix("ssh://");
        // In a URI, `ssh` would decode `%`; elsewhere it is an IPv6 zone.
        let symbols: &[u8] = if uri.is_some() { b"._-+:[]" } else { b"._-+:%" };
        let is_plain = |part: &str| {
            !part.is_empty()
                && !part.trim_start_matches('[').starts_with('-')
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || symbols.contains(&byte))
        };
        if text.len() <= 255 && uri.unwrap_or(text).split('@').all(is_plain) {
            return Ok(Self(text.to_owned()));
        }
        let forms = "use an SSH alias, user@host or ssh://user@host:port";
        Err(Error::invalid("invalid_host", format!("invalid host '{}': {forms}", one_line(text, 80))))
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_that_ssh_takes_are_accepted() {
        for text in
            ["box", "me@box.example", "me@corp@box", "ssh://me@box:2222", "ssh://[::1]:22", "fe80::1%eth0"]
        {
            assert_eq!(text.parse::<Destination>().unwrap().as_str(), text);
        }
    }

    #[test]
    fn options_and_shell_syntax_are_refused() {
        for text in [
            "",
            "-v",
            "me@-v",
            "ssh://-v",
            "ssh://[-v]",
            "ssh://%2dv@box",
            "me@",
            "a b",
            "a;b",
            "$(a)",
            "a\nb",
        ] {
            assert_eq!(text.parse::<Destination>().unwrap_err().code, "invalid_host", "{text:?}");
        }
    }
}
