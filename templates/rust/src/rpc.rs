//! JSON-RPC over one transport: sends requests, and waits for what `inbound` finds for them.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::json;
use tokio::time::sleep;

use crate::callbacks::{Backlog, Callbacks};
use crate::errors::Failure;
use crate::generated::constants::notifications;
use crate::generated::decisions::{CancelAction, CancelFacts, decide_cancel};
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::link::Link;
use crate::params::Params;
use crate::transport::{Outgoing, ReplyStream, Sent, Transport};
use crate::types::{CancelledNotificationParams, Progress};
use crate::{CallOptions, Result, lock};

/// One sending of one request.
pub(crate) struct Attempt<'a> {
    pub link: &'a Arc<Link>,
    pub method: &'static str,
    pub params: &'a Params,
    pub timeout: Duration,
    /// The option to name if the timeout passes.
    pub timeout_option: &'static str,
    pub options: &'a CallOptions<'a>,
    pub handshake: Option<Handshake>,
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
    pub transport: Box<dyn Transport>,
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
pub(crate) struct Waiter {
    pub method: &'static str,
    pub progress: Backlog<Progress>,
    /// The raw result, or the failure.
    pub outcome: Option<Result<String, Failure>>,
    pub waker: Option<Waker>,
}

enum Event {
    /// A report, or a warning about those that were dropped.
    Progress(Result<Progress, String>),
    End(Result<String, Failure>),
}

impl Rpc {
    pub fn new(transport: Box<dyn Transport>, settings: Arc<Settings>) -> Arc<Self> {
        Arc::new(Self { callbacks: Callbacks::new(settings.clone()), settings, transport, state: Mutex::default() })
    }

    /// Returns the raw result. Dropping the future tells the server that it is no longer wanted.
    pub async fn request(self: &Arc<Self>, attempt: Attempt<'_>) -> Result<String, Failure> {
        let Attempt { link, method, params, timeout, options, handshake, .. } = attempt;
        let mut pending = self.register(&attempt)?;
        let text = link.request(pending.id, method, params, options)?;
        let (name, headers) = (params.name.as_deref(), &options.headers[..]);
        let opens_session = handshake == Some(Handshake::Initialize);
        let message = Outgoing { text, link, method: Some(method), name, headers, opens_session };
        pending.stream = self.transport.request(self, pending.id, message)?;
        pending.is_out = true;

        let mut timer = pin!(sleep(timeout));
        loop {
            let event = tokio::select! {
                biased;
                event = poll_fn(|context| pending.poll(context)) => event,
                () = &mut timer => {
                    return Err(messages::idle_timeout(method, timeout.as_millis(), attempt.timeout_option).into());
                }
            };
            match (event, &options.on_progress) {
                (Event::End(outcome), _) => return outcome,
                (Event::Progress(Ok(report)), Some(callback)) => callback.call(report).await,
                (Event::Progress(Err(warning)), Some(_)) => self.callbacks.warn(warning),
                (Event::Progress(_), None) => {}
            }
            timer.set(sleep(timeout));
        }
    }

    pub fn notify(self: &Arc<Self>, link: &Arc<Link>, method: &'static str, params: Option<serde_json::Value>) -> Sent {
        let mut message = json!({ "jsonrpc": "2.0", "method": method });
        if let Some(params) = params {
            message["params"] = params;
        }
        self.transport.post(self, Outgoing::aside(message.to_string().into_bytes(), link, Some(method)))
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

    /// Does nothing if another call has replaced the link already.
    pub fn forget_link(&self, link: &Arc<Link>) {
        lock(&self.state).ready_link.take_if(|ready| Arc::ptr_eq(ready, link));
    }

    /// Ends a request, unless it has ended already. `outcome` is given its method.
    pub fn settle(&self, id: i64, outcome: impl FnOnce(&'static str) -> Result<String, Failure>) {
        self.update(id, |waiter| waiter.outcome = Some(outcome(waiter.method)));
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
        for id in ids {
            self.settle(id, |_| Err(failure.clone()));
        }
        link
    }

    /// Fails every request, later ones too. Returns the link that was in use.
    pub fn close(&self) -> Option<Arc<Link>> {
        lock(&self.state).closed = true;
        self.disconnect(messages::client_closed().into())
    }

    fn register<'a>(self: &'a Arc<Self>, attempt: &Attempt<'a>) -> Result<Pending<'a>> {
        let Attempt { link, method, handshake, .. } = *attempt;
        let mut state = lock(&self.state);
        if state.closed {
            return Err(messages::client_closed());
        }
        state.last_id += 1;
        let id = state.last_id;
        state.waiters.insert(id, Waiter { method, progress: Backlog::default(), outcome: None, waker: None });
        if handshake.is_some() {
            state.latest_link = Some(link.clone());
        }
        if handshake == Some(Handshake::Probe) {
            state.probe_id = Some(id);
        }
        Ok(Pending { rpc: self, link, id, is_handshake: handshake.is_some(), is_out: false, stream: None })
    }
}

/// The caller's hold on a request.
struct Pending<'a> {
    rpc: &'a Arc<Rpc>,
    link: &'a Arc<Link>,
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
        if waiter.outcome.is_none() {
            waiter.waker = waker.cloned();
            return None;
        }
        state.waiters.remove(&self.id)?.outcome.map(Event::End)
    }

    fn cancel(&self) {
        let (modern, http) = (self.link.modern, self.rpc.transport.is_http());
        match decide_cancel(CancelFacts { modern, http, handshake: self.is_handshake }) {
            CancelAction::DropStream => {}
            CancelAction::NotifyAndDropStream => {
                let request_id = Some(json!(self.id).into());
                let params = CancelledNotificationParams { request_id, ..Default::default() };
                drop(self.rpc.notify(self.link, notifications::CANCELLED, Some(json!(params))));
            }
        }
    }
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.rpc.state);
        state.probe_id.take_if(|id| *id == self.id);
        let has_ended = state.waiters.remove(&self.id).is_none_or(|waiter| waiter.outcome.is_some());
        drop(state);
        match self.stream.take() {
            Some(stream) if has_ended => self.rpc.transport.release(stream),
            _ if self.is_out && !has_ended => self.cancel(),
            _ => {}
        }
    }
}
