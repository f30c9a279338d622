//! What the client needs from a way of reaching a server.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use crate::Result;
use crate::generated::options::Settings;
use crate::link::Link;
use crate::rpc::Rpc;

/// Where a server is. A string or a command converts into one.
#[derive(Clone)]
#[non_exhaustive]
pub enum Endpoint {
    /// The URL of a Streamable HTTP server.
    #[cfg(feature = "http")]
    Url(String),
    /// A command that speaks on stdio.
    #[cfg(feature = "stdio")]
    Command(crate::Command),
}

impl Endpoint {
    pub(crate) fn into_transport(self, settings: &Arc<Settings>) -> Result<Box<dyn Transport>> {
        Ok(match self {
            #[cfg(feature = "http")]
            Self::Url(url) => Box::new(crate::http::HttpTransport::new(&url, settings)?),
            #[cfg(feature = "stdio")]
            Self::Command(command) => Box::new(crate::stdio::StdioTransport::new(command, settings)),
        })
    }
}

#[cfg(feature = "http")]
impl<T: AsRef<str>> From<T> for Endpoint {
    fn from(url: T) -> Self {
        Self::Url(url.as_ref().to_owned())
    }
}

#[cfg(feature = "stdio")]
impl From<crate::Command> for Endpoint {
    fn from(command: crate::Command) -> Self {
        Self::Command(command)
    }
}

pub(crate) struct Outgoing<'a> {
    pub text: Vec<u8>,
    pub link: &'a Arc<Link>,
    /// Absent in a response.
    pub method: Option<&'static str>,
    /// What the name header mirrors.
    pub name: Option<&'a str>,
    pub headers: &'a [(String, String)],
    /// The link gets the session id of the reply.
    pub opens_session: bool,
}

impl<'a> Outgoing<'a> {
    /// A notification or a response.
    pub fn aside(text: Vec<u8>, link: &'a Arc<Link>, method: Option<&'static str>) -> Self {
        Self { text, link, method, name: None, headers: &[], opens_session: false }
    }
}

/// Reads the reply to one request, on a transport that has one for each. Dropping it closes the reply.
pub(crate) type ReplyStream = BoxFuture<'static, ()>;

/// Ends once a message has gone or has failed to. The message goes whether or not this is awaited.
pub(crate) type Sent = BoxFuture<'static, ()>;

/// A transport delivers what it reads to the `Rpc` that it is given.
pub(crate) trait Transport: Send + Sync {
    fn is_http(&self) -> bool;

    /// Makes the transport ready to send: starts the child process if none is running.
    fn open<'a>(&'a self, _rpc: &'a Arc<Rpc>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { Ok(()) })
    }

    fn request(&self, rpc: &Arc<Rpc>, id: i64, message: Outgoing<'_>) -> Result<Option<ReplyStream>>;

    /// Takes back a reply whose response has come.
    fn release(&self, _stream: ReplyStream) {}

    /// Sends a notification or a response.
    fn post(&self, rpc: &Arc<Rpc>, message: Outgoing<'_>) -> Sent;

    /// Opens the stream for messages that belong to no request, if the transport needs one.
    fn listen<'a>(&'a self, _rpc: &'a Arc<Rpc>, _link: &'a Link) -> BoxFuture<'a, ()> {
        Box::pin(async {})
    }

    fn close<'a>(&'a self, rpc: &'a Arc<Rpc>, link: Option<Arc<Link>>) -> BoxFuture<'a, ()>;

    /// Ends at once whatever would outlive this process.
    fn kill(&self) {}
}
