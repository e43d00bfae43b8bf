//! Labelled sets, laid out as the labelling tools write them.

mod formats;
mod layouts;
mod mutations;
mod placement;
mod set;
