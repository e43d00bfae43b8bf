//! Points, boxes and poses. The origin is the image's top left corner, so the first pixel's
//! centre is (0.5, 0.5); y grows downwards, and positive angles turn clockwise on screen.

/// A position in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Distance from the left edge.
    pub x: f32,
    /// Distance from the top edge.
    pub y: f32,
}

/// A box with sides along the axes. It may reach outside the image.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The left side.
    pub x: f32,
    /// The top side.
    pub y: f32,
    /// Extent to the right.
    pub width: f32,
    /// Extent downwards.
    pub height: f32,
}

impl Rect {
    /// The box of this size around a point.
    pub fn around(centre: Point, width: f32, height: f32) -> Self {
        Self { x: centre.x - width / 2.0, y: centre.y - height / 2.0, width, height }
    }

    /// Width times height.
    pub fn area(&self) -> f32 {
        self.width * self.height
    }

    /// The middle of the box.
    pub fn centre(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    /// The area that both boxes cover.
    pub fn intersection(&self, other: &Self) -> f32 {
        let width = (self.x + self.width).min(other.x + other.width) - self.x.max(other.x);
        let height = (self.y + self.height).min(other.y + other.height) - self.y.max(other.y);
        width.max(0.0) * height.max(0.0)
    }

    /// Intersection over union: 1 for equal boxes, 0 for disjoint or empty ones.
    pub fn iou(&self, other: &Self) -> f32 {
        let shared = self.intersection(other);
        if shared > 0.0 { shared / (self.area() + other.area() - shared) } else { 0.0 }
    }

    /// `[x, y, width, height]` in whole pixels inside an image of the given size.
    pub fn clipped(&self, image_width: u32, image_height: u32) -> [u32; 4] {
        let clip = |edge: f32, limit: u32| (edge.round() as u32).min(limit);
        let (left, right) = (clip(self.x, image_width), clip(self.x + self.width, image_width));
        let (top, bottom) = (clip(self.y, image_height), clip(self.y + self.height, image_height));
        [left, top, right.saturating_sub(left), bottom.saturating_sub(top)]
    }
}

/// Where an object is, how large, and how it is turned: a frame of reference whose origin is the
/// object's centre and whose unit is its size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The object's centre.
    pub centre: Point,
    /// The width of a box of the model's usual shape that has the object's area.
    pub size: f32,
    /// Roll in radians.
    pub angle: f32,
}

impl Pose {
    /// The frame's unit vector to the right, in image pixels.
    pub fn right(&self) -> Point {
        // libm's results are the same on every platform; the system's are not.
        let (sin, cos) = libm::sincosf(self.angle);
        Point { x: self.size * cos, y: self.size * sin }
    }

    /// Takes a point of this frame to the image.
    pub fn to_image(&self, point: Point) -> Point {
        let right = self.right();
        Point {
            x: self.centre.x + right.x * point.x - right.y * point.y,
            y: self.centre.y + right.y * point.x + right.x * point.y,
        }
    }

    /// Takes a point of the image to this frame.
    pub fn to_frame(&self, point: Point) -> Point {
        let (right, area) = (self.right(), self.size * self.size);
        let (x, y) = (point.x - self.centre.x, point.y - self.centre.y);
        Point { x: (right.x * x + right.y * y) / area, y: (right.x * y - right.y * x) / area }
    }

    /// Takes a pose given in this frame to the image.
    pub fn compose(&self, inner: &Pose) -> Pose {
        Pose {
            centre: self.to_image(inner.centre),
            size: self.size * inner.size,
            angle: self.angle + inner.angle,
        }
    }

    /// Takes a pose of the image to this frame.
    pub fn relative(&self, other: &Pose) -> Pose {
        Pose {
            centre: self.to_frame(other.centre),
            size: other.size / self.size,
            angle: other.angle - self.angle,
        }
    }

    /// The box around an ellipse in this pose whose axes are `width` and `height` sizes long.
    pub fn bounds(&self, width: f32, height: f32) -> Rect {
        let right = self.right();
        let extent = |along: f32, across: f32| (along * along + across * across).sqrt();
        Rect::around(
            self.centre,
            extent(width * right.x, height * right.y),
            extent(width * right.y, height * right.x),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_shifted_boxes_share_a_third() {
        let left = Rect { x: 0.0, y: 0.0, width: 10.0, height: 4.0 };
        assert_eq!(left.iou(&Rect { x: 5.0, ..left }), 1.0 / 3.0);
        assert_eq!(left.iou(&Rect { y: 4.0, ..left }), 0.0);
        assert_eq!(Rect::default().iou(&Rect::default()), 0.0);
    }

    #[test]
    fn clipping_stays_inside_the_image() {
        let rect = Rect { x: -3.0, y: 7.6, width: 10.2, height: 50.0 };
        assert_eq!(rect.clipped(20, 30), [0, 8, 7, 22]);
        assert_eq!(Rect { x: 40.0, ..rect }.clipped(20, 30), [20, 8, 0, 22]);
    }

    #[test]
    fn a_quarter_turn_sends_right_to_down_and_swaps_the_sides() {
        let centre = Point { x: 50.0, y: 20.0 };
        let pose = Pose { centre, size: 10.0, angle: 90f32.to_radians() };
        let turned = pose.to_image(Point { x: 1.0, y: 0.0 });
        assert!((turned.x - 50.0).abs() < 1e-4 && (turned.y - 30.0).abs() < 1e-4);
        let back = pose.to_frame(turned);
        assert!((back.x - 1.0).abs() < 1e-5 && back.y.abs() < 1e-5);
        assert!(pose.bounds(1.0, 2.0).iou(&Rect::around(centre, 20.0, 10.0)) > 0.9999);
    }
}
