//! Reads HTTP replies as MCP messages or as failures.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use http_body_util::BodyExt;
use hyper::Response;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderName, RETRY_AFTER};

use crate::HttpDetails;
use crate::errors::Failure;
use crate::exchange::Exchange;
use crate::framing::{EventParser, TooLarge, text_of};
use crate::generated::constants::{CREDENTIAL_HEADERS, ERROR_BODY_BYTES, EVENTS_MEDIA_TYPE, JSON_MEDIA_TYPE};
use crate::generated::decisions::{
    HttpReplyAction, HttpReplyFacts, HttpReplyMedia, RetryLoss, classify_http_status, decide_http_reply,
};
use crate::generated::messages;
use crate::headers::{display_url, redact};
use crate::http::SESSION_HEADER;
use crate::json::member;
use crate::link::Link;
use crate::read;
use crate::rpc::Rpc;

/// Sends a request, and settles it one way or another. `opens` is the link that gets the reply's session id.
pub(crate) async fn read_reply(rpc: Arc<Rpc>, id: i64, mut exchange: Exchange, opens: Option<Arc<Link>>) {
    let outcome = async {
        let response = exchange.send().await?;
        if let (Some(link), Some(session_id)) = (opens, session_id(&response)) {
            link.session_id.get_or_init(|| session_id.to_vec());
        }
        Reply { rpc: &rpc, exchange: &exchange, response }.read(id).await
    }
    .await;
    let no_response = || Failure::lost(RetryLoss::Broken, messages::no_response(display_url(&exchange.url)));
    rpc.settle(id, |_| Err(outcome.err().unwrap_or_else(no_response)));
}

/// Reads the reply to anything else. No call depends on it, so only messages on an event stream count.
pub(crate) async fn read_side_reply(rpc: &Arc<Rpc>, exchange: &Exchange, response: Response<Incoming>) {
    let mut reply = Reply { rpc, exchange, response };
    if reply.action() == HttpReplyAction::ReadEvents {
        _ = reply.read_events(None).await;
    } else {
        _ = reply.read_body().await;
    }
}

fn session_id(response: &Response<Incoming>) -> Option<&[u8]> {
    Some(response.headers().get(SESSION_HEADER)?.as_bytes())
}

struct Reply<'a> {
    rpc: &'a Arc<Rpc>,
    exchange: &'a Exchange,
    response: Response<Incoming>,
}

impl Reply<'_> {
    async fn read(mut self, id: i64) -> Result<(), Failure> {
        let action = self.action();
        if action == HttpReplyAction::ReadEvents {
            return self.read_events(Some(id)).await;
        }
        let body = self.read_body().await?;
        let text = text_of(&body);
        if action != HttpReplyAction::ReadJson {
            return Err(self.refusal(id, action, &self.redact(&text)));
        }
        if !text.is_empty()
            && let Err(cause) = self.rpc.receive(&text, Some(id), None)
        {
            let (cause, details) = (self.redact(&cause.to_string()), self.details(&self.redact(&text)));
            self.rpc.settle(id, |method| Err(messages::malformed(method, cause).with_http(Some(details)).into()));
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
        let frame = self.response.frame().await.transpose().map_err(|error| self.exchange.broke(&error))?;
        Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
    }

    async fn read_events(&mut self, owner: Option<i64>) -> Result<(), Failure> {
        let limit = self.rpc.settings.max_message_bytes;
        let mut events = EventParser::new(limit);
        while let Some(chunk) = self.next_chunk().await? {
            // An event that is no message does no harm to those after it.
            let fed = events.feed(&chunk, |data| _ = self.rpc.receive(data, owner, None));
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
    fn refusal(&self, id: i64, action: HttpReplyAction, text: &str) -> Failure {
        let details = self.details(text);
        if matches!(action, HttpReplyAction::RpcErrorOrBroken | HttpReplyAction::RpcErrorOrStatus) && is_rpc_error(text)
        {
            _ = self.rpc.receive(text, Some(id), Some(&details));
        }
        let url = display_url(&self.exchange.url);
        let status_error = messages::http_status(&url, details.status, &details.body);
        let (loss, error) = match action {
            HttpReplyAction::FailMediaType => {
                (None, messages::wrong_media_type(url, self.header(CONTENT_TYPE).unwrap_or("no media type")))
            }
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
