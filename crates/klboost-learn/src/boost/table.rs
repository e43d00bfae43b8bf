//! A feature's curve: straight lines between evenly spaced knots, and level beyond them.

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

    /// The knot before `value`, and the share of the way to the next.
    pub fn locate(value: f32) -> (usize, f32) {
        let position = (value.clamp(-Self::REACH, Self::REACH) + Self::REACH) / Self::SPACING;
        let knot = (position as usize).min(Self::KNOTS - 2);
        (knot, position - knot as f32)
    }

    /// The function's value.
    pub fn at(&self, value: f32) -> f32 {
        let (knot, share) = Self::locate(value);
        self.0[knot] + share * (self.0[knot + 1] - self.0[knot])
    }

    /// The function's derivative.
    pub fn slope(&self, value: f32) -> f32 {
        let (knot, _) = Self::locate(value);
        let rise = if value.abs() < Self::REACH { self.0[knot + 1] - self.0[knot] } else { 0.0 };
        rise / Self::SPACING
    }

    /// Shares `amount` between the two knots around `value`: the adjoint of [`Table::at`].
    pub fn deposit(&mut self, value: f32, amount: f32) {
        let (knot, share) = Self::locate(value);
        self.0[knot] += (1.0 - share) * amount;
        self.0[knot + 1] += share * amount;
    }
}
