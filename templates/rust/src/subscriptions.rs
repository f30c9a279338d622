//! Keeps the server's subscriptions in step with what the user wants, in the background, across any drop.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use crate::callbacks::describe;
use crate::errors::Failure;
use crate::generated::constants::MIN_POLL_INTERVAL;
use crate::generated::decisions::{ListenerAction, ListenerEnd, ListenerFacts, decide_listener};
use crate::generated::options::Settings;
use crate::generated::{messages, operations};
use crate::link::Link;
use crate::listeners::{Listener, Refusals, end_of, is_empty};
use crate::runtime::Runtime;
use crate::types::{Resource, SubscriptionFilter};
use crate::workers::OnDrop;
use crate::{CallOptions, CancellationToken, Error, Result, lock};

/// Which resources a client subscribes to by itself.
#[derive(Clone)]
pub enum ResourceSubscriptions {
    /// Only those that you [`subscribe`](crate::Client::subscribe) to.
    None,
    /// Every resource in the server's list, as it changes.
    All,
    /// These URIs.
    Uris(Vec<String>),
    /// The resources in the server's list that a function picks, as it changes. See [`select`](Self::select).
    Selected(Arc<dyn Fn(&Resource) -> bool + Send + Sync>),
}

impl ResourceSubscriptions {
    /// The resources for which `selector` returns true.
    pub fn select(selector: impl Fn(&Resource) -> bool + Send + Sync + 'static) -> Self {
        Self::Selected(Arc::new(selector))
    }

    fn follows_list(&self) -> bool {
        matches!(self, Self::All | Self::Selected(_))
    }

    fn fixed(&self) -> &[String] {
        if let Self::Uris(uris) = self { uris } else { &[] }
    }
}

/// One round of bringing the server in step with what is wanted.
#[derive(Default)]
struct Pass {
    waiters: Vec<oneshot::Sender<Result<Arc<Refusals>>>>,
    /// The URIs whose refusal a caller will hear of, so that no warning is needed.
    claimed: BTreeSet<String>,
}

#[derive(Clone)]
struct Outage {
    cause: String,
    delay: Duration,
}

#[derive(Default)]
struct State {
    owners: BTreeMap<String, usize>,
    /// The URIs that the policy picked from the list, and whether that has not changed since.
    picked: Vec<String>,
    is_picked: bool,
    /// The running pass holds the listener itself.
    listener: Option<Listener>,
    link_lost: Option<CancellationToken>,
    next: Option<Pass>,
    is_running: bool,
    warned: BTreeSet<String>,
    outage: Option<Outage>,
    failures: u32,
    up_since: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Subscriptions(Mutex<State>);

impl Runtime {
    /// Gives the first subscriptions a while to be confirmed.
    pub async fn start_subscriptions(self: &Arc<Self>) {
        if self.is_wanted(&self.state()) {
            let pass = self.join_pass(&mut self.state(), None);
            _ = timeout(self.session.settings().background_wait, pass).await;
        }
    }

    pub async fn subscribe(self: &Arc<Self>, uri: &str) -> Result<()> {
        let pass = {
            let mut state = self.state();
            *state.owners.entry(uri.to_owned()).or_default() += 1;
            self.join_pass(&mut state, Some(uri))
        };
        let failed = OnDrop::new(|| drop(self.release(uri)));
        if let Some(refusal) = self.session.while_open(pass).await?.map_err(|_| messages::client_closed())??.get(uri) {
            return Err(refusal.clone());
        }
        failed.disarm();
        Ok(())
    }

    /// The URI is no longer wanted, whether or not the server hears of it.
    pub async fn unsubscribe(self: &Arc<Self>, uri: &str) -> Result<()> {
        if let Some(pass) = self.release(uri) {
            _ = self.session.while_open(pass).await;
        }
        Ok(())
    }

