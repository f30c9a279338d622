//! The user's callbacks, and the queue that keeps them off the reader.

use std::any::Any;
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tokio::time::Sleep;

use crate::generated::messages;
use crate::generated::options::Settings;
use crate::lock;

/// What a callback may return: `()` if it is plain, or a future of `()` if it is async.
pub trait CallbackOutput<const ASYNC: bool>: Send {
    /// Does the rest of the callback's work.
    fn finish(self) -> impl Future<Output = ()> + Send;
}

impl CallbackOutput<false> for () {
    async fn finish(self) {}
}

impl<F: Future<Output = ()> + Send> CallbackOutput<true> for F {
    fn finish(self) -> impl Future<Output = ()> + Send {
        self
    }
}

trait Invoke<T>: Send + Sync {
    fn invoke(&self, value: T) -> BoxFuture<'_, ()>;
}

struct Function<F, R, const ASYNC: bool>(Mutex<F>, PhantomData<fn() -> R>);

impl<T, F, R, const ASYNC: bool> Invoke<T> for Function<F, R, ASYNC>
where
    F: FnMut(T) -> R + Send,
    R: CallbackOutput<ASYNC>,
{
    fn invoke(&self, value: T) -> BoxFuture<'_, ()> {
        let output = lock(&self.0)(value);
        Box::pin(output.finish())
    }
}

pub(crate) struct Callback<'a, T>(Arc<dyn Invoke<T> + 'a>);

impl<T> Clone for Callback<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<'a, T> Callback<'a, T> {
    pub fn new<R: CallbackOutput<ASYNC> + 'a, const ASYNC: bool>(function: impl FnMut(T) -> R + Send + 'a) -> Self {
        Self(Arc::new(Function(Mutex::new(function), PhantomData)))
    }

    pub async fn call(&self, value: T) {
        self.0.invoke(value).await;
    }
}

impl<T: Send + 'static> Callback<'static, T> {
    pub fn bind(&self, value: T) -> Job {
        let callback = self.clone();
        Box::pin(async move { callback.call(value).await })
    }
}

pub(crate) type Job = BoxFuture<'static, ()>;

/// Items that wait for a callback. When it is full, new ones are counted and dropped.
pub(crate) struct Backlog<T> {
    items: VecDeque<T>,
    dropped: usize,
}

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self { items: VecDeque::new(), dropped: 0 }
    }
}

impl<T> Backlog<T> {
    pub fn push(&mut self, item: T, limit: usize) {
        if self.items.len() < limit {
            self.items.push_back(item);
        } else {
            self.dropped += 1;
        }
    }

    /// The next item or, after the last, a warning about those that were dropped.
    pub fn pop(&mut self) -> Option<Result<T, String>> {
        match self.items.pop_front() {
            None if self.dropped > 0 => Some(Err(messages::callbacks_dropped(std::mem::take(&mut self.dropped)))),
            item => item.map(Ok),
        }
    }
}

/// Runs a client's callbacks one at a time and in order, in a task that exists only while there is work.
#[derive(Clone)]
pub(crate) struct Callbacks {
    settings: Arc<Settings>,
    runtime: Handle,
    queue: Arc<Mutex<Queue>>,
}

#[derive(Default)]
struct Queue {
    jobs: Backlog<Job>,
    runner: Option<JoinHandle<()>>,
    closed: bool,
}

impl Callbacks {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { settings, runtime: Handle::current(), queue: Arc::default() }
    }

    pub fn push(&self, job: Job) {
        let mut queue = lock(&self.queue);
        if !queue.closed {
            queue.jobs.push(job, self.settings.max_queued_callbacks);
            queue.runner.get_or_insert_with(|| self.runtime.spawn(self.clone().run()));
        }
    }

    pub fn warn(&self, text: String) {
        self.push(self.warning(text));
    }

    /// Lets the queued callbacks run until `limit`, and takes no more.
    pub async fn close(&self, limit: Sleep) {
        let runner = {
            let mut queue = lock(&self.queue);
            queue.closed = true;
            // A callback that closes the client cannot wait for itself.
            queue.runner.take_if(|runner| Some(runner.id()) != tokio::task::try_id())
        };
        if let Some(mut runner) = runner {
            tokio::select! {
                _ = &mut runner => {}
                () = limit => runner.abort(),
            }
        }
    }

    async fn run(self) {
        while let Some(job) = self.next_job() {
            if let Err(panic) = AssertUnwindSafe(job).catch_unwind().await {
                self.warning(messages::callback_failed(describe(&*panic))).await;
            }
        }
    }

    fn next_job(&self) -> Option<Job> {
        let mut queue = lock(&self.queue);
        let next = queue.jobs.pop();
        if next.is_none() {
            queue.runner = None;
        }
        next.map(|job| job.unwrap_or_else(|text| self.warning(text)))
    }

    fn warning(&self, text: String) -> Job {
        let callback = self.settings.on_warning.clone();
        Box::pin(async move {
            let Some(callback) = callback else { return log::warn!("{text}") };
            // Reporting this to the same callback would loop.
            if let Err(panic) = AssertUnwindSafe(callback.call(text)).catch_unwind().await {
                log::warn!("{}", messages::callback_failed(describe(&*panic)));
            }
        })
    }
}

pub(crate) fn describe(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
    text.unwrap_or("panic")
}
