//! What boosting learns: the paper's equation 2.

use super::Curve;

/// A map from a sample to one number.
pub trait Projection {
    /// The number for `sample`.
    fn project(&self, sample: &[f32]) -> f32;
}

/// The paper's linear feature.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    /// One weight for each column.
    pub weights: Vec<f32>,
    /// Added to the weighted sum, to centre it on the curve.
    pub offset: f32,
}

impl Projection for Linear {
    fn project(&self, sample: &[f32]) -> f32 {
        self.weights.iter().zip(sample).map(|(weight, value)| weight * value).sum::<f32>()
            + self.offset
    }
}

/// The radial feature of the paper's first footnote.
#[derive(Clone, Debug, PartialEq)]
pub struct Distance {
    /// The point that distances are measured from.
    pub centre: Vec<f32>,
    /// Multiplies the distance.
    pub gain: f32,
    /// Added after that, to centre it on the curve.
    pub offset: f32,
}

impl Projection for Distance {
    fn project(&self, sample: &[f32]) -> f32 {
        let squares =
            self.centre.iter().zip(sample).map(|(centre, value)| (value - centre).powi(2));
        squares.sum::<f32>().sqrt() * self.gain + self.offset
    }
}

/// A projection and the curve that turns its value into evidence.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature<P = Linear> {
    /// What is measured of a sample.
    pub projection: P,
    /// The logarithm of the histograms' ratio, times the feature's coefficient.
    pub curve: Curve,
    /// The symmetric KL divergence that the feature had when it was found.
    pub divergence: f32,
}

/// A sum of features.
#[derive(Clone, Debug, PartialEq)]
pub struct Classifier<P = Linear> {
    /// In the order in which they were found.
    pub features: Vec<Feature<P>>,
    /// Added to every score.
    pub bias: f32,
}

impl<P: Projection> Classifier<P> {
    /// Above zero for a positive sample. Under the logistic rules, it is the log-odds.
    pub fn score(&self, sample: &[f32]) -> f32 {
        let evidence = |feature: &Feature<P>| feature.curve.at(feature.projection.project(sample));
        self.bias + self.features.iter().map(evidence).sum::<f32>()
    }
}
