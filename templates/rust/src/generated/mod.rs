//! What the generator writes from the spec.

pub(crate) mod constants;
pub(crate) mod decisions;
pub(crate) mod error_kind;
pub(crate) mod messages;
mod methods;
pub(crate) mod operations;
pub(crate) mod options;
pub mod types;
