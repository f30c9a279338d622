//! cargo run --example features --features websocket http://127.0.0.1:3000/mcp

use hyper_util::rt::TokioExecutor;
use serde_json::{Value, json};
use sextet::types::{CallToolResult, ContentBlock, ElicitAction, ElicitResult, ResourceContents, Root};
use sextet::{BoxError, Channel, ChannelSink, Client, Endpoint, Transport};

fn text(result: CallToolResult) -> String {
    match result.content.into_iter().next() {
        Some(ContentBlock::Text(block)) => block.text,
        _ => String::new(),
    }
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let url = std::env::args().nth(1).ok_or("give the server's URL")?;

    // Input: the same handlers answer in both eras, also from inside a task.
    let mcp = Client::builder()
        .roots(vec![Root::new("file:///project")])
        .elicitation(async |_form| {
            let content = Some([("name".to_owned(), json!("Ada").into())].into());
            Ok(ElicitResult { content, ..ElicitResult::new(ElicitAction::Accept) })
        })
        .url_elicitation(async |_page| Ok(ElicitResult::new(ElicitAction::Decline)))
        .connect(&url)
        .await?;
    println!("form: {}", text(mcp.call_tool("welcome", &()).await?));
    println!("page: {}", text(mcp.call_tool("visit", &()).await?));
    let seen: Value = mcp.call_tool("roots", &()).await?.structured_content.ok_or("no content")?.parse()?;
    println!("root: {}", seen["roots"][0]["uri"].as_str().ok_or("no root")?);

    // Tasks: call_tool waits for one. With start_tool you keep its id, and any client can wait.
    println!("task: {}", text(mcp.call_tool("reindex", &json!({ "questions": 1 })).await?));
    let task = mcp.start_tool("reindex", &()).await?.task.ok_or("no task")?;
    mcp.close().await;
    let later = Client::connect(&url).await?;
    println!("picked up: {}", text(later.wait_for_task(&task.task_id).await?));
    later.close().await;

    // Subscriptions, here over WebSocket.
    let (sender, mut updates) = tokio::sync::mpsc::unbounded_channel();
    let builder = Client::builder().on_resource_updated(move |update| _ = sender.send(update.uri));
    let watcher = builder.connect(url.replacen("http", "ws", 1)).await?;
    watcher.subscribe("memo:///welcome").await?;
    watcher.call_tool("touch", &json!({ "what": "memo:///welcome" })).await?;
    println!("updated: {}", updates.recv().await.ok_or("no update")?);
    watcher.close().await;

    // HTTP settings, caching, and a method that the spec lacks. `proxy`, `ca_file` and `cert_file` go here too.
    let http = hyper_util::client::legacy::Client::builder(TokioExecutor::new()).build_http();
    let own = Client::builder().http_client(http).headers([("x-team", "red")]).read_cache(true).connect(&url).await?;
    let memo = own.read_resource("memo:///welcome").refresh().header("x-trace", "1").await?;
    if let [ResourceContents::Text(contents)] = &memo.contents[..] {
        println!("read: {}", contents.text);
    }
    if let Err(error) = own.request("example/unknown", &json!({ "n": 1 })).await {
        println!("refused: {} {}", error.kind(), error.code().ok_or("no code")?);
    }
    own.close().await;

    let local = Client::connect(Endpoint::custom(InMemory)).await?;
    println!("own transport: {}", local.era());
    local.close().await;
    Ok(())
}

/// A transport of your own. This one is a server that can only describe itself.
struct InMemory;
struct Describer(ChannelSink);

impl Transport for InMemory {
    type Channel = Describer;

    async fn open(&self, sink: ChannelSink) -> Result<Describer, BoxError> {
        Ok(Describer(sink))
    }
}

impl Channel for Describer {
    async fn send(&mut self, message: String) -> Result<(), BoxError> {
        let request: Value = serde_json::from_str(&message)?;
        let result = json!({ "supportedVersions": ["2026-07-28"], "capabilities": {} });
        self.0.message(&json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }).to_string());
        Ok(())
    }
}
