//! The bottom panel: the buttons that move time, and the last minute with its contacts.

use egui::{Align, Align2, Button, CursorIcon, FontId, Layout, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::command::Command;
use super::theme::{ACCENT, ALARM, FAINT, LINE, RAISED, TEXT, WELL};
use crate::level::TICK_RATE;
use crate::playthrough::History;

const SPEEDS: [(f64, &str); 5] = [(0.05, "1/20"), (0.1, "1/10"), (0.25, "1/4"), (0.5, "1/2"), (1.0, "1×")];
/// The track shows at least this many ticks, so that a young game does not race across it.
const SHORTEST: u64 = 5 * TICK_RATE as u64;
/// A click this near to a contact's mark, in points, means that contact.
const MARK_REACH: f32 = 4.0;

/// Where ticks come from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Flow {
    #[default]
    Paused,
    /// The player's input.
    Live,
    /// The input that each had the first time.
    Again,
}

#[derive(Default)]
pub(super) struct Timeline {
    pub flow: Flow,
    /// How many steps below full speed.
    slowness: usize,
}

impl Timeline {
    pub fn speed(&self) -> f64 {
        SPEEDS[SPEEDS.len() - 1 - self.slowness].0
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.slowness = self.slowness.saturating_add_signed(-steps).min(SPEEDS.len() - 1);
    }

    pub fn show(&self, ui: &mut Ui, history: &History, now: u64, commands: &mut Vec<Command>) {
        let end = history.span().map_or(now, |span| *span.end());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let (icon, hint) = match self.flow {
                Flow::Paused if now < end => (Icon::Play, "Play on from here, with new input (F6)"),
                Flow::Paused => (Icon::Play, "Play (F6)"),
                _ => (Icon::Pause, "Pause (F6)"),
            };
            for (icon, hint, command) in [
                (Icon::Contact(-1.0), "To just before the last contact (PgUp)", Command::ToContact(-1)),
                (Icon::Step(-1.0), "Back a tick (,)", Command::Step(-1)),
                (icon, hint, Command::PlayOrPause),
                (Icon::Step(1.0), "On a tick (.)", Command::Step(1)),
                (Icon::Contact(1.0), "To just before the next contact (PgDn)", Command::ToContact(1)),
            ] {
                commands.extend(icon.button(ui).on_hover_text(hint).clicked().then_some(command));
            }
            ui.add_space(6.0);
            let replay = ui.add_enabled(now < end, Button::new("↻ Replay").selected(self.flow == Flow::Again));
            let replay = replay.on_hover_text("Watch the same input meet the new numbers (Enter)");
            commands.extend(replay.clicked().then_some(Command::Replay));
            ui.add_space(10.0);
            for (index, (_, name)) in SPEEDS.iter().enumerate() {
                let steps = index as isize - (SPEEDS.len() - 1 - self.slowness) as isize;
                let button = ui.add(Button::selectable(steps == 0, *name)).on_hover_text("Speed ([ and ])");
                commands.extend(button.clicked().then_some(Command::Faster(steps)));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(RichText::new(format!("tick {now}")).monospace());
                if now < end {
                    let ago = (end - now) as f64 / TICK_RATE;
                    ui.add_space(12.0);
                    ui.label(RichText::new(format!("{ago:.2} s ago")).monospace().color(ACCENT));
                }
            });
        });
        ui.add_space(3.0);
        track(ui, history, now, commands);
    }
}

/// The tick before the nearest contact began, back (-1) or on (1) from `now`. In it both entities are still there.
pub(super) fn before_contact(history: &History, now: u64, way: i64) -> Option<u64> {
    let ticks = history.marks().map(|(tick, _)| tick.saturating_sub(1));
    if way < 0 { ticks.filter(|&tick| tick < now).max() } else { ticks.filter(|&tick| tick > now).min() }
}

