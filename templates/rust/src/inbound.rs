//! The requests of a legacy server that are being answered.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use crate::carrier::Outgoing;
use crate::generated::constants::{RELATED_TASK_KEY, server_requests};
use crate::generated::messages;
use crate::input::{Refusal, encode};
use crate::json::{member_at, remove_line_breaks};
use crate::link::Link;
use crate::rpc::Rpc;
use crate::types::{Json, RpcError};
use crate::{CancellationToken, ErrorKind, lock, rpc_code};

pub(crate) struct Question {
    /// As JSON.
    pub id: String,
    /// The call on whose stream it came.
    pub owner: Option<i64>,
    unwanted: CancellationToken,
}

#[derive(Default)]
pub(crate) struct Inbound(Mutex<State>);

#[derive(Default)]
struct State {
    running: Vec<Arc<Question>>,
    last_ended: Option<Instant>,
}

impl Inbound {
    /// Drops the handlers of these questions.
    pub fn cancel(&self, is_affected: impl Fn(&Question) -> bool) {
        let state = &mut *lock(&self.0);
        for question in state.running.extract_if(.., |question| is_affected(question)) {
            question.unwanted.cancel();
            state.last_ended = Some(Instant::now());
        }
    }

    /// How much longer a request may wait whose timeout has passed. Nothing says which call a question belongs to,
    /// so all timeouts rest while a handler runs, and start afresh after it.
    pub fn time_left(&self, timeout: Duration) -> Option<Duration> {
        let state = lock(&self.0);
        if state.running.is_empty() { timeout.checked_sub(state.last_ended?.elapsed()) } else { Some(timeout) }
    }
}

impl Rpc {
    /// Runs the handler off the reader, and responds unless the answer is no longer wanted by then.
    pub fn answer(self: &Arc<Self>, link: Arc<Link>, id: &str, method: &str, params: &str, owner: Option<i64>) {
        let question = Arc::new(Question { id: id.to_owned(), owner, unwanted: CancellationToken::new() });
        lock(&self.inbound.0).running.push(question.clone());
        let (rpc, method, params) = (self.clone(), method.to_owned(), params.to_owned());
        self.workers.spawn(async move {
            let outcome = question.unwanted.run_until_cancelled(rpc.input.answer(&method, &params)).await;
            let Some(outcome) = outcome.filter(|_| !question.unwanted.is_cancelled()) else { return };
            rpc.inbound.cancel(|running| std::ptr::eq(running, &*question));
            match outcome {
                Ok(answer) => {
                    rpc.respond(&link, &question.id, "result", with_related_task(&answer, &params).unwrap_or(answer));
                }
                Err(refusal) => {
                    rpc.callbacks.warn(refusal.error.to_string());
                    rpc.respond(&link, &question.id, "error", encode(error_for_server(&method, refusal)));
                }
            }
        });
    }

    pub fn respond(self: &Arc<Self>, link: &Arc<Link>, id: &str, key: &str, value: Json) {
        let mut text = format!(r#"{{"jsonrpc":"2.0","id":{id},"{key}":{value}}}"#).into_bytes();
        remove_line_breaks(&mut text);
        drop(self.carrier.post(self, Outgoing::aside(text, link, None)));
    }
}

/// Returns nothing if the request belongs to no task.
fn with_related_task(answer: &Json, params: &str) -> Option<Json> {
    let task = member_at(params, &["_meta", RELATED_TASK_KEY])?.parse().ok()?;
    let mut members: BTreeMap<String, Json> = answer.parse().ok()?;
    let mut meta: BTreeMap<String, Json> = answer.get("_meta").and_then(|meta| meta.parse().ok()).unwrap_or_default();
    meta.insert(RELATED_TASK_KEY.to_owned(), task);
    members.insert("_meta".to_owned(), encode(meta));
    Some(encode(members))
}

fn error_for_server(method: &str, Refusal { error, is_handler_failure }: Refusal) -> RpcError {
    if is_handler_failure {
        return RpcError::new(rpc_code::INTERNAL_ERROR, messages::handler_failed_for_server());
    }
    // A mode that the client did not announce is a fault of the params.
    let is_params = error.kind() == ErrorKind::InvalidResponse || method == server_requests::ELICIT;
    RpcError::new(if is_params { rpc_code::INVALID_PARAMS } else { rpc_code::METHOD_NOT_FOUND }, error.to_string())
}
