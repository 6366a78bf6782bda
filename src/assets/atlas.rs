//! Texture atlases: Starling's and Kenney's XML, and TexturePacker's JSON as a hash, an array or several pages.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};
use image::imageops;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value;

use super::budget::Budget;
use super::cache::Sources;
use super::picture::{Direction, Marks};
use super::xml::{self, Element};
use super::{Clip, Frame, Library, Picture, damaged};
use crate::source::{Problem, decode_text};

/// What may stand between the name of a run and a frame's number.
const SEPARATORS: [char; 6] = ['_', '-', ' ', '/', '.', '('];

/// Named regions of one or more pictures.
#[derive(Debug, Default)]
pub(super) struct Atlas {
    regions: Vec<Region>,
    /// Those that the file lists, then the runs of numbered regions. Their steps index `regions`.
    animations: Vec<Clip>,
    /// What each name selects. A region's own name wins over another's stem, and both over an animation's.
    names: FxHashMap<String, Part>,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Region(u32),
    Animation(usize),
}

#[derive(Debug)]
struct Region {
    name: String,
    page: Arc<Frame>,
    corner: UVec2,
    /// Its size on the page, where a `rotated` region lies turned clockwise.
    stored: UVec2,
    rotated: bool,
    /// The size before trimming, and where the region lies within that.
    untrimmed: Option<(UVec2, IVec2)>,
    pivot: Option<Vec2>,
    seconds: f32,
}

impl Atlas {
    pub(super) fn decode(bytes: &[u8], path: &Path, library: &Library, sources: &mut Sources) -> Result<Self, Problem> {
        // Packs of art often name a picture that has since been renamed along with its atlas.
        let mut page = |written: Option<&str>| {
            let named = written.map(|written| sources.beside(path, written));
            let twin = path.with_extension("png");
            let named = named.filter(|named| sources.has(named) || !sources.has(&twin));
            Ok(Arc::clone(&library.image(sources, &named.unwrap_or(twin))?.frames[0]))
        };
        let text = decode_text(bytes)?;
        let mut atlas = if text.trim_start().starts_with('<') {
            starling(&text, &mut page)
        } else {
            texture_packer(&text, &mut page, &library.budget)
        }?;
        if atlas.regions.is_empty() {
            return Err(Problem::new("it lists no frames").help("export it as Starling XML or TexturePacker JSON"));
        }
        atlas.find_runs();
        let regions = || atlas.regions.iter().map(|region| region.name.as_str()).zip((0..).map(Part::Region));
        let animations = atlas.animations.iter().map(|clip| clip.name.as_str()).zip((0..).map(Part::Animation));
        for (name, part) in regions().chain(regions().map(|(name, part)| (stem(name), part))).chain(animations) {
            atlas.names.entry(name.into()).or_insert(part);
        }
        Ok(atlas)
    }

    /// Adds `walk1`, `walk2` and so on as the animation `walk`.
    fn find_runs(&mut self) {
        let mut runs = BTreeMap::<&str, Vec<(u64, u32, f32)>>::new();
        for (index, region) in (0..).zip(&self.regions) {
            let stem = stem(&region.name).trim_end_matches(')');
            let name = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
            if let Ok(number) = stem[name.len()..].parse() {
                runs.entry(name.trim_end_matches(SEPARATORS)).or_default().push((number, index, region.seconds));
            }
        }
        for listed in &self.animations {
            runs.remove(listed.name.as_str());
        }
        let mut runs = Vec::from_iter(runs);
        runs.sort_by_key(|(_, run)| run[0].1);
        for (name, mut run) in runs {
            run.sort_by_key(|&(number, ..)| number);
            let clip = Clip::unnamed(run.iter().map(|&(_, index, seconds)| (index, seconds)).collect());
            self.animations.push(if name.is_empty() { clip } else { Clip { name: name.into(), ..clip } });
        }
    }

