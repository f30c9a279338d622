//! How each era keeps one connection's subscriptions in step with a filter.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use crate::errors::Failure;
use crate::framing::EventPosition;
use crate::generated::constants::STREAM_DRAIN;
use crate::generated::decisions::{ListenerEnd, RetryLoss};
use crate::generated::{messages, operations};
use crate::input::encode;
use crate::json::each_member;
use crate::link::Link;
use crate::operation::Route;
use crate::params::Params;
use crate::runtime::Runtime;
use crate::types::{ResourceRequestParams, SubscriptionFilter};
use crate::{CallOptions, CancellationToken, Error, ErrorKind, lock};

/// Why the server would not report on each URI or list.
pub(crate) type Refusals = BTreeMap<String, Error>;
/// Brings what the server granted, or why the stream did not open.
type Opening = oneshot::Receiver<Result<SubscriptionFilter, Failure>>;

pub(crate) fn end_of(failure: &Failure) -> ListenerEnd {
    match (failure.loss, failure.error.kind()) {
        (Some(_), _) => ListenerEnd::Lost,
        (None, ErrorKind::Timeout) => ListenerEnd::Unreachable,
        (None, _) => ListenerEnd::Refused,
    }
}

pub(crate) fn is_empty(filter: &SubscriptionFilter) -> bool {
    *filter == SubscriptionFilter::default()
}

fn ended() -> Failure {
    Failure::lost(RetryLoss::Broken, messages::listener_ended())
}

/// A stream of notifications, which a task of its own reads until this is dropped.
struct Stream {
    reader: AbortOnDropHandle<Option<()>>,
    status: Arc<Status>,
}

struct Status {
    opener: Mutex<Option<oneshot::Sender<Result<SubscriptionFilter, Failure>>>>,
    failure: OnceLock<Failure>,
    link_lost: CancellationToken,
}

impl Status {
    /// Returns whether anyone was still waiting for the stream to open.
    fn report(&self, outcome: Result<SubscriptionFilter, Failure>) -> bool {
        lock(&self.opener).take().is_some_and(|opener| opener.send(outcome).is_ok())
    }

    fn end(&self, runtime: &Arc<Runtime>, end: ListenerEnd, failure: Failure, retry: Option<Duration>) {
        let failure = self.failure.get_or_init(|| failure);
        if !self.report(Err(failure.clone())) && !self.link_lost.is_cancelled() {
            runtime.on_listener_end(end, &failure.error, retry);
        }
    }
}

pub(crate) struct Listener {
    pub link: Arc<Link>,
    pub link_lost: CancellationToken,
    stream: Option<Stream>,
    /// Modern: what the stream was asked for, and what it was not granted.
    asked: (SubscriptionFilter, Refusals),
    /// Legacy: the URIs that the server has agreed to, and where the GET stream would be resumed.
    subscribed: BTreeSet<String>,
    position: Arc<tokio::sync::Mutex<EventPosition>>,
}

impl Listener {
    pub fn new(link: Arc<Link>) -> Self {
        let (asked, subscribed, position) = Default::default();
        Self { link, link_lost: CancellationToken::new(), stream: None, asked, subscribed, position }
    }

    /// Returns when the server has confirmed the filter. It fails if the whole of it does.
    pub async fn update(&mut self, runtime: &Arc<Runtime>, filter: SubscriptionFilter) -> Result<Refusals, Failure> {
        if self.link.modern {
            self.update_modern(runtime, filter).await
        } else {
            self.update_legacy(runtime, filter).await
        }
    }

