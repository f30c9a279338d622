//! Between the runner's JSON and the SDK's types.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sextet::ResourceSubscriptions;
use sextet::types::{CallToolResult, Json};

pub type Outcome<T = Json> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
pub type Strings = BTreeMap<String, String>;

pub fn result(value: impl Serialize) -> Outcome {
    Ok(Json::new(value)?)
}

pub fn recode<T: DeserializeOwned + Serialize>(value: &Json) -> Outcome {
    result(value.parse::<T>()?)
}

/// The SDK's types cannot be negative. Zero is the nearest value, and is refused in the same way.
pub fn duration(millis: i64) -> Duration {
    Duration::from_millis(millis.try_into().unwrap_or(0))
}

pub fn count(count: i64) -> usize {
    count.try_into().unwrap_or(0)
}

pub fn pairs(map: &Option<Strings>) -> Vec<(&str, &str)> {
    map.iter().flatten().map(|(key, value)| (key.as_str(), value.as_str())).collect()
}

pub fn resource_subscriptions(value: &Json) -> Outcome<ResourceSubscriptions> {
    if let Some(prefix) = value.get("prefix") {
        let prefix: String = prefix.parse()?;
        return Ok(ResourceSubscriptions::select(move |resource| resource.uri.starts_with(&prefix)));
    }
    Ok(match value.parse() {
        Ok("all") => ResourceSubscriptions::All,
        Ok("none") => ResourceSubscriptions::None,
        _ => ResourceSubscriptions::Uris(value.parse()?),
    })
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ErrorReport<'a> {
    kind: &'a str,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<&'a Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<&'a Strings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    task_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'a CallToolResult>,
}

impl<'a> ErrorReport<'a> {
    pub fn of(error: &'a (dyn std::error::Error + 'static)) -> Self {
        let message = error.to_string();
        let Some(error) = error.downcast_ref::<sextet::Error>() else {
            return Self { kind: "driver", message, ..Self::default() };
        };
        Self {
            kind: error.kind().as_str(),
            message,
            code: error.code(),
            data: error.data(),
            status: error.http().map(|http| http.status),
            headers: error.http().map(|http| &http.headers),
            body: error.http().map(|http| http.body.as_str()),
            task_id: error.task_id(),
            result: error.result(),
        }
    }
}
