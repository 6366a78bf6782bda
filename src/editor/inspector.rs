//! The side panel: the selected entity, or else the level.

use egui::{Align, DragValue, Frame, Label, Layout, Margin, RichText, Ui, vec2};

use super::command::{Command, KEYS};
use super::draft::Choice;
use super::draft::value::plain_number;
use super::sight;
use super::theme::{self, FAINT, GRIP, RAISED, WELL, place, row, section, short};
use super::{Collider, Edit, Placed};
use crate::level::TagId;
use crate::playthrough::View;
use crate::sim::{Entity, Origin};
use crate::source::ron::{Kind, Node};
use crate::source::{Problem, splice};

/// Past this many numbers or contacts, more would not be read.
const MOST_LISTED: usize = 40;

#[derive(Default)]
pub(super) struct Inspector {
    /// What is having a number dragged, as it was before.
    scrubbed: Option<Source>,
    /// What fits the picture, while its menu is open.
    fits: Option<Vec<Choice>>,
}

/// A text whose numbers can be changed.
#[derive(Clone)]
enum Source {
    Collider(Collider),
    Placed(Placed),
}

impl Source {
    fn written(&self) -> &str {
        match self {
            Self::Collider(collider) => collider.written().unwrap_or("None"),
            Self::Placed(placed) => placed.written(),
        }
    }

    fn rewrite(&self, text: &str) -> Result<Edit, Problem> {
        match self {
            Self::Collider(collider) => collider.rewrite(text),
            Self::Placed(placed) => placed.rewrite(text),
        }
    }
}

impl Inspector {
    pub fn is_editing(&self) -> bool {
        self.scrubbed.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, view: View, selected: Option<Entity>, commands: &mut Vec<Command>) {
        match selected {
            Some(entity) => self.entity(ui, view, entity, commands),
            None => {
                ui.add(Label::new(RichText::new(&view.game.title).heading()).truncate());
                ui.label(
                    RichText::new(
                        "Click anything to inspect it, and drag it or its collider. Drag to pan, scroll to zoom.",
                    )
                    .weak(),
                );
            }
        }
        if ui.ctx().dragged_id().is_none() && self.scrubbed.take().is_some() {
            commands.push(Command::Keep);
        }
        section(ui, "Keys", "");
        for (what, keys) in KEYS {
            key_row(ui, what, keys);
        }
        if !view.game.vars.is_empty() {
            section(ui, "The level's vars", "");
            view.game.vars.iter().zip(&view.world.vars).for_each(|(var, &value)| row(ui, &var.name, short(value)));
        }
    }

    fn entity(&mut self, ui: &mut Ui, view: View, entity: Entity, commands: &mut Vec<Command>) {
        let (game, table, index) = (view.game, &view.world.tables[entity.sprite], entity.row as usize);
        let sprite = &game.sprites[entity.sprite];
        let name = if table.name[index] == TagId::NONE { "" } else { &game.tags[table.name[index]].name };
        let identity = RichText::new(format!("{name}  #{}", table.id[index])).weak();
        theme::sides(ui, RichText::new(&sprite.name).heading(), identity);
        ui.label(RichText::new(place(game, sprite.span)).small().weak())
            .on_hover_text(game.sources.site(sprite.span).to_string());

        let collider = sight::collider(view, entity);
        section(ui, "Collider", &collider.span().map(|span| place(game, span)).unwrap_or_default());
        self.code(ui, Source::Collider(collider.clone()), commands);
        self.fit_menu(ui, &collider, commands);

        let origin = sight::origin(view, entity);
        if let Some(placement) = origin.placement(game) {
            let title = if matches!(origin, Origin::Spawned { .. }) { "Spawned by" } else { "Placement" };
            section(ui, title, &place(game, placement.span));
        }
        if let Some(placed) = sight::placed(view, entity).filter(Placed::is_editable) {
            match placed.written().chars().count() {
                1 => row(ui, "a cell of a grid", format!("'{}'", placed.written())),
                _ => self.code(ui, Source::Placed(placed), commands),
            }
            ui.horizontal(|ui| {
                commands.extend(ui.button("Copy").on_hover_text("Ctrl+D").clicked().then_some(Command::Copy));
                commands.extend(ui.button("Delete").on_hover_text("Del").clicked().then_some(Command::Delete));
            });
        }

        section(ui, "Now", "");
        for (name, pair) in [("position", table.position[index]), ("velocity", table.velocity[index])] {
            row(ui, name, format!("{}, {}", short(pair.x), short(pair.y)));
        }
        row(ui, "angle", short(table.angle[index]));
        for (slot, &value) in sprite.slots.iter().zip(table.row_slots(index)).take(sprite.vars.len()) {
            row(ui, &slot.key, short(value));
        }
        contacts(ui, view, entity, commands);
    }

