//! A cascade step in floating point, differentiable throughout, so that its channels, its
//! features' projections and their tables can be polished together.

mod layer;
mod loss;
mod multiply;
mod optimiser;
mod quantise;

use klboost::cascade::View;
pub use layer::{Field, SHARD};
use layer::{Layer, Parameters};
pub use loss::Target;
pub use optimiser::Optimiser;

use crate::{
    boost::{Classifier, Table},
    random::Random,
};

/// A step's size.
#[derive(Clone, Debug, PartialEq)]
pub struct Architecture {
    pub view: View,
    pub channels: Vec<Field>,
    /// A multiple of 16.
    pub features: usize,
    pub regression_outputs: usize,
}

impl Architecture {
    /// The arithmetic of one patch's channels.
    pub fn multiply_adds(&self) -> usize {
        let cost = |map: &mut [usize; 3], field: &Field| {
            let inputs = field.width * field.height * map[2];
            *map = field.result(*map);
            Some(inputs * map.iter().product::<usize>())
        };
        self.channels.iter().scan([self.view.width, self.view.height, 1], cost).sum()
    }
}

#[derive(Clone)]
pub struct Network {
    architecture: Architecture,
    /// The channels, then the head: the features' projections followed by the regression's.
    layers: Vec<Layer>,
    tables: Vec<Table>,
}

/// The loss's derivatives by all that a [`Network`] learns.
#[derive(Clone)]
pub struct Gradient {
    layers: Vec<Parameters>,
    tables: Vec<Table>,
}

/// One shard's way through a network, and the memory for it.
pub struct Pass {
    /// The patches, then each layer's outputs.
    maps: Vec<Vec<f32>>,
    slopes: [Vec<f32>; 2],
    pub scores: Vec<f32>,
    pub gradient: Gradient,
}

impl Network {
    /// Random projections under straight tables: a start from which to learn channels.
    pub fn new(architecture: &Architecture, random: &mut Random) -> Self {
        let mut map = [architecture.view.width, architecture.view.height, 1];
        let mut layers = Vec::new();
        for &field in &architecture.channels {
            layers.push(Layer::new(map, field, 2.0, random));
            map = field.result(map);
        }
        let outputs = architecture.features + architecture.regression_outputs.next_multiple_of(16);
        let head = Field { width: map[0], height: map[1], stride: 1, outputs };
        layers.push(Layer::new(map, head, 0.1, random));
        let rise = 4.0 * Table::SPACING / architecture.features as f32;
        let ramp = std::array::from_fn(|knot| (knot as f32 - (Table::KNOTS / 2) as f32) * rise);
        Self {
            architecture: architecture.clone(),
            layers,
            tables: vec![Table(ramp); architecture.features],
        }
    }

    pub fn new_pass(&self) -> Pass {
        let layers = self.layers.iter().map(|layer| layer.parameters.clone()).collect();
        Pass {
            maps: vec![Vec::new(); self.layers.len() + 1],
            slopes: Default::default(),
            scores: Vec::new(),
            gradient: Gradient { layers, tables: self.tables.clone() },
        }
    }

    /// Scores [`SHARD`] patches whose lighting has been corrected.
    pub fn forward(&self, patches: &[u8], pass: &mut Pass) {
        let deviations =
            |&pixel: &u8| (f32::from(pixel) - View::MID_GREY) * View::UNIT_CONTRAST.recip();
        pass.maps[0].clear();
        pass.maps[0].extend(patches.iter().map(deviations));
        for (depth, layer) in self.layers.iter().enumerate() {
            let (inputs, outputs) = pass.maps.split_at_mut(depth + 1);
            layer.forward(&inputs[depth], &mut outputs[0]);
            if depth + 1 < self.layers.len() {
                outputs[0].iter_mut().for_each(|value| *value = value.max(0.0));
            }
        }
        let heads = pass.maps[self.layers.len()].chunks_exact(self.head().field.outputs);
        let score = |head: &[f32]| {
            self.tables.iter().zip(head).map(|(table, &value)| table.at(value)).sum::<f32>()
        };
        pass.scores = heads.map(score).collect();
    }

    /// After [`Network::forward`], sets the pass's gradient and returns the summed loss.
    pub fn backward(&self, targets: &[Target], pass: &mut Pass) -> f32 {
        let loss = self.differentiate_head(targets, pass);
        let [by_output, by_input] = &mut pass.slopes;
        for (depth, layer) in self.layers.iter().enumerate().rev() {
            let input = &pass.maps[depth];
            layer.differentiate(input, by_output, &mut pass.gradient.layers[depth]);
            if depth > 0 {
                by_input.clear();
                by_input.resize(input.len(), 0.0);
                layer.pass_back(by_output, by_input);
                for (slope, &value) in by_input.iter_mut().zip(input) {
                    *slope = if value > 0.0 { *slope } else { 0.0 };
                }
                std::mem::swap(by_output, by_input);
            }
        }
        loss
    }

    fn differentiate_head(&self, targets: &[Target], pass: &mut Pass) -> f32 {
        let (outputs, features) = (self.head().field.outputs, self.tables.len());
        let heads = pass.maps[self.layers.len()].chunks_exact(outputs);
        pass.gradient.tables.fill(Table::default());
        pass.slopes[0].clear();
        pass.slopes[0].resize(SHARD * outputs, 0.0);
        let mut total = 0.0;
        for (index, (head, slopes)) in
            heads.zip(pass.slopes[0].chunks_exact_mut(outputs)).enumerate()
        {
            let (loss, by_score) = targets[index].classification(pass.scores[index]);
            total += loss + targets[index].regression(&head[features..], &mut slopes[features..]);
            for (feature, table) in self.tables.iter().enumerate() {
                slopes[feature] = by_score * table.slope(head[feature]);
                pass.gradient.tables[feature].deposit(head[feature], by_score);
            }
        }
        total
    }

    /// Replaces the features by those of a classifier boosted on [`Pass::channels`].
    pub fn install(&mut self, classifier: &Classifier) {
        let head = self.layers.last_mut().expect("there is a head");
        let share_of_bias = classifier.bias / self.tables.len() as f32;
        for (index, feature) in classifier.features.iter().enumerate() {
            let column = head.parameters.weights[index..].iter_mut().step_by(head.field.outputs);
            column.zip(&feature.projection.weights).for_each(|(weight, &found)| *weight = found);
            head.parameters.biases[index] = feature.projection.offset;
            self.tables[index] =
                Table(std::array::from_fn(|knot| feature.curve.heights[knot] + share_of_bias));
        }
        head.transpose();
    }

    fn head(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }
}

impl Pass {
    /// What the features saw: one row for each patch.
    pub fn channels(&self) -> &[f32] {
        &self.maps[self.maps.len() - 2]
    }
}

#[cfg(test)]
mod tests;
