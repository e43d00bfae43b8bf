//! NumPy's `.npy` files, versions 1 to 3, mapped into memory.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use half::f16;
use memmap2::Mmap;

use super::cells::Categories;
use super::{Column, Reading};
use crate::Cause;

const SIGNATURE: &[u8] = b"\x93NUMPY";
const DAMAGED: &str = "the .npy file is damaged or cut short";

pub(super) struct Npy {
    map: Mmap,
    /// Where the values start in the file.
    start: usize,
    element: Element,
    pub shape: Vec<usize>,
    fortran_order: bool,
}

impl Npy {
    /// `None` if the file is of another kind.
    pub(super) fn open(path: &Path) -> Result<Option<Self>, Cause> {
        // What is read from a pipe would be lost to the CSV reader.
        if !path.is_file() {
            return Ok(None);
        }
        let (file, mut signature) = (File::open(path)?, Vec::new());
        (&file).take(SIGNATURE.len() as u64).read_to_end(&mut signature)?;
        if signature.starts_with(b"PK\x03\x04") {
            return Err("this is an archive, such as .xlsx or .npz; save it as CSV or .npy".into());
        }
        if signature != SIGNATURE {
            return Ok(None);
        }
        #[allow(unsafe_code)]
        // SAFETY: the map is only read, and any bytes are valid numbers. As with NumPy's own
        // `mmap_mode`, no other program may shorten the file meanwhile.
        let map = unsafe { Mmap::map(&file) }?;
        Self::new(map).map(Some)
    }

    fn new(map: Mmap) -> Result<Self, Cause> {
        let (header, start) = header_of(&map).ok_or(DAMAGED)?;
        let description = entry(header, "descr").ok_or(DAMAGED)?;
        let element = Element::described(description)
            .ok_or("the array must hold plain numbers: floats, integers or booleans")?;
        let fortran_order = entry(header, "fortran_order").ok_or(DAMAGED)?.starts_with("True");
        let shape = entry(header, "shape").and_then(shape_in).ok_or(DAMAGED)?;
        if shape.is_empty() || shape.contains(&0) {
            return Err("the array is empty".into());
        }
        let bytes = shape.iter().try_fold(element.size, |bytes, &side| bytes.checked_mul(side));
        bytes.filter(|&bytes| bytes <= map.len() - start).ok_or(DAMAGED)?;
        Ok(Self { map, start, element, shape, fortran_order })
    }

    pub(super) fn width(&self) -> usize {
        self.shape[1..].iter().product()
    }

    fn at(&self, row: usize, column: usize) -> f64 {
        self.element.value(self.bytes_at(row, column))
    }

    /// One value. Whatever the file's order, `column` runs through the later axes in C's.
    fn bytes_at(&self, row: usize, column: usize) -> &[u8] {
        let index = if self.fortran_order {
            let reverse = |(rest, index), side| (rest / side, index * side + rest % side);
            row + self.shape[0] * self.shape[1..].iter().rev().fold((column, 0), reverse).1
        } else {
            row * self.width() + column
        };
        &self.map[self.start + index * self.element.size..][..self.element.size]
    }

    pub(super) fn copy_row(&self, row: usize, values: &mut [f32]) {
        if self.fortran_order {
            return (0..).zip(values).for_each(|(at, value)| *value = self.at(row, at) as f32);
        }
        let length = self.width() * self.element.size;
        self.element.convert(&self.map[self.start + row * length..][..length], values);
    }

    pub(super) fn subset(&self, rows: &[usize]) -> Vec<u8> {
        let Element { big_endian, kind, size } = self.element;
        let description = format!("{}{}{size}", if big_endian { '>' } else { '<' }, kind as char);
        let sides = [rows.len()].into_iter().chain(self.shape[1..].iter().copied());
        let shape: String = sides.map(|side| format!("{side}, ")).collect();
        let header =
            format!("{{'descr': '{description}', 'fortran_order': False, 'shape': ({shape})}}");
        // In version 2, twelve bytes come before the header, and the values start at a multiple of 64.
        let padded = (12 + header.len() + 1).next_multiple_of(64) - 12;
        let mut file =
            [SIGNATURE, &[2, 0], &(padded as u32).to_le_bytes(), header.as_bytes()].concat();
        file.resize(12 + padded - 1, b' ');
        file.push(b'\n');
        let width = self.width();
        for &row in rows {
            (0..width).for_each(|column| file.extend_from_slice(self.bytes_at(row, column)));
        }
        file
    }

