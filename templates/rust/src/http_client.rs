//! Plain HTTP, through the SDK's own connections or the user's client.

use std::future::poll_fn;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Either};
use hyper::Request;
use hyper::body::{Body, Bytes, Incoming};
use tower_service::Service;

use crate::BoxError;

pub(crate) type Response = hyper::Response<Either<Incoming, UnsyncBoxBody<Bytes, BoxError>>>;
type Reply = BoxFuture<'static, Result<Response, BoxError>>;

#[derive(Clone)]
pub(crate) struct HttpClient(Arc<dyn Fn(Request<Bytes>) -> Reply + Send + Sync>);

impl HttpClient {
    pub fn new(send: impl Fn(Request<Bytes>) -> Reply + Send + Sync + 'static) -> Self {
        Self(Arc::new(send))
    }

    pub fn from_service<S, B>(service: S) -> Self
    where
        S: Service<Request<String>, Response = hyper::Response<B>> + Clone + Send + Sync + 'static,
        S::Error: Into<BoxError>,
        S::Future: Send,
        B: Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
    {
        Self::new(move |request| {
            let mut service = service.clone();
            Box::pin(async move {
                poll_fn(|context| service.poll_ready(context)).await.map_err(Into::into)?;
                let request = request.map(|body| String::from_utf8_lossy(&body).into_owned());
                let response = service.call(request).await.map_err(Into::into)?;
                Ok(response.map(|body| Either::Right(body.map_err(Into::into).boxed_unsync())))
            })
        })
    }

    pub fn send(&self, request: Request<Bytes>) -> Reply {
        self.0(request)
    }
}

/// Only hyper's own error can prove that a request never left.
pub(crate) fn is_unsent(error: &BoxError) -> bool {
    error.downcast_ref().is_some_and(hyper_util::client::legacy::Error::is_connect)
}
