use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use crate::headers::parse_endpoint;
use crate::types::EraChoice;
use crate::{Client, ErrorKind};

/// Answers one request on a new connection, and leaves that open.
fn answer(listener: &TcpListener, body: &str) -> TcpStream {
    let mut reader = BufReader::new(listener.accept().unwrap().0);
    let head: Vec<String> = (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    reader.read_exact(&mut vec![0; length.parse().unwrap()]).unwrap();
    let mut stream = reader.into_inner();
    let head = format!("HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {}", body.len());
    write!(stream, "{head}\r\n\r\n{body}").unwrap();
    stream
}

#[tokio::test]
async fn a_connection_that_closed_while_the_runtime_was_busy_costs_no_call() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    let (sender, first) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let discovery = r#"{"id":1,"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}}"#;
        sender.send(answer(&listener, discovery)).unwrap();
        answer(&listener, r#"{"id":2,"result":{"isError":false}}"#);
    });
    let client = Client::builder().era(EraChoice::Modern).connect(url).await.unwrap();
    tokio::time::sleep(Duration::from_millis(20)).await;
    drop(first.recv().unwrap());
    std::thread::sleep(Duration::from_millis(20));

    assert_eq!(client.call_tool("pay", &()).await.unwrap().is_error, Some(false));
    client.close().await;
    assert_eq!(tokio::runtime::Handle::current().metrics().num_alive_tasks(), 0);
}

#[test]
fn an_endpoint_needs_a_scheme_a_host_and_a_port_that_fits() {
    for endpoint in ["localhost:3000", "/mcp", "http:///mcp", "http://localhost:99999/mcp"] {
        assert_eq!(parse_endpoint(endpoint).unwrap_err().kind(), ErrorKind::Config, "{endpoint}");
    }
}
