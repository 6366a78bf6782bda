//! Pairs up the items of two versions of a list, by how alike they are and then by their order.

/// What an item has become.
#[derive(Clone, Copy)]
pub(super) struct Successor<T> {
    pub new: T,
    /// Whether the two say different things.
    pub edited: bool,
}

/// Hashes under which two items count as one, the closest first.
pub(super) type Likenesses = [Option<u64>; 3];

/// For each of the first of two lists of these lengths, its match in the second. An edit seldom reaches to both ends
/// of a list, so only what lies between its unchanged ends is searched.
pub(super) fn pair_up([old, new]: [usize; 2], of: impl Fn(usize, usize) -> Likenesses) -> Vec<Option<Successor<u32>>> {
    let head = (0..old.min(new)).take_while(|&nth| of(0, nth) == of(1, nth)).count();
    let tail = (1..=old.min(new) - head).take_while(|&nth| of(0, old - nth) == of(1, new - nth)).count();
    let between = |side, len: usize| (head..len - tail).map(|nth| of(side, nth)).collect();
    let edited = search([between(0, old), between(1, new)]).into_iter();
    let same = |new: usize| Some(Successor { new: new as u32, edited: false });
    let shifted = edited.map(|found| found.map(|it| Successor { new: it.new + head as u32, ..it }));
    (0..head).map(same).chain(shifted).chain((new - tail..new).map(same)).collect()
}

/// The same for any two lists. Those that are equally alike pair up in order.
fn search(lists: [Vec<Likenesses>; 2]) -> Vec<Option<Successor<u32>>> {
    let mut successors = vec![None; lists[0].len()];
    let mut taken = [vec![false; lists[0].len()], vec![false; lists[1].len()]];
    for closeness in 0..3 {
        let [old, new] = [0, 1].map(|side| {
            let free = lists[side].iter().zip(0..).filter(|&(_, index)| !taken[side][index as usize]);
            let mut keyed: Vec<(u64, u32)> = free.filter_map(|(it, index)| Some((it[closeness]?, index))).collect();
            keyed.sort_unstable();
            keyed
        });
        let mut new = new.into_iter().peekable();
        for (key, old) in old {
            while new.next_if(|&(other, _)| other < key).is_some() {}
            if let Some((_, new)) = new.next_if(|&(other, _)| other == key) {
                successors[old as usize] = Some(Successor { new, edited: closeness > 0 });
                (taken[0][old as usize], taken[1][new as usize]) = (true, true);
            }
        }
    }
    successors
}
