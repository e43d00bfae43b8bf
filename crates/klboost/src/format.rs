//! The model file: a signature, a version, the [`Cascade`] in postcard's encoding, and a CRC-32
//! of all that. `docs/model-format.md` gives the layout.

use crate::{Model, cascade::Cascade};

/// As in PNG, the high first byte and the line ends show a transfer in text mode.
const SIGNATURE: &[u8; 8] = b"\x89KLB\r\n\x1a\n";
const VERSION: u32 = 1;

/// Why some bytes are not a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The signature is missing.
    #[error("not a klboost model")]
    NotAModel,
    /// There are more than [`Model::MAX_BYTES`].
    #[error("a model may take at most {} MiB", Model::MAX_BYTES >> 20)]
    TooLarge,
    /// The checksum or the length is wrong.
    #[error("the model is damaged: it was cut short or altered")]
    Damaged,
    /// The file is whole, but of a format version that this release does not know.
    #[error("the model has format version {0}, and this klboost reads version {VERSION}")]
    UnknownVersion(u32),
    /// The cascade breaks the rule given.
    #[error("the model is invalid: {0}")]
    Invalid(&'static str),
}

pub(crate) fn encode(cascade: &Cascade) -> Vec<u8> {
    let header = [SIGNATURE.as_slice(), &VERSION.to_le_bytes()].concat();
    let mut bytes = postcard::to_extend(cascade, header).expect("a vector takes any cascade");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Cascade, ModelError> {
    let after_signature = bytes.strip_prefix(SIGNATURE).ok_or(ModelError::NotAModel)?;
    if bytes.len() > Model::MAX_BYTES {
        return Err(ModelError::TooLarge);
    }
    let (version, rest) = after_signature.split_first_chunk().ok_or(ModelError::Damaged)?;
    let (body, checksum) = rest.split_last_chunk::<4>().ok_or(ModelError::Damaged)?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() != *checksum {
        return Err(ModelError::Damaged);
    }
    match u32::from_le_bytes(*version) {
        VERSION => match postcard::take_from_bytes(body) {
            Ok((cascade, [])) => Ok(cascade),
            _ => Err(ModelError::Damaged),
        },
        other => Err(ModelError::UnknownVersion(other)),
    }
}
