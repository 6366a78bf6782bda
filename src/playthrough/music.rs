//! Music goes on playing long after its rule ran, so an edit to it has to be passed on.

use std::path::Path;
use std::sync::Arc;

use crate::level::{Action, Project};
use crate::sim::Voice;

/// One `Music` of a project.
struct Cue<'a> {
    /// Its level, its sprite and its rule's event.
    place: (&'a Path, Option<&'a str>, u64),
    voice: Voice,
}

/// What to play instead, if the file or the plain numbers of the `Music` that is `playing` in `level` were edited.
pub(super) fn edited(playing: &Voice, level: &Path, old: &Project, new: &Project) -> Option<Voice> {
    let [mut old, mut new] = [old, new].map(|project| cues(project, playing));
    let sources = old.iter().enumerate().filter(|(_, cue)| is_same(&cue.voice, playing));
    let (index, _) = sources.min_by_key(|(_, cue)| cue.place.0 != level)?;
    let source = old.remove(index);
    if new.iter().any(|cue| cue.place == source.place && is_same(&cue.voice, playing)) {
        return None;
    }
    // A cue that another still accounts for is not what the playing one has become.
    let mut are_all_kept = true;
    for other in old {
        let twins = new.iter().enumerate().filter(|(_, cue)| is_same(&cue.voice, &other.voice));
        let kept = twins.min_by_key(|(_, cue)| cue.place != other.place).map(|(index, _)| index);
        are_all_kept &= kept.map(|index| new.remove(index)).is_some();
    }
    let is_only_edit = are_all_kept && new.len() == 1;
    let differences = |cue: &Cue| [!Arc::ptr_eq(&cue.voice.sound, &playing.sound), cue.place != source.place];
    let heir =
        new.into_iter().filter(|cue| is_only_edit || differences(cue).contains(&false)).min_by_key(differences)?;
    Some(heir.voice).filter(|voice| !is_same(voice, playing))
}

fn is_same(a: &Voice, b: &Voice) -> bool {
    Arc::ptr_eq(&a.sound, &b.sound) && (a.volume, a.pitch) == (b.volume, b.pitch)
}

/// An expression is taken to give what it gave the music that is `playing`.
fn cues<'a>(project: &'a Project, playing: &Voice) -> Vec<Cue<'a>> {
    let mut cues = Vec::new();
    for (game, rule) in project.games.iter().flat_map(|game| game.rules.iter().map(move |rule| (game, rule))) {
        for action in &rule.actions {
            let Action::Music(Some(play)) = action else { continue };
            let volume = play.volume.expr.constant().unwrap_or(playing.volume.into());
            let pitch = play.pitch.expr.constant().unwrap_or(playing.pitch.into());
            let place = (&*game.path, rule.owner.map(|sprite| &*game.sprites[sprite].name), rule.wording[1]);
            cues.push(Cue { place, voice: Voice::new(play.sound.clone(), volume, pitch) });
        }
    }
    cues
}
