//! A rule's `other` field, which picks an entity for it to act on.

use super::values::AMOUNT;
use super::{Compiler, Context};
use crate::level::{Pick, TagId};
use crate::source::Problem;
use crate::source::ron::{Kind, Node};

impl Compiler<'_> {
    /// Reads the field, and lets the rest of the rule say `other`.
    pub fn pick(&self, node: Node, context: &mut Context) -> Option<Box<Pick>> {
        if context.other.is_some_and(|tag| tag != TagId::NONE) {
            let problem = Problem::new("in this rule `other` is already the entity that it touches");
            return node.error(problem.help("remove this field, or send a `Signal` to a rule that has it"));
        }
        let plain = context.clone();
        (context.other, context.picked) = (Some(TagId::NONE), true);
        let [tag, within, most] =
            if node.kind() == Kind::Text { [Some(node), None, None] } else { node.fields(["tag", "within", "most"])? };
        let tag = self.tag(node.require(tag, "tag: \"enemy\"")?)?;
        context.other = Some(tag);
        let within = within.filter(|node| node.check(plain.need_self("within")).is_some());
        let within = within.and_then(|node| self.bounded(node, AMOUNT, &plain));
        Some(Box::new(Pick { tag, within, most: most.and_then(|node| self.formula(node, context)) }))
    }
}
