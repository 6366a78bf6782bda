//! A radix sort that keeps its memory between uses.

/// Below this many keys, clearing the counters costs more than comparing does.
const FEW: usize = 128;
/// The widest digit whose write positions all stay in the cache.
const MAX_DIGIT_BITS: u32 = 12;

/// Sorts 64-bit keys.
#[derive(Debug, Default)]
pub(crate) struct Sorter {
    spare: Vec<u64>,
    /// For each value of the digit being sorted by and of the next, how many keys have it or where the next one goes.
    places: [Vec<u32>; 2],
}

impl Sorter {
    /// Sorts `keys`, given that only so many low bits of their upper and lower halves matter.
    /// Keys that agree in all those bits end up in no particular order.
    pub fn sort(&mut self, keys: &mut [u64], upper_bits: u32, lower_bits: u32) {
        if keys.len() < FEW {
            return keys.sort_unstable();
        }
        let bits = upper_bits + lower_bits;
        let passes = bits.div_ceil(keys.len().ilog2().min(MAX_DIGIT_BITS));
        let digit_bits = bits.div_ceil(passes);
        let (lower_mask, digit_mask) = ((1 << lower_bits) - 1, (1 << digit_bits) - 1);
        let digits = |key: u64, shift: u32| ((key >> 32 << lower_bits | key & lower_mask) >> shift) as usize;

        if self.spare.len() < keys.len() {
            self.spare.resize(keys.len(), 0);
        }
        let (mut to, mut from) = (&mut self.spare[..keys.len()], keys);
        let [mut places, mut counts] = self.places.each_mut().map(|places| {
            places.clear();
            places.resize(digit_mask + 1, 0);
            &mut places[..=digit_mask]
        });
        from.iter().for_each(|&key| counts[digits(key, 0) & digit_mask] += 1);
        for pass in 0..passes {
            std::mem::swap(&mut places, &mut counts);
            places.iter_mut().fold(0, |total, place| total + std::mem::replace(place, total));
            counts.fill(0);
            // Counting the next digit on the way saves reading the keys again.
            for &key in &*from {
                let digits = digits(key, pass * digit_bits);
                let place = &mut places[digits & digit_mask];
                to[*place as usize] = key;
                *place += 1;
                if pass + 1 < passes {
                    counts[digits >> digit_bits & digit_mask] += 1;
                }
            }
            std::mem::swap(&mut from, &mut to);
        }
        if passes % 2 == 1 {
            to.copy_from_slice(from);
        }
    }
}
