#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(all(feature = "stdio", feature = "http")), allow(dead_code, reason = "the transports share code"))]

#[macro_use]
mod macros;

mod cache;
mod call;
mod callbacks;
mod carrier;
mod channel;
#[cfg(feature = "stdio")]
mod child;
mod client;
#[cfg(feature = "http")]
mod dial;
mod endpoint;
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
#[cfg(feature = "http")]
mod http_client;
mod inbound;
mod input;
mod json;
mod link;
mod listeners;
mod operation;
mod output;
mod paging;
mod param_headers;
mod params;
mod read;
#[cfg(feature = "http")]
mod reply;
mod result;
#[cfg(feature = "http")]
mod resume;
mod rounds;
mod routing;
mod rpc;
mod runtime;
mod secrets;
mod session;
#[cfg(feature = "http")]
mod sse;
#[cfg(feature = "stdio")]
mod stdio;
mod subscriptions;
mod tasks;
#[cfg(test)]
mod tests;
mod tool_index;
mod tools;
mod transport;
mod uri_template;
#[cfg(feature = "websocket")]
mod websocket;
mod workers;

pub use call::{Call, CallOptions};
pub use callbacks::CallbackOutput;
pub use channel::ChannelSink;
#[cfg(feature = "stdio")]
pub use child::Command;
pub use client::{Client, ClientBuilder};
pub use endpoint::Endpoint;
pub use errors::{BoxError, Error, HttpDetails, Result};
pub use generated::constants::rpc_code;
pub use generated::error_kind::ErrorKind;
pub use generated::types;
pub use paging::Items;
pub use subscriptions::ResourceSubscriptions;
pub use tokio_util::sync::CancellationToken;
pub use transport::{Channel, Transport};
pub use uri_template::{TemplateValue, expand_template};

/// A panic in a user's callback leaves nothing of ours half done, so poisoning is ignored.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
