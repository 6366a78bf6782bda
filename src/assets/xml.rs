//! Typed attributes of XML elements, with mistakes pinned to their line.

use std::str::FromStr;

use glam::{UVec2, Vec2};
use roxmltree::{Document, Node, ParsingOptions};

use super::damaged;
use crate::source::{LARGEST_FILE, Problem};

/// A node takes some 70 bytes, so this keeps a document within about 600 MB.
const MOST_NODES: u32 = 1 << 23;

pub(super) fn parse(text: &str) -> Result<Document<'_>, Problem> {
    if expansion(text) > LARGEST_FILE {
        let cause = format!("its XML entities may grow past the limit of {} MiB", LARGEST_FILE >> 20);
        return Err(Problem::new(cause).help("save it again without a <!DOCTYPE>"));
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => Problem::new(format!("it passes the limit of {MOST_NODES} XML nodes"))
            .help("for a map, set its tile layer format to CSV or Base64"),
        _ => damaged(error),
    })
}

/// The most bytes that a text's entities can stand for. The library bounds their nesting, but not their repetition.
fn expansion(text: &str) -> u64 {
    /// How many references the library follows for each one in the text.
    const MOST_NESTED: u64 = 256;
    const MOST_ENTITIES: usize = 1000;
    let starts = Vec::from_iter(text.match_indices("<!ENTITY").take(MOST_ENTITIES + 1));
    if starts.len() > MOST_ENTITIES {
        return u64::MAX;
    }
    let values = starts.iter().filter_map(|&(at, _)| {
        let quoted = &text[at + text[at..].find(['"', '\''])?..];
        quoted[1..].split(&quoted[..1]).next()
    });
    let longest = values.clone().map(str::len).max().unwrap_or(0) as u64;
    let nested = if values.clone().any(|value| value.contains('&')) { MOST_NESTED } else { 1 };
    if longest == 0 { 0 } else { (longest * nested).saturating_mul(text.matches('&').count() as u64) }
}

/// An element, which may take what it lacks from a template.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    template: Option<Node<'a, 'a>>,
}

impl<'a> Element<'a> {
    pub(super) fn root(document: &'a Document<'a>) -> Self {
        Self::of(document.root_element())
    }

    pub(super) fn of(node: Node<'a, 'a>) -> Self {
        Self { node, template: None }
    }

    pub(super) fn inheriting(self, template: Self) -> Self {
        Self { template: Some(template.node), ..self }
    }

    pub(super) fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    /// The characters between its tags.
    pub(super) fn content(self) -> &'a str {
        self.node.text().unwrap_or_default()
    }

    /// The template's child elements, then its own.
    pub(super) fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.template
            .into_iter()
            .chain([self.node])
            .flat_map(|node| node.children())
            .filter(Node::is_element)
            .map(Self::of)
    }

    pub(super) fn all(self, name: &'a str) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub(super) fn child(self, name: &'a str) -> Option<Self> {
        self.all(name).next_back()
    }

    pub(super) fn text(self, attribute: &str) -> Option<&'a str> {
        self.node.attribute(attribute).or_else(|| self.template?.attribute(attribute))
    }

    pub(super) fn get<T: FromStr>(self, attribute: &str) -> Result<Option<T>, Problem> {
        self.text(attribute).map(|text| text.trim().parse().map_err(|_| self.invalid(attribute))).transpose()
    }

    pub(super) fn or<T: FromStr>(self, attribute: &str, default: T) -> Result<T, Problem> {
        Ok(self.get(attribute)?.unwrap_or(default))
    }

    pub(super) fn need<T: FromStr>(self, attribute: &str) -> Result<T, Problem> {
        self.get(attribute)?.ok_or_else(|| self.blame(damaged(format!("<{}> has no `{attribute}`", self.name()))))
    }

    /// A finite number.
    pub(super) fn number(self, attribute: &str, default: f32) -> Result<f32, Problem> {
        Some(self.or(attribute, default)?).filter(|number| number.is_finite()).ok_or_else(|| self.invalid(attribute))
    }

    pub(super) fn pair(self, x: &str, y: &str, default: Vec2) -> Result<Vec2, Problem> {
        Ok(Vec2::new(self.number(x, default.x)?, self.number(y, default.y)?))
    }

    pub(super) fn size(self, width: &str, height: &str) -> Result<UVec2, Problem> {
        Ok(UVec2::new(self.need(width)?, self.need(height)?))
    }

    pub(super) fn flag(self, attribute: &str, default: bool) -> bool {
        self.text(attribute).map_or(default, |text| matches!(text, "1" | "true"))
    }

    /// The value that goes with the attribute's word, or the first one if it is absent.
    pub(super) fn choose<T: Copy>(self, attribute: &str, choices: &[(&str, T)]) -> Result<T, Problem> {
        let word = self.text(attribute).unwrap_or(choices[0].0);
        let choice = choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value);
        choice.ok_or_else(|| self.blame(Problem::unknown(attribute, word, choices.iter().map(|(name, _)| *name))))
    }

    pub(super) fn invalid(self, attribute: &str) -> Problem {
        let text: String = self.text(attribute).unwrap_or_default().chars().take(40).collect();
        self.blame(damaged(format!("`{text}` is no value for `{attribute}`")))
    }

    /// Adds this element's line to a problem.
    pub(super) fn blame(self, problem: Problem) -> Problem {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        problem.at(format_args!("line {line}"))
    }
}
