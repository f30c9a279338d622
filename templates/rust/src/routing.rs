//! Routes what the server sends: responses to their requests, and the rest to callbacks or an answer.

use std::sync::Arc;

use serde_json::json;
use serde_json::value::RawValue;

use crate::errors::Failure;
use crate::generated::constants::{SUBSCRIPTION_ID_KEY, notifications, server_requests};
use crate::generated::decisions::{
    InboundAction, InboundFacts, RetryLoss, ServerRequestAction, ServerRequestFacts, decide_inbound,
    decide_server_request,
};
use crate::generated::messages;
use crate::json::{each_member, member_at};
use crate::rpc::{Outcome, Rpc};
use crate::types::{CancelledNotificationParams, Progress, SubscriptionsAcknowledgedNotificationParams};
use crate::{HttpDetails, lock, read};

/// The members of a message, undecoded. One that is null is absent.
#[derive(Default)]
struct Envelope<'a> {
    id: Option<&'a str>,
    method: Option<String>,
    params: Option<&'a str>,
    result: Option<&'a str>,
    error: Option<&'a str>,
}

impl<'a> Envelope<'a> {
    fn scan(text: &'a str) -> serde_json::Result<Self> {
        let mut envelope = Self::default();
        each_member(text, |key, value| match key {
            "id" => envelope.id = Some(value.get()),
            "method" => envelope.method = read::parse(value.get()).ok(),
            "params" => envelope.params = Some(value.get()),
            "result" => envelope.result = Some(value.get()),
            "error" => envelope.error = Some(value.get()),
            _ => {}
        })?;
        Ok(envelope)
    }
}

impl Rpc {
    /// Takes a message or a batch, and fails if it is neither. `owner` is the request in whose reply it came.
    pub fn receive(
        self: &Arc<Self>,
        text: &str,
        owner: Option<i64>,
        http: Option<&HttpDetails>,
    ) -> serde_json::Result<()> {
        if text.trim_ascii_start().starts_with('[') {
            let batch: Vec<&RawValue> = serde_json::from_str(text)?;
            for message in batch.iter().filter_map(|item| Envelope::scan(item.get()).ok()) {
                self.route(message, owner, http);
            }
        } else {
            self.route(Envelope::scan(text)?, owner, http);
        }
        Ok(())
    }

    fn route(self: &Arc<Self>, message: Envelope<'_>, owner: Option<i64>, http: Option<&HttpDetails>) {
        let id = message.id.and_then(|id| read::parse::<i64>(id).ok());
        let state = lock(&self.state);
        let owner = owner.or(state.probe_id);
        let is_pending = id.and_then(|id| state.waiters.get(&id)).is_some_and(|waiter| waiter.outcome.is_none());
        drop(state);

        let action = decide_inbound(InboundFacts {
            has_method: message.method.is_some(),
            has_id: message.id.is_some(),
            is_pending,
            is_error: message.error.is_some(),
            has_owner: owner.is_some(),
        });
        let method = message.method.as_deref().unwrap_or_default();
        let params = message.params.unwrap_or("{}");
        match action {
            InboundAction::Response => self.on_response(id, &message, http),
            InboundAction::ErrorForOwner => self.on_response(owner, &message, http),
            InboundAction::Notification => self.on_notification(method, params, owner),
            InboundAction::Request => self.on_request(message.id.unwrap_or_default(), method, params, owner),
            InboundAction::Ignore => {}
        }
    }

    fn on_response(&self, id: Option<i64>, response: &Envelope<'_>, http: Option<&HttpDetails>) {
        let Some(id) = id else { return };
        let outcome = match response.error {
            Some(error) => Outcome::Error(error.to_owned(), http.cloned().map(Box::new)),
            None => Outcome::Result(response.result.unwrap_or("null").to_owned()),
        };
        self.settle(id, outcome);
    }

    fn on_notification(&self, method: &str, params: &str, owner: Option<i64>) {
        let handled = match method {
            notifications::PROGRESS => read::parse(params).map(|report| self.on_progress(report)),
            notifications::SUBSCRIPTIONS_ACKNOWLEDGED => self.on_acknowledged(params, owner),
            notifications::CANCELLED => read::parse(params).map(|notice| self.on_cancelled(notice)),
            _ => {
                if let Some(runtime) = self.runtime.upgrade() {
                    runtime.on_notification(method, params);
                }
                let Some(job) = self.settings.bind_notification(method, params) else { return };
                job.map(|job| self.callbacks.push(job))
            }
        };
        if let Err(error) = handled {
            self.callbacks.warn(messages::notification_ignored(method, error));
        }
    }

    fn on_acknowledged(&self, params: &str, owner: Option<i64>) -> serde_json::Result<()> {
        let granted = read::parse::<SubscriptionsAcknowledgedNotificationParams>(params)?.notifications;
        let named = member_at(params, &["_meta", SUBSCRIPTION_ID_KEY]);
        if let Some(id) = named.map_or(owner, |id| read::parse(id).ok()) {
            self.update(id, |waiter| waiter.granted = Some(Box::new(granted)));
        }
        Ok(())
    }

    /// A modern server cancels only listen requests, and a legacy one only its own.
    fn on_cancelled(&self, notice: CancelledNotificationParams) {
        let Some(id) = notice.request_id else { return };
        let listens = |id: &i64| lock(&self.state).waiters.get(id).is_some_and(|waiter| waiter.listens);
        match read::parse(id.text()).ok().filter(listens) {
            Some(id) => self.settle(id, Outcome::Failed(Failure::lost(RetryLoss::Broken, messages::listener_ended()))),
            None => self.inbound.cancel(|question| question.id == id.text()),
        }
    }

    fn on_progress(&self, report: Progress) {
        if let Ok(id) = read::parse(report.progress_token.text()) {
            self.update(id, |waiter| waiter.progress.push(report, self.settings.max_queued_callbacks));
        }
    }

    fn on_request(self: &Arc<Self>, id: &str, method: &str, params: &str, owner: Option<i64>) {
        let state = lock(&self.state);
        let Some(link) = state.latest_link.clone() else { return };
        // While the probe is out, the server may still turn out to be legacy.
        let modern = link.modern && state.probe_id.is_none();
        drop(state);

        match decide_server_request(ServerRequestFacts { modern, is_ping: method == server_requests::PING }) {
            ServerRequestAction::Ignore => {}
            ServerRequestAction::Pong => self.respond(&link, id, "result", json!({}).into()),
            ServerRequestAction::Answer => self.answer(link, id, method, params, owner),
        }
    }
}
