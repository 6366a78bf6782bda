//! `duszek fit`

use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2};
use image::{Pixel, Rgba, RgbaImage};

use super::common::{Outcome, print, write_png};
use crate::assets::fit::{self, Fit, SOLID_ALPHA};
use crate::assets::{Align, Font, Frame, Library, split_fragment};
use crate::collision::Transform;
use crate::source::{Files, Problem};

/// The side of the square in which a comparison shows each collider, and the room for words beneath it.
const PANEL_PX: u32 = 300;
const CAPTION_PX: u32 = 52;
const PANELS_ACROSS: u32 = 3;
const PAPER: Rgba<u8> = Rgba([24, 24, 40, 255]);
const FALSE: Rgba<u8> = Rgba([255, 150, 40, 200]);
const MISSED: Rgba<u8> = Rgba([50, 140, 255, 200]);
const LETTERS: [u8; 3] = [230, 232, 245];
const SUGGESTED_LETTERS: [u8; 3] = [155, 229, 100];

/// Print the colliders that fit a picture, as RON to paste
#[derive(clap::Args)]
pub struct Args {
    /// A picture, an Aseprite file, or "sheet.xml#frame" from an atlas
    image: String,
    /// Write a PNG of each collider over the picture, with false pixels orange and missed ones blue
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Cut the picture into frames of this size
    #[arg(long, num_args = 2, value_names = ["WIDTH", "HEIGHT"], action = clap::ArgAction::Set)]
    sheet: Option<Vec<u32>>,
    /// Which frame to fit
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: usize,
}

pub fn run(args: &Args) -> Outcome {
    let (files, (path, fragment)) = (Files::disk(), split_fragment(&args.image));
    let sheet = args.sheet.as_deref().map(UVec2::from_slice);
    let picture = Library::default().picture(&files, Path::new(path), fragment, sheet)?;
    args.compare.iter().try_for_each(|output| files.guard(output))?;
    let frame = picture.frame(args.frame)?;
    let fits = fit::colliders(frame);
    let suggested = fit::suggested(&fits).ok_or_else(|| {
        Problem::new(format!("no collider fits `{}`, since it has no solid pixels", args.image)).help(format!(
            "a pixel is solid from an alpha of {SOLID_ALPHA}; choose another `--frame`, or write `Box()`"
        ))
    })?;

    print(format!("// {}, {} x {} px. From the cheapest to the most exact:", args.image, frame.size.x, frame.size.y))?;
    for fit in &fits {
        let verdict = if fit.kind == suggested.kind { ", suggested" } else { "" };
        print(format!("{:50} // {}{verdict}", format!("collider: {},", fit.ron), shares(fit)))?;
    }
    args.compare.iter().try_for_each(|output| write_png(output, &comparison(frame, &fits, suggested)))
}

fn shares(fit: &Fit) -> String {
    format!("{:.1}% false, {:.1}% missed", 100.0 * fit.false_share, 100.0 * fit.missed_share)
}

fn comparison(frame: &Frame, fits: &[Fit], suggested: &Fit) -> RgbaImage {
    let (size, step) = (frame.size.as_vec2(), UVec2::new(PANEL_PX, PANEL_PX + CAPTION_PX));
    let mut sheet =
        RgbaImage::from_pixel(PANELS_ACROSS * step.x, (fits.len() as u32).div_ceil(PANELS_ACROSS) * step.y, PAPER);
    let zoom = 0.85 * PANEL_PX as f32 / size.max_element();
    let zoom = if zoom > 2.0 { zoom.floor() } else { zoom };
    for (index, fit) in (0..).zip(fits) {
        let (corner, shape) =
            (UVec2::new(index % PANELS_ACROSS, index / PANELS_ACROSS) * step, fit.shape.at(&Transform::at(size / 2.0)));
        for spot in (0..PANEL_PX).flat_map(|y| (0..PANEL_PX).map(move |x| UVec2::new(x, y))) {
            let pixel = ((spot.as_vec2() + 0.5 - PANEL_PX as f32 / 2.0) / zoom + size / 2.0).floor();
            let color = frame.pixel(pixel.x as i32 as u32, pixel.y as i32 as u32);
            let shown = &mut sheet[(corner + spot).into()];
            shown.blend(&color);
            match (shape.contains(pixel + 0.5), color[3] >= SOLID_ALPHA) {
                (true, false) => shown.blend(&FALSE),
                (false, true) => shown.blend(&MISSED),
                _ => {}
            }
        }
        let color = if fit.kind == suggested.kind { SUGGESTED_LETTERS } else { LETTERS };
        let top = (corner + UVec2::new(PANEL_PX / 2, PANEL_PX)).as_vec2();
        caption(&mut sheet, &format!("{}\n{}", fit.kind, shares(fit)), top, color);
    }
    sheet
}

/// Writes centred lines beneath the point `top`.
fn caption(sheet: &mut RgbaImage, text: &str, top: Vec2, [red, green, blue]: [u8; 3]) {
    const SIZE_PX: f32 = 17.0;
    let font = Font::standard();
    let layout = font.layout(text, SIZE_PX, None, Align::Center);
    for &(id, origin) in &layout.glyphs {
        let origin = origin + top - Vec2::X * layout.size.x / 2.0;
        let Some(glyph) = font.glyph(id, SIZE_PX, origin.x.fract()) else { continue };
        let corner = origin.as_uvec2().wrapping_add_signed(glyph.offset);
        for (x, y, coverage) in glyph.coverage.enumerate_pixels() {
            sheet[(corner.x + x, corner.y + y)].blend(&Rgba([red, green, blue, coverage[0]]));
        }
    }
}
