//! Answers a server's requests for input, in a round, in a task or on a legacy connection alike.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde_json::json;

use crate::callbacks::describe;
use crate::generated::constants::{HAS_SAMPLING, ROOT_SCHEME, TASKS_EXTENSION, server_requests};
use crate::generated::decisions::{InputAction, InputFacts, InputKind, decide_input};
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::json::{each_member, member, text_member};
use crate::result::decode;
use crate::types::{
    ClientCapabilities, ElicitAction, ElicitRequestFormParams, ElicitResult, ElicitationCapability, Json, JsonObject,
    ListRootsResult, Root, RootsCapability,
};
use crate::{BoxError, Error, Result, lock};

type Answering<R> = BoxFuture<'static, Result<R, BoxError>>;

#[derive(Clone)]
pub(crate) struct Handler<P, R>(Arc<dyn Fn(P) -> Answering<R> + Send + Sync>);

impl<P, R> Handler<P, R> {
    pub fn new<F>(handler: impl Fn(P) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<R, BoxError>> + Send + 'static,
    {
        Self(Arc::new(move |params| Box::pin(handler(params))))
    }

    async fn ask(&self, method: &str, params: P) -> Result<R, Refusal> {
        let outcome = AssertUnwindSafe(async { self.0(params).await }).catch_unwind().await;
        let outcome = outcome.unwrap_or_else(|panic| Err(describe(&*panic).into()));
        outcome.map_err(|cause| Refusal { error: messages::handler_failed(method, cause), is_handler_failure: true })
    }
}

pub(crate) struct Refusal {
    pub error: Error,
    /// The details of a handler's own failure are not for the server.
    pub is_handler_failure: bool,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error, is_handler_failure: false }
    }
}

/// Raw requests for input under their keys, in the server's order.
pub(crate) type Requests<'a> = Vec<(String, &'a str)>;

pub(crate) fn requests_in(result: &str) -> Requests<'_> {
    let mut requests = Vec::new();
    if let Some(all) = member(result, "inputRequests") {
        // Decoding the result has shown that this is an object.
        _ = each_member(all.get(), |key, request| requests.push((key.to_owned(), request.get())));
    }
    requests
}

pub(crate) struct Input {
    settings: Arc<Settings>,
    roots: Option<Mutex<Vec<Root>>>,
}

impl Input {
    pub fn new(settings: Arc<Settings>) -> Result<Self> {
        Ok(Self { roots: settings.roots.clone().map(check_roots).transpose()?.map(Mutex::new), settings })
    }

    pub fn set_roots(&self, roots: Vec<Root>) -> Result<()> {
        let current = self.roots.as_ref().ok_or_else(messages::roots_not_offered)?;
        *lock(current) = check_roots(roots)?;
        Ok(())
    }

    /// Whether a legacy server may have anything to ask.
    pub fn answers_anything(&self) -> bool {
        self.capabilities(false) != ClientCapabilities::default()
    }

    pub fn capabilities(&self, modern: bool) -> ClientCapabilities {
        let empty = || JsonObject::new(json!({})).expect("this is an object");
        let form = self.settings.elicitation.is_some().then(empty);
        let url = self.settings.url_elicitation.is_some().then(empty);
        let roots = RootsCapability { list_changed: (!modern).then_some(true), ..Default::default() };
        ClientCapabilities {
            roots: self.roots.is_some().then_some(roots),
            elicitation: (form.is_some() || url.is_some()).then(|| ElicitationCapability {
                form,
                url,
                ..Default::default()
            }),
            extensions: modern.then(|| [(TASKS_EXTENSION.to_owned(), empty())].into()),
            ..Default::default()
        }
    }

    /// Answers the requests one after another, so that a user sees one question at a time.
    pub async fn answer_all(&self, requests: &Requests<'_>) -> Result<BTreeMap<String, Json>> {
        let mut answers = BTreeMap::new();
        for (key, request) in requests {
            let method = text_member(request, "method").unwrap_or_default();
            let params = member(request, "params").map_or("{}", |params| params.get());
            answers.insert(key.clone(), self.answer(&method, params).await.map_err(|refusal| refusal.error)?);
        }
        Ok(answers)
    }

    pub async fn answer(&self, method: &str, params: &str) -> Result<Json, Refusal> {
        let Settings { elicitation, url_elicitation, .. } = &*self.settings;
        let kind = classify(method, params);
        let (option, has_handler) = match kind {
            InputKind::Roots => ("roots", self.roots.is_some()),
            InputKind::Form => ("elicitation", elicitation.is_some()),
            InputKind::Url => ("url_elicitation", url_elicitation.is_some()),
            InputKind::Sampling | InputKind::Other => ("sampling", false),
        };
        match decide_input(InputFacts { kind, has_handler, sampling_exists: HAS_SAMPLING }) {
            InputAction::FailUnknown => return Err(messages::input_unknown(method).into()),
            InputAction::FailSampling => return Err(messages::sampling_unsupported().into()),
            InputAction::FailNoHandler => return Err(messages::input_unavailable(method, option).into()),
            InputAction::Answer => {}
        }
        Ok(match (kind, elicitation, url_elicitation) {
            (InputKind::Form, Some(handler), _) => {
                let form: ElicitRequestFormParams = decode(method, params)?;
                let defaults = defaults_of(&form);
                encode(with_defaults(handler.ask(method, form).await?, defaults))
            }
            (InputKind::Url, _, Some(handler)) => encode(handler.ask(method, decode(method, params)?).await?),
            _ => encode(ListRootsResult::new(self.roots.as_ref().map(|roots| lock(roots).clone()).unwrap_or_default())),
        })
    }
}

pub(crate) fn encode(value: impl Serialize) -> Json {
    Json::new(value).expect("the protocol's types are always JSON")
}

fn classify(method: &str, params: &str) -> InputKind {
    match (method, text_member(params, "mode").as_deref()) {
        (server_requests::LIST_ROOTS, _) => InputKind::Roots,
        (server_requests::CREATE_MESSAGE, _) => InputKind::Sampling,
        (server_requests::ELICIT, None | Some("form")) => InputKind::Form,
        (server_requests::ELICIT, Some("url")) => InputKind::Url,
        _ => InputKind::Other,
    }
}

fn defaults_of(form: &ElicitRequestFormParams) -> BTreeMap<String, Json> {
    let fields = form.requested_schema.properties.iter();
    fields.filter_map(|(name, field)| Some((name.clone(), encode(field).get("default")?))).collect()
}

fn with_defaults(mut answer: ElicitResult, mut defaults: BTreeMap<String, Json>) -> ElicitResult {
    if answer.action == ElicitAction::Accept {
        defaults.extend(answer.content.unwrap_or_default());
        answer.content = Some(defaults);
    }
    answer
}

fn check_roots(roots: Vec<Root>) -> Result<Vec<Root>> {
    match roots.iter().find(|root| !root.uri.starts_with(ROOT_SCHEME)) {
        Some(bad) => Err(messages::bad_root(&bad.uri)),
        None => Ok(roots),
    }
}
