//! Turns a raw result into the operation's type.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::Result;
use crate::callbacks::Callbacks;
use crate::generated::decisions::{ResultAction, ResultFacts, ResultKind, classify_result_kind, decide_result};
use crate::generated::messages;
use crate::json::{Json, member};
use crate::operation::{ItemCheck, Operation};
use crate::read::{self, Wire};

pub(crate) fn read_result<R: Wire>(operation: &Operation<R>, raw: &str, callbacks: &Callbacks) -> Result<R> {
    let Operation { method, takes_input, .. } = *operation;
    let decoded = read::parse::<R>(raw);
    match (&decoded, operation.result_type) {
        (Ok(result), Some(result_type)) => check_type(method, takes_input, result_type(result))?,
        _ => check_type(method, takes_input, raw_result_type(raw).as_deref())?,
    }
    let recovered = decoded.or_else(|error| {
        let page = operation.items.as_ref().and_then(|items| drop_bad_items(method, raw, items, callbacks));
        page.map_or(Err(error), |page| read::parse(page.text()))
    });
    recovered.map_err(|error| messages::malformed(method, error))
}

fn raw_result_type(raw: &str) -> Option<String> {
    read::parse(member(raw, "resultType")?.get()).ok()
}

fn check_type(method: &str, takes_input: bool, result_type: Option<&str>) -> Result<()> {
    let kind = result_type.map_or(ResultKind::Complete, classify_result_kind);
    match decide_result(ResultFacts { kind, takes_input }) {
        ResultAction::Deliver => Ok(()),
        ResultAction::FailInput => Err(messages::input_needed(method)),
        ResultAction::FailType => Err(messages::unknown_result_type(method, result_type.unwrap_or_default())),
    }
}

/// One bad item must not hide the rest of a list.
fn drop_bad_items(method: &str, raw: &str, items: &ItemCheck, callbacks: &Callbacks) -> Option<Json> {
    let mut page: BTreeMap<String, Json> = serde_json::from_str(raw).ok()?;
    let list = page.get_mut(items.key)?;
    let mut good = Vec::new();
    for (index, item) in list.parse::<Vec<&RawValue>>().ok()?.into_iter().enumerate() {
        match (items.check)(item.get()) {
            Ok(()) => good.push(item),
            Err(error) => callbacks.warn(messages::item_left_out(index, method, error)),
        }
    }
    *list = Json::new(good).ok()?;
    Json::new(page).ok()
}
