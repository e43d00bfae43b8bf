//! The dot product on 64-bit Arm. Inputs are at most 127, so they can be read as signed bytes.
//!
//! Rust 1.94 has no stable intrinsic for `sdot`, which makes this the crate's only `unsafe`.
#![allow(unsafe_code)]

use std::arch::{aarch64::*, asm, is_aarch64_feature_detected};

use fearless_simd::{Neon, i8x16, i32x4, kernel, prelude::*, u32x4};

use super::{Block, Quads};

/// Proof that the processor has the dot-product instructions.
#[derive(Clone, Copy, Debug)]
pub struct Sdot(Neon);

impl Sdot {
    pub fn detect(neon: Neon) -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self(neon))
    }

    #[inline(always)]
    pub fn accumulate(self, mut sums: [i32; 16], inputs: Quads, block: &Block) -> [i32; 16] {
        let inputs: uint32x4_t = u32x4::load_array(self.0, inputs).into();
        for (quarter, sums) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let weights = |quad: usize| -> int8x16_t {
                i8x16::load_array_ref(self.0, &block.0[quad].as_chunks().0[quarter]).into()
            };
            let mut vector: int32x4_t = i32x4::load_array(self.0, *sums).into();
            // SAFETY: `self` exists only if the processor has `sdot`, which reads and writes
            // nothing but the registers named here.
            unsafe {
                asm!(
                    ".arch_extension dotprod",
                    "sdot {sums:v}.4s, {0:v}.16b, {inputs:v}.4b[0]",
                    "sdot {sums:v}.4s, {1:v}.16b, {inputs:v}.4b[1]",
                    "sdot {sums:v}.4s, {2:v}.16b, {inputs:v}.4b[2]",
                    "sdot {sums:v}.4s, {3:v}.16b, {inputs:v}.4b[3]",
                    in(vreg) weights(0),
                    in(vreg) weights(1),
                    in(vreg) weights(2),
                    in(vreg) weights(3),
                    inputs = in(vreg) inputs,
                    sums = inout(vreg) vector,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            *sums = i32x4::simd_from(self.0, vector).to_array();
        }
        sums
    }
}

kernel!(
    /// Sums in 16 bits and widens once. `Layer::MAX_RUN_SUM` rules out overflow.
    #[inline(always)]
    pub fn with_neon(token: Neon, sums: [i32; 16], inputs: Quads, block: &Block) -> [i32; 16] {
        let mut sums = sums;
        for (quarter, sums) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let (mut low, mut high) = (vdupq_n_s16(0), vdupq_n_s16(0));
            for (quad, weights) in inputs.into_iter().zip(&block.0) {
                let quad = vreinterpretq_s8_u32(vdupq_n_u32(quad));
                let weights = i8x16::load_array_ref(token, &weights.as_chunks().0[quarter]).into();
                low = vmlal_s8(low, vget_low_s8(weights), vget_low_s8(quad));
                high = vmlal_high_s8(high, weights, quad);
            }
            let total = vpadalq_s16(i32x4::load_array(token, *sums).into(), vpaddq_s16(low, high));
            *sums = i32x4::simd_from(token, total).to_array();
        }
        sums
    }
);
