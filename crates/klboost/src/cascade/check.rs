//! The rules that a cascade must keep, so that scanning with it cannot panic, overflow or take
//! unbounded memory. A broken rule is returned in words.

use super::{Cascade, Layer, Lighting, Merging, Rectangle, Stage, Step};

type Checked = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(rule) }
}

impl Cascade {
    pub(crate) fn check(&self) -> Checked {
        require((1..=64).contains(&self.steps.len()), "there must be 1 to 64 steps")?;
        require((1.0 / 64.0..=64.0).contains(&self.aspect), "the aspect is out of range")?;
        require(
            (1.0..=16.0).contains(&self.sizes_per_octave),
            "there must be 1 to 16 sizes an octave",
        )?;
        require((0.0..=1.0).contains(&self.min_score), "the least score is not a probability")?;
        let (slope, offset) = (self.calibration.slope, self.calibration.offset);
        require(slope > 0.0 && (slope + offset).is_finite(), "the calibration must rise")?;
        if let Merging::Mean { agreement } = self.merging {
            require((0.0..=1024.0).contains(&agreement), "the agreement is out of range")?;
        }
        self.steps.iter().try_for_each(Step::check)?;

        let (first, last) = (&self.steps[0], &self.steps[self.steps.len() - 1]);
        require(first.view.lighting != Lighting::Window, "the first step's lighting cannot slide")?;
        let (stages, later) = self.steps.split_at(self.stages().len());
        require(later.iter().all(|step| step.stage.is_none()), "stages must come first")?;
        require(stages.iter().all(|step| step.view == first.view), "stages must share a view")?;
        require(first.second_look.is_none(), "the first step cannot take a second look")?;
        require(first.stride() <= first.view.width, "the first step's windows leave gaps")?;
        let sizes = first.view.object_size / 2.0..=65536.0;
        require(sizes.contains(&self.min_size), "the smallest size is out of range")?;
        let outputs = last.regression.as_ref().map_or(Step::POSE_OUTPUTS, Layer::outputs);
        let expected = Step::POSE_OUTPUTS + 2 * self.landmark_names.len();
        require(outputs == expected, "the last step must place the named landmarks")
    }
}

impl Step {
    fn check(&self) -> Checked {
        let view = &self.view;
        require((2.0..=256.0).contains(&view.object_size), "an object size is out of range")?;
        require(!self.threshold.is_nan(), "a threshold is not a number")?;
        require((0.0..=1.0).contains(&self.max_overlap), "an overlap is not a share")?;
        let as_stage = (view.lighting == Lighting::Contrast) == self.stage.is_some();
        require(as_stage, "stages, and only they, are lit by contrast")?;
        self.stage.as_ref().map_or_else(|| self.check_layers(), |stage| self.check_stage(stage))?;
        let whole = self.tables.len().is_multiple_of(self.features.outputs());
        require(whole && (2..=4096).contains(&self.bins()), "each feature needs 2 to 4,096 bins")
    }

    fn check_stage(&self, Stage { offsets, rectangles }: &Stage) -> Checked {
        let (features, width, height) = (&self.features, self.view.width, self.view.height);
        let plain = self.channels.is_empty() && self.regression.is_none();
        require(plain && self.second_look.is_none(), "a stage only scores pixels")?;
        let fits = (4..=128).contains(&width) && (4..=128).contains(&height);
        require(fits && width * height <= 1024, "a stage's patch is out of range")?;
        let whole = (features.width, features.height, features.channels) == (width, height, 1);
        require(whole, "features must read the whole window")?;
        let outputs = features.outputs();
        require(outputs <= 512 && rectangles.len() <= 8 * outputs, "a stage is too large")?;
        let weights = [0, outputs * width * height].contains(&features.weights.len());
        require(weights && offsets.len() == outputs, "a stage's lengths disagree")?;
        require(offsets.iter().all(|offset| offset.abs() <= 1e6), "an offset is too large")?;
        let inside = |part: &Rectangle| {
            let end = |start: u8, length: u8| usize::from(start) + usize::from(length);
            let fits = end(part.x, part.width) <= width && end(part.y, part.height) <= height;
            fits && part.feature < outputs
        };
        require(rectangles.iter().all(inside), "a rectangle is outside its window")?;
        let flat = self.flat_features();
        flat.check([flat.width, 1, 1]).map(drop)
    }

    fn check_layers(&self) -> Checked {
        let view = &self.view;
        let fits = (16..=256).contains(&view.width) && (4..=256).contains(&view.height);
        require(fits, "a patch must be 16 to 256 wide and 4 to 256 high")?;
        require(self.channels.len() <= 16, "a step may have 16 layers of channels")?;
        let mut map = [view.width, view.height, 1];
        for layer in &self.channels {
            map = layer.check(map)?;
            require(map[2].is_multiple_of(16), "channels must come in sixteens")?;
        }
        for layer in [&self.features].into_iter().chain(&self.regression) {
            layer.check(map)?;
            let whole = [layer.width, layer.height] == map[..2];
            require(whole, "features and regression must read the whole window")?;
        }
        let outputs = self.regression.as_ref().map_or(Self::POSE_OUTPUTS, Layer::outputs);
        let paired = outputs.checked_sub(Self::POSE_OUTPUTS).is_some_and(|rest| rest % 2 == 0);
        require(paired, "a regression must give a pose and whole landmarks")
    }
}

impl Layer {
    /// Returns the width, height and channels of what the layer makes of such a map.
    fn check(&self, [width, height, channels]: [usize; 3]) -> Result<[usize; 3], &'static str> {
        let fits = (1..=width).contains(&self.width) && (1..=height).contains(&self.height);
        require(fits && self.channels == channels, "a layer does not fit what it reads")?;
        require((1..=4).contains(&self.stride), "a layer's stride must be 1 to 4")?;
        let pixels = (self.width, self.height, channels) == (4, 4, 1);
        let rows = (self.width * channels).is_multiple_of(16);
        require(pixels || rows, "a layer must read 4 x 4 pixels or rows of sixteens")?;
        require(self.inputs() <= 1 << 15, "a layer may have 32,768 inputs")?;
        require((1..=512).contains(&self.outputs()), "a layer must have 1 to 512 outputs")?;
        let whole = self.weights.len() == self.inputs() * self.outputs();
        require(whole && self.scales.len() == self.outputs(), "a layer's lengths disagree")?;

        let biases = -Self::MAX_BIAS..=Self::MAX_BIAS;
        require(self.biases.iter().all(|bias| biases.contains(bias)), "a bias is too large")?;
        let in_range = |scale| (0.0..=Self::MAX_SCALE).contains(scale);
        require(self.scales.iter().all(in_range), "a scale is out of range")?;
        require(Self::runs_fit(&self.weights), "a run of weights is too large")?;
        let places = |length: usize, read: usize| (length - read) / self.stride + 1;
        Ok([places(width, self.width), places(height, self.height), self.outputs()])
    }
}
