//! A radix sort that keeps its memory between uses.

use std::ops::Range;

/// Below this many keys, clearing the counters costs more than comparing does.
const FEW: usize = 256;
/// The widest digit whose counters and write positions stay in the nearest cache.
const MAX_DIGIT_BITS: u32 = 11;

/// Sorts 64-bit keys.
#[derive(Debug, Default)]
pub(crate) struct Sorter {
    spare: Vec<u64>,
}

impl Sorter {
    /// Sorts `keys`, given that only the bits in `fields` matter, least significant field first.
    /// Keys that agree in all those bits end up in no particular order.
    pub fn sort(&mut self, keys: &mut [u64], fields: &[Range<u32>]) {
        if keys.len() < FEW {
            return keys.sort_unstable();
        }
        if self.spare.len() < keys.len() {
            self.spare.resize(keys.len(), 0);
        }
        let (mut to, mut from) = (&mut self.spare[..keys.len()], keys);
        let mut in_spare = false;
        for field in fields.iter().filter(|field| !field.is_empty()) {
            let bits = field.end - field.start;
            let digit_bits = bits.div_ceil(bits.div_ceil(MAX_DIGIT_BITS));
            for shift in field.clone().step_by(digit_bits as usize) {
                distribute(from, to, shift, digit_bits.min(field.end - shift));
                (from, to, in_spare) = (to, from, !in_spare);
            }
        }
        if in_spare {
            to.copy_from_slice(from);
        }
    }
}

/// Copies `from` to `to` in order of one digit, keeping the order of keys that share it.
fn distribute(from: &[u64], to: &mut [u64], shift: u32, bits: u32) {
    let mut places = [0u32; 1 << MAX_DIGIT_BITS];
    let mask = ((1 << bits) - 1) & (places.len() - 1);
    let digit = |key: u64| (key >> shift) as usize & mask;
    for &key in from {
        places[digit(key)] += 1;
    }
    let mut total = 0;
    for place in &mut places[..=mask] {
        total += std::mem::replace(place, total);
    }
    for &key in from {
        let place = &mut places[digit(key)];
        to[*place as usize] = key;
        *place += 1;
    }
}
