//! What a caller may choose about a search.

use std::{fmt, num::NonZeroUsize, str::FromStr};

use crate::InstructionSet;

/// The width of a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// In pixels.
    Pixels(f32),
    /// In hundredths of the image's shorter side.
    Percent(f32),
}

impl Size {
    pub(crate) fn in_pixels(self, shorter_side: f32) -> f32 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Percent(percent) => percent / 100.0 * shorter_side,
        }
    }

    pub(crate) fn checked(self) -> Result<Self, OptionsError> {
        let (Self::Pixels(value) | Self::Percent(value)) = self;
        if value > 0.0 && value.is_finite() { Ok(self) } else { Err(OptionsError::NotASize) }
    }
}

impl FromStr for Size {
    type Err = OptionsError;

    /// Reads `24`, `24px` or `5%`.
    fn from_str(text: &str) -> Result<Self, OptionsError> {
        let size = match text.strip_suffix('%') {
            Some(percent) => percent.parse().map(Self::Percent),
            None => text.strip_suffix("px").unwrap_or(text).parse().map(Self::Pixels),
        };
        size.map_err(|_| OptionsError::NotASize)?.checked()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pixels(pixels) => write!(formatter, "{pixels}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
        }
    }
}

/// How to search. The default suits a folder of photos.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Report no narrower box. By default the search starts at the model's smallest size or at 2%
    /// of the image's shorter side, whichever is larger, and reports all that it finds.
    pub min_size: Option<Size>,
    /// Report no wider box. By default an object may fill the image.
    pub max_size: Option<Size>,
    /// Report nothing less probable. By default, the model's own threshold.
    pub min_score: Option<f32>,
    /// Also look for objects on their side or upside down, which takes four times as long.
    pub quarter_turns: bool,
    /// Threads for one image, with the `threads` feature. By default, only the caller's.
    pub threads: Option<NonZeroUsize>,
    /// By default, the fastest that the processor has.
    pub instruction_set: Option<InstructionSet>,
}

/// Why options cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// A size is not a positive number.
    #[error("a size is a positive number of pixels, such as 40, or a share, such as 5%")]
    NotASize,
    /// The least size is below what the model can see, which is given in pixels.
    #[error("this model cannot find objects under {0:.0} pixels wide")]
    TooSmall(f32),
    /// The least size is above the greatest.
    #[error("the least size is above the greatest")]
    NoSizes,
    /// The least score is not between 0 and 1.
    #[error("a score is a probability, from 0 to 1")]
    NotAProbability,
    /// There is no instruction set of that name.
    #[error("the instruction sets are portable, avx2, avx512-vnni, neon and neon-dot")]
    UnknownInstructionSet,
    /// The processor lacks the instruction set.
    #[error("this processor does not have {0}")]
    Unavailable(InstructionSet),
}