    pub(super) fn read(&self, wanted: &[(usize, Reading)]) -> Result<Vec<Column>, String> {
        let read = |&(column, reading): &(usize, Reading)| {
            let values = (0..self.shape[0]).map(|row| self.at(row, column));
            if reading == Reading::Categories {
                let mut categories = Categories::default();
                values.for_each(|value| categories.push(&value.to_string()));
                return Ok(categories.finish());
            }
            let numbers: Vec<f32> = values.map(|value| value as f32).collect();
            match numbers.iter().position(|number| number.is_infinite()) {
                Some(row) => {
                    Err(format!("the value at [{row}, {column}] is infinite or too large"))
                }
                None => Ok(Column::Numbers(numbers)),
            }
        };
        wanted.iter().map(read).collect()
    }
}

/// A half-precision number, without the branches that keep a loop of `f16::to_f32` from vectorising.
fn widen(half: u16) -> f32 {
    let (sign, rest) = (u32::from(half & 0x8000) << 16, u32::from(half & 0x7fff) << 13);
    // The factor is 2^112, for the difference between the two formats' exponent biases.
    let finite = (f32::from_bits(rest) * f32::from_bits(0x7780_0000)).to_bits();
    f32::from_bits(sign | if rest >= 0x0f80_0000 { rest | 0x7f80_0000 } else { finite })
}

/// The Python dictionary that describes the array, and where it ends.
fn header_of(file: &[u8]) -> Option<(&str, usize)> {
    let (length, start) = match file[SIGNATURE.len()..] {
        [1, _, a, b, ..] => (u32::from_le_bytes([a, b, 0, 0]), 10),
        [2 | 3, _, a, b, c, d, ..] => (u32::from_le_bytes([a, b, c, d]), 12),
        _ => return None,
    };
    let header = str::from_utf8(file[start..].get(..length as usize)?).ok()?;
    Some((header, start + header.len()))
}

/// The header from the value of `key` on.
fn entry<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.split_once(key)?.1.split_once(':')?.1.trim_start())
}

fn shape_in(tuple: &str) -> Option<Vec<usize>> {
    let sides = tuple.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
    // Python 2 marked its long integers.
    sides
        .filter(|side| !side.is_empty())
        .map(|side| side.trim_end_matches('L').parse().ok())
        .collect()
}

/// The type of the values, as in `<f4`.
#[derive(Clone, Copy)]
struct Element {
    big_endian: bool,
    kind: u8,
    size: usize,
}

impl Element {
    fn described(quoted: &str) -> Option<Self> {
        let [b'\'' | b'"', order, kind, digit, b'\'' | b'"', ..] = *quoted.as_bytes() else {
            return None;
        };
        let size = usize::from(digit.wrapping_sub(b'0'));
        matches!((kind, size), (b'f', 2 | 4 | 8) | (b'i' | b'u', 1 | 2 | 4 | 8) | (b'b', 1))
            .then_some(Self { big_endian: order == b'>', kind, size })
    }

    fn value(self, bytes: &[u8]) -> f64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bytes = bytes.iter();
        let bits = if self.big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) };
        let unused = 64 - 8 * self.size;
        match (self.kind, self.size) {
            (b'f', 2) => f16::from_bits(bits as u16).into(),
            (b'f', 4) => f32::from_bits(bits as u32).into(),
            (b'f', _) => f64::from_bits(bits),
            (b'i', _) => ((bits << unused) as i64 >> unused) as f64,
            _ => bits as f64,
        }
    }

    /// As [`Self::value`] for a run of values, with loops that vectorise for the usual types.
    fn convert(self, bytes: &[u8], values: &mut [f32]) {
        fn each<const N: usize>(bytes: &[u8], values: &mut [f32], read: impl Fn([u8; N]) -> f32) {
            values.iter_mut().zip(bytes.as_chunks().0).for_each(|(value, &raw)| *value = read(raw));
        }
        match (self.kind, self.size, self.big_endian) {
            (b'f', 2, false) => each(bytes, values, |raw| widen(u16::from_le_bytes(raw))),
            (b'f', 4, false) => each(bytes, values, f32::from_le_bytes),
            (b'f', 8, false) => each(bytes, values, |raw| f64::from_le_bytes(raw) as f32),
            (b'u', 1, _) => each(bytes, values, |[byte]| byte.into()),
            _ => (values.iter_mut().zip(bytes.chunks(self.size)))
                .for_each(|(value, raw)| *value = self.value(raw) as f32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_precision_number_widens_exactly() {
        for bits in 0..=u16::MAX {
            let (own, exact) = (widen(bits), f16::from_bits(bits).to_f32());
            assert!(own.to_bits() == exact.to_bits() || (own.is_nan() && exact.is_nan()), "{bits}");
        }
    }
}
