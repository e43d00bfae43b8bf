//! A checked view over somebody else's pixels.

/// The bytes of one pixel, in memory order. Alpha is not looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelFormat {
    /// Brightness.
    Grey,
    /// Red, green, blue.
    Rgb,
    /// Blue, green, red, as OpenCV has them.
    Bgr,
    /// Red, green, blue, alpha, as a browser's canvas has them.
    Rgba,
    /// Blue, green, red, alpha.
    Bgra,
}

impl PixelFormat {
    /// The length of one pixel.
    pub fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::Rgb | Self::Bgr => 3,
            Self::Rgba | Self::Bgra => 4,
        }
    }
}

/// Why some bytes are not an image.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// The width or the height is zero.
    #[error("the image has no pixels")]
    Empty,
    /// The rows span more than [`Image::MAX_BYTES`].
    #[error("the image spans more than {} bytes", Image::MAX_BYTES)]
    TooLarge,
    /// The rows would overlap.
    #[error("the stride is {stride} bytes, but a row takes {row}")]
    ShortStride {
        /// The stride given.
        stride: usize,
        /// The bytes in a row.
        row: usize,
    },
    /// The bytes end before the last row does.
    #[error("the image takes {needed} bytes, but there are {given}")]
    ShortBuffer {
        /// The bytes from the first pixel to the last.
        needed: usize,
        /// The bytes given.
        given: usize,
    },
}

/// Rows of 8-bit pixels, top to bottom.
#[derive(Clone, Copy)]
pub struct Image<'a> {
    pub(crate) pixels: &'a [u8],
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) stride: usize,
    pub(crate) format: PixelFormat,
}

impl<'a> Image<'a> {
    /// The most bytes that an image may span, so that vector lanes can hold offsets into it.
    pub const MAX_BYTES: usize = i32::MAX as usize;

    /// An image whose rows follow each other without a gap.
    ///
    /// # Errors
    /// As [`Image::with_stride`].
    pub fn new(
        pixels: &'a [u8],
        width: u32,
        height: u32,
        format: PixelFormat,
    ) -> Result<Self, ImageError> {
        let stride = (width as usize).saturating_mul(format.bytes_per_pixel());
        Self::with_stride(pixels, width, height, format, stride)
    }

    /// An image whose rows start `stride` bytes apart. The last row needs no padding.
    ///
    /// ```
    /// # use klboost::{Image, PixelFormat};
    /// let frame = vec![0; 640 * 480];
    /// let right_half = Image::with_stride(&frame[320..], 320, 480, PixelFormat::Grey, 640)?;
    /// assert_eq!(right_half.width(), 320);
    /// # Ok::<(), klboost::ImageError>(())
    /// ```
    ///
    /// # Errors
    /// If the image is empty or too large, its rows overlap, or `pixels` is too short.
    pub fn with_stride(
        pixels: &'a [u8],
        width: u32,
        height: u32,
        format: PixelFormat,
        stride: usize,
    ) -> Result<Self, ImageError> {
        let (width, height) = (width as usize, height as usize);
        let row = width.saturating_mul(format.bytes_per_pixel());
        let needed = stride.saturating_mul(height.saturating_sub(1)).saturating_add(row);
        if width == 0 || height == 0 {
            Err(ImageError::Empty)
        } else if stride < row {
            Err(ImageError::ShortStride { stride, row })
        } else if needed > Self::MAX_BYTES {
            Err(ImageError::TooLarge)
        } else if pixels.len() < needed {
            Err(ImageError::ShortBuffer { needed, given: pixels.len() })
        } else {
            Ok(Self { pixels, width, height, stride, format })
        }
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.width as u32
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height as u32
    }

    #[inline(always)]
    pub(crate) fn row(&self, y: usize) -> &'a [u8] {
        &self.pixels[y * self.stride..][..self.width * self.format.bytes_per_pixel()]
    }
}

impl std::fmt::Debug for Image<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Image({}x{} {:?})", self.width, self.height, self.format)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_views_are_refused() {
        let view = |width, height, stride| {
            Image::with_stride(&[0; 22], width, height, PixelFormat::Rgb, stride).err()
        };
        assert_eq!(view(2, 3, 8), None);
        assert_eq!(view(0, 3, 8), Some(ImageError::Empty));
        assert_eq!(view(2, 3, 5), Some(ImageError::ShortStride { stride: 5, row: 6 }));
        assert_eq!(view(2, 3, 9), Some(ImageError::ShortBuffer { needed: 24, given: 22 }));
        assert_eq!(view(2, 3, usize::MAX), Some(ImageError::TooLarge));
    }
}
