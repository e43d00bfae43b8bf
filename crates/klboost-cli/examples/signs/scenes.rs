//! Road signs among clutter, with labels in YOLO's layout.

use std::error::Error;
use std::fs;
use std::path::Path;

use image::{Rgb, RgbImage, imageops};
use klboost::cascade::Pose;
use klboost::{Point, Rect};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

const SPLITS: [(&str, usize); 3] = [("train", 40), ("valid", 10), ("test", 10)];
const CONFIG: &str =
    "train: train/images\nval: valid/images\ntest: test/images\nnames: [warning, no-entry]\n";
const WIDTH: f32 = 240.0;
const HEIGHT: f32 = 160.0;

type Colour = [f32; 3];
/// The colour at each point of a square of side 1 around the origin, where there is paint.
type Design = fn(Point) -> Option<Colour>;

const RED: Colour = [200.0, 30.0, 40.0];
const WHITE: Colour = [240.0; 3];
const BLACK: Colour = [20.0; 3];
/// In the order of the classes.
const SIGNS: [Design; 2] = [warning, no_entry];

/// Writes `data.yaml`, and each split's images and labels. They are the same every time.
pub fn write_set(folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (split, count) in SPLITS {
        let [images, labels] = ["images", "labels"].map(|kind| folder.join(split).join(kind));
        fs::create_dir_all(&images)?;
        fs::create_dir_all(&labels)?;
        for number in 0..count {
            let (photo, rows) = scene(&mut random);
            photo.save(images.join(format!("{number:02}.jpg")))?;
            fs::write(labels.join(format!("{number:02}.txt")), rows)?;
        }
    }
    Ok(fs::write(folder.join("data.yaml"), CONFIG)?)
}

/// A photo with a sign in each half, and a row of labels for each.
fn scene(random: &mut impl Rng) -> (RgbImage, String) {
    let mut photo = RgbImage::from_pixel(WIDTH as u32, HEIGHT as u32, Rgb(random.random()));
    for _ in 0..40 {
        let centre =
            Point { x: WIDTH * random.random::<f32>(), y: HEIGHT * random.random::<f32>() };
        let pose = Pose { centre, size: random.random_range(8.0..70.0), angle: random.random() };
        let colour = random.random::<[u8; 3]>().map(f32::from);
        let outlines: [fn(Point) -> bool; 3] = [
            |p| depth_in_triangle(p) > 0.0,
            |p| p.x.hypot(p.y) < 0.5,
            |p| p.x.abs() < 0.15 && p.y.abs() < 0.5,
        ];
        let outline = outlines[random.random_range(0..outlines.len())];
        paint(&mut photo, &pose, 1.0, |point| outline(point).then_some(colour));
    }
    let mut rows = String::new();
    for half in [0.25, 0.75] {
        let (class, size) = (usize::from(random.random_bool(0.3)), random.random_range(32.0..72.0));
        let x = half * WIDTH + random.random_range(-0.45..0.45) * (WIDTH / 2.0 - size);
        let y = HEIGHT / 2.0 + random.random_range(-0.45..0.45) * (HEIGHT - size);
        let pose = Pose { centre: Point { x, y }, size, angle: random.random_range(-0.1..0.1) };
        paint(&mut photo, &pose, random.random_range(0.6..1.0), SIGNS[class]);
        let (width, height) = (size / WIDTH, size / HEIGHT);
        rows += &format!("{class} {:.4} {:.4} {width:.4} {height:.4}\n", x / WIDTH, y / HEIGHT);
    }
    (imageops::blur(&photo, random.random_range(0.6..1.2)), rows)
}

fn paint(photo: &mut RgbImage, pose: &Pose, light: f32, design: impl Fn(Point) -> Option<Colour>) {
    let reach = Rect::around(pose.centre, 1.5 * pose.size, 1.5 * pose.size);
    let [left, top, width, height] = reach.clipped(photo.width(), photo.height());
    for (x, y) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))) {
        if let Some(colour) = design(pose.to_frame(Point { x: x as f32 + 0.5, y: y as f32 + 0.5 }))
        {
            photo.put_pixel(x, y, Rgb(colour.map(|channel| (light * channel) as u8)));
        }
    }
}

/// The distance to the nearest side of a triangle that stands on its base; negative outside.
fn depth_in_triangle(Point { x, y }: Point) -> f32 {
    (0.5 - y).min((y + 0.5 - 2.0 * x.abs()) / 5_f32.sqrt())
}

fn warning(point: Point) -> Option<Colour> {
    let is_mark = point.x.abs() < 0.04 && matches!(point.y, -0.08..0.2 | 0.26..0.34);
    match depth_in_triangle(point) {
        ..0.0 => None,
        0.0..0.1 => Some(RED),
        _ => Some(if is_mark { BLACK } else { WHITE }),
    }
}

fn no_entry(Point { x, y }: Point) -> Option<Colour> {
    (x.hypot(y) < 0.5).then_some(if x.abs() < 0.38 && y.abs() < 0.1 { WHITE } else { RED })
}
