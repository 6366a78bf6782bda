//! Writing edits into a file, so that a failure at any point leaves it as it was.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use tempfile::NamedTempFile;

use super::edit::{Edit, apply_all};
use crate::source::{Files, Problem, decode_text, splice};

/// A file's new content, safely on the disk beside it.
pub(super) struct Prepared {
    path: PathBuf,
    /// Where `path` leads, past any links.
    target: PathBuf,
    content: NamedTempFile,
}

impl Prepared {
    /// Applies edits to the file as it is now.
    pub fn new<'a>(path: &Path, edits: impl Iterator<Item = &'a Edit>) -> Result<Self, Problem> {
        let old = Files::disk().read(path)?;
        let mut text = sound(path, decode_text(&old).map_err(|problem| problem.in_file(path))?)?;
        if let Some(edit) = apply_all(&mut text, edits).last() {
            return Err(edit.conflict());
        }
        let target = fs::canonicalize(path).map_err(|error| failure(path, &error))?;
        let content = write_beside(&target, &encode_like(&old, &text)).map_err(|error| failure(path, &error))?;
        Ok(Self { path: path.to_owned(), target, content })
    }

    /// Puts the new content in the file's place.
    pub fn finish(self) -> Result<(), Problem> {
        self.content.persist(&self.target).map(drop).map_err(|refusal| failure(&self.path, &refusal.error))
    }
}

/// A file's text, unless its syntax is broken: there is no telling then where a value ends.
pub(super) fn sound(path: &Path, text: String) -> Result<String, Problem> {
    let Some(mistake) = splice::first_mistake(&text) else { return Ok(text) };
    let line = mistake.site.map_or(1, |site| site.line_column(site.range.start).0);
    let problem =
        Problem::new(format!("`{}` has a mistake on line {line}: {}", path.display(), mistake.problem.message));
    Err(problem.help("the edits are kept: mend the file first"))
}

fn write_beside(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // A rename would replace even a file that may not be written to.
    let about = OpenOptions::new().write(true).open(target)?.metadata()?;
    if about.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let mut file = NamedTempFile::new_in(target.parent().unwrap_or(target))?;
    file.as_file_mut().write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only a member may give it to a group.
        _ = fchown(&file, Some(about.uid()), Some(about.gid())).or_else(|_| fchown(&file, None, Some(about.gid())));
    }
    file.as_file().set_permissions(about.permissions())?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// A text in the encoding of `old`, with its byte order mark.
fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(old).unwrap_or((UTF_8, 0));
    let mut bytes = old[..mark].to_vec();
    match encoding {
        _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend_from_slice(text.as_bytes()),
    }
    bytes
}

fn failure(path: &Path, error: &io::Error) -> Problem {
    use io::ErrorKind::{FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    let (cause, remedy) = match error.kind() {
        PermissionDenied | ReadOnlyFilesystem => {
            ("it or its folder is read-only".into(), "allow writing and save again")
        }
        StorageFull | QuotaExceeded | FileTooLarge => {
            ("there is no room for it".into(), "free some space and save again")
        }
        _ => (error.to_string(), "save again"),
    };
    Problem::new(format!("cannot save `{}`: {cause}", path.display())).help(format!("the edits are kept: {remedy}"))
}
