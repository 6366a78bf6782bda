//! What is told in the terminal and in the window alike.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::sim::Effect;
use crate::source::{Diagnostic, Problem, Severity};

/// Long enough to read a few words.
const NOTICE_TIME: Duration = Duration::from_secs(2);
/// More errors than this would not fit the window. The terminal has them all.
const MOST_SHOWN: usize = 8;

/// The error panel and the notice.
#[derive(Default)]
pub(super) struct Messages {
    errors: Vec<String>,
    panel: String,
    /// With the time at which it goes.
    notice: Option<(String, Instant)>,
}

impl Messages {
    /// Prints a diagnostic, and keeps an error on the panel.
    pub(super) fn report(&mut self, diagnostic: &Diagnostic) {
        say(&(diagnostic.styled() + "\n"));
        if diagnostic.is_error() && self.errors.len() < MOST_SHOWN {
            self.errors.push(diagnostic.to_string());
            self.panel = self.errors.join("\n\n");
        }
    }

    /// Passes on the logs and reports among a tick's effects.
    pub(super) fn hear(&mut self, effects: &[Effect]) {
        for effect in effects {
            match effect {
                // A level must not send commands to the terminal.
                Effect::Log(line) => _ = writeln!(anstream::AutoStream::never(std::io::stderr()), "{line}"),
                Effect::Report(report) => self.report(report),
                _ => {}
            }
        }
    }

    pub(super) fn clear_errors(&mut self) {
        self.errors.clear();
    }

    /// Prints a few words, and shows them for a moment.
    pub(super) fn announce(&mut self, notice: impl Into<String>) {
        let notice = notice.into();
        say(&notice);
        self.notice = Some((notice, Instant::now() + NOTICE_TIME));
    }

    /// Says which files were reloaded.
    pub(super) fn announce_reload(&mut self, changed: &[PathBuf]) {
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let notice = match changed {
            [] => return,
            [one] => format!("Reloaded {}", name(one)),
            [one, other] => format!("Reloaded {} and {}", name(one), name(other)),
            many => format!("Reloaded {} files", many.len()),
        };
        self.announce(notice);
    }

    pub(super) fn error(&self) -> Option<&str> {
        (!self.errors.is_empty()).then_some(&self.panel)
    }

    pub(super) fn notice(&self, now: Instant) -> Option<&str> {
        self.notice.as_ref().filter(|(_, end)| now < *end).map(|(notice, _)| notice.as_str())
    }
}

/// Writes a line to standard error. A game outlives the terminal that started it.
pub(super) fn say(line: &str) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// Prints a problem that the game carries on despite.
pub(super) fn warn(problem: Problem) {
    say(&Diagnostic { severity: Severity::Warning, problem, site: None }.styled());
}
