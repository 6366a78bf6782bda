//! What the window itself has to say: a passing notice, and errors.

use glam::{Affine2, Vec2};

use super::canvas::{Canvas, Ink};
use super::list::{Order, Plane, Tint};
use super::text::{Layouts, Style};
use crate::assets::{Align, Font};
use crate::collision::Aabb;

/// These are in the display's own units, which `ui_scale` takes to pixels.
const TEXT: f32 = 15.0;
const SMALLEST_TEXT: f32 = 11.0;
const MARGIN: f32 = 12.0;
const PADDING: f32 = 14.0;
const RADIUS: f32 = 8.0;
const STRIPE: f32 = 4.0;

/// In a narrow window an error's text shrinks until this many characters fit on a line.
const FEWEST_COLUMNS: f32 = 64.0;
/// No window shows more of a line than this many bytes. The terminal has it all.
const LONGEST_LINE: usize = 2000;
/// A quotation that is too wide keeps this many characters from its carets on.
const CONTEXT_COLUMNS: usize = 24;

const BACKING: Tint = Tint::new([22, 23, 33, 246]);
const EDGE: Tint = Tint::new([70, 73, 96, 255]);
const BRIGHT: Tint = Tint::WHITE;
const PLAIN: Tint = Tint::new([214, 217, 230, 255]);
const DIM: Tint = Tint::new([122, 128, 156, 255]);
const ERROR: Tint = Tint::new([255, 110, 104, 255]);
const WARNING: Tint = Tint::new([255, 204, 92, 255]);
const PLACE: Tint = Tint::new([130, 190, 255, 255]);
const HELP: Tint = Tint::new([126, 231, 170, 255]);

/// Draws in the target's own pixels, over everything that came before.
pub(super) fn window_ink(tint: Tint) -> Ink {
    Ink { lens: Affine2::IDENTITY, order: Order::over(Plane::Window, 0.0), tint }
}

fn card(canvas: &mut Canvas, rect: Aabb, ui_scale: f32) {
    let (radius, edge) = (RADIUS * ui_scale, ui_scale.round().max(1.0));
    canvas.rounded_rectangle(rect, radius, &window_ink(EDGE));
    canvas.rounded_rectangle(rect.grown(-edge), radius - edge, &window_ink(BACKING));
}

/// Shows a short message in the bottom left corner of `view`.
pub(super) fn notice(canvas: &mut Canvas, layouts: &mut Layouts, text: &str, view: Aabb, ui_scale: f32) {
    let (font, margin) = (Font::standard(), (MARGIN * ui_scale).round());
    let padding = Vec2::new(PADDING, PADDING / 2.0) * ui_scale;
    let wrap = Some(view.size().x - 2.0 * (margin + padding.x));
    let style = Style { font: &font, size: TEXT * ui_scale, wrap, align: Align::Left };
    let layout = layouts.get(&text[..text.floor_char_boundary(LONGEST_LINE)], &style);
    let size = (layout.size + 2.0 * padding).ceil();
    let min = Vec2::new(view.min.x + margin, view.max.y - margin - size.y).round();
    card(canvas, Aabb { min, max: min + size }, ui_scale);
    canvas.text(&layout, &style, &Affine2::from_translation(min + padding), &window_ink(BRIGHT));
}

/// Shows a compiler-style report across the top of the window.
pub(super) fn error(canvas: &mut Canvas, layouts: &mut Layouts, report: &str, ui_scale: f32) {
    let [margin, padding, stripe] = [MARGIN, PADDING, STRIPE].map(|length| (length * ui_scale).round());
    let room = canvas.area.grown(-margin - padding);
    let room = Aabb { min: room.min + Vec2::X * (stripe + padding), ..room };
    let font = Font::monospace();
    let mut style = Style { font: &font, size: 1.0, wrap: None, align: Align::Left };
    let em = layouts.get("0", &style).size;
    style.size = (room.size().x / FEWEST_COLUMNS / em.x).clamp(SMALLEST_TEXT * ui_scale, TEXT * ui_scale).floor();
    let cell = Vec2::new(em.x * style.size, (em.y * style.size * 1.15).round());
    let grid = (room.size() / cell).max(Vec2::ONE);
    let rows = rows(report, grid.x as usize, grid.y as usize);

    let bottom = room.min.y + rows.len() as f32 * cell.y;
    let min = Vec2::splat(margin);
    card(canvas, Aabb { min, max: Vec2::new(room.max.x, bottom) + padding }, ui_scale);
    let bar = Aabb { min: min + padding, max: Vec2::new(min.x + padding + stripe, bottom) };
    canvas.rounded_rectangle(
        bar,
        stripe / 2.0,
        &window_ink(if report.starts_with("warning") { WARNING } else { ERROR }),
    );
    for (row, top) in rows.iter().zip((0..).map(|index| room.min.y + index as f32 * cell.y)) {
        let lead = row.lead.0.chars().count() as f32 * cell.x;
        for ((text, tint), left) in [(&row.lead, room.min.x), (&row.rest, room.min.x + lead)] {
            let placement = Affine2::from_translation(Vec2::new(left, top + (cell.y - em.y * style.size) / 2.0));
            canvas.text(&layouts.get(text, &style), &style, &placement, &window_ink(*tint));
        }
    }
}

