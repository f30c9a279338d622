//! One call and its settings.

use std::collections::BTreeMap;
use std::future::pending;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;

use crate::callbacks::Callback;
use crate::generated::messages;
use crate::operation::Operation;
use crate::params::Params;
use crate::read::Wire;
use crate::runtime::Runtime;
use crate::types::{Json, Progress};
use crate::{CancellationToken, Error, Result};

/// The settings of a call, for when several calls share them. A [`Call`] has the same methods itself.
#[derive(Clone, Default)]
#[must_use]
pub struct CallOptions<'a> {
    pub(crate) timeout: Option<Duration>,
    pub(crate) deadline: Option<Duration>,
    pub(crate) cancel: Option<CancellationToken>,
    pub(crate) on_progress: Option<Callback<'a, Progress>>,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) meta: BTreeMap<String, Json>,
    pub(crate) refresh: bool,
}

impl<'a> CallOptions<'a> {
    call_settings!('a);

    fn options_mut(&mut self) -> &mut Self {
        self
    }

    /// Does the work of a call, unless the caller cancels or the deadline passes first.
    pub(crate) async fn guard<T>(&self, method: &str, work: Pin<&mut impl Future<Output = Result<T>>>) -> Result<T> {
        tokio::select! {
            biased;
            error = self.interruption(method) => Err(error),
            outcome = work => outcome,
        }
    }

    /// A request on behalf of a call has its headers and timeout, but not its progress or metadata.
    pub(crate) fn follow_up(&self) -> CallOptions<'static> {
        CallOptions { timeout: self.timeout, headers: self.headers.clone(), ..CallOptions::default() }
    }

    /// Ends with the error to report, once the caller cancels or the deadline passes.
    async fn interruption(&self, method: &str) -> Error {
        let cancelled = async {
            match &self.cancel {
                Some(token) => token.cancelled().await,
                None => pending().await,
            }
        };
        let expired = async {
            match self.deadline {
                Some(Duration::ZERO) => {}
                Some(deadline) => tokio::time::sleep(deadline).await,
                None => pending().await,
            }
        };
        tokio::select! {
            biased;
            () = cancelled => messages::call_cancelled(method),
            () = expired => messages::deadline_passed(method),
        }
    }
}

/// A request that is sent when it is awaited. Dropping it after that cancels it, and the server is told.
#[must_use = "a call does nothing until it is awaited"]
pub struct Call<'a, T> {
    options: CallOptions<'a>,
    start: Box<dyn FnOnce(CallOptions<'a>) -> BoxFuture<'a, Result<T>> + Send + 'a>,
}

impl<'a, T: 'a> Call<'a, T> {
    pub(crate) fn new<F>(start: impl FnOnce(CallOptions<'a>) -> F + Send + 'a) -> Self
    where
        F: Future<Output = Result<T>> + Send + 'a,
    {
        Self { options: CallOptions::default(), start: Box::new(|options| Box::pin(start(options))) }
    }

    pub(crate) fn of<R: Wire + Send>(
        runtime: &'a Arc<Runtime>,
        operation: &'static Operation<R>,
        params: Params,
        convert: fn(R) -> T,
    ) -> Self {
        Self::new(move |options| async move { runtime.invoke(operation, &params, &options).await.map(convert) })
    }

    call_settings!('a);

    /// Replaces all the settings of the call.
    pub fn options(self, options: CallOptions<'a>) -> Self {
        Self { options, ..self }
    }

    fn options_mut(&mut self) -> &mut CallOptions<'a> {
        &mut self.options
    }
}

impl<'a, T> IntoFuture for Call<'a, T> {
    type Output = Result<T>;
    type IntoFuture = BoxFuture<'a, Result<T>>;

    fn into_future(self) -> Self::IntoFuture {
        (self.start)(self.options)
    }
}
