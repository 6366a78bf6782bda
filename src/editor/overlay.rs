//! What design mode draws over the game: the grid, the selection and its handles.

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, StrokeKind, vec2};
use glam::{Affine2, Vec2};

use super::Form;
use super::handles::{self, Handle};
use super::sight::{self, Sight};
use super::theme::{ACCENT, ALARM, GRIP, PANEL, TEXT, WELL, point, pos, short};
use crate::collision::{Aabb, Shape, Transform};
use crate::level::Sprite;
use crate::sim::Entity;

/// A grid whose lines are closer than this, in points, is only noise.
const FINEST_GRID: f32 = 9.0;

/// The lines that a placement snaps to.
pub(super) fn grid(painter: &Painter, sight: &Sight, step: f32, selected: Option<Entity>) {
    let world = Sprite { parallax: Vec2::ONE, ..Sprite::default() };
    let ground = sight.ground(selected.map_or(&world, |entity| &sight.view.game.sprites[entity.sprite]));
    if step < 1.0 || ground.matrix2.x_axis.length() * step < FINEST_GRID {
        return;
    }
    let screen = Aabb { min: point(painter.clip_rect().min), max: point(painter.clip_rect().max) };
    let seen = corners(screen).map(|corner| ground.inverse().transform_point2(corner) / step);
    let [min, max] = [Vec2::min, Vec2::max].map(|pick| seen.into_iter().fold(seen[0], pick));
    for axis in 0..2 {
        for line in min[axis].ceil() as i32..=max[axis].floor() as i32 {
            let ends = [min, max].map(|mut end| {
                end[axis] = line as f32;
                pos(ground.transform_point2(end * step))
            });
            painter.line_segment(ends, Stroke::new(1.0, Color32::from_white_alpha(12)));
        }
    }
}

/// Marks what a click would select, unless it is a backdrop, which the pointer is nearly always over.
pub(super) fn hover(painter: &Painter, sight: &Sight, entity: Entity) {
    let outline = frame(sight, entity);
    let bounds = Rect::from_points(&outline);
    if bounds.area() < painter.clip_rect().area() / 2.0 {
        tag(painter, bounds, &sight.view.game.sprites[entity.sprite].name, TEXT);
        painter.add(egui::Shape::closed_line(outline, Stroke::new(1.0, TEXT.gamma_multiply(0.4))));
    }
}

/// Marks the selected entity. `hot` is the part and handle under the pointer, and `pulled` what a drag has made of it.
pub(super) fn selection(
    painter: &Painter,
    sight: &Sight,
    entity: Entity,
    hot: Option<(usize, Handle)>,
    pulled: Option<Form>,
) {
    let (mut outline, lens) = (frame(sight, entity), sight.lens(entity));
    let on_screen = |shape: &Shape| {
        let mut lines = Vec::new();
        shape
            .at(&Transform::IDENTITY)
            .outline(|from, to| lines.push([from, to].map(|end| pos(lens.transform_point2(end)))));
        lines
    };
    let lines = sight.cel(entity).collider.as_ref().map(on_screen).unwrap_or_default();
    let is_in_contact = sight.view.world.contacts.pairs().any(|pair| pair.contains(&entity));
    painter.add(egui::Shape::closed_line(outline.clone(), Stroke::new(1.0, ACCENT.gamma_multiply(0.45))));
    // The dark line under it keeps it clear of art in the same colour.
    for stroke in [Stroke::new(4.0, WELL), Stroke::new(2.0, if is_in_contact { ALARM } else { GRIP })] {
        painter.extend(lines.iter().map(|&ends| egui::Shape::line_segment(ends, stroke)));
    }
    outline.extend(lines.iter().flatten());

    let mut forms = sight::collider(sight.view, entity).forms();
    let mut label = sight.view.game.sprites[entity.sprite].name.clone();
    if let Some(((part, _), form)) = hot.zip(pulled).filter(|((part, _), _)| *part < forms.len()) {
        match &form {
            Form::Box(it) | Form::Capsule(it) => label = format!("{} × {}", short(it.size().x), short(it.size().y)),
            Form::Circle(_, radius) => label = format!("radius {}", short(*radius)),
            _ => {}
        }
        forms[part] = form;
    }
    for (part, form) in forms.iter().enumerate() {
        draw_handles(painter, form, &lens, hot.filter(|&(it, _)| it == part).map(|(_, handle)| handle));
    }
    tag(painter, Rect::from_points(&outline), &label, ACCENT);
}

fn draw_handles(painter: &Painter, form: &Form, lens: &Affine2, hot: Option<Handle>) {
    let handles = handles::of(form, lens);
    let across = Rect::from_points(&Vec::from_iter(handles.iter().map(|&(_, at)| pos(lens.transform_point2(at)))));
    let usual = (across.size().max_elem() / 10.0).clamp(2.0, 3.5);
    for (handle, at) in handles {
        let at = pos(lens.transform_point2(at));
        let (fill, half) = if hot == Some(handle) { (Color32::WHITE, 5.0) } else { (GRIP, usual) };
        match handle {
            Handle::Centre => {
                painter.circle(at, 5.0, WELL.gamma_multiply(0.7), Stroke::new(1.5, fill));
                painter.circle_filled(at, 1.5, fill)
            }
            Handle::Between(_) => painter.circle(at, half - 0.5, WELL, Stroke::new(1.0, fill)),
            Handle::Rim | Handle::Point(_) => painter.circle(at, half + 0.5, fill, Stroke::new(1.0, WELL)),
            Handle::Sides(_) => {
                let square = Rect::from_center_size(at, vec2(2.0, 2.0) * half);
                painter.rect(square, 1, fill, Stroke::new(1.0, WELL), StrokeKind::Outside)
            }
        };
    }
}

/// The corners of an entity's picture.
fn frame(sight: &Sight, entity: Entity) -> Vec<egui::Pos2> {
    let lens = sight.picture_lens(entity);
    corners(sight.extent(entity)).map(|corner| pos(lens.transform_point2(corner))).into()
}

fn corners(Aabb { min, max }: Aabb) -> [Vec2; 4] {
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}

/// A few words above a rectangle.
fn tag(painter: &Painter, under: Rect, words: &str, colour: Color32) {
    let galley = painter.layout_no_wrap(words.into(), FontId::proportional(11.5), colour);
    let rect = Align2::CENTER_BOTTOM.anchor_size(under.center_top() - vec2(0.0, 11.0), galley.size());
    painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 4, PANEL.gamma_multiply(0.9));
    painter.galley(rect.min, galley, colour);
}
