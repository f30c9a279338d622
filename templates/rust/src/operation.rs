//! What the runtime knows of one method. The instances are generated.

use std::time::Duration;

use crate::Result;
use crate::generated::messages;
use crate::generated::options::{Settings, timeouts};
use crate::read::{self, Wire};
use crate::types::{ServerCapabilities, Tool};

type ResultType<R> = fn(&R) -> Option<&str>;
/// Takes a page apart into its items and the next cursor.
type Split<Page, Item> = fn(Page) -> (Vec<Item>, Option<String>);

/// How a request is sent, whatever its result is.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub method: &'a str,
    /// What is sent in each era, if the era has it.
    pub legacy_method: Option<&'a str>,
    pub modern_method: Option<&'a str>,
    pub repeatable: bool,
    pub timeout: Timeout,
}

impl<'a> Route<'a> {
    /// For a method that the spec lacks. It goes into a header and into JSON as it is.
    pub fn custom(method: &'a str) -> Result<Self> {
        if method.is_empty() || !method.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$./:-".contains(&byte)) {
            return Err(messages::bad_method(format_args!("{method:?}")));
        }
        let (legacy_method, modern_method) = (Some(method), Some(method));
        Ok(Self { method, legacy_method, modern_method, repeatable: false, timeout: timeouts::TIMEOUT })
    }
}

/// When the results of an operation are cached.
pub(crate) struct Caching {
    pub is_on: fn(&Settings) -> bool,
    /// The methods of the notifications that put them out of date.
    pub cleared_by: &'static [&'static str],
}

pub(crate) struct Operation<R> {
    pub route: Route<'static>,
    pub is_offered: fn(&ServerCapabilities) -> bool,
    pub takes_input: bool,
    pub may_be_task: bool,
    pub caching: Option<Caching>,
    /// Set if the result lists tools.
    pub tools: Option<fn(&mut R) -> &mut Vec<Tool>>,
    /// Spares a second pass over a result whose type has this field.
    pub result_type: Option<ResultType<R>>,
    pub items: Option<ItemCheck>,
}

/// An option's name, and the way to its value.
#[derive(Clone, Copy)]
pub(crate) struct Timeout(pub &'static str, pub fn(&Settings) -> Duration);

/// Finds the bad items of a page.
pub(crate) struct ItemCheck {
    pub key: &'static str,
    pub check: fn(&str) -> serde_json::Result<()>,
}

impl ItemCheck {
    pub const fn of<Item: Wire>(key: &'static str) -> Self {
        Self { key, check: |text| read::parse::<Item>(text).map(drop) }
    }
}

pub(crate) struct List<Page: 'static, Item> {
    pub operation: &'static Operation<Page>,
    pub split: Split<Page, Item>,
}

impl<Page, Item> List<Page, Item> {
    pub fn new(operation: &'static Operation<Page>, split: Split<Page, Item>) -> Self {
        Self { operation, split }
    }
}
