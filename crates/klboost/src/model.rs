//! A checked cascade, ready to run.

use std::{fmt, sync::Arc};

use crate::{
    ModelError, ModelKind,
    cascade::Cascade,
    scan::{PackedStage, PackedStep},
};

/// A trained detector. It is immutable, and clones share its memory.
#[derive(Clone)]
pub struct Model {
    cascade: Arc<Cascade>,
    pub(crate) stages: Arc<[PackedStage]>,
    /// The steps after the stages.
    pub(crate) packed: Arc<[PackedStep]>,
}

impl Model {
    /// The longest model file.
    pub const MAX_BYTES: usize = 64 << 20;

    /// The face model that ships with klboost.
    #[cfg(feature = "face-model")]
    pub fn face() -> Self {
        static FACE: std::sync::LazyLock<Model> = std::sync::LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../models/face.klb")).expect("the tests load it")
        });
        FACE.clone()
    }

    /// Makes a model of its parts.
    ///
    /// # Errors
    /// If the parts do not fit together, or a number is out of range.
    pub fn new(cascade: Cascade) -> Result<Self, ModelError> {
        cascade.check().map_err(ModelError::Invalid)?;
        let stages: Arc<[_]> = cascade.stages().iter().map(PackedStage::new).collect();
        let packed = cascade.steps[stages.len()..].iter().map(PackedStep::new).collect();
        Ok(Self { cascade: Arc::new(cascade), stages, packed })
    }

    /// Reads the contents of a model file.
    ///
    /// ```
    /// # use klboost::{Model, ModelError};
    /// let bytes = Model::face().to_bytes();
    /// assert_eq!(Model::from_bytes(&bytes)?.class(), "face");
    /// assert_eq!(Model::from_bytes(&bytes[..1000]).err(), Some(ModelError::Damaged));
    /// # Ok::<(), ModelError>(())
    /// ```
    ///
    /// # Errors
    /// If the bytes are not a model, were cut or altered, or come from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        Self::new(ModelKind::Detector.decode(bytes)?)
    }

    /// The contents of the model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        ModelKind::Detector.encode(&*self.cascade)
    }

    /// The model's parts.
    pub fn cascade(&self) -> &Cascade {
        &self.cascade
    }

    /// What the model finds, such as `face`.
    pub fn class(&self) -> &str {
        &self.cascade.class
    }

    /// The names of each detection's landmarks, in order.
    pub fn landmark_names(&self) -> &[String] {
        &self.cascade.landmark_names
    }

    /// The least probability reported by default.
    pub fn min_score(&self) -> f32 {
        self.cascade.min_score
    }

    /// The width in pixels of the smallest objects searched for by default.
    pub fn min_size(&self) -> f32 {
        self.cascade.min_size
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Model({:?}, {} steps)", self.class(), self.cascade.steps.len())
    }
}
