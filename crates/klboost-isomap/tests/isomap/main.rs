//! The library against closed forms and plain references.

mod embedding;
mod shapes;
mod thinning;
