//! From a level's files to a [`Game`]. Each part reports its own mistakes and carries on, so one run finds them all.

mod actions;
mod actors;
mod behaviors;
pub mod colliders;
mod cost;
mod header;
mod includes;
mod layers;
mod lints;
mod looks;
mod maps;
mod names;
mod pick;
mod placements;
mod rules;
mod scope;
mod signals;
mod sprites;
mod tests;
mod tiled;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use names::Names;
pub use scope::expectation;
pub use tests::{Doubt, script};

use super::{Game, LookId, SpriteId, TagId, derive};
use crate::assets::{Library, Sound};
use crate::source::ron::{Document, Ledger, Node};
use crate::source::{Diagnostic, Files, Problem, Site, Sources};
use includes::Parts;
use scope::Context;

/// One level, and what came up while compiling it. With errors, the game is incomplete.
pub struct Compiled {
    pub game: Game,
    pub diagnostics: Vec<Diagnostic>,
    /// Every level that it can `GoTo`, and where it says so.
    pub exits: Vec<(PathBuf, Site)>,
    /// What its tests say that is wrong unless one of those levels makes sense of it.
    pub doubts: Vec<(Doubt, Diagnostic)>,
}

struct Compiler<'a> {
    files: &'a Files,
    library: &'a Library,
    /// The roots of the included files and then of the level's own.
    level: Parts<'a>,
    /// For each file, by its number, the folder that its assets are found from.
    asset_folders: Vec<PathBuf>,
    definitions: Vec<sprites::Definition<'a>>,
    /// The looks that placements asked for, by sprite, file, and `image` or `text` as written.
    other_looks: FxHashMap<(SpriteId, u32, bool, &'a str), LookId>,
    shapes: looks::Shapes<'a>,
    /// How many entities the level starts with so far, as far as plain numbers tell.
    placed: usize,
    /// Each name that a placement gives, with the sprite that it is given to.
    named: FxHashSet<(TagId, SpriteId)>,
    /// The sounds by file and path as written, so that an inherited rule does not read its own again.
    sounds: FxHashMap<(u32, &'a str), Arc<Sound>>,
    exits: Vec<(PathBuf, Site)>,
    doubts: Vec<(Doubt, Diagnostic)>,
    game: Game,
}

/// Compiles the level at `path`, or says why it cannot be read at all.
pub fn compile(files: &Files, library: &Library, ledger: &Arc<Ledger>, path: &Path) -> Result<Compiled, Problem> {
    let (documents, merge_order) = includes::read(files, ledger, path)?;
    let sources = Sources::new(documents.iter().map(|document| document.file.clone()));
    let mut kept = sources.clone();
    let mut compiler = Compiler {
        files,
        library,
        level: Parts(merge_order.iter().flatten().filter_map(|&number| documents[number].root()).collect()),
        asset_folders: documents.iter().map(|document| includes::asset_folder(files, document)).collect(),
        definitions: Vec::new(),
        other_looks: FxHashMap::default(),
        shapes: FxHashMap::default(),
        placed: 0,
        named: FxHashSet::default(),
        sounds: FxHashMap::default(),
        exits: Vec::new(),
        doubts: Vec::new(),
        game: Game { path: path.to_owned(), sources, ..Game::default() },
    };
    rayon::in_place_scope(|scope| {
        if kept.is_large() {
            scope.spawn(|_| kept.compress());
        }
        // With a file unread, every use of a name that it defines would be blamed as well.
        if merge_order.is_some() {
            compiler.run();
        }
    });
    compiler.game.sources = kept;
    let diagnostics = documents.iter().flat_map(Document::take_messages).collect();
    Ok(Compiled { game: compiler.game, diagnostics, exits: compiler.exits, doubts: compiler.doubts })
}

impl Compiler<'_> {
    fn run(&mut self) {
        // First every name, since any part may mention any other.
        self.header();
        self.declare_vars();
        self.controls();
        self.declare_sprites();
        self.declare_placed();
        let tiled = self.declare_maps();

        self.define_vars();
        self.camera();
        self.decode_pictures();
        self.define_sprites();
        self.rules();
        self.place();
        self.maps(&tiled);
        self.tests();

        self.check_signals();
        self.lint();
        derive::schedule(&mut self.game);
        if let Err((sprite, problem)) = derive::layers(&mut self.game) {
            let written = self.definitions[sprite.index()].own.0.last().or(self.level.0.last());
            written.inspect(|node| _ = node.error::<()>(problem));
        }
    }

    /// Loads the asset that a node names.
    fn asset<T>(&self, node: Node, written: &str, load: impl FnOnce(&Path) -> Result<T, Problem>) -> Option<T> {
        let path = self.files.resolve(&self.asset_folders[node.span().file as usize], written);
        let asset = node.check(load(&path))?;
        self.files.portability(&path).into_iter().for_each(|problem| node.warn(problem));
        Some(asset)
    }
}
