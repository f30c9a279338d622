//! Turns a raw result into the operation's type.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::callbacks::Callbacks;
use crate::generated::decisions::{ResultAction, ResultFacts, ResultKind, classify_result_kind, decide_result};
use crate::generated::messages;
use crate::json::{Json, text_member};
use crate::operation::{ItemCheck, Operation, Route};
use crate::read::{self, Wire};
use crate::{Error, Result};

/// What a raw result turned out to be.
pub(crate) enum Step<R> {
    Done(R),
    NextRound,
    Task,
}

pub(crate) fn read_step<R: Wire>(operation: &Operation<R>, raw: &str, callbacks: &Callbacks) -> Result<Step<R>> {
    let Operation { route: Route { method, .. }, takes_input, may_be_task, .. } = *operation;
    let decoded = read::parse::<R>(raw);
    let result_type = match (&decoded, operation.result_type) {
        (Ok(result), Some(result_type)) => result_type(result).map(Cow::from),
        _ => text_member(raw, "resultType").map(Cow::from),
    };
    let kind = result_type.as_deref().map_or(ResultKind::Complete, classify_result_kind);
    match decide_result(ResultFacts { kind, takes_input, may_be_task }) {
        ResultAction::Deliver => {}
        ResultAction::NextRound => return Ok(Step::NextRound),
        ResultAction::FollowTask => return Ok(Step::Task),
        ResultAction::FailType => return Err(unexpected_type(method, raw)),
    }
    let recovered = decoded.or_else(|error| {
        let page = operation.items.as_ref().and_then(|items| drop_bad_items(method, raw, items, callbacks));
        page.map_or(Err(error), |page| read::parse(page.text()))
    });
    recovered.map(Step::Done).map_err(|error| messages::malformed(method, error))
}

/// For a result that has to be complete.
pub(crate) fn read_result<R: Wire>(operation: &Operation<R>, raw: &str, callbacks: &Callbacks) -> Result<R> {
    match read_step(operation, raw, callbacks)? {
        Step::Done(result) => Ok(result),
        Step::NextRound | Step::Task => Err(unexpected_type(operation.route.method, raw)),
    }
}

pub(crate) fn decode<T: Wire>(method: &str, raw: &str) -> Result<T> {
    read::parse(raw).map_err(|error| messages::malformed(method, error))
}

pub(crate) fn unexpected_type(method: &str, raw: &str) -> Error {
    messages::unknown_result_type(method, text_member(raw, "resultType").unwrap_or_default())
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
