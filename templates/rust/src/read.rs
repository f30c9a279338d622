//! The parts that generated types are read and written with.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Error as _, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::json::{Json, JsonObject, member_at};

/// Up to here, a double holds every integer exactly.
pub(crate) const EXACT_INTEGERS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A field's type. It stands in for serde's own traits, which refuse what real servers send, such as `12.0` for 12.
pub(crate) trait Wire: Sized {
    /// Null is one of its values, and does not mean absent.
    const KEEPS_NULL: bool = false;

    fn read<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error>;

    fn write<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error>;

    fn is_absent(&self) -> bool {
        false
    }
}

struct Read<T>(T);

impl<'de, T: Wire> Deserialize<'de> for Read<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        T::read(source).map(Self)
    }
}

pub(crate) struct Written<'a, T>(pub &'a T);

impl<T: Wire> Serialize for Written<'_, T> {
    fn serialize<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        self.0.write(sink)
    }
}

pub(crate) fn parse<T: Wire>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text).map(|Read(value)| value)
}

wire_by_serde!(bool);
wire_by_serde!(JsonObject);
wire_by_serde!(Json, keeps_null = true);

impl Wire for String {
    /// Read as bytes, because JavaScript servers cut text inside a surrogate pair, which is no valid `str`.
    fn read<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_bytes(Text).map(Cow::into_owned)
    }

    fn write<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        sink.serialize_str(self)
    }
}

impl Wire for i64 {
    fn read<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(source)?;
        let integer = number.as_i64().or_else(|| number.as_f64().and_then(as_integer));
        integer.ok_or_else(|| D::Error::invalid_value(Unexpected::Other(&number.to_string()), &"a 64-bit integer"))
    }

    fn write<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        sink.serialize_i64(*self)
    }
}

impl Wire for f64 {
    fn read<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::deserialize(source)
    }

    fn write<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        match as_integer(*self) {
            Some(integer) => sink.serialize_i64(integer),
            None => sink.serialize_f64(*self),
        }
    }
}

fn as_integer(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS).then_some(number as i64)
}

impl<T: Wire> Wire for Option<T> {
    const KEEPS_NULL: bool = T::KEEPS_NULL;

    fn read<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        if T::KEEPS_NULL {
            return T::read(source).map(Some);
        }
        Ok(Option::deserialize(source)?.map(|Read(value)| value))
    }

    fn write<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(Written).serialize(sink)
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn read<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Ok(Vec::deserialize(source)?.into_iter().map(|Read(item)| item).collect())
    }

    fn write<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        sink.collect_seq(self.iter().map(Written))
    }
}

impl<T: Wire> Wire for BTreeMap<String, T> {
    fn read<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Ok(BTreeMap::<String, _>::deserialize(source)?.into_iter().map(|(key, Read(item))| (key, item)).collect())
    }

    fn write<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        sink.collect_map(self.iter().map(|(key, item)| (key, Written(item))))
    }
}

/// A string that is borrowed from the input unless it has escapes.
pub(crate) struct Key<'de>(pub Cow<'de, str>);

impl<'de> Deserialize<'de> for Key<'de> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_str(Text).map(Self)
    }
}

struct Text;

impl<'de> Visitor<'de> for Text {
    type Value = Cow<'de, str>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.to_owned().into())
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned().into())
    }
}

/// A type that is read from the members of an object.
pub(crate) trait Members: Sized {
    fn read_members<'de, A: MapAccess<'de>>(map: &mut A) -> Result<Self, A::Error>;
}

pub(crate) fn object<'de, T: Members, D: Deserializer<'de>>(source: D) -> Result<T, D::Error> {
    struct Object<T>(PhantomData<T>);

    impl<'de, T: Members> Visitor<'de> for Object<T> {
        type Value = T;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
            T::read_members(&mut map)
        }
    }

    source.deserialize_map(Object(PhantomData))
}

/// Reads a member's value, and names the member if it does not fit.
pub(crate) fn field<'de, T: Wire, A: MapAccess<'de>>(map: &mut A, key: &str) -> Result<Option<T>, A::Error> {
    map.next_value().map(|Read(value)| value).map_err(|error| within(key, error))
}

#[cold]
fn within<E: de::Error>(key: &str, error: E) -> E {
    E::custom(format_args!("{key}: {error}"))
}

pub(crate) trait Union: Sized {
    /// The member that alone picks the variant.
    const TAG: Option<&str> = None;

    /// Reads the other members, if the tag is a known one.
    fn read_after_tag<'de, A: MapAccess<'de>>(_tag: &str, _map: &mut A) -> Option<Result<Self, A::Error>> {
        None
    }

    fn choose(object: JsonObject) -> serde_json::Result<Self>;
}

/// A tag usually comes first, which allows one pass. Otherwise the object is gathered and then tested.
pub(crate) fn union<'de, T: Union, A: MapAccess<'de>>(map: &mut A) -> Result<T, A::Error> {
    let mut members = Vec::new();
    while let Some((Key(key), value)) = map.next_entry::<_, Json>()? {
        let is_leading_tag = members.is_empty() && T::TAG == Some(&*key);
        if is_leading_tag && let Some(variant) = value.parse().ok().and_then(|Key(tag)| T::read_after_tag(&tag, map)) {
            return variant;
        }
        members.push((key, value));
    }
    JsonObject::new(Pairs(&members)).and_then(T::choose).map_err(A::Error::custom)
}

/// Is written as an object.
pub(crate) struct Pairs<'a, K, V>(pub &'a [(K, V)]);

impl<K: Serialize, V: Serialize> Serialize for Pairs<'_, K, V> {
    fn serialize<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        sink.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// Whether the member at `path` exists, is not null, and is among `values` when there are any.
pub(crate) fn holds(object: &JsonObject, path: &[&str], values: &[&str]) -> bool {
    let found = member_at(object.text(), path);
    found.is_some_and(|raw| values.is_empty() || parse::<String>(raw).is_ok_and(|text| values.contains(&&*text)))
}
