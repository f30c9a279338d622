//! The HTTP+SSE transport of 2024-11-05: all messages come on one stream, whose first event says where to post.

use std::sync::{Arc, Mutex};

use hyper::Uri;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::errors::Failure;
use crate::exchange::{Exchange, resolve};
use crate::framing::EventPosition;
use crate::generated::decisions::RetryLoss;
use crate::generated::messages;
use crate::headers::{display_url, is_same_origin};
use crate::reply::{Sign, read_stream};
use crate::rpc::Rpc;
use crate::workers::OnDrop;
use crate::{Result, lock};

#[derive(Default)]
enum State {
    #[default]
    Unused,
    /// Holds where to post.
    Up(Uri),
    Down,
}

#[derive(Default)]
pub(crate) struct Sse(Arc<Mutex<State>>);

impl Sse {
    pub fn is_used(&self) -> bool {
        !matches!(*lock(&self.0), State::Unused)
    }

    pub fn is_down(&self) -> bool {
        matches!(*lock(&self.0), State::Down)
    }

    pub fn post_url(&self) -> Option<Uri> {
        if let State::Up(url) = &*lock(&self.0) { Some(url.clone()) } else { None }
    }

    pub async fn open(&self, rpc: &Arc<Rpc>, exchange: Exchange) -> Result<()> {
        let (sender, announced) = oneshot::channel();
        let (url, workers) = (exchange.url.clone(), exchange.pool.workers.clone());
        let reader = workers.spawn(read(rpc.clone(), exchange, self.0.clone(), sender));
        let unwanted = OnDrop::new(|| reader.abort());
        let answer = timeout(rpc.settings.http_probe_timeout, announced).await.ok().and_then(Result::ok);
        answer.ok_or_else(|| messages::no_response(display_url(&url)))??;
        unwanted.disarm();
        Ok(())
    }
}

async fn read(rpc: Arc<Rpc>, exchange: Exchange, state: Arc<Mutex<State>>, opened: oneshot::Sender<Result<()>>) {
    let (url, opened) = (exchange.url.clone(), Mutex::new(Some(opened)));
    let on_sign = |sign: Sign<'_>| {
        if let Sign::Endpoint(address) = sign
            && let Some(opened) = lock(&opened).take()
        {
            _ = opened.send(post_url(&url, address).map(|post_url| *lock(&state) = State::Up(post_url)));
        }
    };
    let Failure { error, loss, .. } = read_stream(&rpc, exchange, &mut EventPosition::default(), &on_sign).await;
    let mut state = lock(&state);
    if let Some(opened) = lock(&opened).take() {
        _ = opened.send(Err(error));
    } else if let State::Up(_) = *state {
        *state = State::Down;
        rpc.disconnect(Failure { error, loss: loss.and(Some(RetryLoss::Broken)), retry_after: None });
    }
}

fn post_url(base: &Uri, address: &str) -> Result<Uri> {
    let url = resolve(base, address)?;
    if is_same_origin(&url, base) {
        Ok(url)
    } else {
        Err(messages::foreign_redirect(display_url(base), display_url(&url)))
    }
}
