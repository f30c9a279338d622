//! The one error type, and how a lost request differs from a failed one.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::ErrorKind;
use crate::generated::decisions::RetryLoss;
use crate::types::{CallToolResult, Json, RpcError};

/// The outcome of anything that a client does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any error of yours, from a handler, a transport or an HTTP client.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Every failure of the client. [`kind`](Self::kind) says which, and the message names the cause.
#[derive(Clone)]
pub struct Error(Box<Parts>);

#[derive(Clone)]
struct Parts {
    kind: ErrorKind,
    message: String,
    rpc: Option<RpcError>,
    http: Option<HttpDetails>,
    task_id: Option<String>,
    result: Option<CallToolResult>,
}

/// The HTTP reply behind a failure, without any secret.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HttpDetails {
    /// The status code.
    pub status: u16,
    /// The headers, with their names in lower case.
    pub headers: BTreeMap<String, String>,
    /// The start of the body.
    pub body: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Parts { kind, message, rpc: None, http: None, task_id: None, result: None }))
    }

    /// Why the call failed.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The JSON-RPC error code. [`rpc_code`](crate::rpc_code) has those that the protocol defines.
    pub fn code(&self) -> Option<i64> {
        self.0.rpc.as_ref().map(|rpc| rpc.code)
    }

    /// The JSON-RPC error data.
    pub fn data(&self) -> Option<&Json> {
        self.0.rpc.as_ref()?.data.as_ref()
    }

    /// The HTTP reply, if it is what failed.
    pub fn http(&self) -> Option<&HttpDetails> {
        self.0.http.as_ref()
    }

    /// The task that was being waited for. It may still be running.
    pub fn task_id(&self) -> Option<&str> {
        self.0.task_id.as_deref()
    }

    /// The tool's result, if its output schema is the cause.
    pub fn result(&self) -> Option<&CallToolResult> {
        self.0.result.as_ref()
    }

    pub(crate) fn with_task(mut self, task_id: Option<String>) -> Self {
        self.0.task_id = task_id;
        self
    }

    pub(crate) fn with_result(mut self, result: CallToolResult) -> Self {
        self.0.result = Some(result);
        self
    }

    pub(crate) fn with_rpc(mut self, rpc: impl Into<Option<RpcError>>) -> Self {
        self.0.rpc = rpc.into();
        self
    }

    pub(crate) fn with_http(mut self, http: Option<HttpDetails>) -> Self {
        self.0.http = http;
        self
    }

    pub(crate) fn with_details_of(mut self, cause: Error) -> Self {
        self.0.rpc = cause.0.rpc;
        self.with_http(cause.0.http)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { kind, message, rpc, http, task_id, result } = &*self.0;
        let mut shown = formatter.debug_struct("Error");
        shown.field("kind", kind).field("message", message).field("rpc", rpc).field("http", http);
        shown.field("task_id", task_id).field("result", result).finish()
    }
}

impl std::error::Error for Error {}

/// How a request went wrong.
#[derive(Clone)]
pub(crate) struct Failure {
    pub error: Error,
    /// Set if it ended without a response. The retry table then decides what the caller sees.
    pub loss: Option<RetryLoss>,
    pub retry_after: Option<Duration>,
}

impl Failure {
    pub fn lost(loss: RetryLoss, error: Error) -> Self {
        Self { error, loss: Some(loss), retry_after: None }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, loss: None, retry_after: None }
    }
}

/// The innermost error of a chain, since the outer ones say little more than that a request failed.
pub(crate) fn cause_of(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause_of)
}
