//! Keeps a connection to one endpoint, opens a new one when it is lost, and sends requests again when that is safe.

use std::sync::{Arc, Mutex, OnceLock};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use tokio::runtime::Handle;
use tokio::time::{sleep, timeout};

use crate::errors::Failure;
use crate::generated::constants::notifications;
use crate::generated::decisions::{RetryAction, RetryFacts, RetryLoss, decide_retry};
use crate::generated::options::Settings;
use crate::generated::{messages, operations};
use crate::link::Link;
use crate::operation::{Operation, Route, Timeout};
use crate::params::Params;
use crate::read::Wire;
use crate::result::read_result;
use crate::rpc::{Attempt, Role, Rpc};
use crate::types::{
    Era, LoggingLevel, Root, Server, SetLevelRequestParams, SubscriptionFilter, SubscriptionsListenRequestParams,
};
use crate::{CallOptions, Result, era, lock};

/// Work in a task of its own, so that it goes on when one of those who wait for it is dropped.
type Background<T> = Shared<BoxFuture<'static, T>>;

pub(crate) struct Session {
    pub rpc: Arc<Rpc>,
    runtime: Handle,
    /// What the latest connection learned.
    server: Mutex<Option<Arc<Server>>>,
    log_level: Mutex<Option<LoggingLevel>>,
    opening: Mutex<Option<Background<Result<Arc<Link>>>>>,
    closed: OnceLock<Background<()>>,
}

impl Session {
    pub fn new(rpc: Arc<Rpc>) -> Arc<Self> {
        Arc::new(Self {
            log_level: Mutex::new(rpc.settings.log_level.clone()),
            rpc,
            runtime: Handle::current(),
            server: Mutex::default(),
            opening: Mutex::default(),
            closed: OnceLock::new(),
        })
    }

    pub fn is_modern(&self) -> bool {
        lock(&self.server).as_ref().is_some_and(|server| server.era == Era::Modern)
    }

    pub fn warn(&self, text: String) {
        self.rpc.callbacks.warn(text);
    }

