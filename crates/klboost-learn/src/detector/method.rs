//! The kinds of detector that can be trained.

use std::{fmt, str::FromStr};

use super::classic::Learner;

/// A kind of detector. All are [`klboost::Model`]s, and run on the same scanner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// KL features on learnt channels, with alignment: by far the fastest and most accurate.
    #[default]
    KlBoost,
    /// The detector of Liu and Shum's paper.
    KlBoost2003,
    /// Viola and Jones's cascade of Haar stumps.
    AdaBoost,
}

/// A name that is not a [`Method`]'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the methods are klboost, klboost-2003 and adaboost")]
pub struct UnknownMethod;

impl Method {
    /// What learns the stages, if this is one of the papers' cascades.
    pub fn learner(self) -> Option<Learner> {
        match self {
            Self::KlBoost => None,
            Self::KlBoost2003 => Some(Learner::KlBoost),
            Self::AdaBoost => Some(Learner::AdaBoost),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::KlBoost => "klboost",
            Self::KlBoost2003 => "klboost-2003",
            Self::AdaBoost => "adaboost",
        })
    }
}

impl FromStr for Method {
    type Err = UnknownMethod;

    fn from_str(name: &str) -> Result<Self, UnknownMethod> {
        let all = [Self::KlBoost, Self::KlBoost2003, Self::AdaBoost];
        all.into_iter().find(|method| method.to_string() == name).ok_or(UnknownMethod)
    }
}
