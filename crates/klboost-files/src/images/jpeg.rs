//! JPEG, which can be decoded as luma alone and at reduced size.

use std::io::{BufRead, Read, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, RgbImage};
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::{ZByteReaderTrait, ZCursor};
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::Layout;
use super::decode::{Decoded, Wanted};
use crate::Cause;
use crate::whole::read_at_most;

const MAX_FILE_BYTES: u64 = 1 << 30;
const END_MARKER: [u8; 2] = [0xff, 0xd9];

pub(super) fn decode(file: impl Read, wanted: Wanted) -> Result<Decoded, Cause> {
    let bytes = read_at_most(file, MAX_FILE_BYTES)?;
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&bytes), options());
    // Otherwise the missing part of a cut file is filled with grey, and its objects are lost
    // without a word. Strict mode would also refuse the harmless quirks of many cameras. The mode
    // costs memory, so a file that is plainly whole goes without.
    decoder.set_incremental_mode(!bytes.ends_with(&END_MARKER));
    let layout = read_header(&mut decoder)?;
    let (size, upright_size) = (layout.stored_size(), layout.upright_size);

    let (has_luma, (reduction, scale)) = match wanted {
        Wanted::Colour => (false, scale_for(1, &layout)),
        Wanted::Grey(allowed_reduction) => (
            matches!(decoder.input_colorspace(), Some(ColorSpace::YCbCr | ColorSpace::Luma)),
            scale_for(allowed_reduction(upright_size.0, upright_size.1), &layout),
        ),
    };
    let colours = if has_luma { ColorSpace::Luma } else { ColorSpace::RGB };
    decoder.set_options(options().jpeg_set_out_colorspace(colours).jpeg_set_scale(scale));
    let samples = decoder.decode().map_err(explain)?;

    let (width, height) = (size.0.div_ceil(reduction), size.1.div_ceil(reduction));
    let pixels = if has_luma {
        GrayImage::from_raw(width, height, samples).map(DynamicImage::from)
    } else {
        RgbImage::from_raw(width, height, samples).map(DynamicImage::from)
    };
    let pixels = pixels.ok_or("the JPEG has fewer rows than its header says")?;
    Ok(Decoded { pixels, layout, reduction })
}

pub(super) fn read_layout(file: impl BufRead + Seek) -> Result<Layout, Cause> {
    read_header(&mut JpegDecoder::new_with_options(file, options()))
}

fn options() -> DecoderOptions {
    let lenient = DecoderOptions::default().set_strict_mode(false);
    lenient.set_max_width(usize::MAX).set_max_height(usize::MAX)
}

fn read_header(decoder: &mut JpegDecoder<impl ZByteReaderTrait>) -> Result<Layout, Cause> {
    decoder.decode_headers().map_err(explain)?;
    let exif = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let size = decoder.info().map_or((0, 0), |info| (info.width.into(), info.height.into()));
    Layout::new(size, exif.unwrap_or(Orientation::NoTransforms))
}

fn scale_for(allowed_reduction: u32, layout: &Layout) -> (u32, Option<JpegScale>) {
    match allowed_reduction {
        0..2 => (1, None),
        // Decoding at half size takes a quarter longer than in full. It only pays by leaving fewer
        // pixels to turn.
        2..4 if !layout.is_turned() => (1, None),
        2..4 => (2, Some(JpegScale::Half)),
        4..8 => (4, Some(JpegScale::Quarter)),
        8.. => (8, Some(JpegScale::Eighth)),
    }
}

fn explain(error: DecodeErrors) -> Cause {
    if error.is_recoverable_eof() {
        return "the JPEG is cut short".into();
    }
    format!("cannot decode the JPEG: {}", error.to_string().trim().trim_matches('"')).into()
}
