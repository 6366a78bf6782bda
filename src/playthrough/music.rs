//! Music goes on playing long after its rule ran, so an edit to it has to be passed on.

use std::sync::Arc;

use crate::level::{Action, Formula, Play, Project};
use crate::sim::Voice;

/// What to play instead, if the file or the plain numbers of the `Music` that is `playing` were edited.
pub(super) fn edited(playing: &Voice, old: &Project, new: &Project) -> Option<Voice> {
    let (old, new) = (cues(old), new_cues(new, old)?);
    let numbers = |cue: &Play| [&cue.volume, &cue.pitch].map(|formula: &Formula| formula.expr.constant());
    let voice = |cue: &Play| {
        let [volume, pitch] = numbers(cue);
        Voice::new(cue.sound.clone(), volume.unwrap_or(playing.volume.into()), pitch.unwrap_or(playing.pitch.into()))
    };
    let is_playing =
        |it: &Voice| Arc::ptr_eq(&it.sound, &playing.sound) && (it.volume, it.pitch) == (playing.volume, playing.pitch);
    let (_, cue) = old.into_iter().zip(new).find(|(old, _)| is_playing(&voice(old)))?;
    Some(voice(cue)).filter(|voice| !is_playing(voice))
}

/// Cues are matched by their order, which says nothing once one is added or removed.
fn new_cues<'a>(new: &'a Project, old: &Project) -> Option<Vec<&'a Play>> {
    Some(cues(new)).filter(|new| new.len() == cues(old).len())
}

fn cues(project: &Project) -> Vec<&Play> {
    let actions = project.games.iter().flat_map(|game| &game.rules).flat_map(|rule| &rule.actions);
    actions.filter_map(|action| if let Action::Music(cue) = action { cue.as_deref() } else { None }).collect()
}
