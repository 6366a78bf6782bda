//! Colours, type, and the few widgets that every panel shares.

use std::sync::Arc;

use egui::{
    Align, Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Frame, Label, Layout, Margin, Pos2,
    RichText, Shadow, Stroke, TextStyle, Ui, vec2,
};
use glam::Vec2;

use crate::level::Game;
use crate::source::Span;

pub(super) const PANEL: Color32 = Color32::from_rgb(0x17, 0x18, 0x28);
pub(super) const WELL: Color32 = Color32::from_rgb(0x0e, 0x0f, 0x1b);
pub(super) const RAISED: Color32 = Color32::from_rgb(0x27, 0x29, 0x42);
pub(super) const LINE: Color32 = Color32::from_rgb(0x30, 0x33, 0x52);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe6, 0xf5);
pub(super) const FAINT: Color32 = Color32::from_rgb(0x8d, 0x92, 0xb8);
pub(super) const ACCENT: Color32 = Color32::from_rgb(0x4d, 0xe1, 0xff);
/// What can be dragged.
pub(super) const GRIP: Color32 = Color32::from_rgb(0xff, 0xd8, 0x4d);
/// Contacts, and trouble.
pub(super) const ALARM: Color32 = Color32::from_rgb(0xff, 0x5d, 0x7a);

pub(super) fn context() -> Context {
    let mut fonts = FontDefinitions::empty();
    let faces = [
        ("regular", dejavu::sans_condensed::regular(), FontFamily::Proportional),
        ("bold", dejavu::sans_condensed::bold(), FontFamily::Name("bold".into())),
        ("code", epaint_default_fonts::HACK_REGULAR, FontFamily::Monospace),
    ];
    for (name, bytes, family) in faces {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, vec![name.into()]);
    }
    let context = Context::default();
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    // The panels act on raw events, which a second pass would see again.
    context.options_mut(|options| options.max_passes = std::num::NonZeroUsize::MIN);
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(13.0)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
            (TextStyle::Heading, bold(16.0)),
        ]);
        style.drag_value_text_style = TextStyle::Monospace;
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 3.0), vec2(8.0, 4.0));
        style.spacing.interact_size.y = 16.0;
        (style.interaction.selectable_labels, style.interaction.tooltip_delay) = (false, 0.3);
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, LINE), Some(FAINT));
        (visuals.hyperlink_color, visuals.popup_shadow, visuals.disabled_alpha) = (ACCENT, Shadow::NONE, 0.35);
        visuals.selection.bg_fill = ACCENT.gamma_multiply(0.25);
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        let (widgets, lit) = (&mut visuals.widgets, Color32::from_rgb(0x3a, 0x3e, 0x63));
        for (widget, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
            (&mut widgets.open, lit),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
            (widget.fg_stroke.color, widget.corner_radius, widget.expansion) = (TEXT, 5.into(), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
    context
}

pub(super) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub(super) fn panel(x: i8, y: i8) -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(x, y))
}

/// A box that floats over the game.
pub(super) fn card(edge: Color32) -> Frame {
    panel(12, 9).stroke(Stroke::new(1.0, edge)).corner_radius(8)
}

/// A small heading, with a remark at its right.
pub(super) fn section(ui: &mut Ui, title: &str, remark: &str) {
    ui.add_space(10.0);
    sides(ui, RichText::new(title.to_uppercase()).font(bold(10.5)).color(FAINT), RichText::new(remark).small().weak());
}

/// A name and its value.
pub(super) fn row(ui: &mut Ui, name: &str, value: impl Into<String>) {
    sides(ui, RichText::new(name).weak(), RichText::new(value).monospace());
}

/// A line with a text at each end, of which the left is cut short if they do not fit.
pub(super) fn sides(ui: &mut Ui, left: RichText, right: RichText) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(Label::new(right).truncate());
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(left).truncate()));
        });
    });
}

/// A span as `file:line`, without the file's folders.
pub(super) fn place(game: &Game, span: Span) -> String {
    let site = game.sources.site(span);
    format!("{}:{}", file_name(&site.file.path), site.line_column(site.range.start).0)
}

pub(super) fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A number to a hundredth.
pub(super) fn short(number: impl Into<f64>) -> String {
    ((number.into() * 100.0).round() / 100.0 + 0.0).to_string()
}

pub(super) fn pos(point: Vec2) -> Pos2 {
    Pos2::new(point.x, point.y)
}

pub(super) fn point(pos: Pos2) -> Vec2 {
    Vec2::new(pos.x, pos.y)
}
