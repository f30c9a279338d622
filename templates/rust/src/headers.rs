//! Headers and addresses: what may be sent, and what may be shown.

use std::borrow::Cow;
use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hyper::header::{HOST, HeaderName, HeaderValue};
use hyper::http::uri::Scheme;
use hyper::{HeaderMap, Uri};

use crate::generated::constants::{
    CREDENTIAL_HEADERS, ENCODED_PREFIX, ENCODED_SUFFIX, PARAM_HEADER_PREFIX, RESERVED_HEADERS,
};
use crate::generated::decisions::{CredentialsAction, CredentialsFacts, decide_credentials};
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::{Result, secrets};

/// A value from the body as a header: itself if that is safe, or else in base64.
pub(crate) fn encode_header_value(value: &str) -> Cow<'_, str> {
    let looks_encoded = value.starts_with(ENCODED_PREFIX) && value.ends_with(ENCODED_SUFFIX);
    let is_plain = value.bytes().all(|byte| matches!(byte, b' '..=b'~')) && value.trim_ascii() == value;
    if is_plain && !looks_encoded {
        return value.into();
    }
    format!("{ENCODED_PREFIX}{}{ENCODED_SUFFIX}", BASE64_STANDARD.encode(value)).into()
}

/// A URL as errors show it. The query is left out, since it may hold a key.
pub(crate) fn display_url(url: &Uri) -> String {
    format!("{}://{}{}", url.scheme_str().unwrap_or_default(), host_and_port(url), url.path())
}

pub(crate) fn host_and_port(url: &Uri) -> String {
    let host = url.host().unwrap_or_default();
    url.port_u16().map_or(host.to_owned(), |port| format!("{host}:{port}"))
}

pub(crate) fn is_encrypted(url: &Uri) -> bool {
    url.scheme() == Some(&Scheme::HTTPS)
}

pub(crate) fn is_same_origin(left: &Uri, right: &Uri) -> bool {
    let port = |url: &Uri| url.port_u16().unwrap_or(if is_encrypted(url) { 443 } else { 80 });
    let host = |url: &Uri| url.host().map(str::to_ascii_lowercase);
    left.scheme() == right.scheme() && host(left) == host(right) && port(left) == port(right)
}

pub(crate) fn parse_endpoint(endpoint: &str) -> Result<Uri> {
    let url: Uri = endpoint.parse().map_err(|_| messages::bad_url())?;
    let is_http = is_encrypted(&url) || url.scheme() == Some(&Scheme::HTTP);
    let authority = url.authority().filter(|_| is_http).ok_or_else(messages::bad_url)?;
    if authority.as_str().contains('@') {
        return Err(messages::url_with_credentials());
    }
    // `Uri` takes a port that is out of range for none, which would dial the default one.
    if authority.host().is_empty() || (authority.port().is_none() && authority.as_str() != authority.host()) {
        return Err(messages::bad_url());
    }
    Ok(url)
}

pub(crate) fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

pub(crate) fn may_carry_credentials(url: &Uri, allowed: bool) -> bool {
    let facts = CredentialsFacts { encrypted: is_encrypted(url), loopback: is_loopback(url), allowed };
    decide_credentials(facts) == CredentialsAction::Send
}

/// The headers of every request. Given here, the host is not formatted again for each.
pub(crate) fn client_headers(url: &Uri, settings: &Settings) -> Result<Vec<(HeaderName, HeaderValue)>> {
    let host = url.authority().and_then(|host| host.as_str().parse().ok()).ok_or_else(messages::bad_url)?;
    let mut headers = vec![(HOST, host)];
    for (name, value) in &settings.headers {
        headers.push(check_header(name, value, url, settings.allow_insecure_credentials)?);
    }
    Ok(headers)
}

/// Checks a user's header.
pub(crate) fn check_header(given: &str, value: &str, url: &Uri, allowed: bool) -> Result<(HeaderName, HeaderValue)> {
    let (Ok(name), Ok(mut checked), true) =
        (given.parse::<HeaderName>(), value.parse::<HeaderValue>(), value.is_ascii())
    else {
        return Err(messages::bad_header(given));
    };
    if RESERVED_HEADERS.contains(&name.as_str()) || name.as_str().starts_with(PARAM_HEADER_PREFIX) {
        return Err(messages::reserved_header(given));
    }
    checked.set_sensitive(CREDENTIAL_HEADERS.contains(&name.as_str()));
    if checked.is_sensitive() && !may_carry_credentials(url, allowed) {
        return Err(messages::insecure_credentials(display_url(url)));
    }
    Ok((name, checked))
}

/// Takes the secrets of a request out of text that a server wrote.
pub(crate) fn redact(text: &str, sent: &HeaderMap) -> String {
    secrets::redact(text, sent.iter().filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?))))
}