    fn release(self: &Arc<Self>, uri: &str) -> Option<oneshot::Receiver<Result<Arc<Refusals>>>> {
        let mut state = self.state();
        let count = state.owners.get_mut(uri)?;
        *count -= 1;
        if *count > 0 {
            return None;
        }
        state.owners.remove(uri);
        Some(self.join_pass(&mut state, None))
    }

    pub fn on_resources_changed(self: &Arc<Self>) {
        if self.session.settings().resource_subscriptions.follows_list() {
            let mut state = self.state();
            state.is_picked = false;
            self.schedule(&mut state);
        }
    }

    /// A call has opened a new connection, which has no subscriptions.
    pub fn on_connected(self: &Arc<Self>) {
        let mut state = self.state();
        if state.link_lost.is_some() && self.is_wanted(&state) {
            self.schedule(&mut state);
        }
    }

    pub fn on_link_lost(self: &Arc<Self>, cause: &Error) {
        let Some(link_lost) = self.state().link_lost.clone() else { return };
        link_lost.cancel();
        // Handlers and logs alone are no reason to start a server again.
        if self.wants_changes(&self.state()) {
            self.on_listener_end(ListenerEnd::Lost, cause, None);
        }
    }

    pub fn on_listener_end(self: &Arc<Self>, end: ListenerEnd, cause: &Error, retry: Option<Duration>) {
        let mut state = self.state();
        match decide_listener(ListenerFacts { end }) {
            ListenerAction::GiveUp if self.wants_changes(&state) => return self.warn_unwatched(cause),
            ListenerAction::Reconnect if self.is_wanted(&state) && !self.session.rpc.is_closed() => {}
            _ => return,
        }
        let Settings { reconnect_delay, max_reconnect_delay, .. } = *self.session.settings();
        // A server that accepts and then drops at once must not be asked ever faster.
        if state.outage.is_none() && state.up_since.is_none_or(|since| since.elapsed() > max_reconnect_delay) {
            state.failures = 0;
        }
        let ceiling = reconnect_delay.saturating_mul(2_u32.saturating_pow(state.failures)).min(max_reconnect_delay);
        state.failures += 1;
        let delay = retry.map_or(ceiling.mul_f64((1.0 + fastrand::f64()) / 2.0), |told| told.max(MIN_POLL_INTERVAL));
        let cause = state.outage.take().map_or_else(|| cause.to_string(), |outage| outage.cause);
        state.outage = Some(Outage { cause, delay });
        self.schedule(&mut state);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.subscriptions.0)
    }

    fn wants_changes(&self, state: &State) -> bool {
        !is_empty(&self.filter(state))
    }

    fn is_wanted(&self, state: &State) -> bool {
        let needs_stream = self.session.settings().wants_notifications() || self.session.rpc.input.answers_anything();
        self.wants_changes(state) || (needs_stream && !self.session.is_modern())
    }

    fn filter(&self, state: &State) -> SubscriptionFilter {
        let (mut filter, policy) =
            (self.session.settings().list_filter(), &self.session.settings().resource_subscriptions);
        let uris: BTreeSet<_> = state.owners.keys().chain(&state.picked).chain(policy.fixed()).collect();
        filter.resource_subscriptions = (!uris.is_empty()).then(|| uris.into_iter().cloned().collect());
        if policy.follows_list() {
            filter.resources_list_changed = Some(true);
        }
        filter
    }

