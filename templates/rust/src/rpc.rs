//! JSON-RPC over one transport: sends requests, and waits for what `routing` finds for them.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::json;
use tokio::time::sleep;

use crate::callbacks::{Backlog, Callbacks};
use crate::carrier::{Carrier, Outgoing, ReplyStream, Sent};
use crate::errors::Failure;
use crate::generated::constants::notifications;
use crate::generated::decisions::{CancelAction, CancelFacts, decide_cancel};
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::inbound::Inbound;
use crate::input::Input;
use crate::link::Link;
use crate::params::Params;
use crate::result::decode;
use crate::runtime::Runtime;
use crate::types::{CancelledNotificationParams, Progress, RpcError, SubscriptionFilter};
use crate::workers::Workers;
use crate::{CallOptions, Error, HttpDetails, Result, lock, secrets};

/// One sending of one request.
pub(crate) struct Attempt<'a> {
    pub link: &'a Arc<Link>,
    pub method: &'a str,
    pub params: &'a Params,
    pub timeout: Duration,
    /// The option to name if the timeout passes.
    pub timeout_option: &'static str,
    pub options: &'a CallOptions<'a>,
    pub role: Role<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Plain,
    Handshake(Handshake),
    /// The function gets what the server grants. From then on, the request has no timeout.
    Listen(&'a (dyn Fn(SubscriptionFilter) + Sync)),
}

/// The two requests that open a connection.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Handshake {
    Probe,
    Initialize,
}

pub(crate) struct Rpc {
    pub settings: Arc<Settings>,
    pub callbacks: Callbacks,
    pub carrier: Box<dyn Carrier>,
    pub input: Input,
    pub inbound: Inbound,
    /// The client's background work, which stops when it closes.
    pub workers: Workers,
    /// Hears of notifications and of lost connections.
    pub runtime: Weak<Runtime>,
    pub state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub waiters: BTreeMap<i64, Waiter>,
    pub probe_id: Option<i64>,
    /// The link of the latest handshake, on which the server's own requests are answered.
    pub latest_link: Option<Arc<Link>>,
    /// The link that calls use. Without one, the next call connects.
    ready_link: Option<Arc<Link>>,
    last_id: i64,
    closed: bool,
}

/// What has come for a request, until its caller takes it.
#[derive(Default)]
pub(crate) struct Waiter {
    pub progress: Backlog<Progress>,
    pub listens: bool,
    pub granted: Option<Box<SubscriptionFilter>>,
    pub outcome: Option<Outcome>,
    pub waker: Option<Waker>,
}

/// How a request ended. Results and errors are raw.
pub(crate) enum Outcome {
    Result(String),
    Error(String, Option<Box<HttpDetails>>),
    Failed(Failure),
}

enum Event {
    /// A report, or a warning about those that were dropped.
    Progress(Result<Progress, String>),
    Acknowledged(Box<SubscriptionFilter>),
    End(Outcome),
}

impl Rpc {
    pub fn new(carrier: Box<dyn Carrier>, settings: Arc<Settings>, input: Input, runtime: Weak<Runtime>) -> Arc<Self> {
        let (callbacks, inbound, workers) = (Callbacks::new(settings.clone()), Inbound::default(), Workers::new());
        Arc::new(Self { callbacks, settings, carrier, input, inbound, workers, runtime, state: Mutex::default() })
    }

    /// Returns the raw result. Dropping the future tells the server that it is no longer wanted.
    pub async fn request(self: &Arc<Self>, attempt: Attempt<'_>) -> Result<String, Failure> {
        let Attempt { method, timeout, options, role, .. } = attempt;
        let mut pending = self.register(&attempt)?;
        pending.stream = self.carrier.request(self, pending.id, attempt.outgoing(pending.id)?)?;
        pending.is_out = true;

        let mut timer = pin!(sleep(timeout));
        let mut is_acknowledged = false;
        loop {
            let event = tokio::select! {
                biased;
                event = poll_fn(|context| pending.poll(context)) => event,
                () = &mut timer, if !is_acknowledged => {
                    let expired = || messages::idle_timeout(method, timeout.as_millis(), attempt.timeout_option);
                    timer.set(sleep(self.inbound.time_left(timeout).ok_or_else(expired)?));
                    continue;
                }
            };
            match (event, &options.on_progress) {
                (Event::End(Outcome::Result(raw)), _) => return Ok(raw),
                (Event::End(Outcome::Failed(failure)), _) => return Err(failure),
                (Event::End(Outcome::Error(raw, http)), _) => {
                    return Err(self.rpc_error(&attempt, &raw).with_http(http.map(|http| *http)).into());
                }
                (Event::Acknowledged(granted), _) => {
                    if let (Role::Listen(on_acknowledged), false) = (role, is_acknowledged) {
                        is_acknowledged = true;
                        on_acknowledged(*granted);
                    }
                }
                (Event::Progress(Ok(report)), Some(callback)) => callback.call(report).await,
                (Event::Progress(Err(warning)), Some(_)) => self.callbacks.warn(warning),
                (Event::Progress(_), None) => {}
            }
            timer.set(sleep(timeout));
        }
    }

