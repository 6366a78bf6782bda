//! Going back in time.

use duszek::{History, Playthrough};

use crate::support::{Folder, GAMES, Play, load, press, random_input, shipped, start};

#[test]
fn every_game_rewinds_and_replays_to_the_same_hash_at_every_tick() {
    for game in GAMES {
        let mut play = Playthrough::new(load(&shipped(&format!("levels/{game}.ron"))), 3, &[]);
        let (mut history, mut hashes) = (History::default(), vec![play.hash()]);
        for events in random_input(3).take(500) {
            history.tick(&mut play, &events, &mut ());
            hashes.push(play.hash());
        }
        assert_eq!(history.span(), Some(0..=500));
        for tick in [499, 0, 333, 500, 120] {
            history.seek(&mut play, tick);
            assert_eq!(play.hash(), hashes[tick as usize], "{game} at tick {tick}");
        }
        while history.tick_again(&mut play, &mut ()).is_some() {
            assert_eq!(play.hash(), hashes[play.ticks() as usize], "{game} at tick {}", play.ticks());
            // Which takes a keyframe at the next tick, for the next seek to start from.
            if play.ticks().is_multiple_of(17) {
                let now = play.ticks();
                history.seek(&mut play, now);
            }
        }
        assert_eq!(play.ticks(), 500);
    }
}

fn walker(speed: u32) -> String {
    format!(
        r#"(sprites: {{ "a": (collider: Circle(radius: 1), behaviors: [TopDown(speed: {speed})], rules: [(on: Enter("b"), do: [Log("hit")])]),
        "b": (collider: Circle(radius: 1)) }}, place: [(sprite: "a"), (sprite: "b", at: (31.5, 0))])"#
    )
}

#[test]
fn the_same_input_meets_new_numbers_and_the_past_stays_as_it_was_played() {
    let folder = Folder::new();
    let (mut play, mut history) = (Playthrough::new(folder.level(&walker(60)), 0, &[]), History::default());
    (0..100).for_each(|_| _ = history.tick(&mut play, &[press("right")], &mut ()));
    assert_eq!(history.marks().collect::<Vec<_>>(), [(30, 1)]);
    history.reload(&mut play, folder.level(&walker(120)));
    history.seek(&mut play, 20);
    assert_eq!(play.get("a.x"), 20.0);
    (0..7).for_each(|_| _ = history.tick_again(&mut play, &mut ()));
    assert_eq!(history.marks().collect::<Vec<_>>(), [(25, 1), (30, 1)], "what lies ahead keeps its marks");
    while history.tick_again(&mut play, &mut ()).is_some() {}
    assert_eq!(play.get("a.x"), 180.0);
    assert_eq!(history.marks().collect::<Vec<_>>(), [(25, 1)]);

    history.seek(&mut play, 10);
    history.tick(&mut play, &[], &mut ());
    assert_eq!((history.span(), play.get("a.x")), (Some(0..=11), 12.0));
    assert_eq!(history.marks().count(), 0);
}

#[test]
fn it_reaches_back_one_minute() {
    let (mut play, mut history) = (start(&walker(6)), History::default());
    (0..9000).for_each(|_| _ = history.tick(&mut play, &[], &mut ()));
    assert_eq!(history.span(), Some(5400..=9000));
    history.seek(&mut play, 0);
    assert_eq!(play.ticks(), 5400);
}

#[test]
fn it_is_off_while_two_keyframes_would_not_fit() {
    let mut play = start(r#"(sprites: { "a": () }, place: [(sprite: "a", count: 1300000)])"#);
    let mut history = History::default();
    history.tick(&mut play, &[], &mut ());
    history.seek(&mut play, 0);
    assert_eq!((history.span(), play.ticks()), (None, 1));
}
