//! The game between the panels: panning, zooming, selecting and dragging.

use egui::{Color32, CursorIcon, Event, Modifiers, PointerButton, Rect, Sense, Ui, pos2};
use glam::{Affine2, Vec2};

use super::command::Command;
use super::handles::{self, Handle, Snap};
use super::sight::{self, Sight};
use super::theme::{point, pos};
use super::{Collider, Form, Placed, gui, overlay};
use crate::level::{Art, ZOOM};
use crate::playthrough::View;
use crate::render::Letterbox;
use crate::sim::{Camera, Entity};
use crate::source::Problem;

/// The grids that dragging snaps to, in px, with their names.
pub(super) const SNAPS: [(f32, &str); 6] =
    [(1.0, "pixel"), (4.0, "4 px"), (8.0, "8 px"), (16.0, "16 px"), (32.0, "32 px"), (FREE, "off")];
const FREE: f32 = 0.01;
/// A press becomes a drag once the pointer has gone this far, in points.
const DRAG_START: f32 = 3.0;
/// The largest zoom. A px is then wider than any handle.
const CLOSEST: f32 = 48.0;
/// How much one point of scrolling zooms.
const ZOOM_RATE: f32 = 0.005;

pub(super) struct Viewport {
    pub rect: Rect,
    /// From the level's view to the screen.
    pub frame: Affine2,
    /// Set once the designer has panned or zoomed.
    pub camera: Option<Camera>,
    /// An index into [`SNAPS`].
    pub snap: usize,
    pub drag: Option<Drag>,
}

pub(super) struct Drag {
    grip: Grip,
    button: PointerButton,
    start: Vec2,
    /// Where the pointer is, once it has left `start`.
    end: Option<Vec2>,
}

/// What a drag holds, as that was when it began.
enum Grip {
    View(Camera),
    Handle { collider: Collider, part: usize, form: Form, handle: Handle, lens: Affine2, pixel_corner: Vec2 },
    Entity { placed: Option<Placed>, id: u32, from: Vec2, ground: Affine2 },
}

impl Viewport {
    pub fn new() -> Self {
        Self { rect: Rect::ZERO, frame: Affine2::IDENTITY, camera: None, snap: 0, drag: None }
    }

