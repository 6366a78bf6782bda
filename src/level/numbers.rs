//! The plain numbers of a placement, packed, since a level may hold millions.

use smallvec::SmallVec;

use super::Prop;

/// A value for each of some properties.
#[derive(Clone, Debug, Default)]
pub struct Numbers {
    /// A bit for each property that has one.
    given: u32,
    /// In order of property. A position, a velocity and a scale take no allocation.
    values: SmallVec<[f32; 6]>,
}

impl Numbers {
    /// Each property with its value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Prop, f32)> {
        let mut rest = self.given;
        self.values.iter().map(move |&value| {
            let (_, prop) = Prop::NAMES[rest.trailing_zeros() as usize];
            rest &= rest - 1;
            (prop, value)
        })
    }

    /// A property's value, which starts as 0 if it had none.
    pub fn entry(&mut self, prop: Prop) -> &mut f32 {
        debug_assert_eq!(Prop::NAMES[prop as usize].1, prop, "the names are in the order of the variants");
        let bit = 1 << prop as u32;
        let index = (self.given & (bit - 1)).count_ones() as usize;
        if self.given & bit == 0 {
            self.given |= bit;
            self.values.insert(index, 0.0);
        }
        &mut self.values[index]
    }

    /// A hash of its properties and their values.
    pub fn hash(&self, seed: u64) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::cast_slice(&self.values), seed ^ u64::from(self.given))
    }

    /// How many bytes it has allocated.
    pub fn bytes(&self) -> usize {
        if self.values.spilled() { self.values.capacity() * size_of::<f32>() } else { 0 }
    }
}

impl FromIterator<(Prop, f32)> for Numbers {
    fn from_iter<T: IntoIterator<Item = (Prop, f32)>>(pairs: T) -> Self {
        let mut numbers = Self::default();
        pairs.into_iter().for_each(|(prop, value)| *numbers.entry(prop) = value);
        numbers
    }
}
