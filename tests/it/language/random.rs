//! Random valid levels, played.

use duszek::Playthrough;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{among_the_games, generator, state};
use crate::support::random_input;

const LEVELS: u64 = 40;
const TICKS: usize = 60;

fn level(seed: u64) -> String {
    let mut rng = Pcg32::seed_from_u64(seed);
    generator::level(&mut |limit| rng.next_u32() as usize % limit)
}

#[test]
fn any_level_plays_and_reloads_into_any_other_with_no_nan_and_the_same_hash_twice() {
    let mut entities = 0;
    for seed in 0..LEVELS {
        let hashes = [(); 2].map(|()| {
            let (mut input, mut hashes) = (random_input(seed), Vec::new());
            let mut play = Playthrough::new(among_the_games(&level(seed)).0, seed, &[]);
            for ticks in [TICKS, TICKS / 4] {
                input.by_ref().take(ticks).for_each(|events| _ = play.tick(&events));
                // JSON has no number that is not finite, and writes null for one.
                let state = state(&play);
                assert!(!state.to_string().replace("\"name\":null", "").contains("null"), "{state}\n{}", level(seed));
                entities += state["entities"].as_array().unwrap().len();
                hashes.push(play.hash());
                play.reload(among_the_games(&level(seed + 1)).0);
            }
            hashes
        });
        assert_eq!(hashes[0], hashes[1], "{}", level(seed));
    }
    assert!(entities > 20 * LEVELS as usize, "the levels are too empty to test much: {entities}");
}
