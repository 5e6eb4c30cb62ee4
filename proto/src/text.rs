//! Keeps users' and programs' text as text.

/// One line that is safe to show anywhere: runs of white space become one space, control and
/// direction-changing characters go, and at most `max_chars` characters remain.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let mut shown = String::new();
    let (mut length, mut gap) = (0, false);
    for c in text.chars() {
        if c.is_whitespace() {
            gap = length > 0;
        } else if !is_unsafe(c) {
            length += 1 + usize::from(gap);
            if length > max_chars {
                break;
            }
            shown.extend(std::mem::take(&mut gap).then_some(' '));
            shown.push(c);
        }
    }
    shown
}

/// Whether a terminal would act on the character, or reorder its neighbours because of it.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Whether it is a lower-case letter, then up to 31 of `a-z0-9_-`.
pub fn is_agent_name(name: &str) -> bool {
    let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-');
    name.len() <= 32 && name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use super::one_line;

    #[test]
    fn escapes_and_newlines_do_not_survive() {
        assert_eq!(one_line("  a\x1b]0;b\x07\r\n\tc\u{202e}d ", 80), "a]0;b cd");
    }

    #[test]
    fn the_cut_counts_characters_and_leaves_no_trailing_space() {
        assert_eq!(one_line("日本語 x", 4), "日本語");
    }
}