    /// Does work that is no request, and so would not notice by itself that the client closes.
    pub async fn while_open<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.rpc.workers.stop.run_until_cancelled(work).await.ok_or_else(messages::client_closed)
    }

    pub fn settings(&self) -> &Settings {
        &self.rpc.settings
    }

    pub fn server(&self) -> Option<Arc<Server>> {
        lock(&self.server).clone()
    }

    /// The open connection, or a new one. Calls that need one at the same time share the work.
    pub async fn link(self: &Arc<Self>) -> Result<Arc<Link>> {
        let opening = {
            let mut opening = lock(&self.opening);
            if let Some(link) = self.rpc.ready_link() {
                return Ok(link);
            }
            if self.rpc.is_closed() {
                return Err(messages::client_closed());
            }
            opening.get_or_insert_with(|| self.start_opening()).clone()
        };
        opening.await
    }

    /// A request that has no rounds and no cache.
    pub async fn invoke<R: Wire>(
        self: &Arc<Self>,
        operation: &Operation<R>,
        params: &Params,
        options: &CallOptions<'_>,
    ) -> Result<R> {
        read_result(operation, &self.exchange(&operation.route, params, options).await?, &self.rpc.callbacks)
    }

    /// Whether the server announced the operation's capability, or gave no capabilities to judge by.
    pub fn offers<R>(&self, operation: &Operation<R>) -> bool {
        self.server().is_none_or(|server| server.capabilities.as_ref().is_none_or(operation.is_offered))
    }

    pub async fn set_log_level(self: &Arc<Self>, level: LoggingLevel, options: &CallOptions<'_>) -> Result<()> {
        let operation = &operations::SET_LEVEL;
        let link = self.link().await?;
        if link.modern {
            link.set_log_level(level.clone());
        } else {
            self.invoke(operation, &Params::of(&SetLevelRequestParams::new(level.clone())), options).await?;
        }
        *lock(&self.log_level) = Some(level);
        Ok(())
    }

    pub async fn set_roots(&self, roots: Vec<Root>) -> Result<()> {
        if self.rpc.is_closed() {
            return Err(messages::client_closed());
        }
        self.rpc.input.set_roots(roots)?;
        // A modern server asks each time, and so does a new session.
        if let Some(link) = self.rpc.ready_link().filter(|link| !link.modern) {
            self.rpc.notify(&link, notifications::ROOTS_CHANGED, None, &[]).await;
        }
        Ok(())
    }

    pub async fn close(&self) {
        let limit = sleep(self.settings().close_timeout);
        self.start_closing().clone().await;
        self.rpc.callbacks.close(limit).await;
    }

    /// Closes without waiting. The runtime may never run again, so a child process cannot be given time.
    pub fn abandon(&self) {
        if self.closed.get().is_none() {
            self.rpc.carrier.kill();
            self.start_closing();
        }
    }

    fn start_closing(&self) -> &Background<()> {
        self.closed.get_or_init(|| {
            let link = self.rpc.close();
            self.rpc.workers.stop.cancel();
            let rpc = self.rpc.clone();
            let closing = async move {
                // A handler that blocks its thread cannot be stopped.
                let workers = timeout(rpc.settings.close_timeout, rpc.workers.end());
                _ = tokio::join!(rpc.carrier.close(&rpc, link), workers);
            };
            self.runtime.spawn(closing).map(drop).boxed().shared()
        })
    }

    /// Returns the raw result. It sends the request as often as the retry table says.
    pub async fn exchange(
        self: &Arc<Self>,
        route: &Route<'_>,
        params: &Params,
        options: &CallOptions<'_>,
    ) -> Result<String> {
        let mut attempts = 0;
        loop {
            let link = self.link().await?;
            let failure = match self.send(&link, route, params, options).await {
                Ok(raw) => return Ok(raw),
                Err(failure) => failure,
            };
            attempts += 1;
            self.prepare_retry(route.method, route.repeatable, failure, attempts).await?;
        }
    }

    /// Sends once, on this link.
    pub async fn send(
        &self,
        link: &Arc<Link>,
        route: &Route<'_>,
        params: &Params,
        options: &CallOptions<'_>,
    ) -> Result<String, Failure> {
        self.rpc.request(self.attempt(link, route, params, options)?).await.inspect_err(|failure| {
            if failure.loss == Some(RetryLoss::SessionExpired) {
                self.rpc.forget_link(link, &failure.error);
            }
        })
    }

    /// Sends a request whose outcome nobody waits for. Closing lets it go out first.
    pub fn send_and_forget(&self, route: &Route<'_>, params: &Params, options: &CallOptions<'_>) {
        if let Some(link) = self.rpc.ready_link() {
            _ = self.attempt(&link, route, params, options).and_then(|attempt| self.rpc.post(&attempt));
        }
    }

    /// Holds a modern listen request open, and returns why it ended if that was no result.
    pub async fn listen(
        &self,
        link: &Arc<Link>,
        filter: SubscriptionFilter,
        options: &CallOptions<'_>,
        on_acknowledged: &(dyn Fn(SubscriptionFilter) + Sync),
    ) -> Result<(), Failure> {
        let params = Params::of(&SubscriptionsListenRequestParams::new(filter));
        let attempt = self.attempt(link, &operations::LISTEN.route, &params, options)?;
        self.rpc.request(Attempt { role: Role::Listen(on_acknowledged), ..attempt }).await.map(drop)
    }

    fn attempt<'a>(
        &self,
        link: &'a Arc<Link>,
        route: &Route<'a>,
        params: &'a Params,
        options: &'a CallOptions<'a>,
    ) -> Result<Attempt<'a>> {
        let method = if link.modern { route.modern_method } else { route.legacy_method };
        let method = method.ok_or_else(|| messages::not_in_era(route.method, link.era()))?;
        let Timeout(name, configured) = route.timeout;
        let (timeout_option, timeout) = match options.timeout {
            Some(timeout) => ("timeout", timeout),
            None => (name, configured(self.settings())),
        };
        if timeout.is_zero() {
            return Err(messages::bad_option(timeout_option));
        }
        Ok(Attempt { link, method, params, timeout, timeout_option, options, role: Role::Plain })
    }

    /// Returns when the request may be sent again, and fails if it may not.
    async fn prepare_retry(&self, method: &str, repeatable: bool, failure: Failure, attempts: u32) -> Result<()> {
        let Failure { error, loss, retry_after } = failure;
        let Some(loss) = loss else { return Err(error) };
        let Settings { max_attempts, max_retry_after, retry_delay, .. } = *self.settings();
        let can_retry = (attempts as usize) < max_attempts && retry_after.is_none_or(|wait| wait <= max_retry_after);
        match decide_retry(RetryFacts { loss, repeatable, can_retry }) {
            RetryAction::FailUnknown => Err(messages::outcome_unknown(method, &error).with_details_of(error)),
            RetryAction::Report => Err(error),
            RetryAction::ResendNow => Ok(()),
            RetryAction::WaitAndResend => {
                let delay = retry_after.unwrap_or(retry_delay.saturating_mul(2_u32.saturating_pow(attempts - 1)));
                self.while_open(sleep(delay)).await
            }
        }
    }

    fn start_opening(self: &Arc<Self>) -> Background<Result<Arc<Link>>> {
        let session = self.clone();
        let task = self.runtime.spawn(async move {
            let outcome = session.while_open(session.connect()).await.ok();
            *lock(&session.opening) = None;
            outcome
        });
        task.map(|joined| joined.ok().flatten().unwrap_or_else(|| Err(messages::client_closed()))).boxed().shared()
    }

    async fn connect(&self) -> Result<Arc<Link>> {
        let (link, server) = era::connect(&self.rpc, self.server().map(|server| server.era)).await?;
        *lock(&self.server) = Some(Arc::new(server));
        self.restore(&link).await?;
        self.rpc.set_ready_link(link.clone())?;
        if let Some(runtime) = self.rpc.runtime.upgrade() {
            runtime.on_connected();
        }
        Ok(link)
    }

    /// Gives a new connection the state that the user asked for.
    async fn restore(&self, link: &Arc<Link>) -> Result<()> {
        let Some(level) = lock(&self.log_level).clone() else { return Ok(()) };
        if link.modern {
            link.set_log_level(level);
        } else if self.offers(&operations::SET_LEVEL) {
            let (params, options) = (Params::of(&SetLevelRequestParams::new(level)), CallOptions::default());
            match self.send(link, &operations::SET_LEVEL.route, &params, &options).await {
                Ok(_) => {}
                Err(Failure { loss: Some(_), error, .. }) => return Err(error),
                Err(Failure { error, .. }) => self.rpc.callbacks.warn(messages::log_level_refused(error)),
            }
        }
        Ok(())
    }
}
