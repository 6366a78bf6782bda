//! PNG, JPEG, WebP, BMP and GIF. Gamma and colour profiles are ignored, as most art tools ignore them.

use std::io::Cursor;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{
    AnimationDecoder, ColorType, DynamicImage, Frames, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits,
};

use super::budget::{Budget, frame_bytes};
use super::{Clip, Frame, Picture, damaged};
use crate::source::Problem;

/// Room for any frame that a real program lets reach outside a GIF.
const GIF_OVERHANG_BYTES: u64 = 64 << 20;

pub(super) fn decode(bytes: &[u8], budget: &Budget) -> Result<Picture, Problem> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).ok_or_else(|| {
        Problem::new(if bytes.is_empty() { "it is empty" } else { "it is not a picture in a known format" })
            .help("export it as PNG, JPEG, WebP, BMP, GIF or SVG, or use an Aseprite file")
    })?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let size = decoder.dimensions().into();
    budget.spend_on_frames(size, 1)?;
    if let Some(animation) = animation(bytes, format).map_err(damaged)? {
        // Each frame is drawn over a copy of the one before.
        budget.afford(2 * frame_bytes(size))?;
        let (mut frames, mut steps) = (Vec::new(), Vec::new());
        for (index, frame) in (0..).zip(animation) {
            let frame = frame.map_err(damaged)?;
            budget.spend_on_frames(size, index.min(1).into())?;
            let seconds = std::time::Duration::from(frame.delay()).as_secs_f32();
            steps.push((index, if seconds > 0.0 { seconds } else { Clip::USUAL_STEP }));
            frames.push(Frame::new(frame.into_buffer()));
        }
        return match frames.len() {
            0 => Err(damaged("it has no frames")),
            1 => Ok(Picture::of(frames)),
            _ => Ok(Picture { animations: vec![Clip::unnamed(steps)], ..Picture::of(frames) }),
        };
    }
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(damaged("its end is missing"));
    }
    if decoder.color_type() != ColorType::Rgba8 {
        budget.afford(decoder.total_bytes())?;
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(Picture::of([Frame::new(image.into_rgba8())]))
}

fn animation(bytes: &[u8], format: ImageFormat) -> ImageResult<Option<Frames<'_>>> {
    let reader = Cursor::new(bytes);
    Ok(match format {
        ImageFormat::Gif => {
            // A frame states a size of its own, and may overhang the picture.
            let (mut gif, mut limits) = (GifDecoder::new(reader)?, Limits::default());
            limits.max_alloc = Some(3 * gif.total_bytes() + GIF_OVERHANG_BYTES);
            gif.set_limits(limits)?;
            Some(gif.into_frames())
        }
        ImageFormat::WebP => {
            Some(WebPDecoder::new(reader)?).filter(WebPDecoder::has_animation).map(WebPDecoder::into_frames)
        }
        ImageFormat::Png => {
            let png = PngDecoder::new(reader)?;
            if png.is_apng()? { Some(png.apng()?.into_frames()) } else { None }
        }
        _ => None,
    })
}

/// Whether the end marker follows the picture's first scan. The decoder would fill a missing part with grey.
fn jpeg_is_whole(mut bytes: &[u8]) -> bool {
    // Segments are stepped over, because one may hold a thumbnail with markers of its own.
    loop {
        bytes = match *bytes {
            [0xFF, 0xDA, ..] => return bytes.array_windows().rev().any(|pair| *pair == [0xFF, 0xD9]),
            [0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ref rest @ ..] => rest,
            [] => return false,
        };
    }
}