fn track(ui: &mut Ui, history: &History, now: u64, commands: &mut Vec<Command>) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let (painter, small) = (ui.painter(), FontId::proportional(10.5));
    painter.rect_filled(rect, 5, WELL);
    let Some((first, end)) = history.span().map(|span| span.into_inner()) else {
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            "Rewind is off: this world is too large to keep",
            small,
            FAINT,
        );
        return;
    };
    let (lane, length) = (rect.shrink2(vec2(8.0, 0.0)), (end - first).max(SHORTEST) as f32);
    let x_of = |tick: u64| lane.left() + lane.width() * tick.saturating_sub(first) as f32 / length;
    painter.rect_filled(rect.with_max_x(x_of(end) + 8.0), 5, RAISED.gamma_multiply(0.6));
    painter.rect_filled(rect.with_max_x(x_of(now)), 5, ACCENT.gamma_multiply(0.1));

    let second = TICK_RATE as u64;
    let labelled = if lane.width() * TICK_RATE as f32 / length > 45.0 { second } else { 5 * second };
    for tick in (first.next_multiple_of(second)..=first + length as u64).step_by(second as usize) {
        painter.vline(x_of(tick), rect.top()..=rect.top() + 4.0, Stroke::new(1.0, LINE));
        if tick % labelled == 0 && x_of(tick) < rect.right() - 30.0 {
            let at = pos2(x_of(tick) + 3.0, rect.top() + 2.0);
            painter.text(at, Align2::LEFT_TOP, format!("{} s", tick / second), small.clone(), FAINT);
        }
    }
    let marks = || history.marks().filter(|&(tick, _)| tick > first);
    let mut last_x = f32::MIN;
    for (tick, count) in marks() {
        if x_of(tick) - last_x >= 1.0 {
            last_x = x_of(tick);
            let height = (14.0 + (count as f32).log2()).min(20.0);
            painter.vline(last_x, rect.bottom() - 2.0 - height..=rect.bottom() - 2.0, Stroke::new(2.0, ALARM));
        }
    }
    painter.vline(x_of(now), rect.y_range(), Stroke::new(2.0, ACCENT));
    let head = [vec2(-5.0, -2.0), vec2(5.0, -2.0), vec2(0.0, 5.0)].map(|corner| pos2(x_of(now), rect.top()) + corner);
    painter.add(Shape::convex_polygon(head.into(), ACCENT, Stroke::NONE));

    if let Some(pointer) = response.interact_pointer_pos() {
        let under = first + ((pointer.x - lane.left()) / lane.width() * length).round() as u64;
        let distance = |tick: &u64| (x_of(*tick) - pointer.x).abs();
        let near = marks().map(|(tick, _)| tick).filter(|tick| !response.dragged() && distance(tick) <= MARK_REACH);
        let mark = near.min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|_| !response.drag_stopped());
        commands.push(Command::Seek(mark.map_or(under.min(end), |tick| tick - 1)));
    }
    response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
}

/// The number is the way that it points.
#[derive(Clone, Copy)]
enum Icon {
    Play,
    Pause,
    Step(f32),
    Contact(f32),
}

impl Icon {
    fn button(self, ui: &mut Ui) -> egui::Response {
        let is_main = matches!(self, Self::Play | Self::Pause);
        let (rect, response) = ui.allocate_exact_size(vec2(if is_main { 42.0 } else { 30.0 }, 24.0), Sense::CLICK);
        let (painter, middle) = (ui.painter(), rect.center());
        let (fill, ink) = match (is_main, response.hovered()) {
            (true, is_hovered) => (ACCENT.lerp_to_gamma(TEXT, if is_hovered { 0.4 } else { 0.0 }), WELL),
            (false, _) => (ui.style().interact(&response).bg_fill, TEXT),
        };
        painter.rect_filled(rect, 5, fill);
        let bar = |x, colour| {
            _ = painter.rect_filled(Rect::from_center_size(middle + vec2(x, 0.0), vec2(2.5, 11.0)), 1, colour)
        };
        let arrow = |from: f32, to: f32| {
            let half = 5.5_f32.copysign(to - from);
            let corners = [vec2(from, -half), vec2(to, 0.0), vec2(from, half)].map(|corner| middle + corner);
            painter.add(Shape::convex_polygon(corners.into(), ink, Stroke::NONE));
        };
        match self {
            Self::Play => arrow(-4.0, 6.0),
            Self::Pause => [-3.0, 3.0].into_iter().for_each(|x| bar(x, ink)),
            Self::Step(way) => {
                bar(-4.5 * way, ink);
                arrow(-1.5 * way, 6.0 * way);
            }
            Self::Contact(way) => {
                arrow(-7.0 * way, -way);
                arrow(-2.0 * way, 4.0 * way);
                bar(6.0 * way, ALARM);
            }
        }
        response
    }
}
