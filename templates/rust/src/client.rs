//! The client, apart from the methods that are generated.

use std::fmt;
use std::sync::Arc;

use crate::generated::operations;
use crate::generated::options::Settings;
use crate::paging::Collector;
use crate::params::Params;
use crate::session::Session;
use crate::types::{Catalog, DiscoverResult, Era, LoggingLevel, Server};
use crate::{Call, Endpoint, Result};

/// A connection to one server, in whichever era it speaks. Any number of calls may be in flight.
///
/// Clones share the connection. Dropping the last one without [`close`](Self::close) kills a child process at once.
#[derive(Clone)]
pub struct Client(Arc<Owner>);

/// Background tasks share the session too, so its own count cannot tell when the user has let go.
struct Owner(Arc<Session>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.abandon();
    }
}

/// The settings of a client. Its callbacks run one at a time, in the order of the wire, and may call the client.
#[derive(Clone, Default)]
#[must_use]
pub struct ClientBuilder {
    pub(crate) settings: Settings,
}

impl ClientBuilder {
    /// Reaches the server, finds out its era, and returns a client that is ready for calls.
    pub async fn connect(self, endpoint: impl Into<Endpoint>) -> Result<Client> {
        self.open(endpoint.into()).await
    }

    async fn open(self, endpoint: Endpoint) -> Result<Client> {
        self.settings.check()?;
        let client = Client(Arc::new(Owner(Session::new(self.settings, endpoint)?)));
        if let Err(error) = client.session().link().await {
            client.close().await;
            return Err(error);
        }
        Ok(client)
    }
}

impl Client {
    /// Starts from the default settings.
    pub fn builder() -> ClientBuilder {
        ClientBuilder::default()
    }

    /// Connects to a URL or a command with the default settings.
    pub async fn connect(endpoint: impl Into<Endpoint>) -> Result<Self> {
        Self::builder().connect(endpoint).await
    }

    /// The era that the server turned out to speak.
    #[doc(alias = "get_era")]
    pub fn era(&self) -> Era {
        self.server().era
    }

    /// The server's name, version, capabilities and instructions, as it gave them on connecting.
    #[doc(alias = "get_server")]
    pub fn server(&self) -> Arc<Server> {
        self.session().server().expect("a client is handed out only once it has connected")
    }

    /// Asks a modern server to describe itself. Returns `None` for a legacy one.
    pub fn discover(&self) -> Call<'_, Option<DiscoverResult>> {
        match self.era() {
            Era::Modern => Call::of(self.session(), &operations::DISCOVER, Params::default(), Some),
            Era::Legacy => Call::new(|_| async { Ok(None) }),
        }
    }

    /// Fetches every list that the server offers. The others come back empty.
    pub fn inspect_catalog(&self) -> Call<'_, Catalog> {
        Call::new(move |options| async move {
            let mut catalog = operations::empty_catalog();
            operations::fill_catalog(&mut catalog, Collector { session: self.session(), options }).await?;
            Ok(catalog)
        })
    }

    /// Sets the lowest level of log entry that the server should send from now on.
    pub fn set_log_level(&self, level: LoggingLevel) -> Call<'_, ()> {
        Call::new(move |options| async move { self.session().set_log_level(level, &options).await })
    }

    /// Fails the calls in flight, and ends the session or the child process. Calling it again does nothing.
    pub async fn close(&self) {
        self.session().close().await;
    }

    pub(crate) fn session(&self) -> &Arc<Session> {
        &self.0.0
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Client").field("server", &self.server()).finish_non_exhaustive()
    }
}
