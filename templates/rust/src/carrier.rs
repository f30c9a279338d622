//! What the client needs from a way of reaching a server.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use crate::Result;
use crate::errors::Failure;
use crate::framing::EventPosition;
use crate::link::Link;
use crate::rpc::Rpc;

pub(crate) struct Outgoing<'a> {
    pub text: Vec<u8>,
    pub link: &'a Arc<Link>,
    /// Absent in a response.
    pub method: Option<&'a str>,
    /// What the name header mirrors.
    pub name: Option<&'a str>,
    pub headers: &'a [(String, String)],
    /// The headers that mirror a tool's arguments, not yet encoded.
    pub mirrored: &'a [(String, String)],
    /// The link gets the session id of the reply.
    pub opens_session: bool,
}

impl<'a> Outgoing<'a> {
    /// A notification or a response.
    pub fn aside(text: Vec<u8>, link: &'a Arc<Link>, method: Option<&'a str>) -> Self {
        Self { text, link, method, name: None, headers: &[], mirrored: &[], opens_session: false }
    }
}

/// Reads the reply to one request, on a transport that has one for each. Dropping it closes the reply.
pub(crate) type ReplyStream = BoxFuture<'static, ()>;

/// Ends once a message has gone or has failed to. The message goes whether or not this is awaited.
pub(crate) type Sent = BoxFuture<'static, ()>;

/// Stdio, HTTP or a channel. It delivers what it reads to the `Rpc` that it is given.
pub(crate) trait Carrier: Send + Sync {
    fn is_http(&self) -> bool;

    /// Makes the transport ready to send: starts the child process or opens the channel, if there is none.
    fn open<'a>(&'a self, _rpc: &'a Arc<Rpc>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { Ok(()) })
    }

    fn request(&self, rpc: &Arc<Rpc>, id: i64, message: Outgoing<'_>) -> Result<Option<ReplyStream>>;

    /// Takes back a reply whose response has come.
    fn release(&self, _stream: ReplyStream) {}

    /// Sends a notification or a response.
    fn post(&self, rpc: &Arc<Rpc>, message: Outgoing<'_>) -> Sent;

    /// Reads the stream for messages that belong to no request, if the transport needs one, until it ends.
    fn listen<'a>(
        &'a self,
        _rpc: &'a Arc<Rpc>,
        _link: &'a Link,
        _position: &'a mut EventPosition,
        on_open: &'a (dyn Fn() + Sync),
    ) -> BoxFuture<'a, Failure> {
        on_open();
        Box::pin(std::future::pending())
    }

    /// Switches to the HTTP+SSE transport. Returns false if it cannot, or had done so before.
    fn fall_back<'a>(&'a self, _rpc: &'a Arc<Rpc>) -> BoxFuture<'a, Result<bool>> {
        Box::pin(async { Ok(false) })
    }

    fn close<'a>(&'a self, rpc: &'a Arc<Rpc>, link: Option<Arc<Link>>) -> BoxFuture<'a, ()>;

    /// Ends at once whatever would outlive this process.
    fn kill(&self) {}
}
