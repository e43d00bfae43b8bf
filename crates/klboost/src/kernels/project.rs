//! A [`Layer`] at many places of a map: `output = trunc((weights . inputs + bias) * scale)`.

use fearless_simd::{dispatch, f32x16, i16x16, i32x16, prelude::*, u8x16};

use super::Processor;
use super::dot::{Block, Dot, Quads, accumulate};
use crate::cascade::Layer;

/// The size of a stack of equal maps, each stored row by row with a cell's channels together.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub count: usize,
    pub height: usize,
    pub width: usize,
    pub channels: usize,
}

/// What a projection's results are stored as.
pub trait Output: Copy + Default {
    fn store<S: Simd>(values: i16x16<S>, into: &mut [Self; 16]);
}

/// Rectified, as the next layer's inputs.
impl Output for u8 {
    #[inline(always)]
    fn store<S: Simd>(values: i16x16<S>, into: &mut [u8; 16]) {
        let (low, high) = values.split();
        low.saturating_narrow(high).max(0).bitcast::<u8x16<S>>().store_array(into);
    }
}

impl Output for i16 {
    #[inline(always)]
    fn store<S: Simd>(values: i16x16<S>, into: &mut [i16; 16]) {
        values.store_array(into);
    }
}

/// Sixteen outputs of a layer.
struct Lanes {
    blocks: Vec<Block>,
    biases: [i32; 16],
    scales: [f32; 16],
}

/// A layer, laid out for the vector units.
pub struct Projection {
    width: usize,
    height: usize,
    stride: usize,
    channels: usize,
    lanes: Vec<Lanes>,
}

impl Projection {
    pub fn new(layer: &Layer) -> Self {
        let inputs = layer.inputs();
        let blocks = vec![Block::ZERO; inputs / 16];
        let mut lanes: Vec<_> = (0..layer.outputs().div_ceil(16))
            .map(|_| Lanes { blocks: blocks.clone(), biases: [0; 16], scales: [0.0; 16] })
            .collect();
        for (output, weights) in layer.weights.chunks_exact(inputs).enumerate() {
            let (lanes, lane) = (&mut lanes[output / 16], output % 16);
            lanes.biases[lane] = layer.biases[output];
            lanes.scales[lane] = layer.scales[output];
            for (block, run) in lanes.blocks.iter_mut().zip(weights.as_chunks().0) {
                block.set(lane, run);
            }
        }
        let Layer { width, height, stride, channels, .. } = *layer;
        Self { width, height, stride, channels, lanes }
    }

    /// The outputs stored for each place: the layer's, rounded up to a multiple of 16.
    pub fn outputs(&self) -> usize {
        self.lanes.len() * 16
    }

    /// Lists the offset of every place where the layer fits, and returns the results' shape.
    pub fn places(&self, input: Shape, places: &mut Vec<u32>) -> Shape {
        let height = (input.height - self.height) / self.stride + 1;
        let width = (input.width - self.width) / self.stride + 1;
        let step = (self.stride * input.channels) as u32;
        places.clear();
        for map in 0..input.count {
            for y in 0..height {
                let row = (map * input.height + y * self.stride) * input.width * input.channels;
                places.extend((0..width as u32).map(|x| row as u32 + x * step));
            }
        }
        Shape { count: input.count, height, width, channels: self.outputs() }
    }

    /// Projects `input` at each of `places`. The results are at the front of `buffer`, which only
    /// ever grows, to spare clearing it.
    pub fn apply<'a, O: Output>(
        &self,
        Processor { level, dot }: Processor,
        (input, shape): (&[u8], Shape),
        places: &[u32],
        buffer: &'a mut Vec<O>,
    ) -> &'a [O] {
        let length = places.len() * self.outputs();
        buffer.resize(length.max(buffer.len()), O::default());
        let (row, output) = (shape.width * shape.channels, &mut buffer[..length]);
        dispatch!(level, simd => {
            let units = (simd, dot);
            // As many places at once as keep the sums in registers.
            match (register_bytes(simd), dot) {
                (64, _) => self.in_tiles::<_, O, 8>(units, input, row, places, output),
                (32, _) => self.in_tiles::<_, O, 6>(units, input, row, places, output),
                (_, Dot::OfLevel) => self.in_tiles::<_, O, 2>(units, input, row, places, output),
                #[cfg(target_arch = "aarch64")]
                (_, Dot::Neon(_)) => self.in_tiles::<_, O, 2>(units, input, row, places, output),
                #[cfg(target_arch = "aarch64")]
                (_, Dot::Sdot(_)) => self.in_tiles::<_, O, 3>(units, input, row, places, output),
            }
        });
        output
    }

    #[inline(always)]
    fn in_tiles<S: Simd, O: Output, const TILE: usize>(
        &self,
        units @ (simd, _): (S, Dot),
        input: &[u8],
        row: usize,
        places: &[u32],
        output: &mut [O],
    ) {
        let output = output.as_chunks_mut::<16>().0;
        let (run, groups) = (self.width * self.channels, self.lanes.len());
        let span = (self.height - 1) * row + run;
        for (group, lanes) in self.lanes.iter().enumerate() {
            let biases = i32x16::load_array_ref(simd, &lanes.biases);
            let scales = f32x16::load_array_ref(simd, &lanes.scales);
            for first in (0..places.len()).step_by(TILE) {
                // A short last tile repeats its last place.
                let index = |member: usize| (first + member).min(places.len() - 1);
                let mut fields = [&input[..span]; TILE];
                for (member, field) in fields.iter_mut().enumerate() {
                    *field = &input[places[index(member)] as usize..][..span];
                }
                let mut sums = [biases; TILE];
                if run == 4 {
                    for (sums, field) in sums.iter_mut().zip(fields) {
                        *sums = accumulate(
                            units,
                            *sums,
                            four_rows(&field[..span], row),
                            &lanes.blocks[0],
                        );
                    }
                } else {
                    let (mut offset, mut run_end) = (0, run);
                    for block in &lanes.blocks {
                        for (sums, field) in sums.iter_mut().zip(fields) {
                            *sums =
                                accumulate(units, *sums, sixteen(&field[..span], offset), block);
                        }
                        offset += 16;
                        if offset == run_end {
                            (offset, run_end) = (offset + row - run, run_end + row);
                        }
                    }
                }
                let mut results = [[O::default(); 16]; TILE];
                for (result, sums) in results.iter_mut().zip(sums) {
                    O::store(scaled(sums, scales), result);
                }
                for (member, result) in results.into_iter().enumerate() {
                    output[index(member) * groups + group] = result;
                }
            }
        }
    }
}

