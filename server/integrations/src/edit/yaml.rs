//! Adds a name to a list in a YAML file, and takes it out again.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{Flaw, Splice, apply, cut, indent_at, insertion, line_end, line_start};

const MAX_DEPTH: usize = 100;

enum Shape {
    Null,
    Text(String),
    Alias,
    List(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>),
}

struct Node {
    shape: Shape,
    span: Range<usize>,
    /// Written between brackets or braces.
    flow: bool,
}

impl Node {
    fn is(&self, name: &str) -> bool {
        matches!(&self.shape, Shape::Text(text) if text == name)
    }

    fn children(&self) -> &[Node] {
        match &self.shape {
            Shape::List(children) | Shape::Map(children) => children,
            _ => &[],
        }
    }

    fn lists(&self, name: &str) -> bool {
        matches!(&self.shape, Shape::List(items) if items.iter().any(|item| item.is(name)))
    }

    /// The key and value of each step towards `keys`, for as long as there are maps that hold them.
    fn trail(&self, keys: &[&str]) -> Vec<(&Node, &Node)> {
        let (mut trail, mut node) = (Vec::new(), self);
        for key in keys {
            let Shape::Map(children) = &node.shape else { break };
            let Some([key, value]) = children.as_chunks::<2>().0.iter().rfind(|[name, _]| name.is(key))
            else {
                break;
            };
            trail.push((key, value));
            node = value;
        }
        trail
    }
}

/// The first document, or a null if there is none.
fn parse(text: &str) -> Result<Node, Flaw> {
    // The parser counts characters.
    let offsets: Vec<_> = text.char_indices().map(|(offset, _)| offset).collect();
    let offset = |index| offsets.get(index).copied().unwrap_or(text.len());
    let (mut open, mut root) = (Vec::<Node>::new(), None);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| Flaw {
            line: error.marker().line(),
            cause: format!("invalid YAML: {}", error.info()),
        })?;
        let span = offset(span.start.index())..offset(span.end.index());
        let bracket = text.get(span.clone()).is_some_and(|token| token.starts_with(['[', '{']));
        let node = |shape| Node { shape, span: span.clone(), flow: bracket };
        let done = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err(Flaw::at(text, span.start, format!("nested more than {MAX_DEPTH} levels deep")));
            }
            Event::SequenceStart(..) => {
                open.push(node(Shape::List(Vec::new())));
                continue;
            }
            Event::MappingStart(..) => {
                open.push(node(Shape::Map(Vec::new())));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(mut done) = open.pop() else { continue };
                let last = done.children().last().map(|last| last.span.end);
                done.span.end = if done.flow { span.end } else { last.unwrap_or(span.start) };
                done
            }
            Event::Scalar(value, ScalarStyle::Plain, ..)
                if ["", "~", "null", "Null", "NULL"].contains(&&*value) =>
            {
                let spelled = !value.is_empty() && text[span.start..].starts_with(&*value);
                let after_key =
                    open.last().and_then(|parent| parent.children().last()).map(|key| key.span.end);
                let at = after_key.unwrap_or(span.start);
                Node { shape: Shape::Null, span: if spelled { span } else { at..at }, flow: false }
            }
            Event::Scalar(value, ..) => {
                let mut scalar = node(Shape::Text(value.into()));
                // A block scalar's span takes in the line ends after it.
                scalar.span.end = span.start + text[span].trim_end().len();
                scalar
            }
            Event::Alias(_) => node(Shape::Alias),
            _ => continue,
        };
        match open.last_mut().map(|parent| &mut parent.shape) {
            Some(Shape::List(children) | Shape::Map(children)) => children.push(done),
            _ => root = root.or(Some(done)),
        }
    }
    Ok(root.unwrap_or(Node { shape: Shape::Null, span: text.len()..text.len(), flow: false }))
}

/// Whether `name` is in the list at `keys`, or in a list met on the way there.
pub fn contains(text: &str, keys: &[&str], name: &str) -> Result<bool, Flaw> {
    Ok(parse(text)?.trail(keys).last().is_some_and(|(_, node)| node.lists(name)))
}

