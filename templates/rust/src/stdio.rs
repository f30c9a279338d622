//! Messages as lines on a child process's stdin and stdout.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};

use futures_util::future::{BoxFuture, maybe_done};
use tokio::io::{AsyncReadExt, AsyncWrite};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::Notify;
use tokio::time::timeout;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

use crate::carrier::{Carrier, Outgoing, ReplyStream, Sent};
use crate::child::{Child, Group, Signal};
use crate::errors::Failure;
use crate::framing::{LineParser, TooLarge, text_of};
use crate::generated::constants::EXIT_DRAIN;
use crate::generated::decisions::RetryLoss;
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::link::Link;
use crate::rpc::Rpc;
use crate::{CancellationToken, Command, Result, lock};

/// What a pipe holds on Linux.
const READ_BYTES: usize = 64 * 1024;

pub(crate) struct StdioCarrier {
    command: Command,
    shared: Arc<Shared>,
}

struct Shared {
    settings: Arc<Settings>,
    /// The input of the child that is running.
    input: Mutex<Option<Input>>,
    closing: CancellationToken,
    tasks: TaskTracker,
}

/// Callers write to the pipe themselves. Only what does not fit is left to a task, so no write ever blocks.
struct Input {
    stdin: ChildStdin,
    unwritten: VecDeque<u8>,
    stalled: Arc<Notify>,
    group: Group,
}

impl Input {
    fn write(&mut self, mut line: Vec<u8>) {
        line.push(b'\n');
        if !self.unwritten.is_empty() {
            return self.unwritten.extend(line);
        }
        self.unwritten = line.into();
        if self.poll_flush(&mut Context::from_waker(Waker::noop())).is_pending() {
            self.stalled.notify_one();
        }
    }

    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()> {
        while !self.unwritten.is_empty() {
            match ready!(Pin::new(&mut self.stdin).poll_write(context, self.unwritten.as_slices().0)) {
                Ok(count @ 1..) => drop(self.unwritten.drain(..count)),
                // The child has gone, which its supervisor reports.
                _ => self.unwritten.clear(),
            }
        }
        Poll::Ready(())
    }
}

impl StdioCarrier {
    pub fn new(command: Command, settings: &Arc<Settings>) -> Self {
        let (closing, tasks) = (CancellationToken::new(), TaskTracker::new());
        Self {
            command,
            shared: Arc::new(Shared { settings: settings.clone(), input: Mutex::new(None), closing, tasks }),
        }
    }

    fn start(&self, rpc: &Arc<Rpc>) -> Result<()> {
        let shared = &self.shared;
        let mut input = lock(&shared.input);
        if shared.closing.is_cancelled() {
            return Err(messages::client_closed());
        }
        if input.is_none() {
            let (child, stdin, stdout, stderr) = Child::start(&self.command)?;
            let stalled = Arc::new(Notify::new());
            *input = Some(Input { stdin, unwritten: VecDeque::new(), stalled: stalled.clone(), group: child.group });
            shared.tasks.spawn(shared.clone().supervise(rpc.clone(), child, stalled, stdout, stderr));
        }
        Ok(())
    }
}

impl Carrier for StdioCarrier {
    fn is_http(&self) -> bool {
        false
    }

    fn open<'a>(&'a self, rpc: &'a Arc<Rpc>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { self.start(rpc) })
    }

    fn request(&self, rpc: &Arc<Rpc>, _id: i64, message: Outgoing<'_>) -> Result<Option<ReplyStream>> {
        match &mut *lock(&self.shared.input) {
            Some(input) => input.write(message.text),
            None => {
                let error = messages::child_exited(messages::before_sending(), "");
                rpc.disconnect(Failure::lost(RetryLoss::Unsent, error));
            }
        }
        Ok(None)
    }

    fn post(&self, _rpc: &Arc<Rpc>, message: Outgoing<'_>) -> Sent {
        if let Some(input) = &mut *lock(&self.shared.input) {
            input.write(message.text);
        }
        Box::pin(async {})
    }

    fn close<'a>(&'a self, _rpc: &'a Arc<Rpc>, _link: Option<Arc<Link>>) -> BoxFuture<'a, ()> {
        Box::pin(async {
            self.shared.closing.cancel();
            // A child that is being started has its supervisor once the lock is free.
            drop(lock(&self.shared.input));
            self.shared.tasks.close();
            self.shared.tasks.wait().await;
        })
    }

    fn kill(&self) {
        if let Some(input) = &*lock(&self.shared.input) {
            input.group.signal(Signal::Kill);
        }
    }
}

