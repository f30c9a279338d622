use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde_json::json;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::{sleep, timeout};

use crate::types::EraChoice;
use crate::{Client, ClientBuilder, Command, ErrorKind};

const PATIENCE: Duration = Duration::from_secs(60);
const HANDSHAKE: &str = r#"read line; echo '{"id":1,"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}}'"#;

fn server(script: &str) -> Command {
    Command::new("sh").arg("-c").arg(format!("{HANDSHAKE}; {script}"))
}

fn builder() -> ClientBuilder {
    Client::builder().era(EraChoice::Modern).close_timeout(Duration::from_millis(400))
}

/// A client, and the lines that its server writes to stderr.
async fn connect(script: &str) -> (Client, UnboundedReceiver<String>) {
    let (sender, lines) = unbounded_channel();
    (builder().on_stderr(move |line| _ = sender.send(line)).connect(server(script)).await.unwrap(), lines)
}

async fn next<T>(lines: &mut UnboundedReceiver<T>) -> T {
    timeout(PATIENCE, lines.recv()).await.unwrap().unwrap()
}

#[tokio::test]
async fn dropping_a_call_tells_the_server() {
    let (client, mut lines) = connect("cat >&2").await;
    tokio::select! {
        outcome = client.call_tool("slow", &()) => panic!("{outcome:?}"),
        request = next(&mut lines) => assert!(request.contains(r#""id":2"#)),
    }
    let notice: serde_json::Value = serde_json::from_str(&next(&mut lines).await).unwrap();
    assert_eq!((&notice["method"], &notice["params"]), (&json!("notifications/cancelled"), &json!({ "requestId": 2 })));
}

#[tokio::test]
async fn dropping_the_last_clone_ends_a_stubborn_child() {
    let (client, mut lines) = connect("trap '' TERM; echo $$ >&2; exec sleep 600").await;
    let pid = rustix::process::Pid::from_raw(next(&mut lines).await.parse().unwrap()).unwrap();
    let is_running = || rustix::process::test_kill_process(pid).is_ok();
    drop(client.clone());
    sleep(Duration::from_millis(50)).await;
    assert!(is_running());
    drop(client);
    let ended = async {
        while is_running() {
            sleep(Duration::from_millis(5)).await;
        }
    };
    assert!(timeout(PATIENCE, ended).await.is_ok());
}

#[tokio::test]
async fn a_child_that_does_not_read_blocks_neither_a_timeout_nor_closing() {
    let (client, _) = connect("exec sleep 600").await;
    let call = client.call_tool("big", &json!({ "pad": "x".repeat(1 << 20) })).timeout(Duration::from_millis(50));
    assert_eq!(call.await.unwrap_err().kind(), ErrorKind::Timeout);
    assert!(timeout(PATIENCE, client.close()).await.is_ok());
    assert_eq!(tokio::runtime::Handle::current().metrics().num_alive_tasks(), 0);
}

#[tokio::test]
async fn a_progress_callback_may_call_the_client() {
    let script = r#"read line; echo '{"method":"notifications/progress","params":{"progressToken":2,"progress":1}}'
        echo '{"id":2,"result":{}}'; read line; echo '{"id":3,"result":{}}'; read line"#;
    let (client, _) = connect(script).await;
    let pinged = OnceLock::new();
    let ping = |_| async { pinged.set(client.ping().await.is_ok()).unwrap() };
    client.call_tool("a", &()).on_progress(ping).deadline(PATIENCE).await.unwrap();
    assert_eq!(pinged.get(), Some(&true));
}

#[tokio::test]
async fn a_callback_may_close_the_client() {
    let (sender, mut closed) = unbounded_channel();
    let slot = Arc::new(OnceLock::<Client>::new());
    let shared = slot.clone();
    let close = move |_| {
        let (slot, sender) = (shared.clone(), sender.clone());
        async move {
            slot.get().unwrap().close().await;
            tokio::task::yield_now().await;
            sender.send(()).unwrap();
        }
    };
    let client = builder().close_timeout(PATIENCE * 2).on_stderr(close).connect(server("cat >&2")).await.unwrap();
    assert_eq!(slot.get_or_init(|| client).ping().await.unwrap_err().kind(), ErrorKind::Closed);
    next(&mut closed).await;
}
