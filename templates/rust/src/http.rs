//! Streamable HTTP: one POST for each message. After `fall_back` it is the HTTP+SSE transport of 2024-11-05.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use hyper::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue};
use hyper::{HeaderMap, Method, Uri};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use crate::Result;
use crate::carrier::{Carrier, Outgoing, ReplyStream, Sent};
use crate::errors::Failure;
use crate::exchange::{Exchange, Pool};
use crate::framing::EventPosition;
use crate::generated::constants::{self, STREAM_DRAIN};
use crate::generated::decisions::RetryLoss;
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::headers::{check_header, client_headers, encode_header_value, parse_endpoint};
use crate::link::Link;
use crate::reply::{Reply, Sign, read_stream};
use crate::resume::{RequestStream, resume_from};
use crate::rpc::Rpc;
use crate::sse::Sse;

pub(crate) const SESSION_HEADER: HeaderName = HeaderName::from_static(constants::SESSION_HEADER);
const VERSION_HEADER: HeaderName = HeaderName::from_static(constants::VERSION_HEADER);
const METHOD_HEADER: HeaderName = HeaderName::from_static(constants::METHOD_HEADER);
const NAME_HEADER: HeaderName = HeaderName::from_static(constants::NAME_HEADER);
const ACCEPTED: HeaderValue = HeaderValue::from_static(constants::ACCEPTED_MEDIA_TYPES);
const JSON: HeaderValue = HeaderValue::from_static(constants::JSON_MEDIA_TYPE);

pub(crate) struct HttpCarrier {
    settings: Arc<Settings>,
    pool: Arc<Pool>,
    url: Uri,
    /// The headers of every request.
    headers: Vec<(HeaderName, HeaderValue)>,
    /// Counts the notifications and responses that have not been answered.
    posting: TaskTracker,
    sse: Sse,
}

impl HttpCarrier {
    pub fn new(endpoint: &str, settings: &Arc<Settings>) -> Result<Self> {
        let url = parse_endpoint(endpoint)?;
        let headers = client_headers(&url, settings)?;
        let (pool, posting) = (Pool::new(&url, settings)?, TaskTracker::new());
        Ok(Self { settings: settings.clone(), pool, url, headers, posting, sse: Sse::default() })
    }

    fn exchange(&self, method: Method, link: &Link) -> Exchange {
        let mut headers = HeaderMap::with_capacity(self.headers.len() + constants::RESERVED_HEADERS.len());
        for (name, value) in &self.headers {
            headers.insert(name, value.clone());
        }
        if let Some(version) = link.version.get().and_then(|version| version.parse().ok()) {
            headers.insert(VERSION_HEADER, version);
        }
        if let Some(session_id) = link.session_id.get().and_then(|id| HeaderValue::from_bytes(id).ok()) {
            headers.insert(SESSION_HEADER, session_id);
        }
        Exchange { pool: self.pool.clone(), method, url: self.url.clone(), headers, body: Default::default() }
    }

    fn post_exchange(&self, message: Outgoing<'_>) -> Result<Exchange> {
        let mut exchange = Exchange { body: message.text.into(), ..self.exchange(Method::POST, message.link) };
        if let Some(url) = self.sse.post_url() {
            exchange.url = url;
        }
        let headers = &mut exchange.headers;
        for (name, value) in message.headers {
            let (name, value) = check_header(name, value, &self.url, self.settings.allow_insecure_credentials)?;
            headers.insert(name, value);
        }
        headers.insert(ACCEPT, ACCEPTED);
        headers.insert(CONTENT_TYPE, JSON);
        for (header, value) in [(METHOD_HEADER, message.method), (NAME_HEADER, message.name)] {
            if let Some(value) = value.filter(|_| message.link.modern) {
                let value = encode_header_value(value).parse().map_err(|_| messages::bad_header(&header))?;
                headers.insert(header, value);
            }
        }
        for (name, value) in message.mirrored.iter().filter(|_| message.link.modern) {
            let pair = name.parse::<HeaderName>().ok().zip(encode_header_value(value).parse().ok());
            let (name, value) = pair.ok_or_else(|| messages::bad_header(name))?;
            headers.insert(name, value);
        }
        Ok(exchange)
    }

