//! Keeps a connection to one endpoint, opens a new one when it is lost, and sends requests again when that is safe.

use std::sync::{Arc, Mutex, OnceLock};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use tokio::runtime::Handle;
use tokio::time::sleep;

use crate::errors::Failure;
use crate::generated::decisions::{RetryAction, RetryFacts, RetryLoss, decide_retry};
use crate::generated::options::Settings;
use crate::generated::{messages, operations};
use crate::link::Link;
use crate::operation::{Operation, Timeout};
use crate::params::Params;
use crate::read::Wire;
use crate::result::read_result;
use crate::rpc::{Attempt, Rpc};
use crate::types::{LoggingLevel, Server, SetLevelRequestParams};
use crate::{CallOptions, CancellationToken, Endpoint, Result, era, lock};

/// Work in a task of its own, so that it goes on when one of those who wait for it is dropped.
type Background<T> = Shared<BoxFuture<'static, T>>;

pub(crate) struct Session {
    rpc: Arc<Rpc>,
    runtime: Handle,
    /// What the latest connection learned.
    server: Mutex<Option<Arc<Server>>>,
    log_level: Mutex<Option<LoggingLevel>>,
    opening: Mutex<Option<Background<Result<Arc<Link>>>>>,
    closing: CancellationToken,
    closed: OnceLock<Background<()>>,
}

impl Session {
    pub fn new(settings: Settings, endpoint: Endpoint) -> Result<Arc<Self>> {
        let settings = Arc::new(settings);
        Ok(Arc::new(Self {
            log_level: Mutex::new(settings.log_level.clone()),
            rpc: Rpc::new(endpoint.into_transport(&settings)?, settings),
            runtime: Handle::current(),
            server: Mutex::default(),
            opening: Mutex::default(),
            closing: CancellationToken::new(),
            closed: OnceLock::new(),
        }))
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
            if self.closing.is_cancelled() {
                return Err(messages::client_closed());
            }
            opening.get_or_insert_with(|| self.start_opening()).clone()
        };
        opening.await
    }

    pub async fn invoke<R: Wire>(
        self: &Arc<Self>,
        operation: &Operation<R>,
        params: &Params,
        options: &CallOptions<'_>,
    ) -> Result<R> {
        let raw = tokio::select! {
            biased;
            error = options.interruption(operation.method) => return Err(error),
            raw = self.run(operation, params, options) => raw?,
        };
        read_result(operation, &raw, &self.rpc.callbacks)
    }

    /// Whether the server announced the operation's capability, or gave no capabilities to judge by.
    pub fn offers<R>(&self, operation: &Operation<R>) -> bool {
        self.server().is_none_or(|server| server.capabilities.as_ref().is_none_or(operation.is_offered))
    }

    pub async fn set_log_level(self: &Arc<Self>, level: LoggingLevel, options: &CallOptions<'_>) -> Result<()> {
        let operation = &operations::SET_LEVEL;
        let link = tokio::select! {
            biased;
            error = options.interruption(operation.method) => return Err(error),
            link = self.link() => link?,
        };
        if link.modern {
            link.set_log_level(level.clone());
        } else {
            self.invoke(operation, &Params::of(&SetLevelRequestParams::new(level.clone())), options).await?;
        }
        *lock(&self.log_level) = Some(level);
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
            self.rpc.transport.kill();
            self.start_closing();
        }
    }

    fn start_closing(&self) -> &Background<()> {
        self.closed.get_or_init(|| {
            let link = self.rpc.close();
            self.closing.cancel();
            let rpc = self.rpc.clone();
            self.runtime.spawn(async move { rpc.transport.close(&rpc, link).await }).map(drop).boxed().shared()
        })
    }

    async fn run<R>(
        self: &Arc<Self>,
        operation: &Operation<R>,
        params: &Params,
        options: &CallOptions<'_>,
    ) -> Result<String> {
        let mut attempts = 0;
        loop {
            let link = self.link().await?;
            let failure = match self.rpc.request(self.attempt(&link, operation, params, options)?).await {
                Ok(raw) => return Ok(raw),
                Err(failure) => failure,
            };
            if failure.loss == Some(RetryLoss::SessionExpired) {
                self.rpc.forget_link(&link);
            }
            attempts += 1;
            self.prepare_retry(operation.method, operation.repeatable, failure, attempts).await?;
        }
    }

    fn attempt<'a, R>(
        &self,
        link: &'a Arc<Link>,
        operation: &Operation<R>,
        params: &'a Params,
        options: &'a CallOptions<'a>,
    ) -> Result<Attempt<'a>> {
        let method = if link.modern { operation.modern_method } else { operation.legacy_method };
        let method = method.ok_or_else(|| messages::not_in_era(operation.method, link.era()))?;
        let Timeout(name, configured) = operation.timeout;
        let (timeout_option, timeout) = match options.timeout {
            Some(timeout) => ("timeout", timeout),
            None => (name, configured(self.settings())),
        };
        if timeout.is_zero() {
            return Err(messages::bad_option(timeout_option));
        }
        Ok(Attempt { link, method, params, timeout, timeout_option, options, handshake: None })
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
                self.closing.run_until_cancelled(sleep(delay)).await.ok_or_else(messages::client_closed)
            }
        }
    }

    fn start_opening(self: &Arc<Self>) -> Background<Result<Arc<Link>>> {
        let session = self.clone();
        let task = self.runtime.spawn(async move {
            let outcome = session.closing.run_until_cancelled(session.connect()).await;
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
        Ok(link)
    }

    /// Gives a new connection the state that the user asked for.
    async fn restore(&self, link: &Arc<Link>) -> Result<()> {
        if !link.modern && self.settings().wants_notifications() {
            self.rpc.transport.listen(&self.rpc, link).await;
        }
        let Some(level) = lock(&self.log_level).clone() else { return Ok(()) };
        if link.modern {
            link.set_log_level(level);
        } else if self.offers(&operations::SET_LEVEL) {
            let (params, options) = (Params::of(&SetLevelRequestParams::new(level)), CallOptions::default());
            match self.rpc.request(self.attempt(link, &operations::SET_LEVEL, &params, &options)?).await {
                Ok(_) => {}
                Err(Failure { loss: Some(_), error, .. }) => return Err(error),
                Err(Failure { error, .. }) => self.rpc.callbacks.warn(messages::log_level_refused(error)),
            }
        }
        Ok(())
    }
}
