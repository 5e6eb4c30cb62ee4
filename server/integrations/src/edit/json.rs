//! Edits JSON that may hold comments and trailing commas, in the file's own layout.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::Value;

use super::{Flaw, Splice, apply, cut, indent_at, insertion};

const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// How far below the root `remove` looks: `hooks`, an event, a group, its `hooks`, a handler.
const SEARCH_DEPTH: usize = 5;

/// What `remove` does with a value.
pub enum Verdict {
    Keep,
    Remove,
    /// Judge its members, and remove it if they all go.
    Prune,
    /// Judge its members, and keep it even if they all go.
    Search,
}

/// The file's value. One that holds only comments or nothing is an empty object.
pub fn value(text: &str) -> Result<Value, Flaw> {
    Ok(Document::parse(text)?.map_or_else(|| serde_json::json!({}), |document| document.root.into()))
}

/// Appends `item`, which is JSON text, to the array at `keys`, creating what is missing.
pub fn append(text: &str, keys: &[&str], item: &str) -> Result<String, Flaw> {
    add(text, keys, item, true)
}

/// Gives the property at `keys` a value, unless it has one.
pub fn set_default(text: &str, keys: &[&str], value: &str) -> Result<String, Flaw> {
    add(text, keys, value, false)
}

fn add(text: &str, keys: &[&str], value: &str, as_item: bool) -> Result<String, Flaw> {
    let Some(document) = Document::parse(text)? else {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        return add(&format!("{text}{gap}{{}}\n"), keys, value, as_item);
    };
    let mut node = &document.root;
    for (depth, key) in keys.iter().enumerate() {
        let Node::Object(object) = node else {
            return Err(Flaw::at(
                text,
                node.start(),
                format!("`{}` must be an object", keys[..depth].join(".")),
            ));
        };
        // Of two properties with one name, the agents read the last.
        let Some(property) = object.properties.iter().rfind(|property| property.name.as_str() == *key) else {
            let leaf = if as_item { format!("[{value}]") } else { value.into() };
            let nest = |inner, key: &&str| format!("{{{}:{inner}}}", Value::from(*key));
            return document.push(node, Some(key), &keys[depth + 1..].iter().rev().fold(leaf, nest));
        };
        node = &property.value;
    }
    match node {
        _ if !as_item => Ok(text.into()),
        Node::Array(_) => document.push(node, None, value),
        _ => Err(Flaw::at(text, node.start(), format!("`{}` must be an array", keys.join(".")))),
    }
}

/// Removes the values that `judge` condemns. It is given the keys that lead to each value, with
/// `[]` for a step into an array.
pub fn remove(text: &str, mut judge: impl FnMut(&[&str], &Value) -> Verdict) -> Result<String, Flaw> {
    let Some(document) = Document::parse(text)? else { return Ok(text.into()) };
    let mut cuts = Vec::new();
    document.sweep(&document.root, &mut Vec::new(), &mut judge, &mut cuts);
    Ok(apply(text, cuts))
}

struct Document<'a> {
    text: &'a str,
    root: Node<'a>,
    /// The offsets of the separating commas, in order.
    commas: Vec<usize>,
}

/// A property or an array item.
struct Member<'a> {
    key: &'a str,
    start: usize,
    value: &'a Node<'a>,
}

fn members<'a>(node: &'a Node<'a>) -> Vec<Member<'a>> {
    match node {
        Node::Object(object) => (object.properties.iter())
            .map(|property| Member {
                key: property.name.as_str(),
                start: property.start(),
                value: &property.value,
            })
            .collect(),
        Node::Array(array) => {
            array.elements.iter().map(|value| Member { key: "[]", start: value.start(), value }).collect()
        }
        _ => Vec::new(),
    }
}

fn parse_any(text: &str) -> Result<Option<Document<'_>>, Flaw> {
    let parsed =
        parse_to_ast(text, &CollectOptions { tokens: true, ..Default::default() }, &DIALECT).map_err(
            |error| Flaw { line: error.line_display(), cause: format!("invalid JSON: {}", error.kind()) },
        )?;
    let tokens = parsed.tokens.unwrap_or_default();
    let commas = tokens.iter().filter(|at| at.token == Token::Comma).map(|at| at.range.start).collect();
    Ok(parsed.value.map(|root| Document { text, root, commas }))
}

