//! Routes what the server sends: responses to their requests, and the rest to callbacks or an answer.

use std::sync::Arc;

use serde_json::json;
use serde_json::value::RawValue;

use crate::generated::constants::notifications;
use crate::generated::decisions::{
    InboundAction, InboundFacts, ServerRequestAction, ServerRequestFacts, decide_inbound, decide_server_request,
};
use crate::generated::{messages, operations};
use crate::json::{each_member, remove_line_breaks};
use crate::rpc::Rpc;
use crate::transport::Outgoing;
use crate::types::{Progress, RpcError};
use crate::{Error, HttpDetails, lock, read, rpc_code};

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
        match action {
            InboundAction::Response => self.on_response(id, &message, http),
            InboundAction::ErrorForOwner => self.on_response(owner, &message, http),
            InboundAction::Notification => self.on_notification(method, message.params.unwrap_or("{}")),
            InboundAction::Request => self.on_request(message.id.unwrap_or_default(), method),
            InboundAction::Ignore => {}
        }
    }

    fn on_response(&self, id: Option<i64>, response: &Envelope<'_>, http: Option<&HttpDetails>) {
        let Some(id) = id else { return };
        self.settle(id, |method| match response.error {
            Some(error) => Err(rpc_error(method, error).with_http(http.cloned()).into()),
            None => Ok(response.result.unwrap_or("null").to_owned()),
        });
    }

    fn on_notification(&self, method: &str, params: &str) {
        let handled = if method == notifications::PROGRESS {
            read::parse(params).map(|report| self.on_progress(report))
        } else {
            let Some(job) = self.settings.bind_notification(method, params) else { return };
            job.map(|job| self.callbacks.push(job))
        };
        if let Err(error) = handled {
            self.callbacks.warn(messages::notification_ignored(method, error));
        }
    }

    fn on_progress(&self, report: Progress) {
        if let Ok(id) = read::parse(report.progress_token.text()) {
            self.update(id, |waiter| waiter.progress.push(report, self.settings.max_queued_callbacks));
        }
    }

    fn on_request(self: &Arc<Self>, id: &str, method: &str) {
        let state = lock(&self.state);
        let Some(link) = state.latest_link.clone() else { return };
        // While the probe is out, the server may still turn out to be legacy.
        let modern = link.modern && state.probe_id.is_none();
        drop(state);

        let is_ping = method == operations::PING.method;
        let (key, value) = match decide_server_request(ServerRequestFacts { modern, is_ping }) {
            ServerRequestAction::Ignore => return,
            ServerRequestAction::Pong => ("result", json!({})),
            ServerRequestAction::Refuse => {
                ("error", json!(RpcError::new(rpc_code::METHOD_NOT_FOUND, messages::no_handler(method))))
            }
        };
        let mut text = format!(r#"{{"jsonrpc":"2.0","id":{id},"{key}":{value}}}"#).into_bytes();
        remove_line_breaks(&mut text);
        drop(self.transport.post(self, Outgoing::aside(text, &link, None)));
    }
}

fn rpc_error(method: &str, raw: &str) -> Error {
    match read::parse::<RpcError>(raw) {
        Ok(error) => messages::rpc_failed(method, error.code, &error.message).with_rpc(error),
        Err(cause) => messages::malformed(method, cause),
    }
}
