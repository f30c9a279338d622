//! One message in each text frame, over a connection that the HTTP client has upgraded.

use std::sync::Arc;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use hyper::header::{
    CONNECTION, HeaderValue, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_PROTOCOL, SEC_WEBSOCKET_VERSION,
    UPGRADE,
};
use hyper::upgrade::Upgraded;
use hyper::{HeaderMap, Method, StatusCode, Uri};
use hyper_util::rt::TokioIo;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::{Error as SocketError, ProtocolError};
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Message, Role, WebSocketConfig};
use tokio_util::task::AbortOnDropHandle;

use crate::carrier::Carrier;
use crate::channel::ChannelCarrier;
use crate::exchange::{Exchange, Pool};
use crate::generated::constants::WEB_SOCKET_PROTOCOL;
use crate::generated::messages;
use crate::generated::options::Settings;
use crate::headers::{client_headers, display_url, parse_endpoint};
use crate::{BoxError, Channel, ChannelSink, Result, Transport};

type Socket = WebSocketStream<TokioIo<Upgraded>>;

/// `url` is the http or https URL of the opening request.
pub(crate) fn carrier(url: String, settings: &Arc<Settings>) -> Result<Box<dyn Carrier>> {
    let url = parse_endpoint(&url)?;
    let mut headers: HeaderMap = client_headers(&url, settings)?.into_iter().collect();
    headers.insert(CONNECTION, HeaderValue::from_static("Upgrade"));
    headers.insert(UPGRADE, HeaderValue::from_static("websocket"));
    headers.insert(SEC_WEBSOCKET_VERSION, HeaderValue::from_static("13"));
    headers.insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(WEB_SOCKET_PROTOCOL));
    let pool = Pool::new(&url, settings)?;
    let workers = pool.workers.clone();
    Ok(Box::new(ChannelCarrier::new(WebSocket { pool, url, headers, limit: settings.max_message_bytes }, workers)))
}

struct WebSocket {
    pool: Arc<Pool>,
    url: Uri,
    headers: HeaderMap,
    limit: usize,
}

impl Transport for WebSocket {
    type Channel = Connection;

    async fn open(&self, sink: ChannelSink) -> Result<Connection, BoxError> {
        let (key, mut headers) = (generate_key(), self.headers.clone());
        headers.insert(SEC_WEBSOCKET_KEY, key.parse()?);
        let (pool, url) = (self.pool.clone(), self.url.clone());
        let mut exchange = Exchange { pool, method: Method::GET, url, headers, body: Default::default() };
        let response = exchange.send().await.map_err(|failure| failure.error)?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return Err(messages::unreachable(display_url(&self.url), response.status()).into());
        }
        let accepted = response.headers().get(SEC_WEBSOCKET_ACCEPT);
        if accepted.is_none_or(|accepted| *accepted != derive_accept_key(key.as_bytes())) {
            return Err(ProtocolError::SecWebSocketAcceptKeyMismatch.into());
        }
        let stream = TokioIo::new(hyper::upgrade::on(response).await?);
        let config = WebSocketConfig::default().max_message_size(Some(self.limit)).max_frame_size(Some(self.limit));
        let (writer, reader) = Socket::from_raw_socket(stream, Role::Client, Some(config)).await.split();
        Ok(Connection {
            writer,
            _reader: AbortOnDropHandle::new(self.pool.workers.spawn(read(reader, sink, self.limit))),
        })
    }
}

async fn read(mut frames: SplitStream<Socket>, sink: ChannelSink, limit: usize) {
    loop {
        match frames.next().await.unwrap_or(Err(SocketError::ConnectionClosed)) {
            Ok(Message::Text(text)) => sink.message(&text),
            Ok(Message::Close(Some(farewell))) => return sink.closed(farewell),
            Ok(_) => {}
            Err(SocketError::Capacity(_)) => return sink.lose(messages::message_too_large(limit).into()),
            Err(error) => return sink.closed(error),
        }
    }
}

struct Connection {
    writer: SplitSink<Socket, Message>,
    _reader: AbortOnDropHandle<Option<()>>,
}

impl Channel for Connection {
    async fn send(&mut self, message: String) -> Result<(), BoxError> {
        Ok(self.writer.send(message.into()).await?)
    }

    async fn close(&mut self) {
        // The client is done with it either way.
        _ = self.writer.close().await;
    }
}
