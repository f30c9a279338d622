//! One HTTP request and its redirects, over pooled connections.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hyper::body::Bytes;
use hyper::header::LOCATION;
use hyper::{HeaderMap, Method, Request, Uri};
use iri_string::types::{UriAbsoluteString, UriReferenceStr};

use crate::errors::{Failure, cause_of};
use crate::generated::decisions::{
    HttpStatus, RedirectAction, RedirectFacts, RetryLoss, classify_http_status, decide_redirect,
};
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::headers::{display_url, is_same_origin};
use crate::http_client::{HttpClient, Response, is_unsent};
use crate::workers::Workers;
use crate::{Result, dial, lock};

/// The resolution of tokio's clock.
const TICK: Duration = Duration::from_millis(1);

/// The connections to one origin.
pub(crate) struct Pool {
    client: HttpClient,
    max_redirects: usize,
    last_reply: Mutex<Instant>,
    /// Every task of the transport, hyper's too.
    pub workers: Workers,
}

impl Pool {
    pub fn new(url: &Uri, settings: &Settings) -> Result<Arc<Self>> {
        let workers = Workers::new();
        let client = settings.http_client.clone().map_or_else(|| dial::client_for(url, settings, &workers), Ok)?;
        let last_reply = Mutex::new(Instant::now());
        Ok(Arc::new(Self { client, max_redirects: settings.max_redirects, last_reply, workers }))
    }
}

pub(crate) struct Exchange {
    pub pool: Arc<Pool>,
    pub method: Method,
    /// Where the request goes next, or where the reply came from.
    pub url: Uri,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Exchange {
    pub async fn send(&mut self) -> Result<Response, Failure> {
        // A runtime that was kept busy has not yet seen that the server closed an idle connection.
        if lock(&self.pool.last_reply).elapsed() > TICK {
            tokio::task::yield_now().await;
        }
        let mut hops = 0;
        loop {
            let response = self
                .pool
                .client
                .send(self.request())
                .await
                .map_err(|error| if is_unsent(&error) { self.unreachable(&*error) } else { self.broke(&*error) })?;
            *lock(&self.pool.last_reply) = Instant::now();
            let is_redirect = classify_http_status(response.status().as_u16().into()) == HttpStatus::Redirect;
            match is_redirect.then(|| response.headers().get(LOCATION)).flatten() {
                Some(location) => self.url = self.redirect(&String::from_utf8_lossy(location.as_bytes()), hops)?,
                None => return Ok(response),
            }
            hops += 1;
        }
    }

    pub fn broke(&self, error: &dyn std::error::Error) -> Failure {
        Failure::lost(RetryLoss::Broken, messages::connection_broke(display_url(&self.url), cause_of(error)))
    }

    fn unreachable(&self, error: &dyn std::error::Error) -> Failure {
        Failure::lost(RetryLoss::Unsent, messages::unreachable(display_url(&self.url), cause_of(error)))
    }

    fn request(&self) -> Request<Bytes> {
        let mut request = Request::new(self.body.clone());
        *request.method_mut() = self.method.clone();
        *request.uri_mut() = self.url.clone();
        *request.headers_mut() = self.headers.clone();
        request
    }

    fn redirect(&self, location: &str, hops: usize) -> Result<Uri> {
        let from = display_url(&self.url);
        let url = resolve(&self.url, location)?;
        let limit = self.pool.max_redirects;
        match decide_redirect(RedirectFacts { same_origin: is_same_origin(&url, &self.url), hops_left: hops < limit }) {
            RedirectAction::Follow => Ok(url),
            RedirectAction::FailOrigin => Err(messages::foreign_redirect(from, display_url(&url))),
            RedirectAction::FailLimit => Err(messages::too_many_redirects(from, limit)),
        }
    }
}

/// An address that the server at `base` gave.
pub(crate) fn resolve(base: &Uri, location: &str) -> Result<Uri> {
    let from = display_url(base);
    let resolved = from
        .parse::<UriAbsoluteString>()
        .ok()
        .and_then(|base| UriReferenceStr::new(location).ok()?.resolve_against(&base).to_string().parse().ok());
    resolved.ok_or_else(|| messages::foreign_redirect(from, location.split('?').next().unwrap_or_default()))
}
