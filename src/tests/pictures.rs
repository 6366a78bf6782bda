use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::{gif::GifEncoder, jpeg::JpegEncoder};
use image::{Delay, ImageBuffer, ImageEncoder, LumaA, Rgb, RgbImage};
use rayon::prelude::*;

use super::*;

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="2" height="1">{body}</svg>"#)
}

#[test]
fn a_format_is_told_by_content_and_a_cut_file_is_refused() {
    let shelf = Shelf::new();
    let colors = [RED, GREEN, BLUE, [9, 9, 9, 128]];
    for format in [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Bmp] {
        let bytes = encode(image(2, &colors), format);
        assert_eq!(shelf.put("a.png", &bytes).pixels("a.png"), colors, "{format:?}");
        refused(shelf.put("a.png", &bytes[..bytes.len() * 2 / 3]).picture("a.png"), &["a.png", "cut short"]);
    }
    refused(shelf.put("a.psd", "8BPS").picture("a.psd"), &["a.psd", "export it as PNG"]);
    refused(shelf.put("a.png", "").picture("a.png"), &["empty"]);
}

#[test]
fn deep_grey_becomes_eight_bit_colour() {
    let bytes = encode(ImageBuffer::from_pixel(1, 1, LumaA([0x8080_u16, 0x4040])), ImageFormat::Png);
    assert_eq!(Shelf::new().put("a.png", bytes).pixels("a.png"), [[128, 128, 128, 64]]);
}

#[test]
fn a_photo_stands_as_its_exif_says_and_must_be_whole() {
    let photo = RgbImage::from_fn(64, 32, |x, y| Rgb([if x < 32 { 255 } else { 0 }, (x * y) as u8, 0]));
    let turn_clockwise = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(turn_clockwise.to_vec()).unwrap();
    photo.write_with_encoder(encoder).unwrap();

    let shelf = Shelf::new();
    let picture = shelf.put("a.jpg", &bytes).picture("a.jpg").unwrap();
    assert_eq!(picture.frames[0].size, UVec2::new(32, 64));
    assert!(picture.frames[0].pixels[(31, 0)][0] > 200 && picture.frames[0].pixels[(31, 63)][0] < 50);
    refused(shelf.put("a.jpg", &bytes[..bytes.len() - 40]).picture("a.jpg"), &["cut short"]);
}

#[test]
fn an_animated_gif_brings_its_frames_and_their_times() {
    let frame = |color, milliseconds| {
        image::Frame::from_parts(
            image(1, &[color]),
            0,
            0,
            Delay::from_saturating_duration(Duration::from_millis(milliseconds)),
        )
    };
    let mut bytes = Vec::new();
    GifEncoder::new(&mut bytes).encode_frames([frame(RED, 50), frame(BLUE, 250)]).unwrap();
    let picture = Shelf::new().put("a.gif", bytes).picture("a.gif").unwrap();
    assert_eq!(pixels(&picture.frames[1]), [BLUE]);
    assert_eq!(picture.animations[0].steps, [(0, 0.05), (1, 0.25)]);
}

#[test]
fn svg_is_drawn_with_straight_alpha_and_its_inner_pictures() {
    let shelf = Shelf::new();
    let drawing = svg(r#"<rect width="1" height="1" fill="red" opacity=".5"/>"#);
    assert_eq!(shelf.put("a.svg", &drawing).pixels("a.svg"), [[255, 0, 0, 128], CLEAR]);
    assert_eq!(shelf.put("a.svgz", gzip(drawing.as_bytes())).pixels("a.svgz"), [[255, 0, 0, 128], CLEAR]);
    let embedded = BASE64_STANDARD.encode(png(1, &[BLUE]));
    shelf.put("a.svg", svg(&format!(r#"<image href="b.png"/><image x="1" href="data:image/png;base64,{embedded}"/>"#)));
    assert_eq!(shelf.put("b.png", png(1, &[GREEN])).pixels("a.svg"), [GREEN, BLUE]);
    assert_eq!(shelf.put("b.png", png(1, &[RED])).pixels("a.svg"), [RED, BLUE]);
    shelf.put("a.svg", svg(r#"<image href="my%20b.png"/>"#));
    assert_eq!(shelf.put("my b.png", png(1, &[RED])).pixels("a.svg"), [RED, CLEAR]);
}

#[test]
fn nothing_in_an_svg_is_dropped() {
    let shelf = Shelf::new();
    let load = |body: &str| shelf.put("a.svg", svg(body)).picture("a.svg");
    refused(load("\n<text>Hello</text>"), &["a.svg", "line 2", "convert text to paths"]);
    refused(load(r##"<use href="parts.svg#a"/>"##), &["parts.svg", "another file"]);
    let hidden = r#"<g style="fill:red; display: none"><text id="note">Hello</text></g>"#;
    assert!(load(hidden).is_ok());
    refused(load(&format!(r##"{hidden}<use href="#note"/>"##)), &["convert text to paths"]);
    refused(load(r#"<image href="gone.png"/>"#), &["a.svg", "gone.png"]);
    refused(load(r#"<image href="data:image/png;base64,iVBORw0KGgo="/>"#), &["<image>", "damaged"]);
    refused(load(&("<g>".repeat(100_000) + &"</g>".repeat(100_000))), &["a.svg"]);
}

#[test]
fn sizes_are_checked_before_decoding() {
    let shelf = Shelf::new();
    let mut bytes = png(1, &[RED]);
    bytes[16..24].copy_from_slice(&[60_000_u32.to_be_bytes(); 2].concat());
    let mut sum = flate2::Crc::new();
    sum.update(&bytes[12..29]);
    bytes[29..33].copy_from_slice(&sum.sum().to_be_bytes());
    refused(shelf.put("a.png", bytes).picture("a.png"), &["a.png", "60000 x 60000", "16384"]);
    refused(shelf.put("a.svg", svg("").replace("\"2\"", "\"1e9\"")).picture("a.svg"), &["16384"]);
}

#[test]
fn a_sheet_is_cut_row_by_row_and_must_divide() {
    let shelf = Shelf::new();
    shelf.put("a.png", png(2, &[RED, GREEN, BLUE, CLEAR]));
    let cut = |width, height| {
        shelf.library.picture(&Files::disk(), &shelf.path("a.png"), None, Some(UVec2::new(width, height)))
    };
    assert_eq!(
        Vec::from_iter(cut(1, 1).unwrap().frames.iter().flat_map(|frame| pixels(frame))),
        [RED, GREEN, BLUE, CLEAR]
    );
    refused(cut(3, 1), &["2 x 2", "3 x 1"]);
    refused(cut(0, 0), &["0 x 0"]);
}

#[test]
fn only_what_changed_is_decoded_again() {
    let shelf = Shelf::new();
    shelf.put("a.png", png(1, &[RED])).put("b.png", png(1, &[GREEN]));
    let copies: Vec<_> = (0..16).into_par_iter().map(|_| shelf.picture("a.png").unwrap()).collect();
    assert!(copies.iter().all(|copy| Arc::ptr_eq(copy, &copies[0])));

    let (kept, dropped) = (Arc::clone(&copies[0].frames[0]), Arc::downgrade(&shelf.picture("b.png").unwrap()));
    drop(copies);
    shelf.library.sweep();
    assert!(dropped.upgrade().is_none());
    assert!(Arc::ptr_eq(&kept, &shelf.put("a.png", png(1, &[RED])).picture("a.png").unwrap().frames[0]));
    assert_eq!(shelf.put("a.png", png(1, &[BLUE])).pixels("a.png"), [BLUE]);
}
