//! Places in files, and messages that point at them.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::Problem;

/// A text file as it was read.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// The path by which it was read.
    pub path: PathBuf,
    /// Its decoded text.
    pub text: String,
}

/// A range of bytes in one of a level's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// Which file. The level's own is 0.
    pub file: u32,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The bytes of the file's text that the span covers.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place in a file. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The file.
    pub file: Arc<SourceFile>,
    /// The bytes of its text.
    pub range: Range<usize>,
}

impl Site {
    /// The line and column of a byte of the file, both counted from 1, columns in characters.
    pub fn line_column(&self, byte: usize) -> (usize, usize) {
        let before = &self.file.text[..byte];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.bytes().filter(|&byte| byte == b'\n').count() + 1, before[line_start..].chars().count() + 1)
    }

    /// The site's first line, cut short if it is long, and the site's part of that.
    fn first_line(&self) -> (String, Range<usize>) {
        /// The most bytes shown before the site, and from its start on.
        const REACH: [usize; 2] = [100, 110];
        let (text, at) = (&self.file.text, self.range.start);
        let (from, to) =
            (text.ceil_char_boundary(at.saturating_sub(REACH[0])), text.floor_char_boundary(at + REACH[1]));
        let start = text[from..at].rfind(['\r', '\n']).map(|line_end| from + line_end + 1);
        let end = text[at..to].find(['\r', '\n']).map(|length| at + length);
        let cuts = [start.is_none() && from > 0, end.is_none() && to < text.len()];
        let [before, after] = cuts.map(|is_cut| if is_cut { "..." } else { "" });
        let (start, end) = (start.unwrap_or(from), end.unwrap_or(to));
        let place = |byte: usize| before.len() + byte.min(end) - start;
        (format!("{before}{}{after}", &text[start..end]), place(at)..place(self.range.end))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.line_column(self.range.start);
        write!(f, "{}:{line}:{column}", self.file.path.display())
    }
}

/// Whether a level can run despite a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// It cannot.
    Error,
    /// It can, but probably not as its author meant.
    Warning,
}

/// A message for a level's author. It displays with the source line and a caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The cause and the remedy.
    pub problem: Problem,
    /// Where, unless no line is to blame.
    pub site: Option<Site>,
}

impl Diagnostic {
    /// Whether this stops the level from running.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Keeps the first message for each place: levels that include one file find the same mistakes in it.
    pub(crate) fn dedup(messages: &mut Vec<Self>) {
        let mut seen = rustc_hash::FxHashSet::default();
        messages.retain(|message| {
            let place = message.site.as_ref().map(|site| (site.file.path.clone(), site.range.clone()));
            seen.insert((message.severity, place.ok_or_else(|| message.problem.clone())))
        });
    }

    /// The message with terminal colours.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.problem.message));
        let mut places = None;
        if let Some(site) = &self.site {
            let ((text, marked), (line, column)) = (site.first_line(), site.line_column(site.range.start));
            let shown_column = text[..marked.start].chars().count() + 1;
            places = Some([shown_column, column].map(|column| format!(":{line}:{column}\n")));
            let snippet = Snippet::source(text).path(site.file.path.to_string_lossy()).line_start(line);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(marked)));
        }
        if let Some(help) = &self.problem.help {
            group = group.element(Level::HELP.message(help));
        }
        let rendered = renderer.render(&[group]);
        // The renderer counts columns from the start of what it is shown.
        match places {
            Some([shown, real]) if shown != real => rendered.replacen(&shown, &real, 1),
            _ => rendered,
        }
    }
}

impl From<Problem> for Diagnostic {
    fn from(problem: Problem) -> Self {
        Self { severity: Severity::Error, problem, site: None }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Diagnostic {}
