//! What every trainer starts from: the plan, the images and the examples cut from them.

use super::{
    Dataset, ImageSource, TrainingError, TrainingOptions, examples::Example, library::Library,
    plan::Plan, symmetry::mirroring_helps,
};

pub struct Material<'a> {
    pub plan: Plan,
    pub library: Library<'a>,
    /// Of the training scenes. There is at least one.
    pub examples: Vec<Example>,
    held_back: Vec<Example>,
}

impl<'a> Material<'a> {
    pub fn gather(
        dataset: &Dataset,
        images: &'a dyn ImageSource,
        options: &TrainingOptions,
    ) -> Result<Self, TrainingError> {
        let training_scenes = dataset.scenes.iter().filter(|scene| !scene.held_back);
        let objects: Vec<_> = training_scenes.flat_map(|scene| &scene.objects).collect();
        if objects.is_empty() {
            return Err(TrainingError::NoObjects);
        }
        let mut plan = Plan::new(dataset, &objects, options);
        let library = Library::new(images, dataset.scenes.len(), plan.finest_spacing());
        let [examples, held_back] =
            [false, true].map(|held| Example::gather(dataset, &library, &plan, held));
        if examples.is_empty() {
            return Err(TrainingError::NoObjects);
        }
        plan.mirror = mirroring_helps(&examples, &plan);
        Ok(Self { plan, library, examples, held_back })
    }

    /// Where the held-back scenes have none, the training scenes' stand in.
    pub fn held_back_examples(&self) -> &[Example] {
        if self.held_back.is_empty() { &self.examples } else { &self.held_back }
    }
}
