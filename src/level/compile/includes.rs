//! Reading a level with the files that it includes, and merging what several of them say.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::header::FIELDS;
use crate::source::ron::{Document, Kind, Ledger, Node};
use crate::source::{Files, MAX_NESTING, Problem, SourceFile};

/// Each key and value that one name has been given, the earliest first.
type History<'a> = Vec<(Node<'a>, Node<'a>)>;

/// Definitions that merge into one, the later over the earlier: a level's files, or a sprite after its ancestors.
#[derive(Clone, Default)]
pub struct Parts<'a>(pub Vec<Node<'a>>);

impl<'a> Parts<'a> {
    /// The last value given to a field. Writing `None` takes back an earlier one.
    pub fn last(&self, field: &str) -> Option<Node<'a>> {
        self.0.iter().rev().find_map(|part| part.field(field))?.present()
    }

    /// Every value given to a field since it was last `None`.
    pub fn all(&self, field: &str) -> Vec<Node<'a>> {
        let mut values: Vec<_> =
            self.0.iter().rev().filter_map(|part| part.field(field)).map_while(Node::present).collect();
        values.reverse();
        values
    }

    /// The items of a list field, appended.
    pub fn items(&self, field: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.all(field).into_iter().flat_map(Node::list)
    }

    /// The names of a map field in order of first appearance, each with every key and value given to it.
    pub fn histories(&self, field: &str) -> Vec<(Cow<'a, str>, History<'a>)> {
        let (mut merged, mut places) = (Vec::new(), FxHashMap::default());
        for (name, key, value) in self.all(field).into_iter().flat_map(|map| map.entries(Node::text)) {
            let place = *places.entry(name.clone()).or_insert(merged.len());
            if place == merged.len() {
                merged.push((name, Vec::new()));
            }
            merged[place].1.push((key, value));
        }
        merged
    }

    /// The names of a map field in order of first appearance, each with its last key and value.
    pub fn entries(&self, field: &str) -> Vec<(Cow<'a, str>, Node<'a>, Node<'a>)> {
        let last = |(name, mut history): (_, Vec<_>)| history.pop().map(|(key, value)| (name, key, value));
        self.histories(field).into_iter().filter_map(last).collect()
    }
}

/// Reads a level and its includes. Gives the files by number, and if all could be read the order in which they merge.
pub fn read(files: &Files, ledger: &Arc<Ledger>, path: &Path) -> Result<(Vec<Document>, Option<Vec<usize>>), Problem> {
    let (documents, seen, order, chain) = Default::default();
    let mut reader = Reader { files, ledger, documents, seen, order, chain, complete: true };
    reader.visit(path)?;
    let documents = reader.documents.into_iter().filter_map(Arc::into_inner).collect();
    Ok((documents, reader.complete.then_some(reader.order)))
}

struct Reader<'a> {
    files: &'a Files,
    ledger: &'a Arc<Ledger>,
    documents: Vec<Arc<Document>>,
    /// The real path of each, since one file can be reached by several.
    seen: FxHashSet<PathBuf>,
    order: Vec<usize>,
    /// The files that are being read, each included by the one before: the real path, and the one to show.
    chain: Vec<(PathBuf, PathBuf)>,
    complete: bool,
}

impl Reader<'_> {
    fn visit(&mut self, path: &Path) -> Result<(), Problem> {
        let real = self.files.is_disk().then(|| path.canonicalize().ok()).flatten().unwrap_or_else(|| path.to_owned());
        if let Some(start) = self.chain.iter().position(|(open, _)| *open == real) {
            let chain: Vec<_> = self.chain[start..].iter().map(|(_, file)| file.display().to_string()).collect();
            let cause = format!("these files include each other: {} -> {}", chain.join(" -> "), path.display());
            return Err(Problem::new(cause).help("move what they share to a file that includes neither"));
        }
        if self.seen.contains(&real) {
            return Ok(());
        }
        if self.chain.len() > MAX_NESTING {
            let problem =
                Problem::new(format!("this passes the limit of {MAX_NESTING} files that include one another"));
            return Err(problem.help("include the files side by side instead"));
        }
        let number = self.documents.len();
        let file = SourceFile { path: path.to_owned(), text: self.files.read_text(path)? };
        let document = Arc::new(Document::parse_in(self.ledger, Arc::new(file), number as u32));
        self.documents.push(document.clone());

        self.seen.insert(real.clone());
        self.chain.push((real, path.to_owned()));
        let root = document.root().filter(|root| is_level(*root));
        self.complete &= root.is_some();
        for node in Parts(Vec::from_iter(root)).items("include") {
            let included = level_path(self.files, node).and_then(|path| node.check(self.visit(&path)));
            self.complete &= included.is_some();
        }
        self.chain.pop();
        self.order.push(number);
        Ok(())
    }
}

/// Whether a file is a level whose names can be read. If they cannot, every use of one would be blamed too.
fn is_level(root: Node) -> bool {
    if root.name() == "Input" {
        return root.expected::<()>("a level", "this is a recording: give it to `--input`").is_some();
    }
    if !root.has_fields("title") || (!root.name().is_empty() && root.variant("kind of file", &["Level"]).is_none()) {
        return false;
    }
    root.some_fields(FIELDS);
    let maps = ["sprites", "vars", "controls"].into_iter().filter_map(|field| root.field(field)?.present());
    let unreadable = maps.filter(|map| !matches!(map.kind(), Kind::Map | Kind::Fields));
    unreadable.inspect(|map| _ = map.entries(Node::text)).count() == 0
}

fn folder(document: &Document) -> &Path {
    document.file.path.parent().unwrap_or(Path::new(""))
}

/// The level that an `include` or a `GoTo` names.
pub fn level_path(files: &Files, node: Node) -> Option<PathBuf> {
    let path = files.resolve(folder(node.document()), &node.text()?);
    files.portability(&path).into_iter().for_each(|problem| node.warn(problem));
    Some(path)
}

/// The folder from which a file's pictures, sounds, fonts and maps are found.
pub fn asset_folder(files: &Files, document: &Document) -> PathBuf {
    let prefix = document.root().and_then(|root| root.field("assets")?.present()?.text());
    files.resolve(folder(document), &prefix.unwrap_or_default())
}
