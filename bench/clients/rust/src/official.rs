mod measure;

use rmcp::model::{CallToolRequestParams, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use serde_json::Map;

use measure::{Job, Outcome};

async fn contestant(job: Job) -> Outcome {
    let lifecycle = if job.modern {
        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] }
    } else {
        ClientLifecycleMode::Initialize
    };
    let client = if job.is_http() {
        // The default client of rmcp opens a connection for each request. This one keeps them.
        let config = StreamableHttpClientTransportConfig::with_uri(job.target.as_str());
        let transport = StreamableHttpClientTransport::with_client(reqwest::Client::new(), config);
        ().serve_with_lifecycle(transport, lifecycle).await?
    } else {
        let mut command = tokio::process::Command::new(&job.target);
        command.args(&job.args);
        ().serve_with_lifecycle(TokioChildProcess::new(command)?, lifecycle).await?
    };
    job.measure(|| async {
        let arguments = Map::from_iter([("text".to_owned(), job.text.as_str().into())]);
        let result = client.call_tool(CallToolRequestParams::new("echo").with_arguments(arguments)).await?;
        Ok(result.content.first().and_then(|block| block.as_text()).is_some_and(|block| block.text == job.text))
    })
    .await?;
    client.cancel().await?;
    Ok(())
}

fn main() -> Outcome {
    measure::run(contestant)
}
