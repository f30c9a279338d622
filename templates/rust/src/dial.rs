//! The SDK's own HTTP client: TLS, proxies and pooling. It sends a request again only if none of it was written.

use http_body_util::{Either, Full};
use hyper::Uri;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::TokioTimer;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore};

use crate::generated::constants::IDLE_CONNECTION;
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::headers::{is_encrypted, is_loopback};
use crate::http_client::HttpClient;
use crate::workers::Workers;
use crate::{BoxError, Result};

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for Workers {
    fn execute(&self, work: F) {
        self.spawn(work);
    }
}

/// Requests never leave the endpoint's origin, so whether they take a proxy is decided once.
pub(crate) fn client_for(url: &Uri, settings: &Settings, workers: &Workers) -> Result<HttpClient> {
    let proxy = proxy_for(url, settings)?;
    let roots = authorities(is_encrypted(url) || proxy.as_ref().is_some_and(|via| is_encrypted(via.uri())), settings)?;
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc takes far longer to build")]
    let provider = rustls::crypto::ring::default_provider();
    let trusting = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .expect("ring has the default versions of TLS")
        .with_root_certificates(roots);
    let tls = match identity(settings).map_err(messages::bad_certificate)? {
        Some((chain, key)) => trusting.clone().with_client_auth_cert(chain, key).map_err(messages::bad_certificate)?,
        None => trusting.clone().with_no_client_auth(),
    };
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);

    let Some(proxy) = proxy else { return Ok(pooled(with_tls(tcp, tls), workers)) };
    let mut tunnel = Tunnel::new(proxy.uri().clone(), with_tls(tcp, trusting.with_no_client_auth()));
    if let Some(credentials) = proxy.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    Ok(pooled(with_tls(tunnel, tls), workers))
}

fn with_tls<C>(connector: C, tls: ClientConfig) -> HttpsConnector<C> {
    HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http().enable_http1().wrap_connector(connector)
}

fn pooled(connector: impl Connect + Clone + Send + Sync + 'static, workers: &Workers) -> HttpClient {
    let mut builder = Client::builder(workers.clone());
    let client = builder.pool_timer(TokioTimer::new()).pool_idle_timeout(IDLE_CONNECTION).build(connector);
    HttpClient::new(move |request| {
        let reply = client.request(request.map(Full::new));
        Box::pin(async { Ok(reply.await?.map(Either::Left)) })
    })
}

/// No error shows the proxy's URL, which may hold a password.
fn proxy_for(url: &Uri, settings: &Settings) -> Result<Option<Intercept>> {
    let strict = |given: &str| Matcher::builder().all(given).build_strict().map_err(|_| messages::bad_proxy());
    let proxy = match &settings.proxy {
        Some(given) => Some(strict(given)?.intercept(url).ok_or_else(messages::bad_proxy)?),
        None if is_loopback(url) => None,
        None => {
            // The matcher would skip a variable that it cannot read, and go past the proxy.
            let names = if is_encrypted(url) { ["HTTPS_PROXY", "https_proxy"] } else { ["HTTP_PROXY", "http_proxy"] };
            strict(&names.iter().find_map(|name| std::env::var(name).ok()).unwrap_or_default())?;
            Matcher::from_env().intercept(url)
        }
    };
    match proxy {
        Some(proxy) if !matches!(proxy.uri().scheme_str(), Some("http" | "https")) => Err(messages::bad_proxy()),
        proxy => Ok(proxy),
    }
}

fn certificates(path: &str) -> Result<Vec<CertificateDer<'static>>, pem::Error> {
    CertificateDer::pem_file_iter(path)?.collect()
}

fn authorities(is_needed: bool, settings: &Settings) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    if let Some(path) = &settings.ca_file {
        roots.add_parsable_certificates(certificates(path).map_err(|error| messages::bad_ca_file(path, error))?);
        if roots.is_empty() {
            return Err(messages::bad_ca_file(path, pem::Error::NoItemsFound));
        }
    } else if is_needed {
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    }
    Ok(roots)
}

/// One file may hold both the certificate and its key.
fn identity(settings: &Settings) -> Result<Option<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)>, BoxError> {
    let Some(key_file) = settings.key_file.as_ref().or(settings.cert_file.as_ref()) else { return Ok(None) };
    let chain = certificates(settings.cert_file.as_ref().unwrap_or(key_file))?;
    Ok(Some((chain, PrivateKeyDer::from_pem_file(key_file)?)))
}
