//! `box/w1:p2`: a target on a saved host. No id or agent name has a slash of its own.

use clap::ArgMatches;
use herdr_sdk::{Host, LOCAL, Session, fleet};
use serde_json::Value;

use crate::output::{Failure, Outcome};

/// Whether an argument or a field with this name holds ids or agent names.
fn is_target(name: &str) -> bool {
    let mut words =
        name.rsplit(['-', '_']).skip_while(|word| word.eq_ignore_ascii_case("id") || *word == "ids");
    let last = words.next().unwrap_or_default();
    ["target", "pane", "tab", "workspace", "terminal"].iter().any(|kind| kind.eq_ignore_ascii_case(last))
}

/// The value of the argument `name`, as its own server knows it.
pub fn without_prefix<'a>(name: &str, value: &'a str) -> &'a str {
    value.split_once('/').filter(|_| is_target(name)).map_or(value, |(_, target)| target)
}

/// The hosts that a command's targets name, each once.
pub fn prefixes(matches: &ArgMatches) -> Vec<&str> {
    let targets = matches.ids().filter(|id| is_target(id.as_str()));
    let values = targets.flat_map(|id| matches.get_raw(id.as_str()).into_iter().flatten());
    let mut hosts: Vec<_> = values.filter_map(|value| Some(value.to_str()?.split_once('/')?.0)).collect();
    hosts.sort_unstable();
    hosts.dedup();
    hosts
}

/// A prefix is only ever a saved host's name, so a slip cannot become a connection to a stranger.
pub fn prefixed_host(name: &str, local_session: Option<&str>) -> Outcome<Host> {
    match name {
        LOCAL => Session::resolve(local_session).map(Host::local).map_err(Failure::usage),
        _ => Ok(fleet::find(name)?),
    }
}

/// Prefixes every id in a result, so that a script that passes one on stays on the same host.
pub fn qualify(value: &mut Value, host: &str) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| qualify(item, host)),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::String(id) if name.ends_with("_id") && is_target(name) => {
                        *id = format!("{host}/{id}")
                    }
                    // Their keys are the user's.
                    _ if name == "tokens" || name == "env" => {}
                    _ => qualify(field, host),
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_targets_lose_a_prefix() {
        for name in ["TARGET", "PANE_ID", "target-pane", "workspace", "workspace_ids"] {
            assert_eq!(without_prefix(name, "box/w1"), "w1", "{name}");
        }
        for name in ["branch", "cwd", "tab-label", "TEXT", "request-id"] {
            assert_eq!(without_prefix(name, "box/w1"), "box/w1", "{name}");
        }
    }

    #[test]
    fn only_ids_gain_one() {
        let mut result = json!({"panes": [{"pane_id": "w1:p1", "label": "a", "tokens": {"tab_id": "x"}}]});
        qualify(&mut result, "box");
        assert_eq!(
            result,
            json!({"panes": [{"pane_id": "box/w1:p1", "label": "a", "tokens": {"tab_id": "x"}}]})
        );
    }
}
