//! Video in YUV4MPEG2, the uncompressed stream that ffmpeg and GStreamer write to a pipe.

use std::cell::Cell;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use klboost::{Image, PixelFormat};
use y4m::Ratio;

use crate::{Cause, FileError, MAX_PIXELS};

const RECIPE: &str = "ffmpeg -i clip.mp4 -pix_fmt yuv420p -f yuv4mpegpipe -";

/// Reads a stream's frames as grey images, holding one at a time.
pub struct Video<R: Read> {
    name: PathBuf,
    decoder: y4m::Decoder<Watched<R>>,
    was_read: Rc<Cell<bool>>,
    frames_read: u64,
    grey: Vec<u8>,
}

/// Notes whether any bytes came, since the decoder reports a cut frame and a clean end alike.
struct Watched<R>(R, Rc<Cell<bool>>);

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.update(|earlier| earlier || count > 0))
    }
}

impl<R: BufRead> Video<R> {
    /// Reads the header. Errors call the stream `name`.
    ///
    /// # Errors
    /// If the stream is not YUV4MPEG2 of a known pixel format, or a frame exceeds [`MAX_PIXELS`].
    pub fn open(stream: R, name: &Path) -> Result<Self, FileError> {
        let was_read = Rc::new(Cell::new(false));
        let too_large =
            || format!("a frame may have {} megapixels and 1 GiB", MAX_PIXELS / 1_000_000);
        let decoder = y4m::decode(Watched(stream, was_read.clone())).map_err(|error| {
            let cause: Cause = match error {
                y4m::Error::IoError(error) => error.into(),
                y4m::Error::OutOfMemory => too_large().into(),
                y4m::Error::UnknownColorspace => {
                    format!("the pixel format is not supported; use: {RECIPE}").into()
                }
                _ if !was_read.get() => "it is empty".into(),
                _ => format!("not YUV4MPEG2 video; make it with: {RECIPE}").into(),
            };
            FileError::new(name, cause)
        })?;
        if decoder.get_width().saturating_mul(decoder.get_height()) as u64 > MAX_PIXELS {
            return Err(FileError::new(name, too_large()));
        }
        Ok(Self { name: name.to_owned(), decoder, was_read, frames_read: 0, grey: Vec::new() })
    }

    /// Frames a second, unless the stream leaves that open.
    pub fn frame_rate(&self) -> Option<f64> {
        quotient(self.decoder.get_framerate())
    }

    /// How many times wider than tall a pixel is shown.
    pub fn pixel_aspect(&self) -> f64 {
        quotient(self.decoder.get_pixel_aspect()).unwrap_or(1.0)
    }

    /// The next frame's luma in 8 bits, or `None` at the end of the stream.
    ///
    /// # Errors
    /// If the stream ends inside a frame, is damaged or cannot be read.
    pub fn next_frame(&mut self) -> Result<Option<Image<'_>>, FileError> {
        let (width, height) = (self.decoder.get_width() as u32, self.decoder.get_height() as u32);
        let (excess_bits, number) = (self.decoder.get_bit_depth() - 8, self.frames_read);
        let fault = |what| FileError::new(&self.name, format!("frame {number} {what}"));
        self.was_read.set(false);
        let frame = match self.decoder.read_frame() {
            Ok(frame) => frame,
            Err(y4m::Error::EOF) if !self.was_read.get() => return Ok(None),
            Err(y4m::Error::EOF) => return Err(fault("is cut short")),
            Err(y4m::Error::IoError(error)) => return Err(FileError::new(&self.name, error)),
            Err(_) => return Err(fault("does not begin where it should")),
        };
        self.frames_read += 1;
        self.grey.clear();
        if excess_bits == 0 {
            self.grey.extend_from_slice(frame.get_y_plane());
        } else {
            let narrow = |&sample| (u16::from_le_bytes(sample) >> excess_bits) as u8;
            self.grey.extend(frame.get_y_plane().as_chunks().0.iter().map(narrow));
        }
        let image = Image::new(&self.grey, width, height, PixelFormat::Grey);
        Ok(Some(image.expect("the header was checked")))
    }
}

fn quotient(Ratio { num, den }: Ratio) -> Option<f64> {
    (num > 0 && den > 0).then(|| num as f64 / den as f64)
}
