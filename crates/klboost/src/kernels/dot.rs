//! The one primitive that differs by instruction set: 16 inputs times a 16 x 16 block of weights.

#[cfg(target_arch = "aarch64")]
pub mod arm;
#[cfg(target_arch = "wasm32")]
mod wasm;

use fearless_simd::{i32x16, prelude::*};

#[cfg(target_arch = "wasm32")]
pub use wasm::{Block, portably};

/// The weights of 16 outputs for 16 inputs: for each four inputs, for each output, four weights.
#[cfg(not(target_arch = "wasm32"))]
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block([[i8; 64]; 4]);

#[cfg(not(target_arch = "wasm32"))]
impl Block {
    pub const ZERO: Self = Self([[0; 64]; 4]);

    pub fn set(&mut self, output: usize, weights: &[i8; 16]) {
        for (row, quad) in self.0.iter_mut().zip(weights.as_chunks::<4>().0) {
            row.as_chunks_mut().0[output] = *quad;
        }
    }
}

/// Sixteen inputs from 0 to 127, four to a little-endian word.
pub type Quads = [u32; 4];

/// Which dot product to use, where one vector level has several.
#[derive(Clone, Copy, Debug)]
pub enum Dot {
    /// The level's own on x86, and the portable one elsewhere.
    OfLevel,
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(target_arch = "aarch64")]
    Sdot(arm::Sdot),
}

/// Adds to each of 16 sums the dot product of the inputs with that output's weights.
#[inline(always)]
pub fn accumulate<S: Simd>(
    (simd, dot): (S, Dot),
    sums: i32x16<S>,
    inputs: Quads,
    block: &Block,
) -> i32x16<S> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(token) = simd.level().as_avx512() {
        return x86::with_vnni(token, sums.to_array(), inputs, block).simd_into(simd);
    } else if let Some(token) = simd.level().as_avx2() {
        return x86::with_avx2(token, sums.to_array(), inputs, block).simd_into(simd);
    }
    match dot {
        Dot::OfLevel => portably(simd, sums, inputs, block),
        #[cfg(target_arch = "aarch64")]
        Dot::Neon(token) => arm::with_neon(token, sums.to_array(), inputs, block).simd_into(simd),
        #[cfg(target_arch = "aarch64")]
        Dot::Sdot(token) => token.accumulate(sums.to_array(), inputs, block).simd_into(simd),
    }
}

/// Widens the even and the odd bytes to 16 bits, where every target can multiply and add pairs.
#[cfg(not(target_arch = "wasm32"))]
#[inline(always)]
fn portably<S: Simd>(simd: S, mut sums: i32x16<S>, inputs: Quads, block: &Block) -> i32x16<S> {
    use fearless_simd::{i8x64, i16x32, u32x16};
    for (quad, weights) in inputs.into_iter().zip(&block.0) {
        let even: i16x32<S> = u32x16::splat(simd, quad & 0x00ff_00ff).bitcast();
        let odd: i16x32<S> = u32x16::splat(simd, (quad >> 8) & 0x00ff_00ff).bitcast();
        let weights: i16x32<S> = i8x64::load_array_ref(simd, weights).bitcast();
        let (even_weights, odd_weights) = ((weights << 8) >> 8, weights >> 8);
        sums += even.pairwise_dot_product(even_weights) + odd.pairwise_dot_product(odd_weights);
    }
    sums
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::{i8x32, i8x64, i32x8, i32x16, kernel, prelude::*};

    use super::{Block, Quads};

    kernel!(
        #[inline(always)]
        pub fn with_vnni(
            token: Avx512,
            sums: [i32; 16],
            inputs: Quads,
            block: &Block,
        ) -> [i32; 16] {
            let mut sums: __m512i = i32x16::load_array(token, sums).into();
            for (quad, weights) in inputs.into_iter().zip(&block.0) {
                let weights = i8x64::load_array_ref(token, weights).into();
                sums = _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(quad as i32), weights);
            }
            i32x16::simd_from(token, sums).to_array()
        }
    );

    kernel!(
        /// Sums in 16 bits and widens once, which takes five multiplications where widening each
        /// product takes eight. `Layer::MAX_RUN_SUM` rules out overflow.
        #[inline(always)]
        pub fn with_avx2(token: Avx2, sums: [i32; 16], inputs: Quads, block: &Block) -> [i32; 16] {
            let mut halves = [_mm256_setzero_si256(); 2];
            for (quad, weights) in inputs.into_iter().zip(&block.0) {
                let quad = _mm256_set1_epi32(quad as i32);
                for (half, weights) in halves.iter_mut().zip(weights.as_chunks().0) {
                    let weights = i8x32::load_array_ref(token, weights).into();
                    *half = _mm256_add_epi16(*half, _mm256_maddubs_epi16(quad, weights));
                }
            }
            let low = i32x8::simd_from(token, _mm256_madd_epi16(halves[0], _mm256_set1_epi16(1)));
            let high = i32x8::simd_from(token, _mm256_madd_epi16(halves[1], _mm256_set1_epi16(1)));
            (i32x16::load_array(token, sums) + low.combine(high)).to_array()
        }
    );
}
