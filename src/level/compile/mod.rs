//! From a level's files to a [`Game`]. Each part reports its own mistakes and carries on, so one run finds them all.

mod actions;
mod actors;
mod behaviors;
pub mod colliders;
mod header;
mod includes;
mod looks;
mod maps;
mod names;
mod placements;
mod rules;
mod scope;
mod sprites;
mod tests;
mod tiled;
mod values;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

pub use names::Names;
pub use scope::expectation;
pub use tests::script;

use super::{Game, LookId, SpriteId, derive};
use crate::assets::Library;
use crate::source::ron::{Document, Node};
use crate::source::{Diagnostic, Files, Problem, Site, Sources};
use includes::Parts;
use scope::Context;

/// One level, and what came up while compiling it. With errors, the game is incomplete.
pub struct Compiled {
    pub game: Game,
    pub diagnostics: Vec<Diagnostic>,
    /// Every level that it can `GoTo`, and where it says so.
    pub exits: Vec<(PathBuf, Site)>,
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
    /// How many entities the level starts with so far, as far as plain numbers tell.
    placed: usize,
    exits: Vec<(PathBuf, Site)>,
    game: Game,
}

/// Compiles the level at `path`, or says why it cannot be read at all.
pub fn compile(files: &Files, library: &Library, path: &Path) -> Result<Compiled, Problem> {
    let (documents, merge_order) = includes::read(files, path)?;
    let sources = Sources(documents.iter().map(|document| document.file.clone()).collect());
    let mut compiler = Compiler {
        files,
        library,
        level: Parts(merge_order.iter().flatten().filter_map(|&number| documents[number].root()).collect()),
        asset_folders: documents.iter().map(|document| includes::asset_folder(files, document)).collect(),
        definitions: Vec::new(),
        other_looks: FxHashMap::default(),
        placed: 0,
        exits: Vec::new(),
        game: Game { path: path.to_owned(), sources, ..Game::default() },
    };
    // With a file unread, every use of a name that it defines would be blamed as well.
    if merge_order.is_some() {
        compiler.run();
    }
    let diagnostics = documents.iter().flat_map(Document::take_messages).collect();
    Ok(Compiled { game: compiler.game, diagnostics, exits: compiler.exits })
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
        self.declare_signals();

        self.define_vars();
        self.camera();
        self.decode_pictures();
        self.define_sprites();
        self.rules();
        self.place();
        self.maps(&tiled);
        self.tests();

        self.warn_of_missing_colliders();
        derive::schedule(&mut self.game);
        derive::layers(&mut self.game);
    }

    /// Loads the asset that a node names.
    fn asset<T>(&self, node: Node, written: &str, load: impl FnOnce(&Path) -> Result<T, Problem>) -> Option<T> {
        let path = self.files.resolve(&self.asset_folders[node.span().file as usize], written);
        let asset = node.check(load(&path))?;
        self.files.portability(&path).into_iter().for_each(|problem| node.warn(problem));
        Some(asset)
    }
}
