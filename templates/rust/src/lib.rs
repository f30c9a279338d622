#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(all(feature = "stdio", feature = "http")), allow(dead_code, reason = "the transports share code"))]

#[cfg(not(any(feature = "stdio", feature = "http")))]
compile_error!("enable the feature `stdio`, `http` or both");

#[macro_use]
mod macros;

mod call;
mod callbacks;
#[cfg(feature = "stdio")]
mod child;
mod client;
mod era;
mod errors;
#[cfg(feature = "http")]
mod exchange;
mod framing;
mod generated;
#[cfg(feature = "http")]
mod headers;
#[cfg(feature = "http")]
mod http;
mod inbound;
mod json;
mod link;
mod operation;
mod paging;
mod params;
mod read;
#[cfg(feature = "http")]
mod reply;
mod result;
mod rpc;
mod session;
#[cfg(feature = "stdio")]
mod stdio;
#[cfg(test)]
mod tests;
mod transport;
mod uri_template;

pub use call::{Call, CallOptions};
pub use callbacks::CallbackOutput;
#[cfg(feature = "stdio")]
pub use child::Command;
pub use client::{Client, ClientBuilder};
pub use errors::{Error, HttpDetails, Result};
pub use generated::constants::rpc_code;
pub use generated::error_kind::ErrorKind;
pub use generated::types;
pub use paging::Items;
pub use tokio_util::sync::CancellationToken;
pub use transport::Endpoint;
pub use uri_template::{TemplateValue, expand_template};

/// A panic in a user's callback leaves nothing of ours half done, so poisoning is ignored.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
