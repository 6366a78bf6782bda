//! The text that a running level keeps, for its messages and for design mode.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::{Diagnostic, Problem, Severity, Site, SourceFile, Span};

/// A file of more bytes than this is a long list of placements, and its text outweighs them.
const LARGE: usize = 8 << 20;
/// Quick enough to be done before the file is compiled.
const COMPRESSION_LEVEL: i32 = 1;

/// The text files that one level was compiled from.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Kept>);

#[derive(Clone, Debug)]
enum Kept {
    Plain(Arc<SourceFile>),
    /// Until it is first asked for, which in most runs is never.
    Compressed {
        path: PathBuf,
        bytes: Vec<u8>,
        plain: OnceLock<Arc<SourceFile>>,
    },
}

impl Sources {
    /// The files, in order of their numbers.
    pub fn new(files: impl IntoIterator<Item = Arc<SourceFile>>) -> Self {
        Self(files.into_iter().map(Kept::Plain).collect())
    }

    /// Whether [`Self::compress`] has anything to do.
    pub fn is_large(&self) -> bool {
        self.0.iter().any(|kept| kept.large().is_some())
    }

    /// Makes the large files take less memory.
    pub fn compress(&mut self) {
        for kept in &mut self.0 {
            if let Some(SourceFile { path, text }) = kept.large() {
                let bytes = zstd::encode_all(text.as_bytes(), COMPRESSION_LEVEL).expect("memory can be read");
                *kept = Kept::Compressed { path: path.clone(), bytes, plain: OnceLock::new() };
            }
        }
    }

    /// The file that a span lies in.
    pub fn file(&self, span: Span) -> &Arc<SourceFile> {
        match &self.0[span.file as usize] {
            Kept::Plain(file) => file,
            Kept::Compressed { path, bytes, plain } => plain.get_or_init(|| {
                let text = zstd::Decoder::new(&bytes[..]).and_then(std::io::read_to_string);
                Arc::new(SourceFile { path: path.clone(), text: text.expect("it was compressed from text") })
            }),
        }
    }

    /// The text that a span covers.
    pub fn text(&self, span: Span) -> &str {
        &self.file(span).text[span.range()]
    }

    /// A span as a place that stands on its own.
    pub fn site(&self, span: Span) -> Site {
        Site { file: self.file(span).clone(), range: span.range() }
    }

    /// An error at a span.
    pub fn error(&self, span: Span, problem: Problem) -> Diagnostic {
        Diagnostic { severity: Severity::Error, problem, site: Some(self.site(span)) }
    }

    /// A warning at a span.
    pub fn warning(&self, span: Span, problem: Problem) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..self.error(span, problem) }
    }
}

impl Kept {
    fn large(&self) -> Option<&SourceFile> {
        match self {
            Self::Plain(file) if file.text.len() > LARGE => Some(file),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_file_lets_go_of_its_text_and_can_still_be_quoted() {
        let file = Arc::new(SourceFile { path: "wide.ron".into(), text: "żółw\n".repeat(LARGE / 4) });
        let mut sources = Sources::new([file.clone()]);
        sources.compress();
        assert_eq!(Arc::strong_count(&file), 1);
        assert_eq!(sources.site(Span { file: 0, start: 8002, end: 8004 }).to_string(), "wide.ron:1001:2");
        assert!(*sources.file(Span::default()) == file);
    }
}
