//! The top panel, and the messages and the question that appear over the game.

use egui::{Align, Align2, Area, Button, Color32, Id, Key, Layout, Modal, Rect, RichText, ScrollArea, Ui, vec2};

use super::Draft;
use super::command::{Answer, Command};
use super::theme::{self, ACCENT, ALARM, GRIP, LINE, WELL, bold, file_name};
use super::viewport::{SNAPS, Viewport};
use crate::level::Game;
use crate::source::Problem;

pub(super) fn show(ui: &mut Ui, draft: &Draft, game: &Game, viewport: &mut Viewport, commands: &mut Vec<Command>) {
    ui.horizontal_centered(|ui| {
        ui.label(RichText::new("DESIGN").font(bold(12.0)).color(ACCENT));
        ui.add_space(6.0);
        ui.menu_button("Add  ▾", |ui| {
            // Those that are only inherited from have the blank look.
            let mut sprites: Vec<_> = game.sprite_ids().filter(|&id| game.sprites[id].look.0 != 0).collect();
            sprites.retain(|&id| game.sprites[id].tiles.is_none() && game.sprites[id].variant.is_none());
            sprites.sort_by_key(|&id| &game.sprites[id].name);
            ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                ui.set_min_width(140.0);
                commands.extend(
                    sprites.into_iter().filter(|&id| ui.button(&game.sprites[id].name).clicked()).map(Command::Add),
                );
            });
        });
        ui.menu_button(format!("Snap: {}  ▾", SNAPS[viewport.snap].1), |ui| {
            SNAPS
                .iter()
                .enumerate()
                .for_each(|(index, (_, name))| _ = ui.selectable_value(&mut viewport.snap, index, *name));
        });
        let (can_undo, can_redo) = draft.can_undo_and_redo();
        for (name, is_enabled, hint, command) in [
            ("↶ Undo", can_undo, "Ctrl+Z", Command::Undo),
            ("↷ Redo", can_redo, "Ctrl+Y", Command::Redo),
            ("Reset view", viewport.camera.is_some(), "Home", Command::ResetView),
        ] {
            commands
                .extend(ui.add_enabled(is_enabled, Button::new(name)).on_hover_text(hint).clicked().then_some(command));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let files = unsaved(draft);
            let button = if files.is_empty() { Button::new("Save") } else { main_button("Save") };
            commands.extend(
                ui.add_enabled(!files.is_empty(), button).on_hover_text("Ctrl+S").clicked().then_some(Command::Save),
            );
            let state = match files.is_empty() {
                true => RichText::new(file_name(&game.path)).weak(),
                false => RichText::new(format!("● {files}")).color(GRIP),
            };
            ui.add(egui::Label::new(state).truncate());
        });
    });
}

/// The names of the files with unsaved edits.
pub(super) fn unsaved(draft: &Draft) -> String {
    draft.unsaved_files().into_iter().map(file_name).collect::<Vec<_>>().join(", ")
}

fn main_button(name: &str) -> Button<'_> {
    Button::new(RichText::new(name).font(bold(13.0)).color(WELL)).fill(GRIP)
}

/// A message at the foot of the game, in a frame of this colour. Says whether its `button` was clicked.
pub(super) fn message(ui: &Ui, over: Rect, message: &Problem, edge: Color32, button: Option<&str>) -> bool {
    let area = Area::new(Id::unique(("message", message))).pivot(Align2::CENTER_BOTTOM).interactable(button.is_some());
    let area =
        area.fixed_pos(over.center_bottom() - vec2(0.0, 12.0)).default_width((over.width() - 60.0).clamp(60.0, 460.0));
    let contents = |ui: &mut Ui| {
        explain(ui, message);
        button.is_some_and(|name| ui.button(name).clicked())
    };
    area.show(ui.ctx(), |ui| theme::card(edge).show(ui, contents).inner).inner
}

fn explain(ui: &mut Ui, problem: &Problem) {
    let sentence = |text: &str| {
        let mut letters = text.chars().take(300);
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    ui.label(sentence(&problem.message));
    problem.help.iter().for_each(|help| _ = ui.weak(sentence(help)));
}

/// Asks what to do with the unsaved edits. `trouble` is why saving them has failed.
pub(super) fn ask(ui: &Ui, draft: &Draft, trouble: Option<&Problem>) -> Option<Answer> {
    let modal = Modal::new(Id::unique("quit")).frame(theme::card(LINE).inner_margin(18));
    let answer = modal.show(ui.ctx(), |ui| {
        ui.set_width(360.0);
        ui.heading("Save before quitting?");
        ui.weak(format!("There are unsaved edits to {}.", unsaved(draft)));
        if let Some(problem) = trouble {
            ui.add_space(6.0);
            theme::card(ALARM).show(ui, |ui| explain(ui, problem));
        }
        ui.add_space(12.0);
        let choices = [
            (Button::new("Keep editing"), "Esc", Key::Escape, Answer::Stay),
            (Button::new("Discard"), "D", Key::D, Answer::Discard),
            (main_button("Save"), "Enter", Key::Enter, Answer::Save),
        ];
        let is_pressed = |ui: &Ui, wanted| {
            ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted)))
        };
        let choose = |ui: &mut Ui| {
            choices.into_iter().fold(None, |chosen, (button, hint, key, answer)| {
                let ink = if key == Key::Enter { WELL } else { theme::FAINT };
                let is_chosen = ui.add(button.right_text(RichText::new(hint).small().color(ink))).clicked() || is_pressed(ui, key);
                chosen.or(is_chosen.then_some(answer))
            })
        };
        ui.horizontal(choose).inner
    });
    answer.inner
}