    fn start<F>(&self, runtime: &Arc<Runtime>, read: impl FnOnce(Arc<Runtime>, Arc<Status>) -> F) -> (Stream, Opening)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let ((opener, opening), link_lost) = (oneshot::channel(), self.link_lost.clone());
        let status = Arc::new(Status { opener: Mutex::new(Some(opener)), failure: OnceLock::new(), link_lost });
        let (reading, shared) = (read(runtime.clone(), status.clone()), status.clone());
        let reader = runtime.session.rpc.workers.spawn(async move {
            shared.link_lost.run_until_cancelled(reading).await;
            shared.report(Err(ended()));
        });
        (Stream { reader: AbortOnDropHandle::new(reader), status }, opening)
    }

    /// One listen request, which a changed filter replaces.
    async fn update_modern(&mut self, runtime: &Arc<Runtime>, filter: SubscriptionFilter) -> Result<Refusals, Failure> {
        let is_open = self.stream.as_ref().is_some_and(|stream| stream.status.failure.get().is_none());
        if is_open && self.asked.0 == filter {
            return Ok(self.asked.1.clone());
        }
        let (mut stream, mut refusals) = (None, Refusals::new());
        if !is_empty(&filter) {
            let (link, wanted) = (self.link.clone(), filter.clone());
            let (started, opening) = self.start(runtime, |runtime, status| listen(runtime, status, link, wanted));
            refusals = not_granted(&filter, &opening.await.unwrap_or_else(|_| Err(ended()))?);
            stream = Some(started);
        }
        self.asked = (filter, refusals.clone());
        // The old stream goes only now, so that no change falls between the two.
        if let Some(Stream { reader, .. }) = std::mem::replace(&mut self.stream, stream) {
            reader.abort();
            _ = reader.await;
        }
        Ok(refusals)
    }

    /// One subscribe request for each URI, and on HTTP the session's GET stream.
    async fn update_legacy(&mut self, runtime: &Arc<Runtime>, filter: SubscriptionFilter) -> Result<Refusals, Failure> {
        match self.open_side_stream(runtime).await {
            Err(failure) if failure.loss.is_some() || !is_empty(&filter) => return Err(failure),
            _ => {}
        }
        let wanted: BTreeSet<String> = filter.resource_subscriptions.into_iter().flatten().collect();
        for uri in &self.subscribed - &wanted {
            self.subscribed.remove(&uri);
            self.send(runtime, &operations::UNSUBSCRIBE_RESOURCE.route, &uri).await?;
        }
        let mut refusals = Refusals::new();
        for uri in &wanted - &self.subscribed {
            match self.send(runtime, &operations::SUBSCRIBE_RESOURCE.route, &uri).await? {
                Some(refusal) => _ = refusals.insert(uri, refusal),
                None => _ = self.subscribed.insert(uri),
            }
        }
        Ok(refusals)
    }

    /// The server's refusal of the stream stands for the whole session.
    async fn open_side_stream(&mut self, runtime: &Arc<Runtime>) -> Result<(), Failure> {
        match self.stream.as_ref().map(|stream| stream.status.failure.get()) {
            Some(None) => return Ok(()),
            Some(Some(refusal)) if refusal.loss.is_none() => return Err(refusal.clone()),
            _ => {}
        }
        let (link, position, is_first) = (self.link.clone(), self.position.clone(), self.stream.is_none());
        let (stream, opening) = self.start(runtime, |runtime, status| async move {
            read_side_stream(&runtime, &status, &link, &mut *position.lock().await, is_first).await;
        });
        self.stream = Some(stream);
        // What a server sends before the stream is open is lost, but some send no headers until their first event.
        match timeout(STREAM_DRAIN, opening).await {
            Ok(Ok(Err(failure))) => Err(failure),
            _ => Ok(()),
        }
    }

    /// Returns the server's refusal, and fails on anything else.
    async fn send(&self, runtime: &Runtime, route: &Route<'_>, uri: &str) -> Result<Option<Error>, Failure> {
        let params = Params::of(&ResourceRequestParams::new(uri));
        match runtime.session.send(&self.link, route, &params, &CallOptions::default()).await {
            Err(Failure { error, loss: None, .. }) if error.kind() == ErrorKind::Rpc => Ok(Some(error)),
            outcome => outcome.map(|_| None),
        }
    }
}

async fn listen(runtime: Arc<Runtime>, status: Arc<Status>, link: Arc<Link>, filter: SubscriptionFilter) {
    let on_acknowledged = |granted| _ = status.report(Ok(granted));
    match runtime.session.listen(&link, filter, &CallOptions::default(), &on_acknowledged).await {
        Ok(()) => status.end(&runtime, ListenerEnd::Ended, ended(), None),
        Err(failure) => status.end(&runtime, end_of(&failure), failure, None),
    }
}

async fn read_side_stream(
    runtime: &Arc<Runtime>,
    status: &Status,
    link: &Arc<Link>,
    position: &mut EventPosition,
    is_first: bool,
) {
    let (rpc, on_open) = (&runtime.session.rpc, || _ = status.report(Ok(SubscriptionFilter::default())));
    let mut failure = rpc.carrier.listen(rpc, link, position, &on_open).await;
    match failure.loss {
        // A 404 to the first GET is more often a missing route than an ended session.
        Some(RetryLoss::SessionExpired) if is_first => failure.loss = None,
        Some(RetryLoss::SessionExpired) => rpc.forget_link(link, &failure.error),
        _ => {}
    }
    status.end(runtime, end_of(&failure), failure, position.retry);
}

fn not_granted(asked: &SubscriptionFilter, granted: &SubscriptionFilter) -> Refusals {
    let missing = &subjects(asked) - &subjects(granted);
    missing.into_iter().map(|subject| (subject.clone(), messages::not_watched(subject))).collect()
}

/// The URIs of a filter, and the names of its lists.
fn subjects(filter: &SubscriptionFilter) -> BTreeSet<String> {
    let mut subjects: BTreeSet<String> = filter.resource_subscriptions.iter().flatten().cloned().collect();
    _ = each_member(encode(filter).text(), |name, value| subjects.extend((value.get() == "true").then(|| name.into())));
    subjects
}
