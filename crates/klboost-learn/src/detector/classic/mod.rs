//! The papers' own detectors: Liu and Shum's of 2003, and the Viola-Jones cascade that it is
//! compared with. Both are stages on a patch of about 20 x 20 pixels, and run on the same scanner
//! as the default detector. `docs/klboosting-paper.md` lists where they depart from the papers.
//!
//! [`Trainer`] learns a whole detector from labelled images. [`learn_stage`] learns one classifier
//! from plain patches:
//!
//! ```
//! use klboost_learn::detector::classic::{Goal, Learner, Patches, learn_stage, score};
//!
//! // Patches of 4 x 4 pixels that get brighter downwards, and ones that get darker.
//! let ramp = |slope: i32| (0..16).map(move |at| (128 + slope * (at - 8)) as u8);
//! let rising = Patches::new(4, 4, (1..12).flat_map(ramp).collect()).unwrap();
//! let falling = Patches::new(4, 4, (-12..-1).flat_map(ramp).collect()).unwrap();
//! let stage = learn_stage(Learner::AdaBoost, &rising, &falling, Goal::features(3), 0);
//! assert!(score(&stage, &rising).iter().all(|&score| score >= stage.threshold));
//! assert!(score(&stage, &falling).iter().all(|&score| score < stage.threshold));
//! ```

mod adaboost;
mod haar;
mod kl_stage;
mod kla;
mod patches;
mod planes;
mod positives;
mod stage;
mod trainer;
mod wavelets;

pub use kl_stage::BINNING;
pub use kla::Kla;
pub use patches::Patches;
pub use stage::{Goal, Learner, learn_stage, score};
pub use trainer::Trainer;
