//! Puts the parts of a client together, and sends each call and each notice to those that it concerns.

use std::pin::pin;
use std::sync::Arc;

use crate::cache::Cache;
use crate::generated::constants::notifications;
use crate::generated::options::Settings;
use crate::input::Input;
use crate::json::text_member;
use crate::operation::{List, Operation};
use crate::paging::Collector;
use crate::params::Params;
use crate::read::Wire;
use crate::result::{read_result, unexpected_type};
use crate::rounds::Answer;
use crate::rpc::Rpc;
use crate::session::Session;
use crate::subscriptions::Subscriptions;
use crate::tasks::Watches;
use crate::tool_index::ToolIndex;
use crate::{CallOptions, Endpoint, Error, Result};

pub(crate) struct Runtime {
    pub session: Arc<Session>,
    pub index: ToolIndex,
    pub watches: Watches,
    pub subscriptions: Subscriptions,
    cache: Cache,
}

impl Runtime {
    pub fn new(settings: Settings, endpoint: Endpoint) -> Result<Arc<Self>> {
        let settings = Arc::new(settings);
        let (input, carrier) = (Input::new(settings.clone())?, endpoint.into_carrier(&settings)?);
        Ok(Arc::new_cyclic(|runtime| Self {
            cache: Cache::new(settings.max_cache_bytes),
            session: Session::new(Rpc::new(carrier, settings, input, runtime.clone())),
            index: ToolIndex::default(),
            watches: Watches::default(),
            subscriptions: Subscriptions::default(),
        }))
    }

    pub async fn invoke<R: Wire>(
        &self,
        operation: &Operation<R>,
        params: &Params,
        options: &CallOptions<'_>,
    ) -> Result<R> {
        // A page that a change notice overtakes goes to a scope that is no longer used.
        let learner = operation.tools.map(|tools| (tools, self.index.scope(options)));
        let mut result = options.guard(operation.route.method, pin!(self.fetch(operation, params, options))).await?;
        if let Some((tools, scope)) = learner {
            scope.learn(&self.session, tools(&mut result));
        }
        Ok(result)
    }

    /// A whole list. It is empty if the server does not have it.
    pub async fn collect<Page: Wire + Send, T: Send>(
        self: &Arc<Self>,
        list: List<Page, T>,
        options: CallOptions<'_>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        Collector { runtime: self, options }.fill(&mut items, list).await?;
        Ok(items)
    }

    async fn fetch<R: Wire>(&self, operation: &Operation<R>, params: &Params, options: &CallOptions<'_>) -> Result<R> {
        let (session, method) = (&self.session, operation.route.method);
        let caching = operation.caching.as_ref().filter(|caching| (caching.is_on)(session.settings()));
        let key = caching.map(|caching| self.cache.key(method, caching, params, options)).transpose()?;
        if let Some(raw) = key.as_ref().and_then(|key| self.cache.get(key, options.refresh)) {
            return read_result(operation, &raw, &session.rpc.callbacks);
        }
        let outcome = session.converse(operation, &operation.route, params, options).await;
        // The cursor may have come from a cached page that no longer holds.
        if outcome.is_err() && params.get("cursor").is_some() {
            self.cache.clear(|cached, _| cached == method);
        }
        let Answer { result, raw, had_rounds } = outcome?;
        let result = result.ok_or_else(|| unexpected_type(method, &raw))?;
        if let Some(key) = key {
            self.cache.put(key, &raw, had_rounds);
        }
        Ok(result)
    }

    /// Runs before the user's callback for the notification is queued.
    pub fn on_notification(self: &Arc<Self>, method: &str, params: &str) {
        self.forget(method);
        match method {
            notifications::RESOURCES_CHANGED => self.on_resources_changed(),
            notifications::TASK_CHANGED | notifications::LEGACY_TASK_CHANGED => {
                self.watches.wake(&text_member(params, "taskId").unwrap_or_default());
            }
            _ => {}
        }
    }

    pub fn on_disconnected(self: &Arc<Self>, cause: &Error) {
        self.forget_all();
        self.on_link_lost(cause);
    }

    /// Drops what a notification of this method puts out of date.
    pub fn forget(&self, method: &str) {
        self.cache.clear(|_, cleared_by| cleared_by.contains(&method));
        if method == notifications::TOOLS_CHANGED {
            self.index.clear();
        }
    }

    pub fn forget_all(&self) {
        self.cache.clear(|_, _| true);
        self.index.clear();
    }
}
