//! The loops that take the time. Each is written once over an instruction-set token; only the
//! dot product in [`dot`] differs between processors.
//!
//! Nothing here fuses a multiplication with an addition or approximates a root, so floating-point
//! results are as reproducible as the integer ones.

mod dot;
mod lighting;
mod octaves;
mod project;
mod warp;

use std::{fmt, str::FromStr};

use fearless_simd::Level;

pub(crate) use lighting::{
    LOCAL_RADIUS, MID_GREY, NOISE_VARIANCE, UNIT_CONTRAST, even_locally, even_window,
};
pub(crate) use octaves::{halve, to_grey};
pub(crate) use project::{Projection, Shape};
pub(crate) use warp::{Grid, warp};

use self::dot::Dot;
use crate::OptionsError;

/// The vector instructions that a detector runs on. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionSet {
    /// What every processor of the build's target has: SSE2, NEON, wasm SIMD or none.
    Portable,
    /// AVX2, as on Haswell, Zen and later.
    Avx2,
    /// AVX-512 with VNNI, as on Ice Lake, Zen 4 and later.
    Avx512Vnni,
    /// NEON, as on every 64-bit Arm processor.
    Neon,
    /// NEON with the dot-product instructions, as on Apple's M1, Graviton 2 and Raspberry Pi 5.
    NeonDot,
}

impl InstructionSet {
    const ALL: [Self; 5] =
        [Self::Portable, Self::Avx2, Self::Avx512Vnni, Self::Neon, Self::NeonDot];

    /// Those that this processor has, the fastest last.
    pub fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|set| set.processor().is_some()).collect()
    }

    pub(crate) fn processor(self) -> Option<Processor> {
        let (level, dot) = match self {
            Self::Portable => (Level::baseline(), Dot::OfLevel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => (Level::Avx2(Level::new().as_avx2()?), Dot::OfLevel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512Vnni => (Level::Avx512(Level::new().as_avx512()?), Dot::OfLevel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => (Level::new(), Dot::Neon(Level::new().as_neon()?)),
            #[cfg(target_arch = "aarch64")]
            Self::NeonDot => {
                (Level::new(), Dot::Sdot(dot::arm::Sdot::detect(Level::new().as_neon()?)?))
            }
            _ => return None,
        };
        Some(Processor { level, dot })
    }
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Processor {
    pub level: Level,
    dot: Dot,
}

impl Processor {
    pub fn fastest() -> Self {
        // The best level may lie between the named sets, as SSE4.2 does.
        Self { level: Level::new(), ..every_processor().last().expect("the portable one") }
    }
}

fn every_processor() -> impl Iterator<Item = Processor> {
    InstructionSet::ALL.into_iter().filter_map(InstructionSet::processor)
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512Vnni => "avx512-vnni",
            Self::Neon => "neon",
            Self::NeonDot => "neon-dot",
        })
    }
}

impl FromStr for InstructionSet {
    type Err = OptionsError;

    fn from_str(name: &str) -> Result<Self, OptionsError> {
        let named = |set: &Self| set.to_string().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(named).ok_or(OptionsError::UnknownInstructionSet)
    }
}

#[cfg(test)]
fn every_level() -> impl Iterator<Item = Level> {
    every_processor().map(|processor| processor.level)
}
