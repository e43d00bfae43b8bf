//! The parts that a set is divided into, and the names that people give them.

use std::fmt;
use std::path::Path;

/// One part of a labelled set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Split {
    /// To learn from. A set that is not divided has only this.
    #[default]
    Training,
    /// To set thresholds on.
    Validation,
    /// To measure on, and nothing else.
    Test,
}

impl Split {
    /// From the first to be used to the last.
    pub const ALL: [Self; 3] = [Self::Training, Self::Validation, Self::Test];

    /// The split that a word of `name` stands for, as in `valid` or `instances_val2017`.
    pub(super) fn named(name: &str) -> Option<Self> {
        name.to_lowercase().split(|c: char| !c.is_alphabetic()).find_map(|word| match word {
            "train" | "training" => Some(Self::Training),
            "val" | "valid" | "validation" => Some(Self::Validation),
            "test" | "testing" => Some(Self::Test),
            _ => None,
        })
    }

    /// The split that the innermost such part of `path` names, below `root`.
    pub(super) fn below(root: &Path, path: &Path) -> Self {
        let mut parts = path.strip_prefix(root).into_iter().flatten().rev();
        parts.find_map(|part| Self::named(&part.to_string_lossy())).unwrap_or_default()
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Training => "training",
            Self::Validation => "validation",
            Self::Test => "test",
        })
    }
}