    fn get_exchange(&self, link: &Link, position: &EventPosition) -> Exchange {
        let mut exchange = self.exchange(Method::GET, link);
        resume_from(&mut exchange, position);
        exchange
    }

    async fn open_sse(&self, rpc: &Arc<Rpc>) -> Result<()> {
        self.sse.open(rpc, self.get_exchange(&Link::legacy(), &EventPosition::default())).await
    }

    /// Sends something whose reply does not matter.
    fn send_aside(&self, rpc: &Arc<Rpc>, mut exchange: Exchange) -> Sent {
        let (answered, sent) = oneshot::channel::<()>();
        let (rpc, posting) = (rpc.clone(), self.posting.token());
        self.pool.workers.spawn(async move {
            let response = timeout(rpc.settings.timeout, exchange.send()).await;
            drop((answered, posting));
            if let Ok(Ok(response)) = response {
                let mut reply = Reply::new(&rpc, &exchange, response, None);
                _ = timeout(STREAM_DRAIN, reply.read(&mut EventPosition::default(), &|_| ())).await;
            }
        });
        sent.map(drop).boxed()
    }
}

impl Carrier for HttpCarrier {
    fn is_http(&self) -> bool {
        true
    }

    fn open<'a>(&'a self, rpc: &'a Arc<Rpc>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { if self.sse.is_down() { self.open_sse(rpc).await } else { Ok(()) } })
    }

    fn fall_back<'a>(&'a self, rpc: &'a Arc<Rpc>) -> BoxFuture<'a, Result<bool>> {
        Box::pin(async { if self.sse.is_used() { Ok(false) } else { self.open_sse(rpc).await.map(|()| true) } })
    }

    fn request(&self, rpc: &Arc<Rpc>, id: i64, message: Outgoing<'_>) -> Result<Option<ReplyStream>> {
        let opens = message.opens_session.then(|| message.link.clone());
        if self.sse.is_down() {
            rpc.disconnect(Failure::lost(RetryLoss::Unsent, messages::channel_closed(messages::before_sending())));
            return Ok(None);
        }
        let (modern, is_answered_elsewhere) = (message.link.modern, self.sse.is_used());
        let exchange = self.post_exchange(message)?;
        Ok(Some(Box::pin(RequestStream { rpc: rpc.clone(), id, exchange, opens, modern, is_answered_elsewhere }.run())))
    }

    /// A stream that is read to its end leaves a connection that can be used again.
    fn release(&self, stream: ReplyStream) {
        self.pool.workers.spawn(async { _ = timeout(STREAM_DRAIN, stream).await });
    }

    fn post(&self, rpc: &Arc<Rpc>, message: Outgoing<'_>) -> Sent {
        match self.post_exchange(message) {
            Ok(exchange) => self.send_aside(rpc, exchange),
            Err(error) => {
                rpc.callbacks.warn(error.to_string());
                Box::pin(async {})
            }
        }
    }

    fn listen<'a>(
        &'a self,
        rpc: &'a Arc<Rpc>,
        link: &'a Link,
        position: &'a mut EventPosition,
        on_open: &'a (dyn Fn() + Sync),
    ) -> BoxFuture<'a, Failure> {
        if self.sse.is_used() {
            on_open();
            return Box::pin(std::future::pending());
        }
        let on_sign = move |sign: Sign<'_>| {
            if let Sign::Open = sign {
                on_open();
            }
        };
        Box::pin(async move { read_stream(rpc, self.get_exchange(link, position), position, &on_sign).await })
    }

    fn close<'a>(&'a self, rpc: &'a Arc<Rpc>, link: Option<Arc<Link>>) -> BoxFuture<'a, ()> {
        let farewell = async {
            self.posting.close();
            self.posting.wait().await;
            if let Some(link) = link.filter(|link| link.session_id.get().is_some()) {
                self.send_aside(rpc, self.exchange(Method::DELETE, &link)).await;
            }
        };
        Box::pin(async {
            // As for a child process, the last quarter of the time is for letting go.
            _ = timeout(self.settings.close_timeout / 4 * 3, farewell).await;
            self.pool.workers.end().await;
        })
    }
}
