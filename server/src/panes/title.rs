//! Terminal titles, which agents animate.

use crate::hub::Hub;
use crate::mux::TerminalId;

/// The title less one leading spinner glyph.
pub fn without_spinner(title: &str) -> &str {
    let is_glyph = |c| matches!(c, '\u{2800}'..='\u{28ff}' | '◐'..='◓') || "✳✢✶✻✽✦◇·*".contains(c);
    let rest = title.strip_prefix(is_glyph).map(|rest| rest.trim_start_matches(['\u{fe0e}', '\u{fe0f}']));
    rest.filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace)).unwrap_or(title).trim()
}

/// Takes a pane's new title. Only a change of its words is an event.
pub fn set(hub: &Hub, terminal: TerminalId, title: String) {
    hub.observe(|mux| {
        let Some(pane) = mux.tree.pane_mut_quietly(terminal) else { return };
        let new_words = without_spinner(&pane.title) != without_spinner(&title);
        pane.title = title;
        if new_words {
            mux.tree[terminal].revision += 1;
        }
    });
}

#[cfg(test)]
mod tests {
    use super::without_spinner;

    #[test]
    fn only_a_glyph_that_stands_alone_is_a_spinner() {
        let titles = ["⠋ codex", "◐\u{fe0e} Qwen  ", "*scratch*", "✳ ✳ twice", "⠋"];
        assert_eq!(titles.map(without_spinner), ["codex", "Qwen", "*scratch*", "✳ twice", ""]);
    }
}
