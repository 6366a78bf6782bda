//! SVG, rasterised at the size that it states.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use image::{ImageFormat, RgbaImage};
use percent_encoding::percent_decode_str;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Group, ImageHrefResolver, ImageKind, Options, Paint, Resolvers, Tree};
use roxmltree::Node;
use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::cache::Sources;
use super::xml::{self, Element};
use super::{Frame, Picture, damaged, raster};
use crate::source::{Problem, decode_text, excerpt, read_limited};

const GZIP: &[u8] = &[0x1F, 0x8B];
/// How deep elements may nest. Drawing recurses, on threads with small stacks.
const DEEPEST: u32 = 128;
/// The library cuts a group's own layer off at this many times the picture's sides.
const WIDEST_LAYER: f32 = 5.0;

/// An inner picture's file, as the library holds it.
type Bytes = Arc<Vec<u8>>;

pub(super) fn recognises(bytes: &[u8]) -> bool {
    let first = bytes.iter().find(|byte| byte.is_ascii_graphic());
    bytes.starts_with(GZIP) || (first == Some(&b'<') && image::guess_format(bytes).is_err())
}

pub(super) fn decode(bytes: &[u8], path: &Path, sources: &mut Sources, budget: &Budget) -> Result<Picture, Problem> {
    let text = if bytes.starts_with(GZIP) {
        decode_text(&read_limited(flate2::bufread::GzDecoder::new(bytes), 0).map_err(damaged)?)?
    } else {
        decode_text(bytes)?
    };
    let document = xml::parse(&text)?;
    let root = Element::root(&document).name();
    if root != "svg" {
        return Err(Problem::new(format!("it holds a <{root}>, not a picture"))
            .help("an atlas's name ends in .xml, and a Tiled map goes in `maps`"));
    }
    let uses = Vec::from_iter(document.descendants().filter_map(|node| Some((node, used_by(node)?))));
    if let Some(&(node, link)) =
        uses.iter().find(|(node, link)| !link.starts_with('#') && !node.ancestors().any(is_hidden))
    {
        let problem = Problem::new(format!("its <use> of `{}` leads to another file", excerpt(link)));
        return Err(Element::of(node).blame(problem.help("paste those shapes into this one")));
    }
    let used = FxHashSet::from_iter(uses.iter().filter_map(|(_, link)| link.strip_prefix('#')));
    let is_used = |node: Node| node.attribute("id").is_some_and(|id| used.contains(id));
    let is_shown = |node: &Node| !node.ancestors().any(is_hidden) || node.ancestors().any(is_used);
    if let Some(node) = document.descendants().filter(is_lettering).find(is_shown) {
        let problem =
            Problem::new(format!("its <{}> cannot be drawn, as fonts differ between machines", node.tag_name().name()));
        return Err(Element::of(node).blame(problem.help("convert text to paths (in Inkscape, Path > Object to Path)")));
    }

    // The library skips an inner picture that it cannot use, so the first such problem is kept here.
    let state = Mutex::new((sources, Ok(())));
    let inner = |read: &dyn Fn(&mut Sources) -> Result<Bytes, Problem>| {
        let (sources, outcome) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        read(sources).and_then(|bytes| inner_picture(bytes, budget)).map_err(|problem| *outcome = Err(problem)).ok()
    };
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, bytes, _, _| inner(&|_| Ok(Arc::clone(&bytes)))),
        resolve_string: Box::new(|link, _, _| {
            let link = percent_decode_str(link.strip_prefix("file://").unwrap_or(link)).decode_utf8_lossy();
            inner(&|sources| Ok(Arc::new(sources.read(&sources.beside(path, &link))?.to_vec())))
        }),
    };
    let tree =
        Tree::from_xmltree(&document, &Options { max_depth: DEEPEST, ..Options::default() }, &Resolvers { image_href });
    state.into_inner().unwrap_or_else(PoisonError::into_inner).1?;
    let tree = tree.map_err(damaged)?;

    let stated = Vec2::new(tree.size().width(), tree.size().height());
    let size = stated.round().max(Vec2::ONE).as_uvec2();
    budget.spend_on_frames(size, 1)?;
    let scale = size.as_vec2() / stated;
    let transform = Transform::from_scale(scale.x, scale.y);
    budget.afford(scratch_bytes(tree.root(), transform, WIDEST_LAYER * size.as_vec2()) as u64)?;
    let mut pixmap = Pixmap::new(size.x, size.y).expect("the size is within the limits");
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    let pixels = RgbaImage::from_raw(size.x, size.y, pixmap.take_demultiplied()).expect("the sizes agree");
    Ok(Picture::of([Frame::new(pixels)]))
}