#[inline(always)]
fn register_bytes<S: Simd>(_: S) -> usize {
    S::u8s::LEN
}

#[inline(always)]
fn quad(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(bytes[offset..offset + 4].try_into().expect("four bytes"))
}

#[inline(always)]
fn four_rows(field: &[u8], row: usize) -> Quads {
    [quad(field, 0), quad(field, row), quad(field, 2 * row), quad(field, 3 * row)]
}

#[inline(always)]
fn sixteen(field: &[u8], offset: usize) -> Quads {
    four_rows(&field[offset..offset + 16], 4)
}

#[inline(always)]
fn scaled<S: Simd>(sums: i32x16<S>, scales: f32x16<S>) -> i16x16<S> {
    let (low, high) = (sums.to_float::<f32x16<S>>() * scales).to_int::<i32x16<S>>().split();
    low.saturating_narrow(high)
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::kernels::every_processor;

    /// Random weights in which most runs reach the limit that keeps 16-bit sums exact.
    fn weights_at_the_limit(count: usize, random: &mut impl Rng) -> Vec<i8> {
        let runs = (0..count / 16).flat_map(|_| {
            let mut left = [Layer::MAX_RUN_SUM; 2];
            let mut run = [0; 16].map(|_| {
                let sign = random.random_range(0..2);
                let size = random.random_range(0..=127).min(left[sign]);
                left[sign] -= size;
                (size * [1, -1][sign]) as i8
            });
            run.shuffle(random);
            run
        });
        runs.collect()
    }

    fn plainly(layer: &Layer, input: &[u8], row: usize, place: usize, output: usize) -> i32 {
        let run = layer.width * layer.channels;
        let weights = &layer.weights[output * layer.inputs()..][..layer.inputs()];
        let products = weights.iter().enumerate().map(|(index, &weight)| {
            i32::from(weight) * i32::from(input[place + index / run * row + index % run])
        });
        ((products.sum::<i32>() + layer.biases[output]) as f32 * layer.scales[output]) as i32
    }

    #[test]
    fn every_instruction_set_matches_plain_sums() {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        let sizes = [(4, 4, 2, 1, 32), (3, 3, 2, 16, 16), (2, 3, 1, 32, 21), (16, 2, 1, 1, 5)];
        for (width, height, stride, channels, outputs) in sizes.repeat(4) {
            let layer = Layer {
                weights: weights_at_the_limit(width * height * channels * outputs, random),
                biases: (0..outputs).map(|_| random.random_range(-9000..9000)).collect(),
                scales: (0..outputs).map(|_| random.random::<f32>().powi(6)).collect(),
                ..Layer { width, height, stride, channels, ..Layer::default() }
            };
            let shape = Shape { count: 2, height: 9, width: random.random_range(16..23), channels };
            let row = shape.width * channels;
            let input: Vec<u8> = (0..18 * row).map(|_| random.random::<u8>().min(127)).collect();
            let (projection, mut places) = (Projection::new(&layer), Vec::new());
            let stored = projection.places(shape, &mut places).channels;
            for processor in every_processor() {
                let (mut narrow, mut wide) = (Vec::<u8>::new(), Vec::<i16>::new());
                projection.apply(processor, (&input, shape), &places, &mut narrow);
                projection.apply(processor, (&input, shape), &places, &mut wide);
                for (index, &place) in places.iter().enumerate() {
                    for output in 0..outputs {
                        let expected = plainly(&layer, &input, row, place as usize, output);
                        let at = index * stored + output;
                        assert_eq!(i32::from(narrow[at]), expected.clamp(0, 127), "{processor:?}");
                        assert_eq!(
                            i32::from(wide[at]),
                            expected.clamp(-32768, 32767),
                            "{processor:?}"
                        );
                    }
                }
            }
        }
    }
}
