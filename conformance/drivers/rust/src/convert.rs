//! Between the runner's JSON and the SDK's types.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sextet::types::Json;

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

#[derive(Default, Serialize)]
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
        }
    }
}