    /// Passes run one at a time. Whatever changes before the next one starts shares it.
    fn schedule<'a>(self: &Arc<Self>, state: &'a mut State) -> &'a mut Pass {
        if !std::mem::replace(&mut state.is_running, true) {
            self.session.rpc.workers.spawn(self.clone().run_passes());
        }
        state.next.get_or_insert_default()
    }

    fn join_pass(self: &Arc<Self>, state: &mut State, claim: Option<&str>) -> oneshot::Receiver<Result<Arc<Refusals>>> {
        let ((waiter, outcome), pass) = (oneshot::channel(), self.schedule(state));
        pass.waiters.push(waiter);
        pass.claimed.extend(claim.map(str::to_owned));
        outcome
    }

    /// The wait before the next pass, if there is one to run.
    fn next_delay(&self) -> Option<Duration> {
        let mut state = self.state();
        state.is_running = state.next.is_some();
        state.is_running.then(|| state.outage.as_ref().map_or(Duration::ZERO, |outage| outage.delay))
    }

    async fn run_passes(self: Arc<Self>) {
        while let Some(delay) = self.next_delay() {
            if !delay.is_zero() {
                sleep(delay).await;
            }
            let Pass { waiters, claimed } = self.state().next.take().unwrap_or_default();
            let outcome = match self.session.link().await {
                Ok(link) => self.run_pass(link, &claimed).await.map_err(|failure| (end_of(&failure), failure.error)),
                Err(error) => Err((ListenerEnd::Unreachable, error)),
            };
            if let Err((end, error)) = &outcome
                && (*end != ListenerEnd::Refused || claimed.is_empty())
            {
                self.on_listener_end(*end, error, None);
            }
            let outcome = outcome.map(Arc::new).map_err(|(_, error)| error);
            for waiter in waiters {
                _ = waiter.send(outcome.clone());
            }
        }
    }

    async fn run_pass(self: &Arc<Self>, link: Arc<Link>, claimed: &BTreeSet<String>) -> Result<Refusals, Failure> {
        let (mut listener, failures, is_picked) = {
            let mut state = self.state();
            let fits = |old: &Listener| Arc::ptr_eq(&old.link, &link) && !old.link_lost.is_cancelled();
            let listener = state.listener.take().filter(fits).unwrap_or_else(|| Listener::new(link));
            state.link_lost = Some(listener.link_lost.clone());
            let failures = state.outage.is_some().then_some(state.failures);
            (listener, failures, std::mem::replace(&mut state.is_picked, true))
        };
        if !is_picked {
            let picked = self.pick().await;
            self.state().picked = picked;
        }
        let filter = self.filter(&self.state());
        let outcome = listener.update(self, filter).await;

        let mut state = self.state();
        state.listener = Some(listener);
        let refusals = outcome?;
        let warned = std::mem::replace(&mut state.warned, refusals.keys().cloned().collect());
        for (_, error) in refusals.iter().filter(|(name, _)| !claimed.contains(*name) && !warned.contains(*name)) {
            self.warn_unwatched(error);
        }
        // Another failure since the pass began means that the outage goes on.
        if failures == Some(state.failures)
            && let Some(outage) = state.outage.take()
        {
            state.up_since = Some(Instant::now());
            drop(state);
            self.on_back(outage.cause);
        }
        Ok(refusals)
    }

    async fn pick(self: &Arc<Self>) -> Vec<String> {
        let policy = &self.session.settings().resource_subscriptions;
        if !policy.follows_list() {
            return Vec::new();
        }
        // The next change of the list, or the next reconnect, tries again.
        let listed = self.collect(operations::list_resources_pages(), CallOptions::default()).await;
        let mut resources = listed.inspect_err(|error| self.warn_unwatched(error)).unwrap_or_default();
        if let ResourceSubscriptions::Selected(selector) = policy
            && let Err(panic) = catch_unwind(AssertUnwindSafe(|| resources.retain(|resource| selector(resource))))
        {
            self.warn_unwatched(describe(&*panic));
            return Vec::new();
        }
        resources.into_iter().map(|resource| resource.uri).collect()
    }

    /// Changes may have been missed, so nothing that was cached still holds.
    fn on_back(self: &Arc<Self>, cause: String) {
        self.forget_all();
        self.on_resources_changed();
        if let Some(callback) = &self.session.settings().on_reconnect {
            self.session.rpc.callbacks.push(callback.bind(cause));
        }
    }

    fn warn_unwatched(&self, cause: impl std::fmt::Display) {
        if !self.session.rpc.is_closed() {
            self.session.warn(messages::listener_refused(cause));
        }
    }
}
