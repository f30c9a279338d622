//! Follows tasks to their end, in both eras.

use std::collections::HashSet;
use std::future::pending;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::generated::constants::MIN_POLL_INTERVAL;
use crate::generated::decisions::{TaskAction, TaskFacts, classify_task_phase, decide_task};
use crate::generated::{messages, operations};
use crate::input::{encode, requests_in};
use crate::params::Params;
use crate::result::{decode, read_result};
use crate::runtime::Runtime;
use crate::types::{CallToolResult, DetailedTask, LegacyTask, RpcError, SubscriptionFilter, Task, TaskStatus};
use crate::workers::OnDrop;
use crate::{CallOptions, ErrorKind, Result, lock};

pub(crate) fn from_legacy(task: LegacyTask) -> Task {
    let LegacyTask { task_id, status, status_message, created_at, last_updated_at, ttl, poll_interval, extra } = task;
    let (ttl_ms, poll_interval_ms) = (ttl, poll_interval);
    Task { task_id, status, status_message, created_at, last_updated_at, ttl_ms, poll_interval_ms, extra }
}

/// One wait for one task.
struct Watch {
    task_id: String,
    /// Has a permit if a notification says that the task has changed since the last poll began.
    changed: Notify,
    /// Gets a permit once the wait is long enough to be worth a listen request.
    idle: Notify,
}

#[derive(Default)]
pub(crate) struct Watches(Mutex<Vec<Arc<Watch>>>);

impl Watches {
    pub fn wake(&self, task_id: &str) {
        for watch in lock(&self.0).iter().filter(|watch| watch.task_id == task_id) {
            watch.changed.notify_one();
        }
    }
}

fn about(task_id: &str) -> Params {
    let mut params = Params::default();
    params.mirror(task_id);
    params.text("taskId", task_id);
    params
}

fn detailed(task: Task) -> Result<DetailedTask> {
    decode(operations::POLL_TASK.route.method, encode(task).text())
}

impl Runtime {
    /// The state, and the raw result that it came from.
    pub async fn poll_task(&self, task_id: &str, options: &CallOptions<'_>) -> Result<(DetailedTask, String)> {
        let (session, params) = (&self.session, about(task_id));
        if session.is_modern() {
            let operation = &operations::POLL_TASK;
            let raw = session.exchange(&operation.route, &params, options).await?;
            read_result(operation, &raw, &session.rpc.callbacks)?;
            return Ok((decode(operation.route.method, &raw)?, raw));
        }
        let route = &operations::POLL_LEGACY_TASK.route;
        let raw = session.exchange(route, &params, options).await?;
        Ok((detailed(from_legacy(decode(route.method, &raw)?))?, raw))
    }

    /// Waits for the task of a call. If the caller gives up, nobody else has its id, so the task is cancelled.
    pub async fn await_own_task(&self, task: Task, options: &CallOptions<'_>) -> Result<CallToolResult> {
        let task_id = task.task_id.clone();
        let abandoned = OnDrop::new(|| {
            self.session.send_and_forget(&operations::CANCEL_TASK.route, &about(&task_id), &options.follow_up());
        });
        let outcome = self.wait_for_task(&task_id, Some(task), options).await;
        abandoned.disarm();
        outcome
    }

    /// `seed` is the state that came with the task's creation.
    pub async fn wait_for_task(
        &self,
        task_id: &str,
        seed: Option<Task>,
        options: &CallOptions<'_>,
    ) -> Result<CallToolResult> {
        let watch = Arc::new(Watch { task_id: task_id.to_owned(), changed: Notify::new(), idle: Notify::new() });
        lock(&self.watches.0).push(watch.clone());
        let _registered = OnDrop::new(|| lock(&self.watches.0).retain(|other| !Arc::ptr_eq(other, &watch)));
        let options = options.follow_up();
        tokio::select! {
            biased;
            outcome = self.follow(&watch, seed, &options) => outcome,
            never = self.listen_to_task(&watch, &options) => never,
        }
    }

    async fn follow(&self, watch: &Watch, mut seed: Option<Task>, options: &CallOptions<'_>) -> Result<CallToolResult> {
        let (session, task_id, method) = (&self.session, &watch.task_id, operations::POLL_TASK.route.method);
        let mut answered = HashSet::new();
        loop {
            let polled = seed.is_none();
            watch.changed.notified().now_or_never();
            let (task, raw) = match seed.take() {
                Some(task) => (detailed(task)?, String::new()),
                None => self.poll_task(task_id, options).await?,
            };
            let mut requests = requests_in(&raw);
            requests.retain(|(key, _)| !answered.contains(key));
            let (phase, modern) = (classify_task_phase(task.status.as_str()), session.is_modern());
            match decide_task(TaskFacts { phase, modern, polled, unanswered: !requests.is_empty() }) {
                TaskAction::FetchResult => return self.fetch_legacy_result(task_id, options).await,
                TaskAction::ReturnResult => {
                    let result = task.result.ok_or_else(|| messages::malformed(method, messages::no_task_result()))?;
                    return decode(method, result.text());
                }
                TaskAction::Raise => {
                    let clean = |text: &str| session.rpc.without_secrets(text, options);
                    let error = task.error.map(|error| RpcError {
                        message: clean(&error.message),
                        data: error.data.and_then(|data| clean(data.text()).parse().ok()),
                        ..error
                    });
                    let status = task.status_message.as_deref().map(clean);
                    let cause = error.as_ref().map(|error| error.message.clone()).or(status);
                    return Err(messages::task_failed(task_id, task.status, cause.unwrap_or_default()).with_rpc(error));
                }
                TaskAction::AnswerAndUpdate => {
                    let mut params = about(task_id);
                    params.json("inputResponses", session.while_open(session.rpc.input.answer_all(&requests)).await??);
                    session.invoke(&operations::PROVIDE_TASK_INPUT, &params, options).await?;
                    answered.extend(requests.into_iter().map(|(key, _)| key));
                }
                TaskAction::WaitThenPoll => {
                    watch.idle.notify_one();
                    let suggested = task.poll_interval_ms.map(|ms| Duration::from_millis(ms.try_into().unwrap_or(0)));
                    let interval = suggested.unwrap_or(session.settings().poll_interval).max(MIN_POLL_INTERVAL);
                    _ = session.while_open(timeout(interval, watch.changed.notified())).await?;
                }
                TaskAction::PollNow => {}
            }
        }
    }

    /// Asks for the task's notifications, once. They only hasten the next poll, so any failure is ignored.
    async fn listen_to_task<Never>(&self, watch: &Watch, options: &CallOptions<'_>) -> Never {
        watch.idle.notified().await;
        if let Some(link) = self.session.rpc.ready_link().filter(|link| link.modern) {
            let filter = SubscriptionFilter { task_ids: Some(vec![watch.task_id.clone()]), ..Default::default() };
            // The task may have changed before the stream opened.
            _ = self.session.listen(&link, filter, options, &|_| watch.changed.notify_one()).await;
        }
        pending().await
    }

    async fn fetch_legacy_result(&self, task_id: &str, options: &CallOptions<'_>) -> Result<CallToolResult> {
        let route = &operations::FETCH_LEGACY_TASK_RESULT.route;
        match self.session.exchange(route, &about(task_id), options).await {
            Err(error) if error.kind() == ErrorKind::Rpc => {
                Err(messages::task_failed(task_id, TaskStatus::Failed, &error).with_details_of(error))
            }
            outcome => decode(route.method, &outcome?),
        }
    }
}
