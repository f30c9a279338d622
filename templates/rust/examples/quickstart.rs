//! cargo run --example quickstart http://127.0.0.1:3000/mcp

use futures_util::TryStreamExt;
use serde_json::json;
use sextet::types::{ContentBlock, ResourceContents};
use sextet::{Client, expand_template};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("give the server's URL")?;
    let mcp = Client::connect(url).await?;
    println!("era: {}", mcp.era());

    let mut tools = mcp.tools();
    while let Some(tool) = tools.try_next().await? {
        println!("tool: {}", tool.name);
    }

    let call = mcp.call_tool("count", &json!({ "to": 2 }));
    let result = call.on_progress(|report| println!("progress: {}", report.progress)).await?;
    for block in result.content {
        if let ContentBlock::Text(block) = block {
            println!("result: {}", block.text);
        }
    }

    let note = mcp.read_resource(&expand_template("note:///{name}", [("name", "to do")])?).await?;
    if let [ResourceContents::Text(contents)] = &note.contents[..] {
        println!("resource: {}", contents.text);
    }

    mcp.close().await;
    Ok(())
}
