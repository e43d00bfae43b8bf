//! The dot product in WebAssembly, which can multiply and add pairs only in 16 bits. The weights
//! are stored that wide, since widening them on each use takes longer than the multiplications.

use std::hint::black_box;

use fearless_simd::{i16x32, i32x16, prelude::*, u8x16, u32x4, u32x16};

use super::Quads;

/// The weights of 16 outputs for 16 inputs: for each two inputs, for each output, two weights.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block([[i16; 32]; 8]);

impl Block {
    pub const ZERO: Self = Self([[0; 32]; 8]);

    pub fn set(&mut self, output: usize, weights: &[i8; 16]) {
        for (row, pair) in self.0.iter_mut().zip(weights.as_chunks::<2>().0) {
            row.as_chunks_mut().0[output] = pair.map(i16::from);
        }
    }
}

#[inline(always)]
pub fn portably<S: Simd>(simd: S, mut sums: i32x16<S>, inputs: Quads, block: &Block) -> i32x16<S> {
    let (low, high) = u32x4::load_array(simd, inputs).bitcast::<u8x16<S>>().widen();
    let pairs = [low, high].map(|half| half.bitcast::<u32x4<S>>().to_array());
    // Unrolled, V8 would load all the weights first and then spill them for lack of registers.
    let rows = black_box(block.0.as_chunks::<2>().0);
    for (pairs, rows) in pairs.as_flattened().as_chunks::<2>().0.iter().zip(rows) {
        for (&pair, weights) in pairs.iter().zip(rows) {
            let pair: i16x32<S> = u32x16::splat(simd, pair).bitcast();
            sums += pair.pairwise_dot_product(i16x32::load_array_ref(simd, weights));
        }
    }
    sums
}
