//! What an edit did to the bytes, so that undoing it gives back the very same text and not only the same values.

use std::sync::{Arc, Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

/// An edit shares it with its copies and its inverse. It has no say in whether edits are equal.
#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    /// For the edit and for its inverse: what takes back the other's last use.
    patches: Arc<Mutex<[Option<Patch>; 2]>>,
    is_inverse: bool,
}

/// Replaces all but the ends of one particular text.
#[derive(Debug)]
struct Patch {
    hash: u64,
    kept: [usize; 2],
    middle: Vec<u8>,
}

impl Trace {
    pub fn inverse(&self) -> Self {
        Self { is_inverse: !self.is_inverse, ..self.clone() }
    }

    /// The text as it was before the inverse made it, or else what `edit` makes of it.
    pub fn apply(&self, text: &str, edit: impl FnOnce() -> Option<String>) -> Option<String> {
        let (mut patches, old) = (self.patches.lock().unwrap_or_else(PoisonError::into_inner), text.as_bytes());
        let edited = match patches[usize::from(self.is_inverse)].as_ref().filter(|patch| patch.hash == xxh3_64(old)) {
            Some(Patch { kept: [head, tail], middle, .. }) => {
                String::from_utf8([&old[..*head], middle, &old[old.len() - tail..]].concat()).ok()?
            }
            None => edit()?,
        };
        let new = edited.as_bytes();
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let middle = old[head..old.len() - tail].to_vec();
        patches[usize::from(!self.is_inverse)] = Some(Patch { hash: xxh3_64(new), kept: [head, tail], middle });
        Some(edited)
    }
}

impl PartialEq for Trace {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