    /// One region, one animation, or, if `name` is empty or ends in a separator, all that begins with it.
    pub(super) fn select(&self, name: &str, budget: &Budget) -> Result<Picture, Problem> {
        let run =
            || self.names.get(name.trim_end_matches(SEPARATORS)).filter(|part| matches!(part, Part::Animation(_)));
        match self.names.get(name).or_else(run).filter(|_| !name.is_empty()) {
            Some(&Part::Region(index)) => return self.picture(&[index], Vec::new(), budget),
            Some(&Part::Animation(index)) => {
                let (clip, mut seen) = (&self.animations[index], FxHashSet::default());
                let members =
                    Vec::from_iter(clip.steps.iter().map(|&(index, _)| index).filter(|&index| seen.insert(index)));
                return self.picture(&members, vec![clip.clone()], budget);
            }
            None => {}
        }
        let members = (0..).zip(&self.regions).filter(|(_, region)| region.name.starts_with(name));
        let members = Vec::from_iter(members.map(|(index, _)| index));
        if members.is_empty() || !(name.is_empty() || name.ends_with(SEPARATORS)) {
            let regions =
                self.regions.iter().map(|region| if stem(name) == name { stem(&region.name) } else { &region.name });
            return Err(Problem::unknown(
                "frame",
                name,
                regions.chain(self.animations.iter().map(|clip| clip.name.as_str())),
            ));
        }
        let within = |clip: &&Clip| clip.steps.iter().all(|(index, _)| members.binary_search(index).is_ok());
        let shorten =
            |clip: &Clip| Clip { name: clip.name.strip_prefix(name).unwrap_or(&clip.name).into(), ..clip.clone() };
        self.picture(&members, self.animations.iter().filter(within).map(shorten).collect(), budget)
    }

    /// The regions in `members`, with `animations` renumbered to match.
    fn picture(&self, members: &[u32], mut animations: Vec<Clip>, budget: &Budget) -> Result<Picture, Problem> {
        let places: FxHashMap<u32, u32> = members.iter().copied().zip(0..).collect();
        animations.iter_mut().flat_map(|clip| &mut clip.steps).for_each(|(index, _)| *index = places[index]);
        let regions = || members.iter().map(|&index| &self.regions[index as usize]);
        let frames = regions()
            .map(|region| region.frame(budget).map_err(|problem| problem.at(format_args!("frame `{}`", region.name))));
        let picture = Picture { animations, ..Picture::of(frames.collect::<Result<Vec<_>, _>>()?) };
        Ok(Picture { marks: regions().map(|region| Marks { pivot: region.pivot, hitbox: None }).collect(), ..picture })
    }
}

impl Region {
    fn frame(&self, budget: &Budget) -> Result<Frame, Problem> {
        let page = self.page.size;
        if self.corner.saturating_add(self.stored).cmpgt(page).any() {
            return Err(Problem::new(format!(
                "it reaches outside the atlas's picture of {} x {} pixels",
                page.x, page.y
            ))
            .help("export the atlas and its picture together"));
        }
        // Trimming leaves nothing of a blank frame.
        let stored = self.stored.max(UVec2::ONE);
        budget.spend_on_frames(stored, 1)?;
        let mut pixels = self.page.cut(if stored == self.stored { self.corner } else { page }, stored);
        if self.rotated {
            pixels = imageops::rotate270(&pixels);
        }
        let Some((size, offset)) = self.untrimmed else { return Ok(Frame::new(pixels)) };
        let end = offset.saturating_add_unsigned(pixels.dimensions().into());
        super::budget::check_size(size)?;
        if offset.min_element() >= 0 && end.as_uvec2().cmple(size).all() {
            return Ok(Frame::trimmed(size, offset.as_uvec2(), pixels));
        }
        // Some packers pad a region so that it overhangs its frame.
        budget.spend_on_frames(size, 1)?;
        let mut whole = image::RgbaImage::new(size.x, size.y);
        imageops::replace(&mut whole, &pixels, offset.x.into(), offset.y.into());
        Ok(Frame::new(whole))
    }
}

/// A name without the ending of the file that it was packed from.
fn stem(name: &str) -> &str {
    let is_ending = |end: &str| !end.is_empty() && end.chars().all(|letter| letter.is_ascii_alphabetic());
    name.rsplit_once('.').filter(|(_, end)| is_ending(end)).map_or(name, |(stem, _)| stem)
}

/// Loads the picture that an atlas names, if it names one.
type Pages<'a> = dyn FnMut(Option<&str>) -> Result<Arc<Frame>, Problem> + 'a;