impl<'a> Document<'a> {
    fn parse(text: &'a str) -> Result<Option<Self>, Flaw> {
        match parse_any(text)? {
            Some(Self { root, .. }) if root.as_object().is_none() => {
                Err(Flaw::at(text, root.start(), "the file must hold a JSON object"))
            }
            document => Ok(document),
        }
    }

    fn comma_between(&self, start: usize, end: usize) -> Option<usize> {
        self.commas
            .get(self.commas.partition_point(|&comma| comma < start))
            .copied()
            .filter(|&comma| comma < end)
    }

    /// Where the white space in front of `offset` begins.
    fn space_before(&self, offset: usize) -> usize {
        self.text[..offset].trim_end().len()
    }

    /// Adds a last member to an object or array.
    fn push(&self, container: &Node, key: Option<&str>, value: &str) -> Result<String, Flaw> {
        let text = self.text;
        let (close, existing) = (container.end() - 1, members(container));
        let at = self.space_before(close);
        let top = members(&self.root);
        let step = top.first().map(|first| indent_at(text, first.start)).filter(|step| !step.is_empty());
        let step = step.unwrap_or("  ");
        let outer = indent_at(text, container.start());
        // The last member shows the layout, unless a comment after it needs its line to itself.
        let indent = match existing.last() {
            Some(last) if text[self.space_before(last.start)..last.start].contains('\n') => {
                Some(indent_at(text, last.start).to_owned())
            }
            Some(last) if !ends_in_line_comment(&text[last.value.end()..close]) => None,
            None if !top.is_empty() && !text.trim().contains('\n') => None,
            _ => Some(format!("{outer}{step}")),
        };

        let mut member = indent.as_ref().map_or_else(String::new, |indent| format!("\n{indent}"));
        if let Some(key) = key {
            member += &format!("{}:{}", Value::from(key), if indent.is_some() { " " } else { "" });
        }
        member += &match (&indent, parse_any(value)?) {
            (Some(indent), Some(parsed)) => spread(value, &parsed.root, indent, step),
            _ => value.into(),
        };
        let mut splices = Vec::new();
        match existing.last().map(|last| last.value.end()) {
            Some(end) if self.comma_between(end, close).is_some() => member.push(','),
            Some(end) => splices.push(insertion(end, ",")),
            None if indent.is_some() && !text[at..close].contains('\n') => member += &format!("\n{outer}"),
            None => {}
        }
        splices.push(insertion(at, member));
        Ok(apply(text, splices))
    }

    /// Cuts the condemned members of `container`, and says whether that leaves nothing in it, not even a comment.
    fn sweep<'n>(
        &self,
        container: &'n Node<'n>,
        keys: &mut Vec<&'n str>,
        judge: &mut impl FnMut(&[&str], &Value) -> Verdict,
        cuts: &mut Vec<Splice>,
    ) -> bool {
        let members = members(container);
        if members.is_empty() || keys.len() == SEARCH_DEPTH {
            return false;
        }
        let inside = container.start() + 1..container.end() - 1;
        let (mut only_gaps, mut previous_end) = (true, inside.start);
        let (mut any_kept, mut last_kept_comma) = (false, None);
        let is_gap = |between: &str| between.chars().all(|c| c == ',' || c.is_whitespace());
        for (index, member) in members.iter().enumerate() {
            keys.push(member.key);
            let goes = match judge(keys, &member.value.clone().into()) {
                Verdict::Keep => false,
                Verdict::Remove => true,
                Verdict::Prune => self.sweep(member.value, keys, judge, cuts),
                Verdict::Search => {
                    self.sweep(member.value, keys, judge, cuts);
                    false
                }
            };
            keys.pop();
            let end = member.value.end();
            let comma = self.comma_between(end, members.get(index + 1).map_or(inside.end, |next| next.start));
            let gap = &self.text[previous_end..member.start];
            only_gaps &= goes && is_gap(gap);
            previous_end = end;
            if !goes {
                (any_kept, last_kept_comma) = (true, comma);
                continue;
            }
            // The space in front stays if it ends a comment, or serves the next member on this line.
            let lead = self.space_before(member.start);
            let ends_line = self.text[end..].trim_start_matches([',', ' ', '\t', '\r']).starts_with('\n');
            let opens_line = !any_kept || self.text[lead..member.start].contains('\n');
            let keeps_lead =
                !ends_line && (ends_in_line_comment(gap) || opens_line && index + 1 < members.len());
            cuts.push(cut(if keeps_lead { member.start } else { lead }..end));
            cuts.extend(comma.or(last_kept_comma).map(|comma| cut(comma..comma + 1)));
        }
        let emptied = only_gaps && is_gap(&self.text[previous_end..inside.end]);
        cuts.extend(emptied.then(|| cut(inside)));
        emptied
    }
}

