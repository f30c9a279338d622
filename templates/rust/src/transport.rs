//! The interface for a transport of the user's own.

use crate::{BoxError, ChannelSink};

/// A way of your own to reach a server: anything that carries whole JSON-RPC messages in both directions.
///
/// Connect to it with [`Endpoint::custom`](crate::Endpoint::custom). The client does the rest, in either era.
pub trait Transport: Send + Sync + 'static {
    /// The sending half of a connection.
    type Channel: Channel;

    /// Opens a channel. It is called again after one has ended, when a call or a subscription needs it.
    fn open(&self, sink: ChannelSink) -> impl Future<Output = Result<Self::Channel, BoxError>> + Send;
}

/// The sending half of a [`Transport`]'s connection.
pub trait Channel: Send + 'static {
    /// Sends one message. An error ends the channel.
    fn send(&mut self, message: String) -> impl Future<Output = Result<(), BoxError>> + Send;

    /// Says goodbye, if dropping the channel is not enough.
    fn close(&mut self) -> impl Future<Output = ()> + Send {
        async {}
    }
}