    /// Shows a text as it is written, with each number ready to be dragged or typed over.
    fn code(&mut self, ui: &mut Ui, source: Source, commands: &mut Vec<Command>) {
        let (text, document) = (source.written(), splice::parse(source.written()));
        let nodes = document.root().into_iter().flat_map(|root| root.descendants());
        let mut numbers = nodes.filter_map(|node| Some((node, plain_number(node)?)));
        let mut breaks = document.root().map(line_breaks).unwrap_or_default().into_iter().peekable();
        Frame::new().fill(WELL).corner_radius(5).inner_margin(7).show(ui, |ui| {
            ui.set_width(ui.available_width());
            let spacing = ui.spacing_mut();
            (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
                (vec2(0.0, 2.0), vec2(3.0, 1.0), vec2(14.0, 17.0));
            ui.horizontal_wrapped(|ui| {
                let mut shown = 0;
                for (node, mut number) in numbers.by_ref().take(MOST_LISTED) {
                    while let Some(start) = breaks.next_if(|&start| start <= node.span().range().start) {
                        words(ui, &text[std::mem::replace(&mut shown, start)..start]);
                        ui.end_row();
                    }
                    words(ui, &text[shown..node.span().range().start]);
                    shown = node.span().range().end;
                    let speed = if number.fract() == 0.0 { 0.25 } else { 0.02 };
                    let field = DragValue::new(&mut number).speed(speed).update_while_editing(false);
                    let field = field.custom_formatter(|_, _| node.written().into()).max_decimals(3);
                    ui.visuals_mut().override_text_color = Some(GRIP);
                    let response = ui.add(field);
                    let number = if response.dragged() && speed > 0.1 { number.round() } else { number };
                    if response.changed() && Some(number) != plain_number(node) {
                        let changed = splice::replace(node, &splice::number(number, node.written()));
                        commands
                            .push(Command::Try(self.scrubbed.get_or_insert_with(|| source.clone()).rewrite(&changed)));
                    }
                }
                words(ui, if numbers.next().is_some() { "…" } else { &text[shown..] });
            });
        });
    }

    fn fit_menu(&mut self, ui: &mut Ui, collider: &Collider, commands: &mut Vec<Command>) {
        if collider.frame().is_none() {
            return;
        }
        let known = self.fits.take();
        ui.menu_button("Fit to the picture  ▾", |ui| {
            let fits = self.fits.insert(known.unwrap_or_else(|| collider.fits()));
            ui.set_min_width(230.0);
            for Choice { kind, ron, note } in fits.iter() {
                if ui.add(egui::Button::new(*kind).right_text(RichText::new(note).small().weak())).clicked() {
                    commands.extend([Command::Try(collider.rewrite(ron)), Command::Keep]);
                }
            }
            if fits.is_empty() {
                ui.weak("This frame is blank");
            }
        });
    }
}

/// The bytes at which to start new lines, so that a field or a point is not torn apart.
fn line_breaks(root: Node) -> Vec<usize> {
    /// How many letters fit the panel. A number's field is as wide as its digits and one more.
    const COLUMNS: usize = 27;
    let entry_starts = |group: Node| match group.kind() {
        Kind::List => group.children().map(|item| item.span().range().start).collect(),
        _ => Vec::from_iter(group.pairs().map(|(key, _)| key.span().range().start)),
    };
    let nodes = || root.descendants().take(8 * MOST_LISTED);
    let mut starts: Vec<_> = nodes().flat_map(entry_starts).chain([root.written().len()]).collect();
    starts.sort_unstable();
    let width = |from: usize, to: usize| {
        let is_inside = |node: &Node| node.kind() == Kind::Number && (from..to).contains(&node.span().range().start);
        let words = root.written()[from..to].split_whitespace().map(|word| word.chars().count() + 1);
        words.sum::<usize>() + nodes().filter(is_inside).count() - 1
    };
    let mut breaks = Vec::new();
    for &[start, next] in starts.array_windows().take(2 * MOST_LISTED) {
        breaks.extend((width(breaks.last().copied().unwrap_or(0), next) > COLUMNS).then_some(start));
    }
    breaks
}

fn key_row(ui: &mut Ui, what: &str, keys: &[&str]) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(what).small().weak());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for key in keys.iter().rev() {
                let cap = Frame::new().fill(RAISED).corner_radius(4).inner_margin(Margin::symmetric(5, 1));
                cap.show(ui, |ui| ui.label(RichText::new(*key).monospace().size(10.5)));
            }
        });
    });
}

/// Code without its line breaks and indentation.
fn words(ui: &mut Ui, text: &str) {
    let is_last = |index| index + 1 == text.lines().count();
    for (index, line) in text.lines().enumerate() {
        let line = if index > 0 { line.trim_start() } else { line };
        let line = if is_last(index) { line.into() } else { format!("{} ", line.trim_end()) };
        ui.label(RichText::new(line).monospace().color(FAINT.lerp_to_gamma(theme::TEXT, 0.6)));
    }
}

fn contacts(ui: &mut Ui, view: View, entity: Entity, commands: &mut Vec<Command>) {
    let other = |[a, b]: [Entity; 2]| (a == entity).then_some(b).or((b == entity).then_some(a));
    let mut others: Vec<_> = view.world.contacts.pairs().filter_map(other).collect();
    others.sort_unstable();
    section(ui, "Contacts", &if others.is_empty() { "none".into() } else { others.len().to_string() });
    for other in others.into_iter().take(MOST_LISTED) {
        let (sprite, id) = (&view.game.sprites[other.sprite], view.world.id(view.game, other));
        match (&sprite.tiles, view.world.is_alive(other)) {
            (Some(_), _) => row(ui, &sprite.name, "tile"),
            (None, false) => row(ui, &sprite.name, "destroyed"),
            _ => commands
                .extend(ui.link(format!("{}  #{id}", sprite.name)).clicked().then_some(Command::Select(Some(id)))),
        }
    }
}
