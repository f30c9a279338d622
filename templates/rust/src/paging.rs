//! Lists that come in pages.

use std::collections::HashSet;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};

use crate::generated::decisions::{PageAction, PageFacts, decide_page};
use crate::generated::messages;
use crate::operation::List;
use crate::params::Params;
use crate::read::Wire;
use crate::runtime::Runtime;
use crate::{CallOptions, Error, Result, rpc_code};

type Start<'a, T> = Box<dyn FnOnce(CallOptions<'a>) -> BoxStream<'a, Result<T>> + Send + 'a>;

/// A [`Stream`] of the items of every page. A page is fetched when the one before it is used up.
///
/// Settings count only if they are made before the first item is asked for.
#[must_use = "a stream does nothing until it is polled"]
pub struct Items<'a, T> {
    options: CallOptions<'a>,
    start: Option<Start<'a, T>>,
    items: BoxStream<'a, Result<T>>,
}

impl<'a, T: Send + 'a> Items<'a, T> {
    pub(crate) fn of<Page: Wire + Send>(runtime: &'a Arc<Runtime>, list: List<Page, T>, params: Params) -> Self {
        let start = move |options| {
            let pager = Pager { runtime, list, params, options, cursor: None, seen: HashSet::new(), pages: 0 };
            stream::try_unfold(pager, Pager::next_page)
                .map_ok(|items| stream::iter(items).map(Ok))
                .try_flatten()
                .boxed()
        };
        Self { options: CallOptions::default(), start: Some(Box::new(start)), items: stream::empty().boxed() }
    }

    call_settings!('a);

    /// Replaces all the settings of the calls that fetch the pages.
    pub fn options(self, options: CallOptions<'a>) -> Self {
        Self { options, ..self }
    }

    fn options_mut(&mut self) -> &mut CallOptions<'a> {
        &mut self.options
    }
}

impl<T> Stream for Items<'_, T> {
    type Item = Result<T>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<T>>> {
        if let Some(start) = self.start.take() {
            self.items = start(std::mem::take(&mut self.options));
        }
        self.items.poll_next_unpin(context)
    }
}

struct Pager<'a, Page: 'static, T> {
    runtime: &'a Arc<Runtime>,
    list: List<Page, T>,
    params: Params,
    options: CallOptions<'a>,
    cursor: Option<String>,
    seen: HashSet<String>,
    pages: usize,
}

impl<Page: Wire + Send, T> Pager<'_, Page, T> {
    async fn next_page(mut self) -> Result<Option<(Vec<T>, Self)>> {
        if self.pages > 0 && !self.goes_on()? {
            return Ok(None);
        }
        let mut params = self.params.clone();
        params.text("cursor", self.cursor.as_deref());
        let page = self.runtime.invoke(self.list.operation, &params, &self.options).await?;
        let (items, cursor) = (self.list.split)(page);
        self.seen.extend(std::mem::replace(&mut self.cursor, cursor));
        self.pages += 1;
        Ok(Some((items, self)))
    }

    fn goes_on(&self) -> Result<bool, Error> {
        let method = self.list.operation.route.method;
        let max_pages = self.runtime.session.settings().max_pages;
        let seen = self.cursor.as_ref().is_some_and(|cursor| self.seen.contains(cursor));
        match decide_page(PageFacts { has_cursor: self.cursor.is_some(), seen, pages_left: self.pages < max_pages }) {
            PageAction::Stop => Ok(false),
            PageAction::FetchNext => Ok(true),
            PageAction::FailLoop => Err(messages::cursor_loop(method)),
            PageAction::FailLimit => Err(messages::too_many_pages(method, max_pages)),
        }
    }
}

/// Fetches whole lists for a catalog.
pub(crate) struct Collector<'a> {
    pub runtime: &'a Arc<Runtime>,
    pub options: CallOptions<'a>,
}

impl Collector<'_> {
    pub async fn fill<Page: Wire + Send, T: Send>(&self, all: &mut Vec<T>, list: List<Page, T>) -> Result<()> {
        if !self.runtime.session.offers(list.operation) {
            return Ok(());
        }
        let mut items = Items::of(self.runtime, list, Params::default()).options(self.options.clone());
        while let Some(item) = items.next().await {
            match item {
                Ok(item) => all.push(item),
                // Many servers announce resources and have no method for templates.
                Err(error) if all.is_empty() && error.code() == Some(rpc_code::METHOD_NOT_FOUND) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
