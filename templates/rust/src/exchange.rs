//! One HTTP request and its redirects, over pooled connections.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::LOCATION;
use hyper::{HeaderMap, Method, Request, Response, Uri};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioTimer;
use iri_string::types::{UriAbsoluteString, UriReferenceStr};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::{self, PemObject};
use rustls::{ClientConfig, RootCertStore};
use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;

use crate::errors::{Failure, cause_of};
use crate::generated::constants::IDLE_CONNECTION;
use crate::generated::decisions::{
    HttpStatus, RedirectAction, RedirectFacts, RetryLoss, classify_http_status, decide_redirect,
};
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::headers::{display_url, is_encrypted, is_same_origin};
use crate::{CancellationToken, Result, lock};

/// The resolution of tokio's clock.
const TICK: Duration = Duration::from_millis(1);

/// Owns every task of a transport, hyper's too, so that closing can end them all.
#[derive(Clone)]
pub(crate) struct Tasks {
    runtime: Handle,
    tracker: TaskTracker,
    stop: CancellationToken,
}

impl Tasks {
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn_on(self.stop.clone().run_until_cancelled_owned(work), &self.runtime);
    }

    pub async fn end(&self) {
        self.stop.cancel();
        self.tracker.close();
        self.tracker.wait().await;
    }
}

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for Tasks {
    fn execute(&self, work: F) {
        self.spawn(work);
    }
}

/// hyper follows no redirect, and sends a request again only if it has not written any of it.
pub(crate) struct Pool {
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
    max_redirects: usize,
    last_reply: Mutex<Instant>,
    pub tasks: Tasks,
}

impl Pool {
    pub fn new(url: &Uri, settings: &Settings) -> Result<Arc<Self>> {
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc takes far longer to build")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .expect("ring has the default versions of TLS")
            .with_root_certificates(authorities(url, settings)?)
            .with_no_client_auth();
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        let connector = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http().enable_http1();
        let tasks = Tasks { runtime: Handle::current(), tracker: TaskTracker::new(), stop: CancellationToken::new() };
        let client = Client::builder(tasks.clone())
            .pool_timer(TokioTimer::new())
            .pool_idle_timeout(IDLE_CONNECTION)
            .build(connector.wrap_connector(tcp));
        let last_reply = Mutex::new(Instant::now());
        Ok(Arc::new(Self { client, max_redirects: settings.max_redirects, last_reply, tasks }))
    }
}

fn authorities(url: &Uri, settings: &Settings) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    if let Some(path) = &settings.ca_file {
        let file = CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        roots.add_parsable_certificates(file.map_err(|error| messages::bad_ca_file(path, error))?);
        if roots.is_empty() {
            return Err(messages::bad_ca_file(path, pem::Error::NoItemsFound));
        }
    } else if is_encrypted(url) {
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    }
    Ok(roots)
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
    pub async fn send(&mut self) -> Result<Response<Incoming>, Failure> {
        // A runtime that was kept busy has not yet seen that the server closed an idle connection.
        if lock(&self.pool.last_reply).elapsed() > TICK {
            tokio::task::yield_now().await;
        }
        let mut hops = 0;
        loop {
            let response = self
                .pool
                .client
                .request(self.request())
                .await
                .map_err(|error| if error.is_connect() { self.unreachable(&error) } else { self.broke(&error) })?;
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

    fn request(&self) -> Request<Full<Bytes>> {
        let mut request = Request::new(Full::new(self.body.clone()));
        *request.method_mut() = self.method.clone();
        *request.uri_mut() = self.url.clone();
        *request.headers_mut() = self.headers.clone();
        request
    }

    fn redirect(&self, location: &str, hops: usize) -> Result<Uri> {
        let from = display_url(&self.url);
        let Some(url) = resolve(&from, location) else {
            return Err(messages::foreign_redirect(from, location.split('?').next().unwrap_or_default()));
        };
        let limit = self.pool.max_redirects;
        match decide_redirect(RedirectFacts { same_origin: is_same_origin(&url, &self.url), hops_left: hops < limit }) {
            RedirectAction::Follow => Ok(url),
            RedirectAction::FailOrigin => Err(messages::foreign_redirect(from, display_url(&url))),
            RedirectAction::FailLimit => Err(messages::too_many_redirects(from, limit)),
        }
    }
}

fn resolve(base: &str, location: &str) -> Option<Uri> {
    let base: UriAbsoluteString = base.parse().ok()?;
    UriReferenceStr::new(location).ok()?.resolve_against(&base).to_string().parse().ok()
}