/// One row of a report in two colours: its label or gutter, and the rest.
struct Row {
    lead: (String, Tint),
    rest: (String, Tint),
}

/// Fits a report into a grid of characters. Messages wrap. Quoted source is cut instead, around its carets, so that
/// they still point at the right column.
fn rows(report: &str, columns: usize, most: usize) -> Vec<Row> {
    let lines = report.trim_end().lines().map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)]);
    let lines: Vec<_> = lines.filter(|line| line.trim() != "|").take(most + 1).collect();
    let (mut rows, mut severity) = (Vec::new(), ERROR);
    for (index, line) in lines.iter().enumerate() {
        if let Some((gutter, source)) = quotation(line) {
            let width = columns.saturating_sub(gutter.len()).max(1);
            let carets = lines[index..].iter().take(2).filter_map(|line| quotation(line)?.1.split_once('^'));
            let carets = carets.filter(|(before, _)| before.trim().is_empty()).map(|(before, _)| before.len()).next();
            let skipped = carets.map_or(0, |at| (at + CONTEXT_COLUMNS.min(width / 2)).saturating_sub(width));
            let mut shown: String = source.chars().skip(skipped).take(width).collect();
            let tint = if source.trim_start().starts_with('^') { severity } else { PLAIN };
            if let Some(first) = shown.chars().next().filter(|_| skipped > 0 && tint == PLAIN) {
                shown.replace_range(..first.len_utf8(), "…");
            }
            rows.push(Row { lead: (gutter.into(), DIM), rest: (shown, tint) });
            continue;
        }
        let labels =
            [("error:", ERROR, BRIGHT), ("warning:", WARNING, BRIGHT), ("-->", DIM, PLACE), ("= help:", HELP, PLAIN)];
        let label = labels.into_iter().find(|(label, ..)| line.trim_start().starts_with(label));
        let (label, label_tint, tint) = label.unwrap_or(("", DIM, PLAIN));
        severity = if tint == BRIGHT { label_tint } else { severity };
        let (label, message) = line.split_at(line.len() - line.trim_start()[label.len()..].trim_start().len());
        let mut lead = label.to_owned();
        for part in wrapped(message, columns.saturating_sub(label.len()).max(1)) {
            let lead = std::mem::replace(&mut lead, " ".repeat(label.len()));
            rows.push(Row { lead: (lead, label_tint), rest: (part.into(), tint) });
        }
    }
    if rows.len() > most {
        rows.truncate(most - 1);
        rows.push(Row { lead: (String::new(), DIM), rest: ("… the terminal has the rest".into(), DIM) });
    }
    rows
}

/// Splits a line such as `12 | source` after its gutter.
fn quotation(line: &str) -> Option<(&str, &str)> {
    let bar = line.find(|character: char| character != ' ' && !character.is_ascii_digit())?;
    line[bar..].starts_with('|').then(|| line.split_at(bar + 1))
}

/// Breaks text between words into parts of at most `width` characters. There is always at least one.
fn wrapped(text: &str, width: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some((end, _)) = text.char_indices().nth(width) else { return Some(text) };
        let (part, after) = text.split_at(text[..end].rfind(' ').map_or(end, |space| space + 1));
        rest = Some(after);
        Some(part)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(report: &str, columns: usize, most: usize) -> Vec<String> {
        rows(report, columns, most).into_iter().map(|row| (row.lead.0 + &row.rest.0).trim_end().to_owned()).collect()
    }

    #[test]
    fn messages_wrap_beside_their_label() {
        assert_eq!(fitted("error: nie ma żółwia tutaj", 21, 9), ["error: nie ma żółwia", "       tutaj"]);
    }

    #[test]
    fn carets_far_to_the_right_stay_in_sight_under_their_word() {
        let report = format!("7 | {}shp, {}\n  | {}^^^", "ż, ".repeat(30), "b, ".repeat(30), " ".repeat(90));
        let [source, carets] = fitted(&report, 40, 9).try_into().unwrap();
        let column = carets.find("^^^").unwrap();
        assert_eq!(source.chars().skip(column).take(3).collect::<String>(), "shp");
        assert!(source.chars().count() <= 40);
    }

    #[test]
    fn a_report_taller_than_the_window_says_that_there_is_more() {
        assert_eq!(fitted("a\nb\nc\nd", 40, 3), ["a", "b", "… the terminal has the rest"]);
        assert_eq!(fitted("a\nb\nc", 40, 3), ["a", "b", "c"]);
    }
}
