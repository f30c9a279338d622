//! Where a server is, and which transport leads there.

use std::sync::Arc;

use crate::carrier::Carrier;
use crate::channel::ChannelCarrier;
use crate::generated::options::Settings;
use crate::workers::Workers;
use crate::{Result, Transport};

type Build = Box<dyn FnOnce(&Arc<Settings>) -> Result<Box<dyn Carrier>> + Send>;

/// Where a server is. An http, https, ws or wss URL converts into one, and so does a `Command`.
pub struct Endpoint(Build);

impl Endpoint {
    /// A server that is reached by a transport of your own.
    pub fn custom(transport: impl Transport) -> Self {
        Self(Box::new(|_| Ok(Box::new(ChannelCarrier::new(transport, Workers::new())))))
    }

    pub(crate) fn into_carrier(self, settings: &Arc<Settings>) -> Result<Box<dyn Carrier>> {
        self.0(settings)
    }
}

#[cfg(feature = "http")]
impl<T: AsRef<str>> From<T> for Endpoint {
    fn from(url: T) -> Self {
        let url = url.as_ref().to_owned();
        Self(Box::new(move |settings| match url.split_once("://") {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("ws") => web_socket(format!("http://{rest}"), settings),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("wss") => {
                web_socket(format!("https://{rest}"), settings)
            }
            _ => Ok(Box::new(crate::http::HttpCarrier::new(&url, settings)?)),
        }))
    }
}

#[cfg(feature = "websocket")]
use crate::websocket::carrier as web_socket;

#[cfg(all(feature = "http", not(feature = "websocket")))]
fn web_socket(_url: String, _settings: &Arc<Settings>) -> Result<Box<dyn Carrier>> {
    Err(crate::generated::messages::not_available("WebSocket", "the cargo feature `websocket` is off"))
}

#[cfg(feature = "stdio")]
impl From<crate::Command> for Endpoint {
    fn from(command: crate::Command) -> Self {
        Self(Box::new(|settings| Ok(Box::new(crate::stdio::StdioCarrier::new(command, settings)))))
    }
}
