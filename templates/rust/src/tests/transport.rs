use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::{BoxError, Channel, ChannelSink, Client, Endpoint, Transport};

/// A server whose tools become tasks that never end. It passes on each request that it gets.
struct Server(UnboundedSender<Value>);
struct Connection(UnboundedSender<Value>, ChannelSink);

impl Transport for Server {
    type Channel = Connection;

    async fn open(&self, sink: ChannelSink) -> Result<Connection, BoxError> {
        Ok(Connection(self.0.clone(), sink))
    }
}

impl Channel for Connection {
    async fn send(&mut self, message: String) -> Result<(), BoxError> {
        let request: Value = serde_json::from_str(&message)?;
        let result = match request["method"].as_str() {
            Some("server/discover") => Some(json!({ "supportedVersions": ["2026-07-28"], "capabilities": {} })),
            Some("tools/call") => Some(json!({
                "resultType": "task", "taskId": "t", "status": "working", "createdAt": "", "lastUpdatedAt": "",
            })),
            _ => None,
        };
        if let Some(result) = result {
            self.1.message(&json!({ "id": request["id"], "result": result }).to_string());
        }
        Ok(self.0.send(request)?)
    }
}

async fn next(requests: &mut UnboundedReceiver<Value>, method: &str) -> Value {
    loop {
        let request = tokio::time::timeout(Duration::from_secs(60), requests.recv()).await.unwrap().unwrap();
        if request["method"] == method {
            return request;
        }
    }
}

#[tokio::test]
async fn dropping_a_tool_call_cancels_its_task() {
    let (sender, mut requests) = unbounded_channel();
    let client = Client::connect(Endpoint::custom(Server(sender))).await.unwrap();
    tokio::select! {
        outcome = client.call_tool("slow", &()) => panic!("{outcome:?}"),
        _ = next(&mut requests, "subscriptions/listen") => {}
    }
    assert_eq!(next(&mut requests, "tasks/cancel").await["params"]["taskId"], "t");
}

#[tokio::test]
async fn closing_leaves_no_task_of_a_subscription() {
    let (sender, mut requests) = unbounded_channel();
    let builder = Client::builder().on_tools_changed(|_| ()).background_wait(Duration::from_millis(1));
    let client = builder.connect(Endpoint::custom(Server(sender))).await.unwrap();
    next(&mut requests, "subscriptions/listen").await;
    client.close().await;
    assert_eq!(tokio::runtime::Handle::current().metrics().num_alive_tasks(), 0);
}
