//! A detector's features and their tables, as pictures.
//!
//! A feature that reads channels has no weights on pixels. What is shown is its weights carried
//! back through each layer, `inputs += weights * scale * output`: the pattern that it would look
//! for if no channel were rectified.

use image::{GrayImage, Luma, Rgba, RgbaImage};
use klboost::cascade::{Cascade, Layer, Step};

use crate::report::{Page, Thumbnail, Tile};

const SIDE: u32 = 80;
const FOR_OBJECT: Rgba<u8> = Rgba([0, 114, 178, 255]);
const AGAINST: Rgba<u8> = Rgba([213, 94, 0, 255]);
const BACKDROP: Rgba<u8> = Rgba([128, 128, 128, 32]);

pub(super) fn add_pictures(cascade: &Cascade, page: &mut Page) {
    page.heading("Features").text(
        "Each feature is a projection, on the left, and a table, on the right. Light pixels raise \
         the projection and dark ones lower it. The table turns its value into a vote: blue for an \
         object, orange against, on one scale for the whole step. Where a step has channels, the \
         projection is shown as it would be on pixels if no channel were rectified.",
    );
    for (number, step) in (1..).zip(&cascade.steps) {
        page.heading(format!("Step {number}"));
        let strongest = step.tables.iter().map(|vote| vote.unsigned_abs()).max().unwrap_or(0);
        let features = if step.stage.is_some() { &flat(step) } else { &step.features };
        let tiles = step.tables.chunks(step.bins()).enumerate().map(|(index, table)| {
            let [least, most] = [Iterator::min, Iterator::max].map(|end| {
                end(table.iter()).map_or(0.0, |&vote| f32::from(vote) * Step::SCORE_UNIT)
            });
            Tile {
                pictures: vec![projection(step, features, index), votes(table, strongest)],
                caption: vec![format!("{}: {least:+.2} to {most:+.2}", index + 1)],
            }
        });
        page.gallery(tiles);
        if let Some(first) = step.channels.first() {
            let filter = |index| Map::single(first, index).before(first).picture(SIDE / 2);
            let tile = |index| Tile { pictures: vec![filter(index)], caption: Vec::new() };
            page.text("Its first channels:").gallery((0..first.outputs()).map(tile));
        }
    }
}

/// A stage's features with their rectangles painted in, in the shape of its window.
fn flat(step: &Step) -> Layer {
    let (rows, area) = (step.flat_features(), step.features.inputs());
    let weights = rows.weights.chunks(rows.width).flat_map(|row| &row[..area]);
    Layer { weights: weights.copied().collect(), ..step.features.clone() }
}

fn projection(step: &Step, features: &Layer, index: usize) -> Thumbnail {
    let own = Map::single(features, index).before(features);
    let pixels = step.channels.iter().rfold(own, |map, layer| map.before(layer));
    if step.channels.is_empty() { pixels } else { pixels.smoothed() }.picture(SIDE)
}

/// How much each cell's channels count towards a feature, by row, column and channel.
struct Map {
    width: usize,
    height: usize,
    values: Vec<f64>,
}

impl Map {
    /// One output of a layer, at one place.
    fn single(layer: &Layer, output: usize) -> Self {
        let values = (0..layer.outputs()).map(|index| f64::from(index == output)).collect();
        Self { width: 1, height: 1, values }
    }

    /// The map of the inputs of the layer that made this one's channels.
    fn before(&self, layer: &Layer) -> Self {
        let width = (self.width - 1) * layer.stride + layer.width;
        let height = (self.height - 1) * layer.stride + layer.height;
        let mut values = vec![0.0; width * height * layer.channels];
        for (cell, outputs) in self.values.chunks(layer.outputs()).enumerate() {
            let corner = (cell / self.width * width + cell % self.width) * layer.stride;
            let projections = layer.weights.chunks(layer.inputs()).zip(&layer.scales).zip(outputs);
            for ((weights, &scale), output) in projections.filter(|(_, output)| **output != 0.0) {
                for (row, weights) in weights.chunks(layer.width * layer.channels).enumerate() {
                    let inputs = &mut values[(corner + row * width) * layer.channels..];
                    for (input, &weight) in inputs.iter_mut().zip(weights) {
                        *input += f64::from(weight) * f64::from(scale) * output;
                    }
                }
            }
        }
        Self { width, height, values }
    }

    /// Of a map of pixels: sums of two by two, which hide the chequers that strides leave.
    fn smoothed(&self) -> Self {
        let (width, height) = (self.width - 1, self.height - 1);
        let corners = (0..width * height).map(|at| at / width * self.width + at % width);
        let sum = |corner: usize| -> f64 {
            [0, 1, self.width, self.width + 1].iter().map(|step| self.values[corner + step]).sum()
        };
        Self { width, height, values: corners.map(sum).collect() }
    }

    /// Of a map of pixels, with zero as middle grey.
    fn picture(&self, side: u32) -> Thumbnail {
        let largest =
            self.values.iter().fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
        let grey = GrayImage::from_fn(self.width as u32, self.height as u32, |x, y| {
            Luma([
                (128.0 + 127.0 * self.values[y as usize * self.width + x as usize] / largest) as u8
            ])
        });
        Thumbnail::pixels(grey, side)
    }
}

/// A bar for each bin, up or down from the middle.
fn votes(table: &[i16], strongest: u16) -> Thumbnail {
    let middle = SIDE as f32 / 2.0;
    let bars = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let vote = f32::from(table[x as usize * table.len() / SIDE as usize]);
        let (bar, height) = (middle * vote / f32::from(strongest.max(1)), middle - y as f32 - 0.5);
        match (bar > 0.0, (bar.min(0.0)..bar.max(0.0)).contains(&height)) {
            (_, false) => BACKDROP,
            (true, true) => FOR_OBJECT,
            (false, true) => AGAINST,
        }
    });
    Thumbnail::pixels(bars, SIDE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_carried_back_to_every_pixel_that_they_read() {
        let layer = |width, stride, channels, weights: &[i8], scales: &[f32]| Layer {
            width,
            height: 1,
            stride,
            channels,
            weights: weights.to_vec(),
            biases: vec![0; scales.len()],
            scales: scales.to_vec(),
        };
        let channels = layer(3, 2, 1, &[1, 2, 3, 0, 0, 8], &[1.0, 0.5]);
        // The first channel at the first place, less the second channel at the second.
        let feature = layer(2, 1, 2, &[1, 0, 0, -1], &[1.0]);
        let pixels = Map::single(&feature, 0).before(&feature).before(&channels);
        assert_eq!(pixels.values, [1.0, 2.0, 3.0, 0.0, -4.0]);
    }
}
