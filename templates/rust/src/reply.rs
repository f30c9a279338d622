//! Reads HTTP replies as MCP messages or as failures.

use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use http_body_util::BodyExt;
use hyper::Method;
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderName, RETRY_AFTER};

use crate::HttpDetails;
use crate::errors::Failure;
use crate::exchange::Exchange;
use crate::framing::{EventParser, EventPosition, MESSAGE_EVENT, TooLarge, text_of};
use crate::generated::constants::{
    CREDENTIAL_HEADERS, ENDPOINT_EVENT, ERROR_BODY_BYTES, EVENTS_MEDIA_TYPE, JSON_MEDIA_TYPE,
};
use crate::generated::decisions::{
    HttpReplyAction, HttpReplyFacts, HttpReplyMedia, RetryLoss, classify_http_status, decide_http_reply,
};
use crate::generated::messages;
use crate::headers::{display_url, redact};
use crate::http::SESSION_HEADER;
use crate::http_client::Response;
use crate::json::{member, text_member};
use crate::read;
use crate::rpc::Rpc;

/// What the reader of a stream that belongs to no request is told.
pub(crate) enum Sign<'a> {
    /// The reply is an event stream.
    Open,
    /// An HTTP+SSE server says where to post.
    Endpoint(&'a str),
}

/// Reads a GET stream, and returns why it ended.
pub(crate) async fn read_stream(
    rpc: &Arc<Rpc>,
    mut exchange: Exchange,
    position: &mut EventPosition,
    on_sign: &(dyn Fn(Sign<'_>) + Sync),
) -> Failure {
    let outcome = async {
        let response = exchange.send().await?;
        Reply::new(rpc, &exchange, response, None).read(position, on_sign).await
    };
    outcome.await.err().unwrap_or_else(|| no_response(&exchange))
}

pub(crate) fn no_response(exchange: &Exchange) -> Failure {
    Failure::lost(RetryLoss::Broken, messages::no_response(display_url(&exchange.url)))
}

pub(crate) struct Reply<'a> {
    rpc: &'a Arc<Rpc>,
    exchange: &'a Exchange,
    response: Response,
    /// The request that it answers.
    owner: Option<i64>,
}

impl<'a> Reply<'a> {
    pub fn new(rpc: &'a Arc<Rpc>, exchange: &'a Exchange, response: Response, owner: Option<i64>) -> Self {
        Self { rpc, exchange, response, owner }
    }

    pub async fn read(
        &mut self,
        position: &mut EventPosition,
        on_sign: &(dyn Fn(Sign<'_>) + Sync),
    ) -> Result<(), Failure> {
        let action = self.action();
        if action == HttpReplyAction::ReadEvents {
            on_sign(Sign::Open);
            let mut events = EventParser::new(self.rpc.settings.max_message_bytes);
            events.position = take(position);
            let outcome = self.read_events(&mut events, on_sign).await;
            *position = events.position;
            return outcome;
        }
        let body = self.read_body().await?;
        let text = text_of(&body);
        if action != HttpReplyAction::ReadJson {
            return Err(self.refusal(action, &self.redact(&text)));
        }
        if !text.is_empty()
            && let Err(cause) = self.rpc.receive(&text, self.owner, None)
        {
            let (cause, details) = (self.redact(&cause.to_string()), self.details(&self.redact(&text)));
            let method = text_member(&text_of(&self.exchange.body), "method");
            let method = method.unwrap_or_else(|| self.exchange.method.to_string());
            return Err(messages::malformed(method, cause).with_http(Some(details)).into());
        }
        Ok(())
    }

    fn action(&self) -> HttpReplyAction {
        let media_type = self.header(CONTENT_TYPE).and_then(|value| value.split(';').next()).unwrap_or_default().trim();
        let media = if media_type.eq_ignore_ascii_case(JSON_MEDIA_TYPE) {
            HttpReplyMedia::Json
        } else if media_type.eq_ignore_ascii_case(EVENTS_MEDIA_TYPE) {
            HttpReplyMedia::Events
        } else {
            HttpReplyMedia::Other
        };
        let status = classify_http_status(self.response.status().as_u16().into());
        let in_session = self.exchange.headers.contains_key(SESSION_HEADER);
        decide_http_reply(HttpReplyFacts { status, media, in_session })
    }

    async fn next_chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        let frame = self.response.frame().await.transpose().map_err(|error| self.exchange.broke(&*error))?;
        Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
    }

    async fn read_events(
        &mut self,
        events: &mut EventParser,
        on_sign: &(dyn Fn(Sign<'_>) + Sync),
    ) -> Result<(), Failure> {
        let limit = self.rpc.settings.max_message_bytes;
        while let Some(chunk) = self.next_chunk().await? {
            let fed = events.feed(&chunk, |kind, data| {
                if kind == MESSAGE_EVENT {
                    // An event that is no message does no harm to those after it.
                    _ = self.rpc.receive(data, self.owner, None);
                } else if kind == ENDPOINT_EVENT.as_bytes() {
                    on_sign(Sign::Endpoint(data));
                }
            });
            fed.map_err(|TooLarge| messages::message_too_large(limit))?;
        }
        Ok(())
    }

    async fn read_body(&mut self) -> Result<Vec<u8>, Failure> {
        let limit = self.rpc.settings.max_message_bytes;
        let mut body = Vec::new();
        while let Some(chunk) = self.next_chunk().await? {
            if body.len() + chunk.len() > limit {
                return Err(messages::message_too_large(limit).into());
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    /// What to report, unless the body is a JSON-RPC error, which settles the request first.
    fn refusal(&self, action: HttpReplyAction, text: &str) -> Failure {
        let details = self.details(text);
        let may_be_rpc = matches!(action, HttpReplyAction::RpcErrorOrBroken | HttpReplyAction::RpcErrorOrStatus);
        // The refusal of a GET says nothing about the request that it resumes.
        if may_be_rpc && self.owner.is_some() && self.exchange.method == Method::POST && is_rpc_error(text) {
            _ = self.rpc.receive(text, self.owner, Some(&details));
        }
        let url = display_url(&self.exchange.url);
        let status_error = messages::http_status(&url, details.status, &details.body);
        let (loss, error) = match action {
            HttpReplyAction::FailMediaType => (
                None,
                messages::wrong_media_type(
                    url,
                    self.header(CONTENT_TYPE).map_or_else(messages::no_media_type, str::to_owned),
                ),
            ),
            HttpReplyAction::FailAuth => (None, messages::unauthorized(url, details.status)),
            HttpReplyAction::LoseBroken => (Some(RetryLoss::Broken), messages::no_response(url)),
            HttpReplyAction::LoseSession => (Some(RetryLoss::SessionExpired), status_error),
            HttpReplyAction::LoseThrottled => (Some(RetryLoss::Throttled), status_error),
            HttpReplyAction::RpcErrorOrBroken => (Some(RetryLoss::Broken), status_error),
            _ => (None, status_error),
        };
        let retry_after = self.header(RETRY_AFTER).filter(|_| loss == Some(RetryLoss::Throttled)).and_then(parse_wait);
        Failure { error: error.with_http(Some(details)), loss, retry_after }
    }

    fn details(&self, text: &str) -> HttpDetails {
        let all = self.response.headers();
        let shown = all.keys().filter(|name| !CREDENTIAL_HEADERS.contains(&name.as_str())).map(|name| {
            let values: Vec<_> = all.get_all(name).iter().map(|value| text_of(value.as_bytes())).collect();
            (name.to_string(), self.redact(&values.join(", ")))
        });
        let body = text_of(&text.as_bytes()[..text.len().min(ERROR_BODY_BYTES)]).into_owned();
        HttpDetails { status: self.response.status().as_u16(), headers: shown.collect(), body }
    }

    fn header(&self, name: HeaderName) -> Option<&str> {
        self.response.headers().get(name)?.to_str().ok()
    }

    fn redact(&self, text: &str) -> String {
        redact(text, &self.exchange.headers)
    }
}

/// Frameworks send bodies such as `{"error": "not found"}`, which are no JSON-RPC errors.
fn is_rpc_error(text: &str) -> bool {
    let code = member(text, "error").and_then(|error| member(error.get(), "code"));
    member(text, "jsonrpc").is_some() && code.is_some_and(|code| read::parse::<f64>(code.get()).is_ok())
}

/// Retry-After is a number of seconds or a date.
fn parse_wait(value: &str) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    value.parse().map(Duration::from_secs).or_else(|_| httpdate::parse_http_date(value).map(until)).ok()
}
