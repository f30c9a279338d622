//! What the runtime knows of one method. The instances are generated.

use std::time::Duration;

use crate::generated::options::Settings;
use crate::read::{self, Wire};
use crate::types::ServerCapabilities;

type ResultType<R> = fn(&R) -> Option<&str>;
/// Takes a page apart into its items and the next cursor.
type Split<Page, Item> = fn(Page) -> (Vec<Item>, Option<String>);

pub(crate) struct Operation<R> {
    pub method: &'static str,
    /// What is sent in each era, if the era has it.
    pub legacy_method: Option<&'static str>,
    pub modern_method: Option<&'static str>,
    pub is_offered: fn(&ServerCapabilities) -> bool,
    pub repeatable: bool,
    pub takes_input: bool,
    pub timeout: Timeout,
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
