//! Changing one value of a RON text, and no other byte.
//!
//! What is added copies the layout of its neighbours: their indentation, line ends and trailing commas.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::ron::{Document, Kind, Node};
use super::{Diagnostic, SourceFile};

/// One step from a value to a value inside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A named field.
    Field(String),
    /// An entry of a map.
    Key(String),
    /// An item of a list or a tuple.
    Item(usize),
}

impl Step {
    pub fn field(name: &str) -> Self {
        Self::Field(name.into())
    }

    /// The value that this leads to, and which entry of `group` it is.
    fn enter<'a>(&self, group: Node<'a>) -> Option<(usize, Node<'a>)> {
        let matches = |key: Node| match self {
            Self::Field(name) => key.key() == name,
            Self::Key(name) => key.kind() == Kind::Text && key.text().is_some_and(|text| text == *name),
            Self::Item(_) => false,
        };
        match *self {
            Self::Item(index) => Some((index, group.children().nth(index).filter(|_| !is_keyed(group))?)),
            _ => group.pairs().enumerate().find(|(_, (key, _))| matches(*key)).map(|(at, (_, value))| (at, value)),
        }
    }
}

/// Parses a value that stands alone.
pub fn parse(text: &str) -> Document {
    Document::parse(Arc::new(SourceFile { path: PathBuf::new(), text: text.into() }), 0)
}

/// The first mistake in a text's syntax. Nothing here may be used on a text that has one.
pub fn first_mistake(text: &str) -> Option<Diagnostic> {
    parse(text).take_messages().into_iter().find(Diagnostic::is_error)
}

/// The value at the end of a route.
pub fn find<'a>(root: Node<'a>, route: &[Step]) -> Option<Node<'a>> {
    route.iter().try_fold(root, |node, step| Some(step.enter(node)?.1))
}

/// The route to the innermost value that holds these bytes, or whose key does.
pub fn route_to(root: Node, bytes: Range<usize>) -> Vec<Step> {
    let holds = |node: Node| node.span().range().start <= bytes.start && bytes.end <= node.span().range().end;
    let inward = |group| match is_keyed(group) {
        false => group.children().enumerate().find(|(_, item)| holds(*item)).map(|(at, item)| (Step::Item(at), item)),
        true => {
            let (key, value) = group.pairs().find(|&(key, value)| holds(key) || holds(value))?;
            let step = if key.kind() == Kind::Text { Step::Key(key.text()?.into()) } else { Step::field(key.key()) };
            Some((step, value))
        }
    };
    std::iter::successors(inward(root), |&(_, node)| inward(node)).map(|(step, _)| step).collect()
}

/// The text with the value at the end of a route replaced or added. Fields that lead to it are added too.
pub fn set(root: Node, route: &[Step], value: &str) -> Option<String> {
    let (last, above) = route.split_last()?;
    match find(root, route) {
        Some(old) => Some(replace(old, value)),
        None if matches!(last, Step::Item(_)) => None,
        None => add(root, above, last, value),
    }
}

/// The text with a new entry in the group at the end of a route. An item goes before the one that has its index, or last.
pub fn add(root: Node, route: &[Step], step: &Step, value: &str) -> Option<String> {
    let (kinds, empty, entry) = match step {
        Step::Field(name) => ([Kind::Fields, Kind::Tuple], "()", format!("{name}: {value}")),
        Step::Key(name) => ([Kind::Map; 2], "{}", format!("{name:?}: {value}")),
        Step::Item(_) => ([Kind::List; 2], "[]", value.into()),
    };
    let Some(group) = find(root, route).and_then(Node::present) else {
        let (Step::Field(_), above) = route.split_last()? else { return None };
        let text = &root.document().file.text;
        let first = find(root, above)?.children().next();
        let empty = match first.and_then(|first| indent_before(text, first.span().range().start)) {
            Some(indent) if empty == "[]" => format!("[{}{indent}]", line_end(text)),
            _ => empty.into(),
        };
        return add(parse(&set(root, route, &empty)?).root()?, route, step, value);
    };
    if !kinds.contains(&group.kind()) {
        return None;
    }
    let (text, entries) = (&group.document().file.text, entries(group));
    let spans_lines = |entry: &Entry| text[entry.bytes.clone()].contains('\n');
    let index = match step {
        Step::Item(index) => entries.len().min(*index),
        // A short field is easily missed behind a long one.
        _ => {
            entries.iter().position(spans_lines).filter(|_| !entry.contains('\n')).map_or(entries.len(), |at| at.max(1))
        }
    };
    Some(insert(group, &entries, index, &entry))
}