/// Makes `contains` true. The keys and the name must need no quotes.
pub fn add(text: &str, keys: &[&str], name: &str) -> Result<String, Flaw> {
    let root = parse(text)?;
    let trail = root.trail(keys);
    let (missing, node) = (&keys[trail.len()..], trail.last().map_or(&root, |(_, node)| node));
    let by_hand = || {
        Flaw::at(
            text,
            node.span.start,
            format!("cannot add {name} to `{}` as it is written here", keys.join(".")),
        )
    };
    let in_flow = |entry: String| match node.children().last() {
        Some(last) => insertion(last.span.end, format!(", {entry}")),
        None => insertion(node.span.start + 1, entry),
    };
    let below = |offset, lines: String| insertion(line_end(text, offset), lines);
    let splices = match (&node.shape, trail.last()) {
        (Shape::List(_), Some(_)) if node.lists(name) => return Ok(text.into()),
        (Shape::List(_), Some(_)) if node.flow => vec![in_flow(name.into())],
        (Shape::List(items), Some(_)) => {
            let indent = indent_at(text, items.first().map_or(node.span.start, |first| first.span.start));
            vec![below(node.span.end, block(indent, &[], name))]
        }
        (Shape::Map(_), _) if !missing.is_empty() && node.flow => {
            let nest = |inner, key: &&str| format!("{{{key}: {inner}}}");
            vec![in_flow(format!(
                "{}: {}",
                missing[0],
                missing[1..].iter().rev().fold(format!("[{name}]"), nest)
            ))]
        }
        (Shape::Map(children), _) if !missing.is_empty() => {
            let indent = indent_at(text, children.first().map_or(node.span.start, |first| first.span.start));
            // A new top-level key goes last; a nested one goes first, where no multi-line value is in the way.
            let anchor = trail.last().map_or(last_line(text), |(key, _)| key.span.end);
            vec![below(anchor, block(indent, missing, name))]
        }
        (Shape::Null, Some((key, _))) => {
            let indent = format!("{}  ", indent_at(text, key.span.start));
            let spelling = text[..node.span.start].trim_end_matches(' ').len()..node.span.end;
            vec![cut(spelling), below(key.span.end, block(&indent, missing, name))]
        }
        (Shape::Null, None) if text.is_empty() => {
            return Ok(format!("{}\n", block("", keys, name).trim_start()));
        }
        (Shape::Null, None) => vec![cut(node.span.clone()), below(last_line(text), block("", keys, name))],
        _ => return Err(by_hand()),
    };
    let edited = apply(text, splices);
    if contains(&edited, keys, name) == Ok(true) { Ok(edited) } else { Err(by_hand()) }
}

/// An offset in the last line of the document.
fn last_line(text: &str) -> usize {
    text.trim_end().strip_suffix("\n...").or(text.strip_suffix('\n')).unwrap_or(text).len()
}

/// Nested keys that end in a list of `name`, each line led by a newline.
fn block(indent: &str, keys: &[&str], name: &str) -> String {
    let lines = keys.iter().map(|key| format!("{key}:")).chain([format!("- {name}")]);
    lines.enumerate().map(|(depth, line)| format!("\n{indent}{}{line}", "  ".repeat(depth))).collect()
}

/// Makes `contains` false, and drops the keys that held nothing else.
pub fn remove(text: &str, keys: &[&str], name: &str) -> Result<String, Flaw> {
    let root = parse(text)?;
    let trail = root.trail(keys);
    let Some(&(_, list)) = trail.last().filter(|(_, node)| node.lists(name)) else { return Ok(text.into()) };
    let items = list.children();
    let mut cuts = Vec::new();
    let mut last_kept = None;
    for item in items {
        if !item.is(name) {
            last_kept = Some(item.span.end);
        } else if list.flow {
            cuts.extend(cut_flow_item(text, item, last_kept));
        } else {
            cuts.push(cut_line(text, item.span.start));
        }
    }
    if !list.flow && last_kept.is_none() {
        for (depth, (key, _)) in trail.iter().enumerate().rev() {
            if text[key.span.end..line_end(text, key.span.end)].trim() != ":" {
                break;
            }
            cuts.push(cut_line(text, key.span.start));
            if depth > 0 && trail[depth - 1].1.children().len() > 2 {
                break;
            }
        }
    }
    let opens_file = cuts.iter().any(|(range, _)| range.start == 0) && !text.starts_with('\n');
    let rest = apply(text, cuts);
    let edited = rest.strip_prefix('\n').filter(|_| opens_file).unwrap_or(&rest);
    match contains(edited, keys, name) {
        Ok(false) => Ok(edited.into()),
        _ => Err(Flaw::at(
            text,
            list.span.start,
            format!("cannot take {name} out of the list as it is written here"),
        )),
    }
}

