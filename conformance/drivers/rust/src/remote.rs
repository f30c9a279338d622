//! The handlers, the transport and the HTTP client that the runner plays or watches.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll};

use hyper::Request;
use hyper::header::HeaderValue;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::{Client, ResponseFuture};
use hyper_util::rt::TokioExecutor;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sextet::{Channel, ChannelSink, Transport};
use tokio::sync::oneshot;
use tower_service::Service;

use crate::convert::Outcome;
use crate::{report, report_event};

static LAST_ASK: AtomicU64 = AtomicU64::new(0);
static QUESTIONS: Mutex<BTreeMap<u64, oneshot::Sender<Outcome>>> = Mutex::new(BTreeMap::new());
static TUNNELS: Mutex<BTreeMap<u64, ChannelSink>> = Mutex::new(BTreeMap::new());

/// Reports that the handler was dropped before its answer came.
struct Unanswered(&'static str, u64);

impl Drop for Unanswered {
    fn drop(&mut self) {
        report_event("onAbandoned", "client", self.1, self.0);
    }
}

pub async fn ask<R: DeserializeOwned>(event: &'static str, client: u64, value: impl Serialize) -> Outcome<R> {
    let (number, (sender, answered)) = (LAST_ASK.fetch_add(1, Ordering::Relaxed) + 1, oneshot::channel());
    QUESTIONS.lock().unwrap().insert(number, sender);
    let unanswered = Unanswered(event, client);
    report(&format!(r#""event":"{event}","client":{client},"ask":{number}"#), "value", value);
    let answer = answered.await;
    std::mem::forget(unanswered);
    Ok(answer??.parse()?)
}

pub fn answer(number: u64, answer: Outcome) {
    if let Some(question) = QUESTIONS.lock().unwrap().remove(&number) {
        _ = question.send(answer);
    }
}

pub fn tunnel_sink(client: u64) -> Outcome<ChannelSink> {
    Ok(TUNNELS.lock().unwrap().get(&client).ok_or("no such tunnel")?.clone())
}

/// Holds the number of its client.
#[derive(Clone, Copy)]
pub struct Tunnel(pub u64);

impl Transport for Tunnel {
    type Channel = Self;

    async fn open(&self, sink: ChannelSink) -> Outcome<Self> {
        TUNNELS.lock().unwrap().insert(self.0, sink);
        report_event("tunnelOpen", "client", self.0, ());
        Ok(*self)
    }
}

impl Channel for Tunnel {
    async fn send(&mut self, message: String) -> Outcome<()> {
        report_event("tunnelSend", "client", self.0, message);
        Ok(())
    }
}

#[derive(Clone)]
pub struct MarkingClient(Client<HttpConnector, String>);

impl MarkingClient {
    pub fn new() -> Self {
        Self(Client::builder(TokioExecutor::new()).build_http())
    }
}

impl Service<Request<String>> for MarkingClient {
    type Response = hyper::Response<hyper::body::Incoming>;
    type Error = hyper_util::client::legacy::Error;
    type Future = ResponseFuture;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, mut request: Request<String>) -> ResponseFuture {
        request.headers_mut().insert("x-own-client", HeaderValue::from_static("yes"));
        self.0.request(request)
    }
}
