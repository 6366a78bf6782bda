use super::support::shipped;
use super::*;
use crate::assets::Library;
use crate::level::Project;
use crate::playthrough::Playthrough;
use crate::sim::Effect;

#[test]
fn playing_music_follows_its_own_edits_whatever_else_is_added_or_removed() {
    let folder = Folder::new();
    let (tune, other) = (shipped("assets/common/win.ogg"), shipped("assets/common/lose.ogg"));
    let cue = |on, file, volume| format!("(on: {on}, do: [Music(file: {file:?}, volume: {volume})]),");
    let (playing, twin) = (cue("Start", &tune, 0.5), cue("After(9)", &tune, 0.5));
    for (rules, wanted) in [
        (cue("Start", &tune, 0.25) + &twin, Some((true, 0.25))),
        (cue("After(5)", &other, 1.0) + &cue("Start", &tune, 0.25) + &twin, Some((true, 0.25))),
        (cue("Start", &other, 0.5), Some((false, 0.5))),
        (cue("After(1)", &other, 1.0) + &twin, Some((false, 1.0))),
        (playing.clone() + &cue("After(9)", &tune, 0.25), None),
        (twin.clone(), None),
    ] {
        let library = Library::default();
        let load = |rules: &str| {
            let path = folder.write("level.ron", format!("(rules: [{rules}])"));
            Project::load(&Files::disk(), &library, &path).project.unwrap()
        };
        let music = |effects: &[Effect]| if let [Effect::Music(voice)] = effects { voice.clone() } else { None };
        let mut play = Playthrough::new(load(&(playing.clone() + &twin)), 0, &[]);
        let before = music(play.tick(&[])).unwrap();
        play.reload(load(&rules));
        assert_eq!(
            music(play.pending()).map(|now| (Arc::ptr_eq(&now.sound, &before.sound), now.volume)),
            wanted,
            "{rules}"
        );
    }
}
