//! A classical cascade on all windows of a tile: each [`Stage`](crate::cascade::Stage) projects
//! the windows that are left, 16 features at a time.

use fearless_simd::{dispatch, f32x16, i16x16, i32x16, prelude::*};

use crate::{
    cascade::{Step, View},
    kernels::{NOISE_VARIANCE, Processor, Projection, Shape},
};

/// A stage, laid out for the vector units.
pub struct PackedStage {
    features: Projection,
    offsets: Vec<[f32; 16]>,
    tables: Vec<i16>,
    bins: usize,
    threshold: f32,
}

/// Windows on their way through the stages.
#[derive(Default)]
pub struct Windows {
    /// For each column of windows, its rows of halved pixels end to end. Each window is then one
    /// run of bytes, whatever its width.
    strips: Vec<u8>,
    /// Where each window that is left starts in the strips.
    places: Vec<u32>,
    left: Vec<Window>,
    outputs: Vec<i16>,
}

#[derive(Clone, Copy)]
pub struct Window {
    /// Counts row by row.
    pub index: u32,
    /// The mean over the stages, which ranks far better than the last one alone.
    pub score: f32,
    /// One over the deviation of its pixels.
    gain: f32,
}

impl Windows {
    /// Starts over with the windows of a cut that is `width` wide, `stride` pixels apart.
    pub fn lay_out(&mut self, cut: &[u8], width: usize, view: &View, stride: (usize, usize)) {
        let Self { strips, places, left, .. } = self;
        let (height, area) = (cut.len() / width, (view.width * view.height) as f32);
        let (length, columns) = (view.width * height, (width - view.width) / stride.0 + 1);
        let moments = |pixel: u8| [i32::from(pixel), i32::from(pixel).pow(2)];
        let shift = |sums: &mut [i32; 2], new: [i32; 2], old: [i32; 2]| {
            *sums = [sums[0] + new[0] - old[0], sums[1] + new[1] - old[1]];
        };
        // A projection reads up to 15 bytes past its window, at a weight of zero.
        strips.resize(strips.len().max((width - view.width + 1) * length + 16), 0);
        places.clear();
        left.clear();

        let mut row_sums = vec![[0; 2]; height];
        for x in 0..=width - view.width {
            // A strip is the one before, moved on by a pixel, with a new end to each row.
            if x > 0 {
                strips.copy_within((x - 1) * length + 1..x * length, x * length);
            }
            let rows = strips[x * length..].chunks_exact_mut(view.width);
            for ((strip, row), sums) in rows.zip(cut.chunks_exact(width)).zip(&mut row_sums) {
                let (fresh, leaving) = if x > 0 { (view.width - 1, row[x - 1]) } else { (0, 0) };
                for (halved, &pixel) in strip[fresh..].iter_mut().zip(&row[x + fresh..]) {
                    *halved = pixel / 2;
                    shift(sums, moments(pixel), moments(leaving));
                }
            }
            if x % stride.0 != 0 {
                continue;
            }
            let (mut sums, mut top, mut index) = ([0; 2], 0, x / stride.0);
            for (y, &entering) in row_sums.iter().enumerate() {
                let leaving = y.checked_sub(view.height).map_or([0; 2], |y| row_sums[y]);
                shift(&mut sums, entering, leaving);
                if y + 1 == top + view.height {
                    let [mean, square] = sums.map(|sum| sum as f32 / area);
                    let gain = (square - mean * mean + NOISE_VARIANCE).sqrt().recip();
                    places.push((x * length + top * view.width) as u32);
                    left.push(Window { index: index as u32, score: 0.0, gain });
                    (top, index) = (top + stride.1, index + columns);
                }
            }
        }
    }

    /// The windows that pass all the stages.
    pub fn sift(&mut self, processor: Processor, stages: &[PackedStage]) -> &[Window] {
        let Self { strips, places, left, outputs } = self;
        let shape = Shape { count: 1, height: 1, width: strips.len(), channels: 1 };
        let share = (stages.len() as f32).recip();
        for stage in stages {
            let outputs = stage.features.apply(processor, (&strips[..], shape), places, outputs);
            let mut kept = 0;
            dispatch!(processor.level, simd => {
                for (at, outputs) in outputs.chunks_exact(stage.features.outputs()).enumerate() {
                    let score = stage.score(simd, outputs, left[at].gain);
                    // Without a branch, which would often be mispredicted.
                    let window = Window { score: left[at].score + share * score, ..left[at] };
                    (places[kept], left[kept]) = (places[at], window);
                    kept += usize::from(score >= stage.threshold);
                }
            });
            places.truncate(kept);
            left.truncate(kept);
        }
        left
    }
}

impl PackedStage {
    pub fn new(step: &Step) -> Self {
        let mut offsets = vec![[0.0; 16]; step.features.outputs().div_ceil(16)];
        let own = step.stage.iter().flat_map(|stage| &stage.offsets);
        offsets.as_flattened_mut().iter_mut().zip(own).for_each(|(lane, &own)| *lane = own);
        let features = Projection::new(&step.flat_features());
        let (tables, bins, threshold) = (step.tables.clone(), step.bins(), step.threshold);
        Self { features, offsets, tables, bins, threshold }
    }

    #[inline(always)]
    fn score<S: Simd>(&self, simd: S, outputs: &[i16], gain: f32) -> f32 {
        let (mut sum, mut table) = (0, 0);
        for (outputs, offsets) in outputs.as_chunks().0.iter().zip(&self.offsets) {
            let (low, high) = i16x16::load_array_ref(simd, outputs).widen();
            let outputs = low.combine(high).to_float::<f32x16<S>>();
            let bins =
                (outputs * gain + f32x16::load_array_ref(simd, offsets)).to_int::<i32x16<S>>();
            for &bin in bins.max(0).min(self.bins as i32 - 1).as_array() {
                // The last sixteen may be short of features.
                let Some(&entry) = self.tables.get(table + bin as usize) else { break };
                (sum, table) = (sum + i32::from(entry), table + self.bins);
            }
        }
        sum as f32 * Step::SCORE_UNIT
    }
}
