//! Runs the client over a `Transport`: WebSocket, or one of the user's.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use crate::carrier::{Carrier, Outgoing, ReplyStream, Sent};
use crate::errors::{Failure, cause_of};
use crate::generated::decisions::RetryLoss;
use crate::generated::messages;
use crate::link::Link;
use crate::rpc::Rpc;
use crate::workers::{OnDrop, Workers};
use crate::{CancellationToken, Channel, Error, Result, Transport, lock};

/// The way to the writer of the channel that is open.
type Outbox = Arc<Mutex<Option<UnboundedSender<String>>>>;

/// Where a [`Channel`] delivers. Once that channel has ended, it ignores everything.
#[derive(Clone)]
pub struct ChannelSink {
    rpc: Weak<Rpc>,
    outbox: Outbox,
    ended: CancellationToken,
}

impl ChannelSink {
    /// Hands over one message from the server. It never blocks.
    pub fn message(&self, text: &str) {
        let Some(rpc) = self.rpc.upgrade().filter(|_| !self.ended.is_cancelled()) else { return };
        let limit = rpc.settings.max_message_bytes;
        if text.len() > limit {
            return self.lose(messages::message_too_large(limit).into());
        }
        // Text that is no message does no harm to what comes after it.
        _ = rpc.receive(text, None, None);
    }

    /// Says that the channel has ended. Calls in flight are then lost.
    pub fn closed(&self, cause: impl std::fmt::Display) {
        self.lose(Failure::lost(RetryLoss::Broken, messages::channel_closed(cause)));
    }

    /// The lock keeps a new channel from opening before the old one's requests have failed.
    pub(crate) fn lose(&self, failure: Failure) {
        let mut outbox = lock(&self.outbox);
        if let Some(rpc) = self.rpc.upgrade().filter(|_| !self.ended.is_cancelled()) {
            self.ended.cancel();
            *outbox = None;
            rpc.disconnect(failure);
        }
    }
}

pub(crate) struct ChannelCarrier<T> {
    transport: T,
    outbox: Outbox,
    workers: Workers,
    /// Counts the channels that have not been closed.
    writers: TaskTracker,
}

impl<T: Transport> ChannelCarrier<T> {
    pub fn new(transport: T, workers: Workers) -> Self {
        Self { transport, outbox: Outbox::default(), workers, writers: TaskTracker::new() }
    }

    async fn connect(&self, rpc: &Arc<Rpc>) -> Result<()> {
        let (sender, queued) = unbounded_channel();
        match &mut *lock(&self.outbox) {
            Some(_) => return Ok(()),
            empty => *empty = Some(sender),
        }
        let sink =
            ChannelSink { rpc: Arc::downgrade(rpc), outbox: self.outbox.clone(), ended: CancellationToken::new() };
        let unopened = OnDrop::new(|| sink.closed(messages::before_sending()));
        let limit = rpc.settings.timeout;
        let opened = timeout(limit, self.transport.open(sink.clone())).await;
        let opened =
            opened.map_err(|_| messages::idle_timeout(messages::connecting(), limit.as_millis(), "timeout"))?;
        let channel = opened.map_err(|error| match error.downcast::<Error>() {
            Ok(ours) => *ours,
            Err(theirs) => messages::cannot_open(cause_of(&*theirs)),
        })?;
        unopened.disarm();
        self.workers.spawn(self.writers.track_future(write(channel, queued, sink, rpc.settings.close_timeout)));
        Ok(())
    }

    fn enqueue(&self, message: Outgoing<'_>) -> bool {
        let text = String::from_utf8(message.text).expect("JSON is written as UTF-8");
        lock(&self.outbox).as_ref().is_some_and(|outbox| outbox.send(text).is_ok())
    }
}

async fn write(mut channel: impl Channel, mut queued: UnboundedReceiver<String>, sink: ChannelSink, limit: Duration) {
    let sending = async {
        while let Some(text) = queued.recv().await {
            if let Err(error) = channel.send(text).await {
                return sink.closed(cause_of(&*error));
            }
        }
    };
    sink.ended.run_until_cancelled(sending).await;
    _ = timeout(limit, channel.close()).await;
}

impl<T: Transport> Carrier for ChannelCarrier<T> {
    fn is_http(&self) -> bool {
        false
    }

    fn open<'a>(&'a self, rpc: &'a Arc<Rpc>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.connect(rpc))
    }

    fn request(&self, rpc: &Arc<Rpc>, _id: i64, message: Outgoing<'_>) -> Result<Option<ReplyStream>> {
        if !self.enqueue(message) {
            rpc.disconnect(Failure::lost(RetryLoss::Unsent, messages::channel_closed(messages::before_sending())));
        }
        Ok(None)
    }

    fn post(&self, _rpc: &Arc<Rpc>, message: Outgoing<'_>) -> Sent {
        self.enqueue(message);
        Box::pin(async {})
    }

    fn close<'a>(&'a self, rpc: &'a Arc<Rpc>, _link: Option<Arc<Link>>) -> BoxFuture<'a, ()> {
        Box::pin(async {
            // The writer sends what is queued, and then closes the channel.
            *lock(&self.outbox) = None;
            self.writers.close();
            _ = timeout(rpc.settings.close_timeout / 4 * 3, self.writers.wait()).await;
            self.workers.end().await;
        })
    }
}
