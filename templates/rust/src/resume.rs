//! The reply to one request, which on a legacy connection may span several HTTP exchanges.

use std::sync::Arc;

use hyper::Method;
use hyper::header::{ACCEPT, CONTENT_TYPE, HeaderValue};
use tokio::time::sleep;

use crate::ErrorKind;
use crate::errors::Failure;
use crate::exchange::Exchange;
use crate::framing::EventPosition;
use crate::generated::constants::{EVENTS_MEDIA_TYPE, LAST_EVENT_HEADER};
use crate::generated::decisions::{
    HttpStatus, ResumeAction, ResumeFacts, RetryLoss, classify_http_status, decide_resume,
};
use crate::http::SESSION_HEADER;
use crate::link::Link;
use crate::reply::{Reply, no_response};
use crate::rpc::{Outcome, Rpc};

/// Makes the exchange a GET for the events after `position`.
pub(crate) fn resume_from(exchange: &mut Exchange, position: &EventPosition) {
    exchange.method = Method::GET;
    exchange.body.clear();
    exchange.headers.remove(CONTENT_TYPE);
    exchange.headers.insert(ACCEPT, HeaderValue::from_static(EVENTS_MEDIA_TYPE));
    if let Some(id) = HeaderValue::from_bytes(&position.last_event_id).ok().filter(|id| !id.is_empty()) {
        exchange.headers.insert(LAST_EVENT_HEADER, id);
    }
}

pub(crate) struct RequestStream {
    pub rpc: Arc<Rpc>,
    pub id: i64,
    pub exchange: Exchange,
    /// The link that gets the reply's session id.
    pub opens: Option<Arc<Link>>,
    pub modern: bool,
    /// On the HTTP+SSE transport, a good status is all that a reply has to bring.
    pub is_answered_elsewhere: bool,
}

impl RequestStream {
    /// Sends the request, and settles it one way or another.
    pub async fn run(mut self) {
        let mut position = EventPosition::default();
        let mut resumed_from = None;
        let mut attempts = 0;
        let failure = loop {
            let Some(failure) = self.read(&mut position).await else { return };
            let (is_lost, is_resumed) = (failure.loss.is_some(), resumed_from.is_some());
            if !is_lost && (!is_resumed || failure.error.kind() == ErrorKind::Limit) {
                break failure;
            }
            attempts = if resumed_from.as_ref() == Some(&position.last_event_id) { attempts + 1 } else { 0 };
            let attempts_left = is_lost && attempts < self.rpc.settings.max_attempts;
            let has_event_id = !position.last_event_id.is_empty();
            match decide_resume(ResumeFacts { modern: self.modern, has_event_id, attempts_left }) {
                // Once a stream has begun the request may have run, whatever became of the attempts to resume it.
                ResumeAction::Lose if is_resumed => break Failure::lost(RetryLoss::Broken, failure.error),
                ResumeAction::Lose => break failure,
                ResumeAction::Resume => resumed_from = Some(position.last_event_id.clone()),
            }
            sleep(position.retry.unwrap_or(self.rpc.settings.retry_delay)).await;
            resume_from(&mut self.exchange, &position);
            // The stream of initialize belongs to the session that its own reply opened.
            if let Some(id) = self.opens.as_ref().and_then(|link| HeaderValue::from_bytes(link.session_id.get()?).ok())
            {
                self.exchange.headers.insert(SESSION_HEADER, id);
            }
        };
        self.rpc.settle(self.id, Outcome::Failed(failure));
    }

    /// One exchange. Returns its failure, if the request still needs a response from it.
    async fn read(&mut self, position: &mut EventPosition) -> Option<Failure> {
        let response = match self.exchange.send().await {
            Ok(response) => response,
            Err(failure) => return Some(failure),
        };
        if let Some(link) = &self.opens
            && let Some(session_id) = response.headers().get(SESSION_HEADER)
        {
            link.session_id.get_or_init(|| session_id.as_bytes().to_vec());
        }
        let is_good =
            matches!(classify_http_status(response.status().as_u16().into()), HttpStatus::Ok | HttpStatus::Empty);
        let outcome = Reply::new(&self.rpc, &self.exchange, response, Some(self.id)).read(position, &|_| ()).await;
        if (self.is_answered_elsewhere && is_good) || !self.rpc.is_waiting(self.id) {
            return None;
        }
        Some(outcome.err().unwrap_or_else(|| no_response(&self.exchange)))
    }
}