    pub fn sight<'a>(&self, view: View<'a>, progress: f32) -> Sight<'a> {
        let camera = self.camera.unwrap_or_else(|| sight::game_camera(view, progress));
        Sight { view, camera, frame: self.frame, progress }
    }

    /// Whether a drag may be changing the level.
    pub fn is_editing(&self) -> bool {
        self.drag.as_ref().is_some_and(|drag| !matches!(drag.grip, Grip::View(_)))
    }

    pub fn zoom_to(&mut self, view: View, entity: Entity) {
        let sight = self.sight(view, 1.0);
        let (extent, lens) = (sight.extent(entity), sight.picture_lens(entity));
        let across = lens.transform_vector2(extent.size()).length().max(1.0);
        let zoom = sight.camera.zoom * 0.55 * self.rect.size().min_elem() / across;
        let middle = self.frame.inverse().transform_point2(lens.transform_point2(extent.centre()));
        if !view.game.sprites[entity.sprite].hud {
            self.camera =
                Some(sight::camera(sight.camera.to_world(view.game, middle), zoom.clamp(*ZOOM.start(), CLOSEST)));
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        view: View,
        progress: f32,
        mut selected: Option<Entity>,
        commands: &mut Vec<Command>,
    ) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let per_point = ui.pixels_per_point();
        let letterbox = Letterbox::of(view.game, gui::pixels(rect, per_point));
        let to_screen = Affine2::from_scale_angle_translation(Vec2::splat(per_point.recip()), 0.0, point(rect.min));
        (self.rect, self.frame) = (rect, to_screen * letterbox.to_window());
        ui.painter().image(gui::GAME_TEXTURE, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);

        // The events themselves are read, since on a slow display a whole drag can fall between two frames.
        let (events, mut modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
        for event in events {
            match (event, &mut self.drag) {
                (Event::PointerMoved(to), Some(drag))
                    if drag.end.is_some() || point(to).distance(drag.start) >= DRAG_START =>
                {
                    drag.end = Some(point(to));
                }
                (Event::PointerButton { pos, button, pressed: true, .. }, None)
                    if rect.contains(pos) && ui.ctx().layer_id_at(pos) == Some(ui.layer_id()) =>
                {
                    let grip = grip(&self.sight(view, progress), point(pos), button, &mut selected, commands);
                    self.drag = Some(Drag { grip, button, start: point(pos), end: None });
                }
                (Event::PointerButton { button, pressed: false, modifiers: held, .. }, Some(drag))
                    if drag.button == button =>
                {
                    modifiers = held;
                    self.pull(view, modifiers, commands);
                    self.let_go(view, progress, &mut selected, commands);
                }
                _ => {}
            }
        }
        let pulled = self.pull(view, modifiers, commands);
        let hover = response.hover_pos().map(point).filter(|_| self.drag.is_none());
        if let Some(pointer) = hover {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * ZOOM_RATE).exp());
            self.zoom(view, progress, pointer, factor);
        }

        let sight = self.sight(view, progress);
        let shown = Rect::from_points(&[Vec2::ZERO, view.game.size].map(|it| pos(self.frame.transform_point2(it))));
        let painter = ui.painter_at(rect);
        overlay::grid(&painter.with_clip_rect(shown), &sight, SNAPS[self.snap].0, selected);
        let hot = match &self.drag {
            Some(Drag { grip: Grip::Handle { part, handle, .. }, .. }) => Some((*part, *handle)),
            _ => selected.zip(hover).and_then(|(entity, pointer)| handle_under(&sight, entity, pointer)),
        };
        let hovered = hover.filter(|_| hot.is_none()).and_then(|pointer| sight.under(pointer).first().copied());
        hovered.filter(|&it| Some(it) != selected).inspect(|&entity| overlay::hover(&painter, &sight, entity));
        selected.inspect(|&entity| overlay::selection(&painter, &sight, entity, hot, pulled));
        ui.ctx().set_cursor_icon(match (&self.drag, hot.zip(selected)) {
            (_, Some(((_, handle), entity))) => cursor(handle, &sight.lens(entity)),
            (Some(Drag { end: Some(_), .. }), _) => CursorIcon::Grabbing,
            _ => return,
        });
    }

    /// Zooms about the pointer.
    fn zoom(&mut self, view: View, progress: f32, pointer: Vec2, factor: f32) {
        if factor != 1.0 {
            let (old, pixel) = (self.sight(view, progress).camera, self.frame.inverse().transform_point2(pointer));
            let (zoom, fixed) =
                ((old.zoom * factor).clamp(*ZOOM.start(), CLOSEST.max(old.zoom)), old.to_world(view.game, pixel));
            self.camera = Some(sight::camera(fixed + (old.centre - fixed) * old.zoom / zoom, zoom));
        }
    }

    /// Carries the drag to where the pointer is. Gives the form that a handle has been pulled into.
    fn pull(&mut self, view: View, modifiers: Modifiers, commands: &mut Vec<Command>) -> Option<Form> {
        let drag = self.drag.as_ref()?;
        let ends = [drag.start, drag.end?];
        let through = |lens: &Affine2| ends.map(|end| lens.inverse().transform_point2(end));
        let step = if modifiers.alt { FREE } else { SNAPS[self.snap].0 };
        let snap = Snap { step, origin: Vec2::ZERO, is_constrained: modifiers.shift };
        match &drag.grip {
            Grip::View(camera) => {
                let [from, to] = through(&self.frame).map(|pixel| camera.to_world(view.game, pixel));
                self.camera = Some(sight::camera(camera.centre + from - to, camera.zoom));
            }
            Grip::Handle { collider, part, form, handle, lens, pixel_corner } => {
                let [from, to] = through(lens);
                let form = handles::pull(form, *handle, from, to, Snap { origin: *pixel_corner, ..snap });
                commands.push(Command::Try(collider.reshape(*part, &form)));
                return Some(form);
            }
            Grip::Entity { placed, id, from, ground } => {
                commands.push(Command::Select(Some(*id)));
                let [start, end] = through(ground);
                let to = snap.pulled(*from, end - start);
                commands.push(Command::Try(placed.as_ref().ok_or_else(spawned).and_then(|placed| placed.move_to(to))));
            }
        }
        None
    }

    /// Ends a drag. One that never moved is a click, which selects the next entity under the pointer.
    fn let_go(&mut self, view: View, progress: f32, selected: &mut Option<Entity>, commands: &mut Vec<Command>) {
        match self.drag.take() {
            Some(Drag { end: None, button: PointerButton::Primary, start, grip })
                if !matches!(grip, Grip::Handle { .. }) =>
            {
                let under = self.sight(view, progress).under(start);
                let next = under.iter().position(|&it| Some(it) == *selected).map_or(0, |index| index + 1);
                *selected = under.get(next).or(under.first()).copied();
                commands.push(Command::Select(selected.map(|entity| view.world.id(view.game, entity))));
            }
            _ => commands.push(Command::Keep),
        }
    }
}

