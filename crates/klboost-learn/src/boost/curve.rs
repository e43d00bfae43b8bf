//! A feature's curve: straight lines between evenly spaced knots, and level beyond them.

/// Evenly spaced knots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    low: f32,
    high: f32,
    knots: usize,
    /// Steps from knot to knot in one unit of value.
    density: f32,
}

impl Grid {
    /// `knots` places from `low` to `high`.
    ///
    /// # Panics
    /// If there are fewer than two knots, or `high` is not above `low`.
    pub const fn new(low: f32, high: f32, knots: usize) -> Self {
        assert!(knots >= 2 && low < high);
        Self { low, high, knots, density: (knots - 1) as f32 / (high - low) }
    }

    /// The first knot's place and the last one's.
    pub fn ends(&self) -> (f32, f32) {
        (self.low, self.high)
    }

    /// The number of knots.
    pub fn knots(&self) -> usize {
        self.knots
    }

    /// Where a knot is.
    pub fn place(&self, knot: usize) -> f32 {
        self.low + knot as f32 / self.density
    }

    /// The knot before `value`, and the share of the way to the next.
    #[inline]
    pub fn locate(&self, value: f32) -> (usize, f32) {
        let position = (value.clamp(self.low, self.high) - self.low) * self.density;
        let knot = (position as u32).min(self.knots as u32 - 2);
        (knot as usize, position - knot as f32)
    }

    #[inline]
    pub(super) fn interpolate(&self, heights: &[f32], value: f32) -> f32 {
        let (knot, share) = self.locate(value);
        heights[knot] + share * (heights[knot + 1] - heights[knot])
    }

    #[inline]
    pub(super) fn slope(&self, heights: &[f32], value: f32) -> f32 {
        let (knot, _) = self.locate(value);
        let inside = self.low < value && value < self.high;
        (if inside { heights[knot + 1] - heights[knot] } else { 0.0 }) * self.density
    }

    #[inline]
    pub(super) fn deposit(&self, heights: &mut [f32], value: f32, amount: f32) {
        let (knot, share) = self.locate(value);
        heights[knot] += (1.0 - share) * amount;
        heights[knot + 1] += share * amount;
    }
}

/// A function of one value, given by its height at each knot of a grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// Where the knots are.
    pub grid: Grid,
    /// One for each knot.
    pub heights: Vec<f32>,
}

impl Curve {
    /// The function's value.
    #[inline]
    pub fn at(&self, value: f32) -> f32 {
        self.grid.interpolate(&self.heights, value)
    }

    /// The function's derivative.
    #[inline]
    pub fn slope(&self, value: f32) -> f32 {
        self.grid.slope(&self.heights, value)
    }

    /// The function times `factor`.
    pub fn scaled(&self, factor: f32) -> Self {
        Self {
            grid: self.grid,
            heights: self.heights.iter().map(|height| height * factor).collect(),
        }
    }
}
