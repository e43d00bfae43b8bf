//! One step on a stack of patches or on a tile of an image: channels, features, regression.

use fearless_simd::{Level, dispatch};

use crate::{
    cascade::Step,
    kernels::{Projection, Shape},
};

/// A [`Step`]'s layers, laid out for the vector units.
pub struct PackedStep {
    channels: Vec<Projection>,
    features: Projection,
    regression: Option<Projection>,
}

/// Memory that is kept from one call to the next.
#[derive(Default)]
pub struct Buffers {
    maps: [Vec<u8>; 2],
    places: Vec<u32>,
    values: Vec<i16>,
    kept: Vec<(usize, f32)>,
}

impl PackedStep {
    pub fn new(step: &Step) -> Self {
        Self {
            channels: step.channels.iter().map(Projection::new).collect(),
            features: Projection::new(&step.features),
            regression: step.regression.as_ref().map(Projection::new),
        }
    }

    /// Scores every window of `pixels`. Each whose score `passes` goes to `keep` with its index,
    /// its score and its regression outputs.
    pub fn run(
        &self,
        (level, step): (Level, &Step),
        (pixels, mut shape): (&[u8], Shape),
        buffers: &mut Buffers,
        passes: impl Fn(usize, f32) -> bool,
        mut keep: impl FnMut(usize, f32, &[i16]),
    ) {
        let Buffers { maps: [map, next], places, values, kept } = buffers;
        for (depth, layer) in self.channels.iter().enumerate() {
            let input = (if depth == 0 { pixels } else { &map[..] }, shape);
            shape = layer.places(shape, places);
            layer.apply(level, input, places, next);
            std::mem::swap(map, next);
        }
        let channels = (if self.channels.is_empty() { pixels } else { &map[..] }, shape);

        self.features.places(shape, places);
        let windows = self.features.apply(level, channels, places, values);
        let bins = step.bins();
        kept.clear();
        dispatch!(level, _ => {
            for (index, values) in windows.chunks_exact(self.features.outputs()).enumerate() {
                let score = look_up(&step.tables, bins, values);
                if passes(index, score) {
                    places[kept.len()] = places[index];
                    kept.push((index, score));
                }
            }
        });

        let (outputs, stored) = match &self.regression {
            Some(layer) => {
                (layer.apply(level, channels, &places[..kept.len()], values), layer.outputs())
            }
            None => (&[][..], 0),
        };
        let used = step.regression.as_ref().map_or(0, |layer| layer.outputs());
        for (rank, &(index, score)) in kept.iter().enumerate() {
            keep(index, score, &outputs[rank * stored..][..used]);
        }
    }
}

#[inline(always)]
fn look_up(tables: &[i16], bins: usize, values: &[i16]) -> f32 {
    let entry = |(table, &value): (&[i16], &i16)| table[(value.max(0) as usize).min(bins - 1)];
    tables.chunks_exact(bins).zip(values).map(entry).map(i32::from).sum::<i32>() as f32
        * Step::SCORE_UNIT
}