/// The text with a value replaced.
pub fn replace(node: Node, value: &str) -> String {
    spliced(&node.document().file.text, node.span().range(), value)
}

/// The text without the entry at the end of a route. Comments around it stay.
pub fn remove(root: Node, route: &[Step]) -> Option<String> {
    let (last, above) = route.split_last()?;
    let group = find(root, above)?;
    let (text, entries, index) = (&group.document().file.text, entries(group), last.enter(group)?.0);
    let Entry { bytes, comma } = &entries[index];
    // A comment between the entry and its comma.
    let between = comma.map(|comma| &text[bytes.end..comma]).filter(|between| !between.trim().is_empty());
    let (mut start, mut end) = (bytes.start, comma.map_or(bytes.end, |comma| comma + 1));
    let rest = text[end..].trim_start_matches([' ', '\t']);
    let line_break = ["\r\n", "\n"].into_iter().find(|line_break| rest.starts_with(line_break));
    let comma_before = index.checked_sub(1).and_then(|before| entries[before].comma);
    match (indent_before(text, start), line_break) {
        _ if between.is_some() => {}
        (Some(indent), Some(line_break)) => {
            (start, end) = (start - indent.len(), text.len() - rest.len() + line_break.len());
        }
        (None, _) if comma.is_none() || line_break.is_some() => {
            start = text[..start].trim_end_matches([' ', '\t']).len();
            start -= usize::from(comma.is_none() && comma_before == Some(start - 1));
        }
        _ => end = text.len() - rest.len(),
    }
    Some(spliced(text, start..end, between.unwrap_or_default()))
}

/// `value` with the line ends of the text that it is going into.
pub fn with_line_ends_of(text: &str, value: &str) -> String {
    value.replace("\r\n", "\n").replace('\n', line_end(text))
}

/// A number to a thousandth, with a decimal point if it needs one or the number that it replaces had one.
pub fn number(value: f32, replaced: &str) -> String {
    // Adding zero drops the sign of a negative zero.
    let rounded = ((f64::from(value) * 1000.0).round() / 1000.0 + 0.0) as f32;
    if replaced.ends_with(".0") && rounded.fract() == 0.0 { format!("{rounded}.0") } else { rounded.to_string() }
}

/// An item, or a key with its value.
struct Entry {
    bytes: Range<usize>,
    comma: Option<usize>,
}

fn is_keyed(group: Node) -> bool {
    matches!(group.kind(), Kind::Fields | Kind::Map)
}

fn entries(group: Node) -> Vec<Entry> {
    let (text, closer) = (&group.document().file.text, group.span().range().end - 1);
    let children: Vec<_> = group.children().map(|child| child.span().range()).collect();
    let (stride, mut from) = (if is_keyed(group) { 2 } else { 1 }, after_opener(group));
    let entry = |(index, nodes): (usize, &[Range<usize>])| {
        // The tree leaves out `Some(` and its `)`, so an entry may be longer than its nodes.
        let start = marks(text, from..nodes[0].start).find(|(_, mark)| !mark.is_whitespace());
        let (mut end, mut comma) = (nodes[stride - 1].end, None);
        for (at, mark) in marks(text, end..children.get((index + 1) * stride).map_or(closer, |next| next.start)) {
            match mark {
                ')' => (end, comma) = (at + 1, None),
                ',' => comma = Some(at),
                _ => {}
            }
        }
        from = comma.map_or(end, |comma| comma + 1);
        Entry { bytes: start.map_or(nodes[0].start, |(at, _)| at)..end, comma }
    };
    children.chunks_exact(stride).enumerate().map(entry).collect()
}

fn after_opener(group: Node) -> usize {
    let mut marks = marks(&group.document().file.text, group.span().range());
    marks.find(|(_, mark)| "([{".contains(*mark)).map_or(group.span().range().start, |(at, _)| at + 1)
}