/// The most memory that drawing a group takes at once, in layers and pattern tiles. The library sets no limit to it.
fn scratch_bytes(group: &Group, outer: Transform, widest: Vec2) -> f32 {
    let transform = outer.pre_concat(group.transform());
    let bytes = |size: Vec2| 4.0 * size.ceil().element_product();
    let pattern = |paint: &Paint| {
        let Paint::Pattern(tile) = paint else { return 0.0 };
        let (x, y) = transform.pre_concat(tile.transform()).get_scale();
        let size = Vec2::new(tile.rect().width() * x, tile.rect().height() * y);
        bytes(size) + scratch_bytes(tile.root(), Transform::from_scale(x, y), widest)
    };
    let child = |node: &usvg::Node| match node {
        usvg::Node::Group(inner) => {
            let mut effects = 0.0;
            node.subroots(|root| effects += scratch_bytes(root, transform.pre_concat(inner.transform()), widest));
            effects + scratch_bytes(inner, transform, widest)
        }
        usvg::Node::Path(path) => {
            path.fill().map_or(0.0, |it| pattern(it.paint())).max(path.stroke().map_or(0.0, |it| pattern(it.paint())))
        }
        _ => 0.0,
    };
    let layer =
        group.layer_bounding_box().and_then(|area| area.transform(transform)).filter(|_| group.should_isolate());
    let layers = 1 + group.filters().iter().map(|filter| filter.nodes().len()).sum::<usize>();
    let own = layer.map_or(0.0, |area| layers as f32 * bytes(Vec2::new(area.width(), area.height()).min(widest)));
    own + group.children().iter().map(child).fold(0.0, f32::max)
}

/// The link of a `<use>`.
fn used_by<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let link = node.attributes().find(|attribute| attribute.name() == "href").filter(|_| node.has_tag_name("use"))?;
    Some(link.value().trim())
}

/// Whether the node is switched off, as a hidden layer is.
fn is_hidden(node: Node) -> bool {
    let mut styles = node.attribute("style").unwrap_or_default().rsplit(';').filter_map(|style| style.split_once(':'));
    let styled = styles.find(|(name, _)| name.trim() == "display").map(|(_, value)| value);
    styled.or(node.attribute("display")).is_some_and(|display| display.trim() == "none")
}

/// Whether the node shows words. Within a `<switch>`, foreign content has a stand-in.
fn is_lettering(node: &Node) -> bool {
    let has_words =
        || node.descendants().any(|inner| inner.is_text() && inner.text().is_some_and(|text| !text.trim().is_empty()));
    match node.tag_name().name() {
        "text" | "flowRoot" => has_words(),
        "foreignObject" => !node.parent().is_some_and(|parent| parent.has_tag_name("switch")) && has_words(),
        _ => false,
    }
}

fn inner_picture(bytes: Bytes, budget: &Budget) -> Result<ImageKind, Problem> {
    let kind = match image::guess_format(&bytes) {
        Ok(ImageFormat::Png) => ImageKind::PNG,
        Ok(ImageFormat::Jpeg) => ImageKind::JPEG,
        Ok(ImageFormat::Gif) => ImageKind::GIF,
        Ok(ImageFormat::WebP) => ImageKind::WEBP,
        _ => {
            return Err(Problem::new("an <image> in it is not PNG, JPEG, GIF or WebP")
                .help("convert that, or paste it in as shapes"));
        }
    };
    raster::decode(&bytes, budget).map(|_| kind(bytes)).map_err(|problem| problem.at("an <image> in it"))
}
