//! One step on a stack of patches or on a tile of an image: channels, features, regression.

use fearless_simd::{dispatch, i16x16, prelude::*};

use crate::{
    cascade::Step,
    kernels::{Processor, Projection, Shape},
};

/// A [`Step`]'s layers, laid out for the vector units.
pub struct PackedStep {
    channels: Vec<Projection>,
    features: Projection,
    tables: Vec<i16>,
    bins: usize,
    /// With the number of its outputs that mean something.
    regression: Option<(Projection, usize)>,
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
            tables: step.tables.clone(),
            bins: step.bins(),
            regression: step
                .regression
                .as_ref()
                .map(|layer| (Projection::new(layer), layer.outputs())),
        }
    }

    /// Scores every window of `pixels`. Each that reaches the threshold goes to `keep` with its
    /// index, its score and its regression outputs.
    pub fn run(
        &self,
        processor: Processor,
        (pixels, mut shape): (&[u8], Shape),
        threshold: f32,
        buffers: &mut Buffers,
        mut keep: impl FnMut(usize, f32, &[i16]),
    ) {
        let Buffers { maps: [map, next], places, values, kept } = buffers;
        for (depth, layer) in self.channels.iter().enumerate() {
            let input = (if depth == 0 { pixels } else { &map[..] }, shape);
            shape = layer.places(shape, places);
            layer.apply(processor, input, places, next);
            std::mem::swap(map, next);
        }
        let channels = (if self.channels.is_empty() { pixels } else { &map[..] }, shape);

        self.features.places(shape, places);
        let windows = self.features.apply(processor, channels, places, values);
        kept.clear();
        dispatch!(processor.level, simd => {
            for (index, values) in windows.chunks_exact(self.features.outputs()).enumerate() {
                let score = look_up(simd, &self.tables, self.bins, values);
                if score >= threshold {
                    places[kept.len()] = places[index];
                    kept.push((index, score));
                }
            }
        });

        let (outputs, stored, used) = match &self.regression {
            Some((layer, used)) => (
                layer.apply(processor, channels, &places[..kept.len()], values),
                layer.outputs(),
                *used,
            ),
            None => (&[][..], 0, 0),
        };
        for (rank, &(index, score)) in kept.iter().enumerate() {
            keep(index, score, &outputs[rank * stored..][..used]);
        }
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, tables: &[i16], bins: usize, values: &[i16]) -> f32 {
    let (mut sum, mut table) = (0, 0);
    for values in values.as_chunks().0 {
        let clamped = i16x16::load_array_ref(simd, values).max(0).min(bins as i16 - 1);
        for &bin in clamped.cast_unsigned().as_array() {
            // The last sixteen may be short of features.
            let Some(&entry) = tables.get(table + usize::from(bin)) else { break };
            (sum, table) = (sum + i32::from(entry), table + bins);
        }
    }
    sum as f32 * Step::SCORE_UNIT
}
