//! The tools that the client has seen listed, kept apart for each set of per-call credentials.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, OnceLock};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use tokio::time::timeout;

use crate::generated::constants::MAX_TOOL_SCOPES;
use crate::generated::decisions::{TaskNeed, classify_task_need};
use crate::generated::{messages, operations};
use crate::output::Validator;
use crate::param_headers::{ParamHeaders, find_param_headers};
use crate::runtime::Runtime;
use crate::secrets::{HeaderSet, split_credentials};
use crate::session::Session;
use crate::types::{JsonObject, Tool};
use crate::{CallOptions, ErrorKind, lock};

/// What a call needs to know of its tool.
pub(crate) struct Definition {
    pub repeatable: bool,
    pub task_need: TaskNeed,
    pub headers: ParamHeaders,
    pub output_schema: Option<JsonObject>,
    /// Compiled on first use. It holds nothing if the schema is unusable.
    pub validator: OnceLock<Option<Validator>>,
}

impl Definition {
    fn new(tool: &Tool, headers: ParamHeaders) -> Self {
        let hints = tool.annotations.iter().flat_map(|hints| [hints.read_only_hint, hints.idempotent_hint]);
        let support = tool.execution.as_ref().and_then(|execution| execution.task_support.as_ref());
        Self {
            repeatable: hints.flatten().any(|is_set| is_set),
            task_need: classify_task_need(support.map_or("", |support| support.as_str())),
            headers,
            output_schema: tool.output_schema.clone(),
            validator: OnceLock::new(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Scope {
    definitions: Mutex<HashMap<String, Arc<Definition>>>,
    loading: OnceLock<Shared<BoxFuture<'static, ()>>>,
}

impl Scope {
    fn known(&self, name: &str) -> Option<Arc<Definition>> {
        lock(&self.definitions).get(name).cloned()
    }

    /// Learns from a page of tools, and takes out those whose headers are invalid.
    pub fn learn(&self, session: &Session, tools: &mut Vec<Tool>) {
        let mirrors = session.rpc.carrier.is_http() && session.is_modern();
        tools.retain(|tool| {
            let headers = if mirrors { find_param_headers(tool.input_schema.text()) } else { Ok(ParamHeaders::new()) };
            let definition = headers.map(|headers| Arc::new(Definition::new(tool, headers)));
            let learned = definition.map(|definition| lock(&self.definitions).insert(tool.name.clone(), definition));
            learned.inspect_err(|cause| session.warn(messages::tool_left_out(&tool.name, cause))).is_ok()
        });
    }
}

#[derive(Default)]
pub(crate) struct ToolIndex(Mutex<VecDeque<(HeaderSet, Arc<Scope>)>>);

impl ToolIndex {
    pub fn scope(&self, options: &CallOptions<'_>) -> Arc<Scope> {
        let (credentials, _) = split_credentials(&options.headers);
        let mut scopes = lock(&self.0);
        if let Some((_, scope)) = scopes.iter().find(|(owner, _)| *owner == credentials) {
            return scope.clone();
        }
        if scopes.len() >= MAX_TOOL_SCOPES {
            scopes.pop_front();
        }
        let scope = Arc::<Scope>::default();
        scopes.push_back((credentials, scope.clone()));
        scope
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl Runtime {
    /// Lists the tools if need be, unless that has been tried. A list that fails or is slow does not stop the call.
    pub async fn definition(self: &Arc<Self>, name: &str, options: &CallOptions<'_>) -> Option<Arc<Definition>> {
        let scope = self.index.scope(options);
        let known = scope.known(name);
        if known.is_some() || !self.session.offers(&operations::LIST_TOOLS) {
            return known;
        }
        scope.loading.get_or_init(|| self.start_listing(options).shared()).clone().await;
        scope.known(name)
    }

    fn start_listing(self: &Arc<Self>, options: &CallOptions<'_>) -> BoxFuture<'static, ()> {
        let (runtime, options) = (self.clone(), CallOptions { timeout: None, ..options.follow_up() });
        let listing = self.session.rpc.workers.spawn(async move {
            // The call itself reports a closed client or a bad header.
            if let Err(error) = runtime.collect(operations::list_tools_pages(), options).await
                && !matches!(error.kind(), ErrorKind::Closed | ErrorKind::Config)
            {
                runtime.session.warn(messages::tools_not_loaded(error));
            }
        });
        timeout(self.session.settings().background_wait, listing).map(drop).boxed()
    }
}
