//! A mistake and its remedy, before anyone knows which line to blame.

use std::fmt;

use super::habits;

/// Looking among more names than this for the nearest would take longer than the load.
const MOST_COMPARED: usize = 10_000;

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
        Self { message: printable(message.into()), help: None }
    }

    /// Adds the remedy.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(printable(help.into())), ..self }
    }

    /// Says which file the problem lies in.
    #[must_use]
    pub(crate) fn in_file(self, path: &std::path::Path) -> Self {
        let place = format!("cannot load `{}`", path.display());
        if self.message.starts_with(&place) { self } else { self.at(place) }
    }

    /// Puts the `place` where it lies before the cause.
    #[must_use]
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { message: printable(format!("{place}: {}", self.message)), ..self }
    }

    /// `word` is not one of the `known` names of its `kind`. The remedy is the nearest of them, or a list.
    pub(crate) fn unknown<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        /// More names than this would bury the message.
        const MOST_LISTED: usize = 40;
        let known: Vec<&str> = known.into_iter().take(MOST_COMPARED).collect();
        if known.is_empty() {
            return Self::new(format!("unknown {kind} `{}`", excerpt(word)));
        }
        let listed: Vec<_> = known.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
        let rest = if known.len() > MOST_LISTED { ", ..." } else { "" };
        Self::unknown_or(kind, word, known, &format!("choose from {}{rest}", listed.join(", ")))
    }

    /// The same, for names that people make up: if none is near, the remedy says how to declare one.
    pub(crate) fn unknown_or<'a>(
        kind: &str,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
        remedy: &str,
    ) -> Self {
        let known: Vec<&str> = known.into_iter().take(MOST_COMPARED).collect();
        let help = match (meant(word, &known), habits::advice(word, &known)) {
            (Some(name), _) => format!("did you mean `{name}`?"),
            (None, advice) => advice.unwrap_or(remedy).into(),
        };
        Self::new(format!("unknown {kind} `{}`", excerpt(word))).help(help)
    }
}

/// A message may quote a stranger's file, so it is kept short and free of what would steer a terminal.
fn printable(mut text: String) -> String {
    const LONGEST: usize = 4000;
    if text.len() > LONGEST {
        text.replace_range(
            text.floor_char_boundary(LONGEST / 2)..text.ceil_char_boundary(text.len() - LONGEST / 2),
            "...",
        );
    }
    text.replace(|c: char| c.is_control() && c != '\n', "\u{FFFD}")
}

/// As much of a text as a message can quote.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String = text.chars().take_while(|c| !matches!(c, '\r' | '\n')).take(LONGEST).collect();
    if shown.len() < text.len() { shown + "..." } else { shown }
}

/// The one of the `known` words that `word` stands for, by habit or by a slip.
pub(super) fn meant<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let slip = || nearest(word, known.iter().copied()).filter(|_| habits::advice(word, known).is_none());
    habits::synonym(word, known).or_else(slip)
}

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
    let most_slips = (length / 3).max(1);
    candidates
        .into_iter()
        .take(if length <= LONGEST { MOST_COMPARED } else { 0 })
        .filter(|name| name.len() <= 4 * LONGEST && name.chars().count().abs_diff(length) <= most_slips)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|&(slips, _)| slips < length && slips <= most_slips)
        .min_by_key(|&(slips, _)| slips)
        .map(|(_, name)| name)
}
