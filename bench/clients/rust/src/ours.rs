mod measure;

use serde_json::json;
use sextet::types::{ContentBlock, Era};
use sextet::{Client, Command, Endpoint};

use measure::{Job, Outcome};

async fn contestant(job: Job) -> Outcome {
    let endpoint: Endpoint =
        if job.is_http() { job.target.as_str().into() } else { Command::new(&job.target).args(&job.args).into() };
    let client = Client::connect(endpoint).await?;
    if job.modern != (client.era() == Era::Modern) {
        return Err("wrong era".into());
    }
    job.measure(|| async {
        let result = client.call_tool("echo", &json!({ "text": job.text })).await?;
        Ok(matches!(&result.content[..], [ContentBlock::Text(block)] if block.text == job.text))
    })
    .await?;
    client.close().await;
    Ok(())
}

fn main() -> Outcome {
    measure::run(contestant)
}
