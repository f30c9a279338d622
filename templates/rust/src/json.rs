//! Free-form JSON, kept as text so that it costs little and no number changes.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use serde::de::{Error as _, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::read::Key;

/// Any JSON value, undecoded. Two are equal if their text is.
#[derive(Clone)]
pub struct Json(Box<RawValue>);

impl Json {
    /// Encodes a value.
    pub fn new(value: impl Serialize) -> serde_json::Result<Self> {
        serde_json::value::to_raw_value(&value).map(Self)
    }

    /// Decodes it into a type of yours, or into a [`serde_json::Value`].
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> serde_json::Result<T> {
        serde_json::from_str(self.text())
    }

    /// The member with this key, if this is an object in which it is set and not null.
    pub fn get(&self, key: &str) -> Option<Json> {
        member(self.text(), key).map(|raw| Self(raw.to_owned()))
    }

    /// The JSON text.
    pub fn text(&self) -> &str {
        self.0.get()
    }
}

impl From<serde_json::Value> for Json {
    fn from(value: serde_json::Value) -> Self {
        Self::new(value).expect("a Value is always JSON")
    }
}

impl FromStr for Json {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.text())
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.text())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(sink)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(source).map(Self)
    }
}

/// A [`Json`] that is known to be an object.
#[derive(Clone, Debug, PartialEq)]
pub struct JsonObject(Json);

impl JsonObject {
    /// Encodes a value, which must come out as an object.
    pub fn new(value: impl Serialize) -> serde_json::Result<Self> {
        Json::new(value)?.try_into()
    }
}

impl TryFrom<Json> for JsonObject {
    type Error = serde_json::Error;

    fn try_from(json: Json) -> serde_json::Result<Self> {
        if json.text().starts_with('{') { Ok(Self(json)) } else { Err(not_an_object()) }
    }
}

impl Deref for JsonObject {
    type Target = Json;

    fn deref(&self) -> &Json {
        &self.0
    }
}

impl fmt::Display for JsonObject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Serialize for JsonObject {
    fn serialize<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(sink)
    }
}

impl<'de> Deserialize<'de> for JsonObject {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Json::deserialize(source)?.try_into().map_err(D::Error::custom)
    }
}

pub(crate) fn not_an_object() -> serde_json::Error {
    serde_json::Error::invalid_type(Unexpected::Other("other JSON"), &"an object")
}

/// Shows each member of an object that is not null. Values are skipped without recursion, however deep they go.
pub(crate) fn each_member<'a>(object: &'a str, visit: impl FnMut(&str, &'a RawValue)) -> serde_json::Result<()> {
    struct Scan<F>(F);

    impl<'de, F: FnMut(&str, &'de RawValue)> Visitor<'de> for Scan<F> {
        type Value = ();

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: serde::de::MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
            while let Some((Key(key), value)) = map.next_entry()? {
                if let Some(value) = value {
                    self.0(&key, value);
                }
            }
            Ok(())
        }
    }

    let mut source = serde_json::Deserializer::from_str(object);
    source.deserialize_map(Scan(visit))?;
    source.end()
}

/// A member that is there and is not null.
pub(crate) fn member<'a>(object: &'a str, wanted: &str) -> Option<&'a RawValue> {
    let mut found = None;
    let visit = |key: &str, value| {
        if key == wanted {
            found = Some(value);
        }
    };
    each_member(object, visit).ok()?;
    found
}

/// The text of the member at the end of a path of keys.
pub(crate) fn member_at<'a>(object: &'a str, path: &[impl AsRef<str>]) -> Option<&'a str> {
    path.iter().try_fold(object, |owner, key| member(owner, key.as_ref()).map(RawValue::get))
}

/// A member that is a string.
pub(crate) fn text_member(object: &str, key: &str) -> Option<String> {
    crate::read::parse(member(object, key)?.get()).ok()
}

/// Raw JSON may hold line breaks. They can only be white space there, and on stdio they would end the message.
pub(crate) fn remove_line_breaks(json: &mut [u8]) {
    let mut start = 0;
    while let Some(offset) = memchr::memchr2(b'\n', b'\r', &json[start..]) {
        start += offset;
        json[start] = b' ';
    }
}