fn insert(group: Node, entries: &[Entry], index: usize, entry: &str) -> String {
    let (text, closer) = (&group.document().file.text, group.span().range().end - 1);
    let line_end = line_end(text);
    let Some(neighbour) = entries.get(index.saturating_sub(1)) else {
        let (at, new) = match indent_before(text, closer) {
            Some(indent) => {
                let deeper = if indent.starts_with('\t') { "\t" } else { "    " };
                (closer - indent.len(), format!("{indent}{deeper}{entry},{line_end}"))
            }
            None if group.kind() == Kind::Map => (after_opener(group), format!(" {entry} ")),
            None => (after_opener(group), entry.into()),
        };
        return spliced(text, at..at, &new);
    };
    let Range { start, end } = neighbour.bytes;
    if index == 0 {
        let gap = indent_before(text, start).map_or(" ".into(), |indent| format!("{line_end}{indent}"));
        return spliced(text, start..start, &format!("{entry},{gap}"));
    }
    let gap =
        neighbour.comma.map_or(end, |comma| comma + 1)..entries.get(index).map_or(closer, |next| next.bytes.start);
    let line_break = marks(text, gap).find(|&(_, mark)| mark == '\n').map(|(at, _)| at);
    let indent = entries[..index].iter().rev().find_map(|entry| indent_before(text, entry.bytes.start));
    let Some((line_break, indent)) = line_break.zip(indent) else {
        return spliced(text, end..end, &format!(", {entry}"));
    };
    let at = line_break - usize::from(text[..line_break].ends_with('\r'));
    let (before, after) = if neighbour.comma.is_some() { ("", ",") } else { (",", "") };
    spliced(text, end..at, &format!("{before}{}{line_end}{indent}{entry}{after}", &text[end..at]))
}

/// The characters outside comments, in a stretch that holds no quoted text.
fn marks(text: &str, bytes: Range<usize>) -> impl Iterator<Item = (usize, char)> {
    let (mut at, mut depth) = (bytes.start, 0);
    std::iter::from_fn(move || {
        loop {
            let rest = &text[at..bytes.end];
            let mark = rest.chars().next()?;
            match rest.get(..2) {
                Some("/*") => (at, depth) = (at + 2, depth + 1),
                Some("*/") if depth > 0 => (at, depth) = (at + 2, depth - 1),
                Some("//") if depth == 0 => at += rest.find('\n').unwrap_or(rest.len()),
                _ => {
                    at += mark.len_utf8();
                    if depth == 0 {
                        return Some((at - mark.len_utf8(), mark));
                    }
                }
            }
        }
    })
}

/// The blanks before a byte, if nothing else precedes it on its line.
fn indent_before(text: &str, byte: usize) -> Option<&str> {
    let before = text[..byte].trim_end_matches([' ', '\t']);
    before.ends_with('\n').then(|| &text[before.len()..byte])
}

fn line_end(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

fn spliced(text: &str, bytes: Range<usize>, new: &str) -> String {
    [&text[..bytes.start], new, &text[bytes.end..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_item_is_laid_out_like_its_neighbours() {
        for (text, index, wanted) in [
            ("[]", 9, "[X]"),
            ("[1, 2]", 0, "[X, 1, 2]"),
            ("[1, 2]", 9, "[1, 2, X]"),
            ("[Some(1,), Some(2)]", 1, "[Some(1,), X, Some(2)]"),
            ("[\r\n\t1, // one, (\r\n\t2\r\n]", 1, "[\r\n\t1, // one, (\r\n\tX,\r\n\t2\r\n]"),
            ("[\n  1 /* a\n /* b, */ */ // c\n]", 1, "[\n  1, /* a\n /* b, */ */ // c\n  X\n]"),
            ("[ // none\n  ]", 0, "[ // none\n      X,\n  ]"),
        ] {
            assert_eq!(add(parse(text).root().unwrap(), &[], &Step::Item(index), "X").unwrap(), wanted);
        }
    }

    #[test]
    fn a_removed_item_takes_its_comma_and_its_line_but_no_comment() {
        for (text, index, wanted) in [
            ("[1]", 0, "[]"),
            ("[1, 2]", 0, "[2]"),
            ("[1, Some(2)]", 1, "[1]"),
            ("[\r\n  1,\r\n  2,\r\n]", 0, "[\r\n  2,\r\n]"),
            ("[\n  1, 2,\n]", 1, "[\n  1,\n]"),
            ("[\n  1, // one\n  2]", 0, "[\n  // one\n  2]"),
            ("[1, // one,\n  2]", 1, "[1, // one,\n  ]"),
            ("[1 /* one */, 2]", 0, "[ /* one */ 2]"),
        ] {
            assert_eq!(remove(parse(text).root().unwrap(), &[Step::Item(index)]).unwrap(), wanted);
        }
    }

    #[test]
    fn missing_fields_on_the_way_are_added() {
        let route = [Step::field("trim"), Step::field("left")];
        let set = |text| set(parse(text).root().unwrap(), &route, "4").unwrap();
        assert_eq!(set("Box()"), "Box(trim: (left: 4))");
        assert_eq!(set("Box(trim: None)"), "Box(trim: (left: 4))");
        assert_eq!(set("Box(trim: (top: 1))"), "Box(trim: (top: 1, left: 4))");
    }
}
