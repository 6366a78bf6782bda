//! Small values that many parts of a level share.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::{Compiler, Context, cost};
use crate::assets::Blend;
use crate::expr::{self, Mistake};
use crate::level::{Color, Formula, MAX_COORDINATE, Template};
use crate::source::ron::{Kind, Node};
use crate::source::{Problem, excerpt, nearest};

pub const COORDINATE: RangeInclusive<f32> = -MAX_COORDINATE..=MAX_COORDINATE;
pub const LENGTH: RangeInclusive<f32> = 0.0..=2.0 * MAX_COORDINATE;
/// For what is divided by.
pub const POSITIVE: RangeInclusive<f32> = 0.001..=MAX_COORDINATE;
/// For speeds, angles and the like. Far beyond any use, and far from overflowing an `f32` when multiplied.
pub const MAGNITUDE: RangeInclusive<f32> = -1e12..=1e12;
pub const AMOUNT: RangeInclusive<f32> = 0.0..=1e12;
pub const WHITE: Color = [255; 4];

pub fn color(node: Node) -> Option<Color> {
    if !matches!(node.kind(), Kind::Text | Kind::Word | Kind::Char) {
        let help = "write a CSS colour in quotes: `\"#ff8800\"`, `\"rgb(255, 136, 0)\"` or `\"gold\"`";
        return node.expected("a colour", help);
    }
    let text = node.text()?;
    node.check(csscolorparser::parse(&text).map(|color| color.to_rgba8()).map_err(|_| {
        let names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
        let help = match nearest(&text, names) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "write a CSS colour, such as `\"#ff8800\"`, `\"#f80c\"` or `\"gold\"`".into(),
        };
        Problem::new(format!("unknown colour `{}`", excerpt(&text))).help(help)
    }))
}

pub fn blend(node: Node) -> Option<Blend> {
    node.choice("blend", Blend::NAMES.map(|(blend, word, _)| (word, blend)))
}

pub fn flag(node: Option<Node>) -> bool {
    node.and_then(Node::flag).unwrap_or(false)
}

/// A number for both axes, or a pair.
pub fn one_or_pair(node: Node, range: RangeInclusive<f32>) -> Option<Vec2> {
    if matches!(node.kind(), Kind::Tuple | Kind::List) {
        node.vector(range)
    } else {
        node.within(range).map(Vec2::splat)
    }
}

/// Runs a parser on a text's value, and reports its mistake at the right place inside the quotes.
pub fn inside<T>(node: Node, parse: impl FnOnce(&str) -> Result<T, Mistake>) -> Option<T> {
    parse(&node.text()?).map_or_else(|Mistake { range, problem }| node.error_inside(range, problem), Some)
}

impl Compiler<'_> {
    /// A number, `true` or `false`, or an expression in quotes.
    pub fn formula(&self, node: Node, context: &Context) -> Option<Formula> {
        let expr = match (node.kind(), node.name()) {
            (Kind::Text, _) => inside(node, |text| expr::resolve(&expr::parse(text)?, &mut context.scope(&self.game)))?,
            (Kind::Word, "true" | "false") => expr::Expr::Constant(node.flag()?.into()),
            (Kind::Number, _) | (_, "inf" | "NaN") => expr::Expr::Constant(node.number()?),
            (_, "True" | "False") => return node.flag().and(None),
            (_, "") => return node.expected("a number or an expression", "write `10`, or in quotes `\"score + 10\"`"),
            _ => {
                return node
                    .expected("a number", format!("an expression goes in quotes: `\"{}\"`", excerpt(node.written())));
            }
        };
        if expr.constant().is_none() {
            node.spend(cost::of_expr(&expr))?;
        }
        Some(Formula { expr, span: node.span(), wording: xxhash_rust::xxh3::xxh3_64(node.written().as_bytes()) })
    }

    /// A formula that, if it is constant, lies in a range.
    pub fn bounded(&self, node: Node, range: RangeInclusive<f32>, context: &Context) -> Option<Formula> {
        let formula = self.formula(node, context)?;
        if let Some(number) = formula.expr.constant() {
            node.confine(number, range)?;
        }
        Some(formula)
    }

    /// A field of `owner` that is a formula, is not negative and has a default.
    pub fn amount_or(&self, owner: Node, field: Option<Node>, default: f64, context: &Context) -> Formula {
        let given = field.and_then(|node| self.bounded(node, AMOUNT, context));
        given.unwrap_or(Formula::constant(default, owner.span()))
    }

    /// The same, but of either sign and 0 by default.
    pub fn signed(&self, owner: Node, field: Option<Node>, context: &Context) -> Formula {
        let given = field.and_then(|node| self.bounded(node, MAGNITUDE, context));
        given.unwrap_or(Formula::constant(0.0, owner.span()))
    }

    pub fn pair(&self, node: Node, range: RangeInclusive<f32>, context: &Context) -> Option<[Formula; 2]> {
        let [x, y] = node.values("(x, y)")?.map(|part| self.bounded(part, range.clone(), context));
        Some([x?, y?])
    }

    pub fn template(&self, node: Node, context: &Context) -> Option<Template> {
        node.spend(cost::TEMPLATE_BYTE_COST * node.written().len())?;
        inside(node, |text| Template::parse(text, &mut context.scope(&self.game)))
    }
}
