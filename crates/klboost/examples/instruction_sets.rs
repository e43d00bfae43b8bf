//! Prints a checksum of all that each of this processor's instruction sets finds in a grey image.
//! The checksums are the same for every set, on every processor.
//!
//! ```sh
//! ffmpeg -i photo.jpg -s 640x480 -pix_fmt gray -f rawvideo - |
//!     cargo run --release --example instruction_sets 640 480
//! ```

use std::{env, error::Error, io, io::Read};

use klboost::{Detector, Image, InstructionSet, Model, Options, PixelFormat};

fn main() -> Result<(), Box<dyn Error>> {
    let side = |place| env::args().nth(place).ok_or("usage: instruction_sets WIDTH HEIGHT <PIXELS");
    let (width, height) = (side(1)?.parse()?, side(2)?.parse()?);
    let mut pixels = Vec::new();
    io::stdin().read_to_end(&mut pixels)?;
    let image = Image::new(&pixels, width, height, PixelFormat::Grey)?;

    let everything = Options { min_score: Some(0.0), quarter_turns: true, ..Options::default() };
    for set in InstructionSet::available() {
        let options = Options { instruction_set: Some(set), ..everything };
        let found = Detector::new(Model::face(), &options)?.detect(&image);
        let checksum = crc32fast::hash(format!("{found:?}").as_bytes());
        println!("{set}: {} detections, checksum {checksum:08x}", found.len());
    }
    Ok(())
}
