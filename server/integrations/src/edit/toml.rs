//! Edits TOML: a flag, and a fenced run of tables.

use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, TableLike, TomlError, Value};

use super::{Flaw, Splice, apply, cut, line_end, line_start};

pub fn parse(text: &str) -> Result<Document<&str>, Flaw> {
    Document::parse(text).map_err(|error| flaw(text, &error))
}

fn parse_mut(text: &str) -> Result<DocumentMut, Flaw> {
    text.parse().map_err(|error| flaw(text, &error))
}

fn flaw(text: &str, error: &TomlError) -> Flaw {
    Flaw::at(text, error.span().map_or(0, |span| span.start), format!("invalid TOML: {}", error.message()))
}

fn wrong_shape(text: &str, key: &str, item: &Item, shape: &str) -> Flaw {
    Flaw::at(text, item.span().map_or(0, |span| span.start), format!("`{key}` must be {shape}"))
}

/// Makes `table.key` true, and drops its former name from that table and from the root.
pub fn enable(text: &str, table: &str, key: &str, former: &str) -> Result<String, Flaw> {
    let parsed = parse(text)?;
    let found = parsed.get(table);
    if let Some(item) = found.filter(|item| !item.is_table_like()) {
        return Err(wrong_shape(text, table, item, "a table"));
    }
    let in_table = |key| found.and_then(|table| table.get(key));
    let on_own_line = [parsed.get(former), in_table(former).filter(|_| found.is_some_and(Item::is_table))];
    // Cutting lines keeps the comments above them, which `toml_edit` would remove with the key.
    let cuts: Vec<_> = on_own_line.into_iter().flatten().filter_map(|item| item.as_value()?.span()).collect();
    if cuts.is_empty() && in_table(former).is_none() && in_table(key).and_then(Item::as_bool) == Some(true) {
        return Ok(text.into());
    }
    let lines = |span: std::ops::Range<usize>| {
        cut(line_start(text, span.start)..text.len().min(line_end(text, span.end) + 1))
    };
    let mut document = parse_mut(&apply(text, cuts.into_iter().map(lines).collect()))?;
    if let Some(flags) = document.entry(table).or_insert_with(toml_edit::table).as_table_like_mut() {
        flags.remove(former);
        let mut on = Value::from(true);
        if let Some(old) = flags.get(key).and_then(Item::as_value) {
            *on.decor_mut() = old.decor().clone();
        }
        *flags.entry(key).or_insert(Item::None) = on.into();
    }
    Ok(document.to_string())
}

/// The tables of the array `key`, in either of its spellings.
pub fn tables<'a>(document: &'a Document<&str>, key: &str) -> Vec<&'a dyn TableLike> {
    match document.get(key) {
        Some(Item::ArrayOfTables(tables)) => tables.iter().map(|table| table as &dyn TableLike).collect(),
        Some(Item::Value(Value::Array(items))) => {
            items.iter().filter_map(|item| Some(item.as_inline_table()? as &dyn TableLike)).collect()
        }
        _ => Vec::new(),
    }
}

/// The comment lines around Herdr's tables.
pub struct Fence {
    pub open: String,
    pub close: String,
}

/// Adds tables to the array `key`: inside a fence at the end of the file, or inline if the array is.
pub fn append_tables(text: &str, key: &str, tables: Vec<InlineTable>, fence: &Fence) -> Result<String, Flaw> {
    match parse(text)?.get(key) {
        Some(item) if item.is_array() => edit_inline(text, key, |items| items.extend(tables)),
        Some(item) if !item.is_array_of_tables() => Err(wrong_shape(text, key, item, "an array of tables")),
        _ => {
            let tables: Vec<_> =
                tables.into_iter().map(|table| format!("[[{key}]]\n{}", table.into_table())).collect();
            let block = format!("{}\n{}{}", fence.open, tables.join("\n"), fence.close);
            Ok(match text {
                "" => block + "\n",
                _ if text.ends_with('\n') => format!("{text}\n{block}\n"),
                _ => format!("{text}\n\n{block}"),
            })
        }
    }
}

/// Removes the fence and the chosen tables of the array `key`. Programs that rewrite the file drop
/// comments or add tables between them, so the fence itself does not decide what goes.
pub fn remove_tables(
    text: &str,
    key: &str,
    chosen: impl Fn(&dyn TableLike) -> bool,
    fence: &Fence,
) -> Result<String, Flaw> {
    let document = parse(text)?;
    let item = document.get(key);
    if item.is_some_and(Item::is_array) && tables(&document, key).into_iter().any(&chosen) {
        return edit_inline(text, key, |items| {
            items.retain(|item| !item.as_inline_table().is_some_and(|table| chosen(table)));
        });
    }
    let mut cuts = Vec::new();
    for table in item.and_then(Item::as_array_of_tables).into_iter().flatten().filter(|table| chosen(*table))
    {
        let header = table.span().unwrap_or_default();
        let end = table.iter().filter_map(|(_, item)| Some(item.as_value()?.span()?.end)).max();
        cuts.push(cut_paragraph(text, header.start, end.unwrap_or(header.end)));
    }
    for line in [&fence.open, &fence.close] {
        let found =
            text.match_indices(line.as_str()).filter(|&(at, _)| at == 0 || text[..at].ends_with('\n'));
        cuts.extend(found.map(|(at, _)| cut_paragraph(text, at, at)));
    }
    let opens_file = cuts.iter().any(|(range, _)| range.start == 0);
    let rest = apply(text, cuts);
    Ok(if opens_file { rest.trim_start_matches('\n').into() } else { rest })
}

/// Cuts whole lines with the line break before them, and one blank line above.
fn cut_paragraph(text: &str, start: usize, end: usize) -> Splice {
    let before = &text[..line_start(text, start)];
    let kept = before.strip_suffix("\n\n").or(before.strip_suffix('\n')).unwrap_or(before);
    cut(kept.len()..line_end(text, end))
}

fn edit_inline(text: &str, key: &str, edit: impl FnOnce(&mut Array)) -> Result<String, Flaw> {
    let mut document = parse_mut(text)?;
    if let Some(items) = document.get_mut(key).and_then(Item::as_array_mut) {
        edit(items);
    }
    Ok(document.to_string())
}
