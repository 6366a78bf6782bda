//! A mistake and its remedy, before anyone knows which line to blame.

use std::fmt;

/// What is wrong, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// The cause, in lower case and without a full stop.
    pub message: String,
    /// The remedy.
    pub help: Option<String>,
}

impl Problem {
    /// A problem with no remedy yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    /// Adds the remedy.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Says which file the problem lies in.
    #[must_use]
    pub fn in_file(self, path: &std::path::Path) -> Self {
        let place = format!("cannot load `{}`", path.display());
        if self.message.starts_with(&place) { self } else { self.at(place) }
    }

    /// Puts the `place` where it lies before the cause.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// `word` is not one of the `known` names of its `kind`. The remedy is the nearest of them, or a list.
    pub fn unknown<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        /// More names than this would bury the message.
        const MOST_LISTED: usize = 40;
        let known: Vec<&str> = known.into_iter().collect();
        if known.is_empty() {
            return Self::new(format!("unknown {kind} `{word}`"));
        }
        let listed: Vec<_> = known.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
        let rest = if known.len() > MOST_LISTED { ", ..." } else { "" };
        Self::unknown_or(kind, word, known, &format!("choose from {}{rest}", listed.join(", ")))
    }

    /// The same, for names that people make up: if none is near, the remedy says how to declare one.
    pub fn unknown_or<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>, remedy: &str) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let habits =
            SYNONYMS.iter().filter(|(_, others)| others.split(' ').any(|other| other.eq_ignore_ascii_case(word)));
        let ours = habits.map(|&(ours, _)| ours).find(|ours| known.contains(ours));
        let help =
            ours.or_else(|| nearest(word, known)).map_or(remedy.into(), |name| format!("did you mean `{name}`?"));
        Self::new(format!("unknown {kind} `{word}`")).help(help)
    }
}

/// Words of the level format, each with what other engines call it.
const SYNONYMS: [(&str, &str); 18] = [
    ("at", "position pos location"),
    ("angle", "rotation rotate"),
    ("image", "texture picture img sprite"),
    ("collider", "hitbox shape collision"),
    ("color", "tint fill"),
    ("do", "then actions action"),
    ("on", "event trigger"),
    ("when", "if condition"),
    ("time", "duration seconds"),
    ("place", "entities objects placements"),
    ("vars", "variables"),
    ("z", "layer depth z_index"),
    ("alpha", "opacity"),
    ("repeat", "loop looping"),
    ("Box", "Rect Rectangle Aabb"),
    ("Enter", "Collide Collision Hit OnEnter"),
    ("Tick", "Update Frame"),
    ("Additive", "Add"),
];

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Problem {}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Edit distance is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 100;
    let word = word.to_lowercase();
    let length = word.chars().count();
    candidates
        .into_iter()
        .filter(|name| length <= LONGEST && name.len() <= LONGEST)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|&(slips, _)| slips < length && slips <= (length / 3).max(1))
        .min_by_key(|&(slips, _)| slips)
        .map(|(_, name)| name)
}