    /// Sends a request whose response is ignored.
    pub fn post(self: &Arc<Self>, attempt: &Attempt<'_>) -> Result<()> {
        let id = lock(&self.state).next_id();
        drop(self.carrier.post(self, attempt.outgoing(id)?));
        Ok(())
    }

    pub fn notify(
        self: &Arc<Self>,
        link: &Arc<Link>,
        method: &str,
        params: Option<serde_json::Value>,
        headers: &[(String, String)],
    ) -> Sent {
        let mut message = json!({ "jsonrpc": "2.0", "method": method });
        if let Some(params) = params {
            message["params"] = params;
        }
        let text = message.to_string().into_bytes();
        self.carrier.post(self, Outgoing { headers, ..Outgoing::aside(text, link, Some(method)) })
    }

    /// Servers quote the credential that they refuse.
    pub fn without_secrets(&self, text: &str, options: &CallOptions<'_>) -> String {
        let sent = self.settings.headers.iter().chain(options.headers.iter().map(|(name, value)| (name, value)));
        secrets::redact(text, sent.map(|(name, value)| (name.as_str(), value.as_str())))
    }

    fn rpc_error(&self, Attempt { method, options, .. }: &Attempt<'_>, raw: &str) -> Error {
        match decode::<RpcError>(method, &self.without_secrets(raw, options)) {
            Ok(error) => messages::rpc_failed(method, error.code, &error.message).with_rpc(error),
            Err(malformed) => malformed,
        }
    }

    pub fn is_waiting(&self, id: i64) -> bool {
        lock(&self.state).waiters.get(&id).is_some_and(|waiter| waiter.outcome.is_none())
    }

    pub fn ready_link(&self) -> Option<Arc<Link>> {
        lock(&self.state).ready_link.clone()
    }

    pub fn set_ready_link(&self, link: Arc<Link>) -> Result<()> {
        let mut state = lock(&self.state);
        if state.closed {
            return Err(messages::client_closed());
        }
        state.ready_link = Some(link);
        Ok(())
    }

    /// Gives up a link that the server no longer knows, unless another call has replaced it already.
    pub fn forget_link(&self, link: &Arc<Link>, cause: &Error) {
        let forgotten = lock(&self.state).ready_link.take_if(|ready| Arc::ptr_eq(ready, link));
        self.report_loss(forgotten.as_ref(), cause);
    }

    fn report_loss(&self, link: Option<&Arc<Link>>, cause: &Error) {
        if let (Some(_), Some(runtime)) = (link, self.runtime.upgrade()) {
            runtime.on_disconnected(cause);
        }
    }

    /// Ends a request, unless it has ended already.
    pub fn settle(&self, id: i64, outcome: Outcome) {
        self.update(id, |waiter| waiter.outcome = Some(outcome));
    }

    /// Changes a request that is still out, and wakes its caller.
    pub fn update(&self, id: i64, change: impl FnOnce(&mut Waiter)) {
        let mut state = lock(&self.state);
        let Some(waiter) = state.waiters.get_mut(&id).filter(|waiter| waiter.outcome.is_none()) else { return };
        change(waiter);
        let waker = waiter.waker.take();
        drop(state);
        if let Some(waker) = waker {
            waker.wake();
        }
    }

