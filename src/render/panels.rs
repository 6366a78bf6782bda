//! What the window itself has to say: a passing notice, and errors.

use glam::{Affine2, Vec2};

use super::canvas::{Canvas, Ink};
use super::list::{Order, Plane, Tint};
use super::text::{Layouts, Style};
use crate::assets::{Align, Font};
use crate::collision::Aabb;

const TEXT_PX: f32 = 15.0;
/// An error shrinks as far as this to keep its lines whole, since its carets point at columns.
const SMALLEST_TEXT_PX: f32 = 11.0;
const PADDING_PX: f32 = 12.0;
/// No window shows more of an error than this many lines of this many characters. The terminal has it all.
const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 1000;

const BACKING: Tint = Tint::new([18, 18, 26, 238]);
const PLAIN: Tint = Tint::new([232, 232, 238, 255]);
const ERROR: Tint = Tint::new([255, 118, 110, 255]);
const WARNING: Tint = Tint::new([255, 204, 92, 255]);
const HELP: Tint = Tint::new([120, 214, 255, 255]);

/// Draws in the target's own pixels, over everything that came before.
pub(super) fn window_ink(tint: Tint) -> Ink {
    Ink { lens: Affine2::IDENTITY, order: Order::over(Plane::Window, 0.0), tint }
}

/// Shows a short message in the bottom left corner of `view`.
pub(super) fn notice(canvas: &mut Canvas, layouts: &mut Layouts, text: &str, view: Aabb, ui_scale: f32) {
    let (font, padding) = (Font::standard(), Vec2::new(PADDING_PX, PADDING_PX / 2.0) * ui_scale);
    let wrap = Some(view.size().x - 2.0 * padding.x);
    let style = Style { font: &font, size: TEXT_PX * ui_scale, wrap, align: Align::Left };
    let layout = layouts.get(text, &style);
    let size = (layout.size + 2.0 * padding).ceil();
    let min = Vec2::new(view.min.x, view.max.y - size.y);
    canvas.rectangle(Aabb { min, max: min + size }, &window_ink(BACKING));
    canvas.text(&layout, &style, &Affine2::from_translation(min + padding), &window_ink(PLAIN));
}

/// Shows a compiler-style report across the top of the window.
pub(super) fn error(canvas: &mut Canvas, layouts: &mut Layouts, report: &str, ui_scale: f32) {
    let (font, padding, window) = (Font::monospace(), PADDING_PX * ui_scale, canvas.area.max);
    let lines =
        || report.trim_end().lines().take(MOST_LINES).map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)]);
    let room = window.x - 2.0 * padding;
    let columns = lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let mut style = Style { font: &font, size: 1.0, wrap: None, align: Align::Left };
    let fitting = room / (columns as f32 * layouts.get("0", &style).size.x);
    style.size = fitting.clamp(SMALLEST_TEXT_PX * ui_scale, TEXT_PX * ui_scale).floor();
    style.wrap = Some(room);

    let mut rows = Vec::new();
    let mut bottom = padding;
    for line in lines() {
        let layout = layouts.get(line, &style);
        let top = bottom;
        bottom += layout.size.y.ceil();
        rows.push((top, tint_of(line), layout));
        if bottom > window.y {
            break;
        }
    }
    let panel = Aabb { min: Vec2::ZERO, max: window.with_y((bottom + padding).ceil()) };
    let rule = Aabb { min: panel.max.with_x(0.0), max: panel.max + Vec2::Y * (2.0 * ui_scale).round() };
    canvas.rectangle(panel, &window_ink(BACKING));
    canvas.rectangle(rule, &window_ink(ERROR));
    for (top, tint, layout) in rows {
        canvas.text(&layout, &style, &Affine2::from_translation(Vec2::new(padding, top)), &window_ink(tint));
    }
}

fn tint_of(line: &str) -> Tint {
    let beginnings = [("error", ERROR), ("^", ERROR), ("warning", WARNING), ("help", HELP)];
    let line = line.trim_start_matches([' ', '|', '=']);
    beginnings.into_iter().find(|(beginning, _)| line.starts_with(beginning)).map_or(PLAIN, |(_, tint)| tint)
}