/// For the text between two values, where slashes can only belong to comments.
fn ends_in_line_comment(gap: &str) -> bool {
    gap.trim_end().lines().last().is_some_and(|line| line.replace("*//*", "").contains("//"))
}

/// Lays out a value over several lines, in the order of its source.
fn spread(source: &str, node: &Node, indent: &str, step: &str) -> String {
    let (members, inner) = (members(node), format!("{indent}{step}"));
    if members.is_empty() {
        return node.text(source).into();
    }
    let lines = members.iter().map(|member| {
        let name = node.as_object().map_or_default(|_| format!("{}: ", Value::from(member.key)));
        format!("{inner}{name}{}", spread(source, member.value, &inner, step))
    });
    let (open, close) = if node.as_object().is_some() { ('{', '}') } else { ('[', ']') };
    format!("{open}\n{}\n{indent}{close}", lines.collect::<Vec<_>>().join(",\n"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn without_marked(text: &str) -> String {
        remove(text, |_, value| if value == "marked" { Verdict::Remove } else { Verdict::Prune }).unwrap()
    }

    #[test]
    fn additions_follow_the_layout_of_the_file() {
        let added = |text| append(text, &["a", "b"], r#"{"z":1,"y":2}"#).unwrap();
        assert_eq!(added(r#"{"k":1}"#), r#"{"k":1,"a":{"b":[{"z":1,"y":2}]}}"#);
        assert_eq!(
            added("{\n\t\"a\": {\n\t\t\"b\": [\n\t\t\t1 // one\n\t\t]\n\t}\n}"),
            "{\n\t\"a\": {\n\t\t\"b\": [\n\t\t\t1, // one\n\t\t\t{\n\t\t\t\t\"z\": 1,\n\t\t\t\t\"y\": 2\n\t\t\t}\n\t\t]\n\t}\n}"
        );
    }

    #[test]
    fn a_removal_keeps_the_comments_around_it() {
        assert_eq!(without_marked("{\"a\":[1, // one\n\"marked\"]}"), "{\"a\":[1 // one\n]}");
        assert_eq!(without_marked("{\"a\":[\"marked\" /* why */]}"), "{\"a\":[ /* why */]}");
        assert_eq!(without_marked(r#"{"a":["marked",1,"marked","marked"]}"#), r#"{"a":[1]}"#);
    }

    #[test]
    fn a_wrong_shape_is_refused_with_its_line() {
        let flaw = append("{\n\"a\":\n[]}", &["a", "b"], "1").unwrap_err();
        assert_eq!(flaw, Flaw { line: 3, cause: "`a` must be an object".into() });
    }

    fn gap() -> impl Strategy<Value = &'static str> {
        prop::sample::select(vec![
            "",
            " ",
            "\n",
            "\n\t",
            "\n\n    ",
            " // a, \"b\" ]\n",
            "/* }, é */",
            "\r\n",
        ])
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_layout_gains_exactly_the_item_and_loses_it_again(
            gaps in prop::collection::vec(gap(), 9),
            trailing in prop::sample::select(vec!["", ","]),
            key in prop::sample::select(vec!["list", "new"]),
        ) {
            let tokens = ["{", "\"list\":", "[", "1", ",", "{\"x\":2}", trailing, "]", "}"];
            let text: String = tokens.iter().zip(gaps).flat_map(|(token, gap)| [*token, gap]).collect();
            let added = append(&text, &[key], "\"marked\"").unwrap();
            let mut expected = value(&text).unwrap();
            let list = expected.as_object_mut().unwrap().entry(key).or_insert(Value::Array(Vec::new()));
            list.as_array_mut().unwrap().push("marked".into());
            prop_assert_eq!(value(&added).unwrap(), expected);
            prop_assert_eq!(without_marked(&added), text);
        }
    }
}
