//! Design mode: what edits do to a level's text, what saving does to its files, and the window itself.

mod random;
mod saving;
mod shipped;
mod window;
mod words;

use std::fs;

use duszek::collision::Vec2;
use duszek::editor::{Collider, Draft, Form, Placed};

use crate::support::Folder;

/// A draft of `level.ron`, beside which lies a picture of 100 x 40 px.
fn open(text: impl AsRef<[u8]>) -> (Folder, Draft) {
    let folder = Folder::new();
    image::RgbaImage::from_pixel(100, 40, [255; 4].into()).save(folder.path("ship.png")).unwrap();
    let draft = Draft::open(&folder.write("level.ron", text)).unwrap_or_else(|errors| panic!("{}", errors[0]));
    (folder, draft)
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

fn collider(draft: &Draft, sprite: &str) -> Collider {
    draft.colliders().find(|it| it.sprite() == sprite).unwrap()
}

fn placed(draft: &Draft, index: usize) -> Placed {
    draft.placements().nth(index).unwrap()
}

/// Changes the last part of a sprite's collider.
fn reshape(draft: &mut Draft, sprite: &str, change: impl FnOnce(&mut Form)) {
    let (collider, mut forms) = (collider(draft, sprite), collider(draft, sprite).forms());
    let mut form = forms.pop().unwrap();
    change(&mut form);
    draft.apply(collider.reshape(forms.len(), &form).unwrap()).unwrap();
}

/// Moves the left and the right edge of a box or a capsule.
fn edges(left: f32, right: f32) -> impl Fn(&mut Form) {
    move |form| {
        let (Form::Box(bounds) | Form::Capsule(bounds)) = form else { panic!("{form:?} has no edges") };
        (bounds.min, bounds.max) = (bounds.min + Vec2::X * left, bounds.max + Vec2::X * right);
    }
}