fn cut_line(text: &str, offset: usize) -> Splice {
    cut(line_start(text, offset).saturating_sub(1)..line_end(text, offset))
}

/// Cuts an item with the comma that follows it, or else the one after the last item that stays.
fn cut_flow_item(text: &str, item: &Node, last_kept: Option<usize>) -> Vec<Splice> {
    let comma_after = |end: usize| {
        let rest = text[end..].trim_start().strip_prefix(',')?;
        Some(cut(end..text.len() - rest.trim_start_matches(' ').len()))
    };
    let comma = comma_after(item.span.end).or_else(|| comma_after(last_kept?));
    [Some(cut(item.span.clone())), comma].into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: &[&str] = &["plugins", "enabled"];

    #[test]
    fn each_spelling_gains_the_name_and_loses_it_again() {
        for (before, after) in [
            ("", "plugins:\n  enabled:\n    - x\n"),
            ("# é\n", "# é\nplugins:\n  enabled:\n    - x\n"),
            ("a: |\n  é\n", "a: |\n  é\nplugins:\n  enabled:\n    - x\n"),
            ("---\na: 1\n...\n", "---\na: 1\nplugins:\n  enabled:\n    - x\n...\n"),
            ("a: 1", "a: 1\nplugins:\n  enabled:\n    - x"),
            ("plugins: # é\nb: 1\n", "plugins: # é\n  enabled:\n    - x\nb: 1\n"),
            ("plugins:\n    off: [y]\n", "plugins:\n    enabled:\n      - x\n    off: [y]\n"),
            ("plugins:\n  enabled: [] # no\n", "plugins:\n  enabled: [x] # no\n"),
            ("plugins:\n  enabled: ['é' ] # a\n", "plugins:\n  enabled: ['é', x ] # a\n"),
            ("plugins: {enabled: [a,\n  \"b\", # c\n ]}\n", "plugins: {enabled: [a,\n  \"b\", x, # c\n ]}\n"),
            (
                "plugins:\n  enabled:\n  - \"a\" # b\n\nc: 1\n",
                "plugins:\n  enabled:\n  - \"a\" # b\n  - x\n\nc: 1\n",
            ),
            ("plugins: ['it''s' ] # a\n", "plugins: ['it''s', x ] # a\n"),
            ("plugins: [\"a\\\"b\" # c\n ]\n", "plugins: [\"a\\\"b\", x # c\n ]\n"),
            ("plugins: [[a] # b\n ]\n", "plugins: [[a], x # b\n ]\n"),
            ("plugins:\n- |\n  a\n\nb: 1\n", "plugins:\n- |\n  a\n- x\n\nb: 1\n"),
            ("plugins:\n- a\nb:\n  plugins: [x]\n", "plugins:\n- a\n- x\nb:\n  plugins: [x]\n"),
        ] {
            assert_eq!(add(before, KEYS, "x").as_deref(), Ok(after));
            assert_eq!(add(after, KEYS, "x").as_deref(), Ok(after));
            assert_eq!(remove(after, KEYS, "x").as_deref(), Ok(before));
        }
    }

    #[test]
    fn nulls_and_empty_maps_are_filled_in() {
        assert_eq!(add("plugins: null\n", KEYS, "x").unwrap(), "plugins:\n  enabled:\n    - x\n");
        assert_eq!(add("plugins:\n  enabled: ~\n", KEYS, "x").unwrap(), "plugins:\n  enabled:\n    - x\n");
        assert_eq!(add("plugins: {}\n", KEYS, "x").unwrap(), "plugins: {enabled: [x]}\n");
        assert_eq!(add("{}", KEYS, "x").unwrap(), "{plugins: {enabled: [x]}}");
    }

    #[test]
    fn quoted_and_repeated_names_are_all_removed() {
        assert_eq!(remove("plugins: ['x', a, \"x\"]\n", KEYS, "x").unwrap(), "plugins: [a]\n");
    }

    #[test]
    fn what_is_no_list_is_refused_with_its_line() {
        assert_eq!(add("a: 1\nplugins:\n  enabled: yes\n", KEYS, "x").unwrap_err().line, 3);
        assert_eq!(add("a: &list [b]\nplugins: *list\n", KEYS, "x").unwrap_err().line, 2);
        assert_eq!(add("a: 1\n b: 2\n", KEYS, "x").unwrap_err().line, 2);
    }
}
