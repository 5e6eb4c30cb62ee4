//! Public ids: `w1`, `w1:t2`, `w1:pA`, `term_5f3a`.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Bijective base 32, without the letters that look like digits.
const DIGITS: &[u8; 32] = b"123456789ABCDEFGHJKMNPQRSTVWXYZ0";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WorkspaceId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TabId {
    pub workspace: WorkspaceId,
    pub number: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PaneId {
    pub workspace: WorkspaceId,
    pub number: u64,
}

/// What a pane is known by inside the server, since its [`PaneId`] changes with its workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TerminalId(pub u64);

impl WorkspaceId {
    pub fn first_ids(self) -> (TabId, PaneId) {
        (TabId { workspace: self, number: 1 }, PaneId { workspace: self, number: 1 })
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed id")]
pub struct MalformedId;

struct Counter(u64);

impl Display for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(below) = self.0.checked_sub(1) else { return Ok(()) };
        write!(f, "{}{}", Counter(below / 32), char::from(DIGITS[(below % 32) as usize]))
    }
}

fn parse_counter(text: &str) -> Result<u64, MalformedId> {
    let value = text.bytes().try_fold(0u64, |value, byte| {
        let digit = DIGITS.iter().position(|&digit| digit == byte)?;
        value.checked_mul(32)?.checked_add(digit as u64 + 1)
    });
    value.filter(|&value| value > 0).ok_or(MalformedId)
}

fn parse_child(text: &str, separator: &str) -> Result<(WorkspaceId, u64), MalformedId> {
    let (workspace, counter) = text.split_once(separator).ok_or(MalformedId)?;
    Ok((workspace.parse()?, parse_counter(counter)?))
}

/// Gives an id its text form, which is also how it is stored.
macro_rules! spelled {
    ($type:ty, |$id:ident| ($($shown:tt)*), |$text:ident| $parsed:expr) => {
        impl Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let $id = self;
                write!(f, $($shown)*)
            }
        }

        impl FromStr for $type {
            type Err = MalformedId;

            fn from_str($text: &str) -> Result<Self, MalformedId> {
                $parsed
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

spelled!(WorkspaceId, |id| ("w{}", Counter(id.0)), |text| {
    parse_counter(text.strip_prefix('w').ok_or(MalformedId)?).map(Self)
});
spelled!(TabId, |id| ("{}:t{}", id.workspace, Counter(id.number)), |text| {
    parse_child(text, ":t").map(|(workspace, number)| Self { workspace, number })
});
spelled!(PaneId, |id| ("{}:p{}", id.workspace, Counter(id.number)), |text| {
    parse_child(text, ":p").map(|(workspace, number)| Self { workspace, number })
});
spelled!(TerminalId, |id| ("term_{:x}", id.0), |text| {
    let digits = text.strip_prefix("term_").ok_or(MalformedId)?;
    u64::from_str_radix(digits, 16).map(Self).map_err(|_| MalformedId)
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_are_bijective_base_32() {
        let shown = [1, 10, 31, 32, 33].map(|number| WorkspaceId(number).to_string());
        assert_eq!(shown, ["w1", "wA", "wZ", "w0", "w11"]);
    }

    #[test]
    fn other_spellings_are_malformed() {
        for text in ["", "w", "w_2", "1-10", "w1:2", "w1:pa", "w1:p", "w1:pZZZZZZZZZZZZZZZ"] {
            assert_eq!(text.parse::<PaneId>(), Err(MalformedId), "{text}");
        }
    }

    #[test]
    fn every_id_reads_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let id = PaneId { workspace: WorkspaceId(random.u64(1..2000)), number: random.u64(1..) };
            assert_eq!(id.to_string().parse(), Ok(id));
        }
    }
}