fn starling(text: &str, page: &mut Pages) -> Result<Atlas, Problem> {
    let document = xml::parse(text)?;
    let root = Element::root(&document);
    let mut atlas = Atlas::default();
    if root.child("SubTexture").is_none() {
        return Ok(atlas);
    }
    let page = page(root.text("imagePath"))?;
    for element in root.all("SubTexture") {
        let pair = |x, y| element.pair(x, y, Vec2::ZERO).map(Vec2::round);
        let size = pair("frameWidth", "frameHeight")?.as_uvec2();
        atlas.regions.push(Region {
            name: element.need("name")?,
            page: Arc::clone(&page),
            corner: pair("x", "y")?.as_uvec2(),
            stored: Vec2::new(element.need("width")?, element.need("height")?).round().as_uvec2(),
            rotated: element.flag("rotated", false),
            untrimmed: (size.min_element() > 0).then_some((size, (-pair("frameX", "frameY")?).as_ivec2())),
            pivot: element.text("pivotX").or(element.text("pivotY")).and(Some(element.pair(
                "pivotX",
                "pivotY",
                Vec2::ZERO,
            )?)),
            seconds: Clip::USUAL_STEP,
        });
    }
    Ok(atlas)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JsonPage {
    image: Option<String>,
    frames: Value,
    textures: Vec<JsonPage>,
    meta: Option<Box<JsonPage>>,
    animations: serde_json::Map<String, Value>,
    frame_tags: Vec<JsonTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonFrame {
    frame: JsonRect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<JsonRect>,
    source_size: Option<JsonRect>,
    #[serde(alias = "anchor")]
    pivot: Option<JsonPoint>,
    /// In milliseconds; Aseprite's exporter adds it.
    duration: Option<u32>,
}

#[derive(Clone, Copy, Deserialize)]
struct JsonRect {
    #[serde(default)]
    x: i32,
    #[serde(default)]
    y: i32,
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, Deserialize)]
struct JsonPoint {
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
struct JsonTag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: Direction,
    /// Aseprite writes this number in quotes.
    #[serde(default)]
    repeat: Value,
}

fn texture_packer(text: &str, page: &mut Pages, budget: &Budget) -> Result<Atlas, Problem> {
    let mut file: JsonPage = serde_json::from_str(text).map_err(damaged)?;
    let meta = file.meta.take().unwrap_or_default();
    let mut atlas = Atlas::default();
    for listed in std::iter::once(&file).chain(&file.textures) {
        let frames: Vec<(&str, &Value)> = match &listed.frames {
            Value::Object(frames) => frames.iter().map(|(name, frame)| (name.as_str(), frame)).collect(),
            Value::Array(frames) => {
                frames.iter().map(|frame| (frame["filename"].as_str().unwrap_or_default(), frame)).collect()
            }
            _ => continue,
        };
        let page = page(listed.image.as_deref().or(meta.image.as_deref()))?;
        for (name, frame) in frames {
            let frame = JsonFrame::deserialize(frame).map_err(|error| damaged(format!("frame `{name}`: {error}")))?;
            atlas.regions.push(frame.region(name, &page));
        }
    }
    let indices: FxHashMap<&str, u32> = atlas.regions.iter().map(|region| region.name.as_str()).zip(0..).collect();
    let step = |index: u32| (index, atlas.regions[index as usize].seconds);
    for (name, frames) in &file.animations {
        let find = |frame: &&str| {
            indices.get(frame).copied().map(step).ok_or_else(|| {
                Problem::unknown("frame", frame, atlas.regions.iter().map(|region| region.name.as_str()))
            })
        };
        let frames = Vec::<&str>::deserialize(frames).ok().filter(|frames| !frames.is_empty());
        let frames = frames.ok_or_else(|| damaged(format!("the animation `{name}` lists no frames")))?;
        atlas.animations.push(Clip {
            name: name.clone(),
            steps: frames.iter().map(find).collect::<Result<_, _>>()?,
            repeat: true,
        });
    }
    let seconds = Vec::from_iter(atlas.regions.iter().map(|region| region.seconds));
    for JsonTag { name, from, to, direction, repeat } in meta.frame_tags {
        let times = if repeat.is_null() { Ok(0) } else { repeat.to_string().trim_matches('"').parse() };
        let times = times.map_err(|_| damaged(format!("the tag `{name}` repeats {repeat} times")))?;
        atlas.animations.push(Clip::tagged(name, from..=to, direction, times, &seconds, budget)?);
    }
    Ok(atlas)
}

impl JsonFrame {
    fn region(&self, name: &str, page: &Arc<Frame>) -> Region {
        let size = |rect: JsonRect| UVec2::new(rect.w, rect.h);
        let JsonRect { x, y, w, h } = self.frame;
        let offset = self.sprite_source_size.map_or(IVec2::ZERO, |rect| IVec2::new(rect.x, rect.y));
        let whole = size(self.source_size.unwrap_or(self.frame));
        Region {
            name: name.into(),
            page: Arc::clone(page),
            corner: IVec2::new(x, y).as_uvec2(),
            stored: if self.rotated { UVec2::new(h, w) } else { UVec2::new(w, h) },
            rotated: self.rotated,
            untrimmed: self.source_size.map(|_| (whole, offset)),
            pivot: self
                .pivot
                .map(|share| Vec2::new(share.x, share.y) * whole.as_vec2())
                .filter(|pivot| pivot.is_finite()),
            seconds: self.duration.map_or(Clip::USUAL_STEP, |milliseconds| milliseconds as f32 / 1000.0),
        }
    }
}
