//! The client, apart from the methods that are generated.

use std::collections::BTreeMap;
use std::fmt;
use std::pin::pin;
use std::sync::Arc;

use serde::Serialize;

use crate::generated::options::Settings;
use crate::generated::{messages, operations};
use crate::operation::Route;
use crate::paging::Collector;
use crate::params::Params;
use crate::result::decode;
use crate::runtime::Runtime;
use crate::session::Session;
use crate::types::{
    CallToolResult, Catalog, DetailedTask, DiscoverResult, Era, Json, LoggingLevel, Root, Server, ToolStart,
};
use crate::{Call, Endpoint, Result};

/// A connection to one server, in whichever era it speaks. Any number of calls may be in flight.
///
/// Clones share the connection. Dropping the last one without [`close`](Self::close) kills a child process at once.
#[derive(Clone)]
pub struct Client(Arc<Owner>);

/// Background tasks share the session too, so its own count cannot tell when the user has let go.
struct Owner(Arc<Runtime>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.session.abandon();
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
        if self.settings.sampling {
            return Err(messages::sampling_option());
        }
        let client = Client(Arc::new(Owner(Runtime::new(self.settings, endpoint)?)));
        if let Err(error) = client.session().link().await {
            client.close().await;
            return Err(error);
        }
        client.runtime().start_subscriptions().await;
        Ok(client)
    }
}

impl Client {
    /// Starts from the default settings.
    pub fn builder() -> ClientBuilder {
        ClientBuilder::default()
    }

    /// Connects to a URL, a command or a transport with the default settings.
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
            Era::Modern => Call::of(self.runtime(), &operations::DISCOVER, Params::default(), Some),
            Era::Legacy => Call::new(|_| async { Ok(None) }),
        }
    }

    /// Fetches every list that the server offers. The others come back empty.
    pub fn inspect_catalog(&self) -> Call<'_, Catalog> {
        Call::new(move |options| async move {
            let mut catalog = operations::empty_catalog();
            operations::fill_catalog(&mut catalog, Collector { runtime: self.runtime(), options }).await?;
            Ok(catalog)
        })
    }

    /// Sets the lowest level of log entry that the server should send from now on.
    pub fn set_log_level(&self, level: LoggingLevel) -> Call<'_, ()> {
        Call::new(move |options| async move {
            let method = operations::SET_LEVEL.route.method;
            options.guard(method, pin!(self.session().set_log_level(level, &options))).await
        })
    }

    /// Like [`call_tool`](Self::call_tool), but if the call becomes a task, this returns it instead of waiting.
    pub fn start_tool(&self, name: &str, arguments: &impl Serialize) -> Call<'_, ToolStart> {
        let mut params = Params::default();
        params.mirror(name);
        params.text("name", name);
        params.optional_object("arguments", arguments);
        Call::new(move |options| self.runtime().start_tool(params, options))
    }

    /// The state of a task. Any client of the same server and user can ask, given the id.
    pub fn get_task(&self, task_id: &str) -> Call<'_, DetailedTask> {
        let (task_id, method) = (task_id.to_owned(), operations::POLL_TASK.route.method);
        Call::new(move |options| async move {
            let (task, _) =
                options.guard(method, pin!(self.runtime().poll_task(&task_id, &options.follow_up()))).await?;
            Ok(task)
        })
    }

    /// Waits for a task's result, and answers its requests for input. Cancelling the wait leaves the task running.
    pub fn wait_for_task(&self, task_id: &str) -> Call<'_, CallToolResult> {
        let (task_id, method) = (task_id.to_owned(), operations::POLL_TASK.route.method);
        Call::new(move |options| async move {
            let outcome = options.guard(method, pin!(self.runtime().wait_for_task(&task_id, None, &options))).await;
            outcome.map_err(|error| error.with_task(Some(task_id)))
        })
    }

    /// Has `on_resource_updated` run when the resource changes. It returns once the server has agreed.
    ///
    /// The request is shared with other subscriptions, so of a call's settings only `cancel_on` and `deadline` apply.
    pub fn subscribe(&self, uri: &str) -> Call<'_, ()> {
        let uri = uri.to_owned();
        Call::new(move |options| async move { options.guard("subscribe", pin!(self.runtime().subscribe(&uri))).await })
    }

    /// Undoes one [`subscribe`](Self::subscribe). The subscription ends when each has been undone.
    pub fn unsubscribe(&self, uri: &str) -> Call<'_, ()> {
        let uri = uri.to_owned();
        Call::new(
            move |options| async move { options.guard("unsubscribe", pin!(self.runtime().unsubscribe(&uri))).await },
        )
    }

    /// Replaces the `roots` option, and tells a legacy server.
    pub async fn set_roots(&self, roots: Vec<Root>) -> Result<()> {
        self.session().set_roots(roots).await
    }

    /// Sends a method that the spec lacks, and returns its result as it came. It is never repeated if it may have run.
    pub fn request(&self, method: &str, params: &impl Serialize) -> Call<'_, Json> {
        let (method, params) = (method.to_owned(), split_meta(params));
        Call::new(move |mut options| async move {
            let route = Route::custom(&method)?;
            let (params, mut meta) = params.map_err(|cause| messages::bad_params(&method, cause))?;
            meta.append(&mut options.meta);
            options.meta = meta;
            decode(&method, &options.guard(&method, pin!(self.session().exchange(&route, &params, &options))).await?)
        })
    }

    /// Fails the calls in flight, and ends the session or the child process. Calling it again does nothing.
    pub async fn close(&self) {
        self.session().close().await;
    }

    pub(crate) fn runtime(&self) -> &Arc<Runtime> {
        &self.0.0
    }

    fn session(&self) -> &Arc<Session> {
        &self.runtime().session
    }
}

/// The client adds to a request's `_meta`, so that is kept apart from the other members.
fn split_meta(params: &impl Serialize) -> serde_json::Result<(Params, BTreeMap<String, Json>)> {
    let mut members = Json::new(params)?.parse::<Option<BTreeMap<String, Json>>>()?.unwrap_or_default();
    let meta = members.remove("_meta").map_or(Ok(None), |meta| meta.parse())?;
    Ok((Params::of(&members), meta.unwrap_or_default()))
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Client").field("server", &self.server()).finish_non_exhaustive()
    }
}
