//! Streamable HTTP: one POST for each message.

use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use hyper::header::{ACCEPT, CONTENT_TYPE, HOST, HeaderName, HeaderValue};
use hyper::{HeaderMap, Method, Uri};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::sync::DropGuard;
use tokio_util::task::TaskTracker;

use crate::exchange::{Exchange, Pool};
use crate::generated::constants::{self, STREAM_DRAIN};
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::headers::{check_header, encode_header_value, parse_endpoint};
use crate::link::Link;
use crate::reply::{read_reply, read_side_reply};
use crate::rpc::Rpc;
use crate::transport::{Outgoing, ReplyStream, Sent, Transport};
use crate::{CancellationToken, Result, lock};

pub(crate) const SESSION_HEADER: HeaderName = HeaderName::from_static(constants::SESSION_HEADER);
const VERSION_HEADER: HeaderName = HeaderName::from_static(constants::VERSION_HEADER);
const METHOD_HEADER: HeaderName = HeaderName::from_static(constants::METHOD_HEADER);
const NAME_HEADER: HeaderName = HeaderName::from_static(constants::NAME_HEADER);
const ACCEPTED: HeaderValue = HeaderValue::from_static(constants::ACCEPTED_MEDIA_TYPES);
const JSON: HeaderValue = HeaderValue::from_static(constants::JSON_MEDIA_TYPE);
const EVENTS: HeaderValue = HeaderValue::from_static(constants::EVENTS_MEDIA_TYPE);

pub(crate) struct HttpTransport {
    settings: Arc<Settings>,
    pool: Arc<Pool>,
    url: Uri,
    /// The headers of every request.
    headers: Vec<(HeaderName, HeaderValue)>,
    /// Counts the notifications and responses that have not been answered.
    posting: TaskTracker,
    listener: Mutex<Option<DropGuard>>,
}

impl HttpTransport {
    pub fn new(endpoint: &str, settings: &Arc<Settings>) -> Result<Self> {
        let url = parse_endpoint(endpoint)?;
        // Given here, it is not formatted again for each request.
        let host = url.authority().and_then(|host| host.as_str().parse().ok()).ok_or_else(messages::bad_url)?;
        let mut headers = vec![(HOST, host)];
        for (name, value) in &settings.headers {
            headers.push(check_header(name, value, &url, settings.allow_insecure_credentials)?);
        }
        let (pool, posting) = (Pool::new(&url, settings)?, TaskTracker::new());
        Ok(Self { settings: settings.clone(), pool, url, headers, posting, listener: Mutex::default() })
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
        Ok(exchange)
    }

    /// Sends something whose reply does not matter.
    fn send_aside(&self, rpc: &Arc<Rpc>, mut exchange: Exchange) -> Sent {
        let (answered, sent) = oneshot::channel::<()>();
        let (rpc, posting) = (rpc.clone(), self.posting.token());
        self.pool.tasks.spawn(async move {
            let response = timeout(rpc.settings.timeout, exchange.send()).await;
            drop((answered, posting));
            if let Ok(Ok(response)) = response {
                _ = timeout(STREAM_DRAIN, read_side_reply(&rpc, &exchange, response)).await;
            }
        });
        sent.map(drop).boxed()
    }
}

impl Transport for HttpTransport {
    fn is_http(&self) -> bool {
        true
    }

    fn request(&self, rpc: &Arc<Rpc>, id: i64, message: Outgoing<'_>) -> Result<Option<ReplyStream>> {
        let opens = message.opens_session.then(|| message.link.clone());
        Ok(Some(Box::pin(read_reply(rpc.clone(), id, self.post_exchange(message)?, opens))))
    }

    /// A stream that is read to its end leaves a connection that can be used again.
    fn release(&self, stream: ReplyStream) {
        self.pool.tasks.spawn(async { _ = timeout(STREAM_DRAIN, stream).await });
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

    fn listen<'a>(&'a self, rpc: &'a Arc<Rpc>, link: &'a Link) -> BoxFuture<'a, ()> {
        let mut exchange = self.exchange(Method::GET, link);
        exchange.headers.insert(ACCEPT, EVENTS);
        let (answered, started) = oneshot::channel::<()>();
        let (rpc, stop) = (rpc.clone(), CancellationToken::new());
        *lock(&self.listener) = Some(stop.clone().drop_guard());
        let listener = async move {
            let response = exchange.send().await;
            drop(answered);
            if let Ok(response) = response {
                read_side_reply(&rpc, &exchange, response).await;
            }
        };
        self.pool.tasks.spawn(stop.run_until_cancelled_owned(listener).map(drop));
        // What a server logs before the stream is open is lost, but some send no headers until their first event.
        timeout(STREAM_DRAIN, started).map(drop).boxed()
    }

    fn close<'a>(&'a self, rpc: &'a Arc<Rpc>, link: Option<Arc<Link>>) -> BoxFuture<'a, ()> {
        *lock(&self.listener) = None;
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
            self.pool.tasks.end().await;
        })
    }
}
