//! The terms on which requests are written: an era, a version, and a session or a `_meta`.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Arc, Mutex, OnceLock};

use crate::generated::constants::{MODERN_VERSION, PROGRESS_TOKEN_KEY};
use crate::generated::messages;
use crate::json::remove_line_breaks;
use crate::params::Params;
use crate::types::{ClientCapabilities, Era, Implementation, Json, LoggingLevel, RequestMeta};
use crate::{CallOptions, Result, lock};

/// Enough for the text around a request's method, params and `_meta`.
const ENVELOPE_BYTES: usize = 80;

pub(crate) struct Link {
    pub modern: bool,
    /// Unknown until a legacy server has answered initialize.
    pub version: OnceLock<String>,
    /// Set by the HTTP transport from the reply to initialize.
    pub session_id: OnceLock<Vec<u8>>,
    meta: Mutex<Meta>,
}

struct Meta {
    typed: RequestMeta,
    /// The same as JSON, so that it is serialised once.
    text: String,
}

impl Meta {
    fn new(typed: RequestMeta) -> Self {
        Self { text: serde_json::to_string(&typed).expect("the protocol's types are always JSON"), typed }
    }
}

impl Link {
    pub fn legacy() -> Arc<Self> {
        Self::new(false, OnceLock::new(), RequestMeta::default())
    }

    pub fn modern(client_info: Implementation, capabilities: ClientCapabilities) -> Arc<Self> {
        let meta = RequestMeta {
            protocol_version: Some(MODERN_VERSION.to_owned()),
            client_info: Some(client_info),
            client_capabilities: Some(capabilities),
            ..RequestMeta::default()
        };
        Self::new(true, MODERN_VERSION.to_owned().into(), meta)
    }

    fn new(modern: bool, version: OnceLock<String>, meta: RequestMeta) -> Arc<Self> {
        Arc::new(Self { modern, version, session_id: OnceLock::new(), meta: Mutex::new(Meta::new(meta)) })
    }

    pub fn era(&self) -> Era {
        if self.modern { Era::Modern } else { Era::Legacy }
    }

    pub fn set_log_level(&self, level: LoggingLevel) {
        let mut meta = lock(&self.meta);
        *meta = Meta::new(RequestMeta { log_level: Some(level), ..meta.typed.clone() });
    }

    /// The text of a request, on one line. If it asks for progress, its id is also its token.
    pub fn request(&self, id: i64, method: &str, params: &Params, options: &CallOptions<'_>) -> Result<Vec<u8>> {
        let members = params.members().map_err(|cause| messages::bad_params(method, cause))?;
        self.write(id, method, members, options).map_err(|cause| messages::bad_params(method, cause))
    }

    fn write(&self, id: i64, method: &str, members: &[u8], options: &CallOptions<'_>) -> std::io::Result<Vec<u8>> {
        let meta = lock(&self.meta);
        let mut text = Vec::with_capacity(ENVELOPE_BYTES + method.len() + members.len() + meta.text.len());
        write!(text, r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{{"#)?;
        text.extend(members);
        let merged = if options.meta.is_empty() { None } else { Some(merge(options, &meta.text)?) };
        let shared = merged.as_ref().map_or(&*meta.text, Json::text);
        match (&shared[1..shared.len() - 1], options.on_progress.is_some()) {
            ("", false) => _ = text.pop_if(|last| *last == b','),
            ("", true) => write!(text, r#""_meta":{{"{PROGRESS_TOKEN_KEY}":{id}}}"#)?,
            (_, false) => write!(text, r#""_meta":{shared}"#)?,
            (others, true) => write!(text, r#""_meta":{{{others},"{PROGRESS_TOKEN_KEY}":{id}}}"#)?,
        }
        text.extend(b"}}");
        remove_line_breaks(&mut text);
        Ok(text)
    }
}

/// A call's own `_meta` with the link's. The client's keys win.
fn merge(options: &CallOptions<'_>, shared: &str) -> serde_json::Result<Json> {
    let mut all = options.meta.clone();
    all.extend(serde_json::from_str::<BTreeMap<String, Json>>(shared)?);
    if options.on_progress.is_some() {
        all.remove(PROGRESS_TOKEN_KEY);
    }
    Json::new(all)
}
