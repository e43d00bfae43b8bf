//! The curve of the default detector's features, in a fixed size that needs no allocation.

use super::Grid;

/// A function of a projection that has about zero mean and unit variance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Table(pub [f32; Table::KNOTS]);

impl Table {
    /// The number of values held.
    pub const KNOTS: usize = 17;
    /// The knots run from minus this to this.
    pub const REACH: f32 = 4.0;
    /// From one knot to the next.
    pub const SPACING: f32 = 2.0 * Self::REACH / (Self::KNOTS - 1) as f32;
    /// Where the knots are.
    pub const GRID: Grid = Grid::new(-Self::REACH, Self::REACH, Self::KNOTS);

    /// The knot before `value`, and the share of the way to the next.
    pub fn locate(value: f32) -> (usize, f32) {
        Self::GRID.locate(value)
    }

    /// The function's value.
    pub fn at(&self, value: f32) -> f32 {
        Self::GRID.interpolate(&self.0, value)
    }

    /// The function's derivative.
    pub fn slope(&self, value: f32) -> f32 {
        Self::GRID.slope(&self.0, value)
    }

    /// Shares `amount` between the two knots around `value`: the adjoint of [`Table::at`].
    pub fn deposit(&mut self, value: f32, amount: f32) {
        Self::GRID.deposit(&mut self.0, value, amount);
    }
}
