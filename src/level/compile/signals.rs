//! Signals, which are declared by being used.

use super::Compiler;
use super::names::Namespace;
use crate::level::Signal;
use crate::source::ron::Node;
use crate::source::{Problem, excerpt, nearest};

/// Each is compared with every other name, so only this many unpartnered signals are looked into.
const MOST_ALONE: usize = 100;

impl Compiler<'_> {
    pub fn signal(&mut self, node: Node) -> Option<u32> {
        let (index, new) = self.game.names.signals.declare(&node.text()?);
        self.game.signals.extend(new.then(Signal::default));
        Some(index)
    }

    /// Checks that each signal is both sent and heard.
    pub fn check_signals(&self) {
        let mut sides: [(Namespace, Vec<_>); 2] = Default::default();
        for (key, value) in self.written_rules().into_iter().flat_map(Node::pairs) {
            let (names, mentions) = &mut sides[usize::from(key.key() == "on")];
            for node in value.descendants().filter(|node| node.name() == "Signal").flat_map(Node::children) {
                let Some(name) = node.text() else { continue };
                names.declare(&name);
                mentions.push((name, node));
            }
        }
        let [sent, heard] = &sides;
        for ((these, mentions), (others, _), verb, remedy) in [
            (heard, sent, "sends", "add the action `Signal(...)` to a rule"),
            (sent, heard, "hears", "add a rule that is `on: Signal(...)`"),
        ] {
            // An included file may offer signals that this level has no use for.
            let alone = mentions.iter().filter(|(name, _)| others.get(name).is_none());
            let (own, included): (Vec<_>, Vec<_>) = alone.partition(|(_, node)| node.span().file == 0);
            for (name, node) in own.into_iter().chain(included).take(MOST_ALONE) {
                let near = nearest(name, others.all());
                let help = near.map_or(remedy.into(), |near| format!("did you mean `{near}`?"));
                let problem = Problem::new(format!("unknown signal `{}`: no rule {verb} it", excerpt(name))).help(help);
                if node.span().file == 0 {
                    node.error::<()>(problem);
                } else if near.is_some_and(|near| these.get(near).is_none()) {
                    node.warn(problem);
                }
            }
        }
    }
}
