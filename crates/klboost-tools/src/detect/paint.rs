//! Outlines objects in a photo, and cuts them out of it.

use image::{GenericImageView, Rgb, RgbImage, imageops};
use klboost::cascade::Pose;
use klboost::{Detection, Point, Rect};

const BOX_COLOUR: Rgb<u8> = Rgb([0, 230, 64]);
const LANDMARK_COLOUR: Rgb<u8> = Rgb([255, 214, 0]);

pub(super) fn outline(photo: &mut RgbImage, detection: &Detection) {
    // Thick enough to see when the whole photo is on screen, but never hiding a small object.
    let longer_side = photo.width().max(photo.height()) as f32;
    let pen = (longer_side / 400.0).max(2.0).min(detection.bounds.width / 16.0).round().max(1.0);
    frame(photo, &detection.bounds, pen, BOX_COLOUR);
    for &landmark in &detection.landmarks {
        fill(photo, &Rect::around(landmark, 1.5 * pen, 1.5 * pen), LANDMARK_COLOUR);
    }
}

/// Draws a line `pen` pixels thick just outside the box.
pub(crate) fn frame(photo: &mut RgbImage, bounds: &Rect, pen: f32, colour: Rgb<u8>) {
    let Rect { x, y, width, height } = *bounds;
    let across = Rect { x: x - pen, y: y - pen, width: width + 2.0 * pen, height: pen };
    let down = Rect { x: x - pen, y, width: pen, height };
    for side in [across, Rect { y: y + height, ..across }, down, Rect { x: x + width, ..down }] {
        fill(photo, &side, colour);
    }
}

fn fill(photo: &mut RgbImage, area: &Rect, colour: Rgb<u8>) {
    let [left, top, width, height] = area.clipped(photo.width(), photo.height());
    for y in top..top + height {
        (left..left + width).for_each(|x| photo.put_pixel(x, y, colour));
    }
}

/// The part of the box that is in the photo, and at least the nearest pixel.
pub(crate) fn crop(photo: &RgbImage, bounds: &Rect) -> RgbImage {
    let [x, y, width, height] = bounds.clipped(photo.width(), photo.height());
    let (x, y) = (x.min(photo.width() - 1), y.min(photo.height() - 1));
    photo.view(x, y, width.max(1), height.max(1)).to_image()
}

/// The object turned upright, at the photo's resolution, `aspect` times as high as wide.
/// What lies outside the photo is black.
pub(super) fn upright_crop(photo: &RgbImage, detection: &Detection, aspect: f32) -> RgbImage {
    // A box bounds its object's ellipse, so its diagonal is the same at any angle.
    let diagonal = detection.bounds.width.hypot(detection.bounds.height);
    let width = diagonal / aspect.hypot(1.0);
    let [width, height] = [width, width * aspect].map(|side| side.round().max(1.0));
    let frame =
        Pose { centre: detection.bounds.centre(), size: 1.0, angle: detection.angle.to_radians() };
    let (right, bottom) = (photo.width() as f32, photo.height() as f32);
    RgbImage::from_fn(width as u32, height as u32, |x, y| {
        let offset = Point { x: x as f32 + 0.5 - width / 2.0, y: y as f32 + 0.5 - height / 2.0 };
        let source = frame.to_image(offset);
        imageops::sample_bilinear(photo, source.x / right, source.y / bottom).unwrap_or(Rgb([0; 3]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn photo() -> RgbImage {
        RgbImage::from_fn(64, 64, |x, y| Rgb([x as u8 * 4, y as u8 * 4, 9]))
    }

    fn detection(x: f32, y: f32, width: f32, height: f32, angle: f32) -> Detection {
        Detection { bounds: Rect { x, y, width, height }, score: 1.0, angle, landmarks: vec![] }
    }

    #[test]
    fn an_object_lying_clockwise_is_turned_back() {
        let lying = detection(8.0, 16.0, 32.0, 16.0, 90.0);
        let expected = imageops::rotate270(&crop(&photo(), &lying.bounds));
        assert_eq!(upright_crop(&photo(), &lying, 2.0), expected);
    }

    #[test]
    fn a_crop_stops_at_the_border() {
        let cut = crop(&photo(), &detection(-5.0, 60.0, 10.0, 10.0, 0.0).bounds);
        assert_eq!((cut.dimensions(), cut[(0, 0)]), ((5, 4), Rgb([0, 240, 9])));
    }

    #[test]
    fn an_outline_surrounds_the_box_and_leaves_it_clear() {
        let (mut drawn, found) = (photo(), detection(40.0, -4.0, 32.0, 30.0, 0.0));
        outline(&mut drawn, &found);
        assert_eq!([drawn[(39, 10)], drawn[(50, 26)]], [BOX_COLOUR; 2]);
        assert_eq!(crop(&drawn, &found.bounds), crop(&photo(), &found.bounds));
    }
}
