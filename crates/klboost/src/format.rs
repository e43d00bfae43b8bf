//! The model file: a signature, a version, the content in postcard's encoding, and a CRC-32 of all
//! that. `docs/model-format.md` gives the layout.

use serde::{Serialize, de::DeserializeOwned};

use crate::Model;

const VERSION: u32 = 1;

/// Why some bytes are not a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The signature is missing.
    #[error("not a klboost model")]
    NotAModel,
    /// The file holds the other kind of model, which is given.
    #[error("{}", match .0 {
        ModelKind::Detector => "this is a detector, for images; a table needs a model made by fit",
        ModelKind::Table => "this is a model for tables; images need a detector made by train",
    })]
    OtherKind(ModelKind),
    /// There are more than [`Model::MAX_BYTES`].
    #[error("a model may take at most {} MiB", Model::MAX_BYTES >> 20)]
    TooLarge,
    /// The checksum or the length is wrong.
    #[error("the model is damaged: it was cut short or altered")]
    Damaged,
    /// The file is whole, but of a format version that this release does not know.
    #[error("the model has format version {0}, and this klboost reads version {VERSION}")]
    UnknownVersion(u32),
    /// The model breaks the rule given.
    #[error("the model is invalid: {0}")]
    Invalid(&'static str),
}

/// What a model file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelKind {
    /// A [`Model`].
    Detector,
    /// A classifier of the rows of a table, which the crate `klboost-learn` fits and runs.
    Table,
}

impl ModelKind {
    /// The kind of model that `bytes` start as.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        [Self::Detector, Self::Table].into_iter().find(|kind| bytes.starts_with(kind.signature()))
    }

    /// As in PNG, the high first byte and the line ends show a transfer in text mode.
    fn signature(self) -> &'static [u8; 8] {
        match self {
            Self::Detector => b"\x89KLB\r\n\x1a\n",
            Self::Table => b"\x89KLT\r\n\x1a\n",
        }
    }

    /// The file of this kind that holds `content`.
    #[doc(hidden)]
    pub fn encode(self, content: &impl Serialize) -> Vec<u8> {
        let header = [self.signature().as_slice(), &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(content, header).expect("a vector takes any model");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The content of a file of this kind, which is yet to be checked.
    #[doc(hidden)]
    pub fn decode<Content: DeserializeOwned>(self, bytes: &[u8]) -> Result<Content, ModelError> {
        let wrong_kind = || Self::of(bytes).map_or(ModelError::NotAModel, ModelError::OtherKind);
        let after_signature = bytes.strip_prefix(self.signature()).ok_or_else(wrong_kind)?;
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
                Ok((content, [])) => Ok(content),
                _ => Err(ModelError::Damaged),
            },
            other => Err(ModelError::UnknownVersion(other)),
        }
    }
}