pub(super) fn spawned() -> Problem {
    Problem::new("a rule spawned this entity, so it has no placement").help("change its `Spawn` in the file")
}

/// What a press takes hold of.
fn grip(
    sight: &Sight,
    pointer: Vec2,
    button: PointerButton,
    selected: &mut Option<Entity>,
    commands: &mut Vec<Command>,
) -> Grip {
    let view = sight.view;
    if let Some(entity) = *selected
        && let Some((part, handle)) = handle_under(sight, entity, pointer)
    {
        let (collider, cel) = (sight::collider(view, entity), sight.cel(entity));
        let pixel_corner = if matches!(cel.art, Art::Picture(_)) { cel.extent.min } else { Vec2::ZERO };
        match (button, collider.forms().swap_remove(part), handle) {
            (PointerButton::Primary, form, _) => {
                return Grip::Handle { collider, part, form, handle, lens: sight.lens(entity), pixel_corner };
            }
            (PointerButton::Secondary, Form::Polygon(mut points), Handle::Point(index)) => {
                points.remove(index);
                commands.extend([Command::Try(collider.reshape(part, &Form::Polygon(points))), Command::Keep]);
            }
            _ => {}
        }
    }
    // Scenery has to be selected first, or a backdrop would move when the view is meant to.
    let under = sight.under(pointer);
    let colliding = under.first().filter(|entity| view.game.sprites[entity.sprite].layer.is_some());
    let Some(&entity) =
        under.iter().find(|&&it| Some(it) == *selected).or(colliding).filter(|_| button == PointerButton::Primary)
    else {
        return Grip::View(sight.camera);
    };
    let (from, ground) = (sight::position(view, entity), sight.ground(&view.game.sprites[entity.sprite]));
    Grip::Entity { placed: sight::placed(view, entity), id: view.world.id(view.game, entity), from, ground }
}

/// The nearest handle of an entity's collider, with the number of its part.
fn handle_under(sight: &Sight, entity: Entity, pointer: Vec2) -> Option<(usize, Handle)> {
    let (lens, forms) = (sight.lens(entity), sight::collider(sight.view, entity).forms());
    let near = forms.iter().enumerate().filter_map(|(part, form)| Some((part, handles::under(form, &lens, pointer)?)));
    near.min_by(|(_, a), (_, b)| a.1.total_cmp(&b.1)).map(|(part, (handle, _))| (part, handle))
}

fn cursor(handle: Handle, lens: &Affine2) -> CursorIcon {
    use CursorIcon::{Crosshair, Move, ResizeHorizontal, ResizeNeSw, ResizeNwSe, ResizeVertical};
    let Handle::Sides(sides) = handle else { return if handle == Handle::Centre { Move } else { Crosshair } };
    let eighths = (lens.transform_vector2(sides.as_vec2()).to_angle().to_degrees() / 45.0).round() as i32;
    [ResizeHorizontal, ResizeNwSe, ResizeVertical, ResizeNeSw][eighths.rem_euclid(4) as usize]
}
