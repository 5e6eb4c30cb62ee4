//! The outer window's title.

use std::sync::LazyLock;

use crate::context::Context;
use crate::fleet::Server;

/// `None` leaves the title alone.
pub fn window_title(cx: &Context) -> Option<String> {
    let (server, template) = (cx.fleet.shown(), &cx.prefs.config.ui.window_title);
    if server.title.is_some() || template.is_empty() {
        return server.title.clone().or_else(|| cx.outer.has_title().then(String::new));
    }
    let here = cx.fleet.here()?;
    let pane = server.pane(&here.spot)?;
    Some(expand(template, |name| {
        Some(match name {
            "hostname" => hostname(server),
            "workspace" => cx.fleet.workspace_label(&here),
            "tab" => server.tab(&here.spot).map_or("", |tab| &tab.label),
            "pane" => pane.label.as_deref().unwrap_or(""),
            "terminal_title" => pane.terminal_title_stripped.as_deref().unwrap_or(""),
            _ => return None,
        })
    }))
}

/// The name of the machine that a server is on.
pub fn hostname(server: &Server) -> &str {
    static OURS: LazyLock<String> =
        LazyLock::new(|| rustix::system::uname().nodename().to_string_lossy().into());
    if server.remote { &server.name } else { OURS.split('.').next().unwrap_or_default() }
}

/// Replaces each `{name}` that has a value, and each doubled brace with one.
fn expand<'a>(template: &str, value: impl Fn(&str) -> Option<&'a str>) -> String {
    let (mut title, mut rest) = (String::new(), template);
    while let Some(start) = rest.find(['{', '}']) {
        let (brace, after) = rest[start..].split_at(1);
        title.push_str(&rest[..start]);
        let known = after
            .split_once('}')
            .filter(|_| brace == "{")
            .and_then(|(name, tail)| Some((value(name)?, tail)));
        let (text, tail) = known.unwrap_or((brace, after.trim_prefix(brace)));
        title.push_str(text);
        rest = tail;
    }
    title + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_are_not_expanded_again() {
        let title = super::expand("{{a}} {a} {b} {", |name| (name == "a").then_some("{a}}"));
        assert_eq!(title, "{a} {a}} {b} {");
    }
}