    /// Fails every request. The next one needs a new connection.
    pub fn disconnect(&self, failure: Failure) -> Option<Arc<Link>> {
        let mut state = lock(&self.state);
        let link = state.ready_link.take();
        let ids: Vec<i64> = state.waiters.keys().copied().collect();
        drop(state);
        self.inbound.cancel(|_| true);
        for id in ids {
            self.settle(id, Outcome::Failed(failure.clone()));
        }
        self.report_loss(link.as_ref(), &failure.error);
        link
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.state).closed
    }

    /// Fails every request, later ones too. Returns the link that was in use.
    pub fn close(&self) -> Option<Arc<Link>> {
        lock(&self.state).closed = true;
        self.disconnect(messages::client_closed().into())
    }

    fn register<'a>(self: &'a Arc<Self>, attempt: &Attempt<'a>) -> Result<Pending<'a>> {
        let Attempt { link, role, options, .. } = *attempt;
        let mut state = lock(&self.state);
        if state.closed {
            return Err(messages::client_closed());
        }
        let id = state.next_id();
        state.waiters.insert(id, Waiter { listens: matches!(role, Role::Listen(_)), ..Waiter::default() });
        let is_handshake = matches!(role, Role::Handshake(_));
        if is_handshake {
            state.latest_link = Some(link.clone());
        }
        if let Role::Handshake(Handshake::Probe) = role {
            state.probe_id = Some(id);
        }
        Ok(Pending { rpc: self, link, headers: &options.headers, id, is_handshake, is_out: false, stream: None })
    }
}

impl State {
    fn next_id(&mut self) -> i64 {
        self.last_id += 1;
        self.last_id
    }
}

impl<'a> Attempt<'a> {
    fn outgoing(&self, id: i64) -> Result<Outgoing<'a>> {
        let Self { link, method, params, options, role, .. } = *self;
        Ok(Outgoing {
            text: link.request(id, method, params, options)?,
            link,
            method: Some(method),
            name: params.name.as_deref(),
            headers: &options.headers,
            mirrored: &params.mirrored,
            opens_session: matches!(role, Role::Handshake(Handshake::Initialize)),
        })
    }
}

/// The caller's hold on a request.
struct Pending<'a> {
    rpc: &'a Arc<Rpc>,
    link: &'a Arc<Link>,
    headers: &'a [(String, String)],
    id: i64,
    is_handshake: bool,
    is_out: bool,
    stream: Option<ReplyStream>,
}

impl Pending<'_> {
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<Event> {
        if self.stream.is_some() {
            // The reply is read in this very task, which need not be woken for it.
            if let Some(event) = self.take_event(None) {
                return Poll::Ready(event);
            }
            self.stream.take_if(|stream| stream.poll_unpin(context).is_ready());
        }
        self.take_event(Some(context.waker())).map_or(Poll::Pending, Poll::Ready)
    }

    fn take_event(&self, waker: Option<&Waker>) -> Option<Event> {
        let mut state = lock(&self.rpc.state);
        let waiter = state.waiters.get_mut(&self.id)?;
        if let Some(report) = waiter.progress.pop() {
            return Some(Event::Progress(report));
        }
        if let Some(granted) = waiter.granted.take() {
            return Some(Event::Acknowledged(granted));
        }
        if waiter.outcome.is_none() {
            waiter.waker = waker.cloned();
            return None;
        }
        state.waiters.remove(&self.id)?.outcome.map(Event::End)
    }

    fn cancel(&self) {
        let (modern, http) = (self.link.modern, self.rpc.carrier.is_http());
        match decide_cancel(CancelFacts { modern, http, handshake: self.is_handshake }) {
            CancelAction::DropStream => {}
            CancelAction::NotifyAndDropStream => {
                let request_id = Some(json!(self.id).into());
                let params = CancelledNotificationParams { request_id, ..Default::default() };
                drop(self.rpc.notify(self.link, notifications::CANCELLED, Some(json!(params)), self.headers));
            }
        }
        // Once the stream is dropped, the server can no longer withdraw what it asked there.
        self.rpc.inbound.cancel(|question| question.owner == Some(self.id));
    }
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.rpc.state);
        state.probe_id.take_if(|id| *id == self.id);
        let has_ended = state.waiters.remove(&self.id).is_none_or(|waiter| waiter.outcome.is_some());
        drop(state);
        match self.stream.take() {
            Some(stream) if has_ended => self.rpc.carrier.release(stream),
            _ if self.is_out && !has_ended => self.cancel(),
            _ => {}
        }
    }
}