impl Shared {
    /// Lives as long as one child. Each pipe has a task of its own, so that a response wakes only its reader.
    async fn supervise(
        self: Arc<Self>,
        rpc: Arc<Rpc>,
        mut child: Child,
        stalled: Arc<Notify>,
        stdout: ChildStdout,
        stderr: ChildStderr,
    ) {
        let Settings { close_timeout, max_message_bytes, .. } = *self.settings;
        let tail = Arc::new(Mutex::new(Vec::new()));
        let errors = self.spawn(drain_stderr(rpc.clone(), stderr, tail.clone()));
        let mut output = pin!(maybe_done(self.spawn(read_stdout(rpc.clone(), stdout))));
        let writer = self.spawn(self.clone().write_the_rest(stalled));

        tokio::select! {
            biased;
            () = self.closing.cancelled() => {
                child.stop(close_timeout).await;
                child.kill();
                _ = timeout(EXIT_DRAIN.min(close_timeout / 8), errors).await;
                self.lose(&rpc, messages::client_closed().into());
            }
            () = async { tokio::select! { () = child.exited() => {}, () = &mut output => {} } } => {
                // After a message that is too large, nothing says whose it was, or where the next one starts.
                let failure = if let Some(Ok(Err(TooLarge))) = output.as_mut().output_mut() {
                    messages::message_too_large(max_message_bytes).into()
                } else {
                    _ = timeout(EXIT_DRAIN, async { tokio::join!(child.exited(), &mut output, errors) }).await;
                    let error = messages::child_exited(child.status(), text_of(&lock(&tail)).trim());
                    Failure::lost(RetryLoss::Broken, error)
                };
                drop(writer);
                child.kill();
                self.lose(&rpc, failure);
            }
        }
        _ = timeout(close_timeout / 8, child.exited()).await;
    }

    fn spawn<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> AbortOnDropHandle<T> {
        AbortOnDropHandle::new(self.tasks.spawn(work))
    }

    /// The lock keeps a new child from starting before the old one's requests have failed.
    fn lose(&self, rpc: &Rpc, failure: Failure) {
        let mut input = lock(&self.input);
        *input = None;
        rpc.disconnect(failure);
    }

    /// Writes what callers could not. On closing, it ends the child's input after the last line.
    async fn write_the_rest(self: Arc<Self>, stalled: Arc<Notify>) {
        let flush = |context: &mut Context<'_>| match &mut *lock(&self.input) {
            Some(input) => input.poll_flush(context),
            None => Poll::Ready(()),
        };
        while self.closing.run_until_cancelled(stalled.notified()).await.is_some() {
            poll_fn(flush).await;
        }
        poll_fn(flush).await;
        *lock(&self.input) = None;
    }
}

async fn read_stdout(rpc: Arc<Rpc>, mut stdout: ChildStdout) -> Result<(), TooLarge> {
    let mut lines = LineParser::new(rpc.settings.max_message_bytes);
    let mut buffer = vec![0; READ_BYTES];
    // A line that is no message is a banner or a log entry.
    let deliver = |line: &str| _ = rpc.receive(line, None, None);
    while let Ok(count @ 1..) = stdout.read(&mut buffer).await {
        lines.feed(&buffer[..count], deliver)?;
    }
    lines.flush(deliver);
    Ok(())
}

async fn drain_stderr(rpc: Arc<Rpc>, mut stderr: ChildStderr, tail: Arc<Mutex<Vec<u8>>>) {
    let Settings { ref on_stderr, stderr_tail_bytes, .. } = *rpc.settings;
    let mut lines = LineParser::new(usize::MAX);
    let mut buffer = vec![0; READ_BYTES];
    let deliver = |line: &str| {
        if let Some(callback) = on_stderr {
            rpc.callbacks.push(callback.bind(line.to_owned()));
        }
    };
    while let Ok(count @ 1..) = stderr.read(&mut buffer).await {
        let mut tail = lock(&tail);
        tail.extend(&buffer[..count]);
        let excess = tail.len().saturating_sub(stderr_tail_bytes);
        tail.drain(..excess);
        // A line with no end goes to the callback in pieces.
        if lines.feed(&buffer[..count], deliver).is_err() || lines.pending_bytes() > stderr_tail_bytes {
            lines.flush(deliver);
        }
    }
    lines.flush(deliver);
}
