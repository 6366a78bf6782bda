//! About how many bytes the parts of a level take once compiled, for the limit on a game's size.
//!
//! They are counted as the parts are made, or before, so that a small file cannot fill the memory.

use crate::level::{Expr, Placement, PlacementExtra, Read, Setting};
use crate::source::ron::Node;

/// A sprite before its fields: its record, its tag, its look and its table in the world.
pub const SPRITE_COST: usize = 2048;
pub const VAR_COST: usize = 192;
/// A behaviour or a `Burst`, which are large however briefly they are written.
pub const PLAN_COST: usize = 768;
/// A collider, without its corners or its mask.
pub const SHAPE_COST: usize = 512;
/// Three bytes of a template, `{a}`, make two pieces.
pub const TEMPLATE_BYTE_COST: usize = 40;

/// A definition, each time that it is compiled.
pub fn of_definition(node: Node) -> usize {
    96 * node.descendants().len() + 4 * node.written().len()
}

/// The operands of an expression.
pub fn of_expr(expr: &Expr) -> usize {
    let operands = match expr {
        Expr::Unary(_, operand) | Expr::Read(Read::Ray(_, operand)) => std::slice::from_ref(&**operand),
        Expr::Binary(_, operands) | Expr::Read(Read::Overlaps(_, operands)) => &**operands,
        Expr::Ternary(_, operands) => &**operands,
        Expr::Constant(_) | Expr::Read(_) => &[],
    };
    operands.iter().map(|operand| size_of::<Expr>() + 8 + of_expr(operand)).sum()
}

pub fn of_placement(placement: &Placement) -> usize {
    let setting = |setting: &Setting| size_of::<Setting>() + of_expr(&setting.value.expr);
    let extra = |extra: &PlacementExtra| {
        let count = extra.count.as_ref().map_or(0, |count| of_expr(&count.expr));
        size_of::<PlacementExtra>() + count + extra.settings.iter().map(setting).sum::<usize>()
    };
    size_of::<Placement>() + placement.numbers.bytes() + placement.extra.as_deref().map_or(0, extra)
}
