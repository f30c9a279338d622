//! What the generated files invoke. Each type is read in one pass, without serde's buffering `flatten` or `untagged`.

/// Lets a type be a field through its own `Serialize` and `Deserialize`.
macro_rules! wire_by_serde {
    ($name:ty $(, keeps_null = $keeps_null:literal)?) => {
        impl $crate::read::Wire for $name {
            $(const KEEPS_NULL: bool = $keeps_null;)?

            fn read<'de, D: serde::Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
                serde::Deserialize::deserialize(source)
            }

            fn write<S: serde::Serializer>(&self, sink: S) -> std::result::Result<S::Ok, S::Error> {
                serde::Serialize::serialize(self, sink)
            }
        }
    };
}

/// An optional field reads as its default when absent or null. With `or null`, it is written even when it is `None`.
macro_rules! wire_struct {
    (@is_written $value:expr, null) => { true };
    (@is_written $value:expr) => { !$crate::read::Wire::is_absent($value) };
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $(const $constant:literal = $value:literal;)*
            $(required { $($(#[$required_doc:meta])* $required:ident: $required_type:ty = $required_key:literal,)* })?
            $(optional { $($(#[$doc:meta])* $optional:ident: $type:ty = $key:literal $(or $null:ident)?,)* })?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($($(#[$required_doc])* pub $required: $required_type,)*)?
            $($($(#[$doc])* pub $optional: $type,)*)?
            /// The members that this SDK does not know.
            pub extra: std::collections::BTreeMap<String, $crate::json::Json>,
        }

        impl $name {
            /// Makes one from its required fields.
            #[allow(clippy::too_many_arguments)]
            pub fn new($($($required: impl Into<$required_type>),*)?) -> Self {
                Self {
                    $($($required: $required.into(),)*)?
                    $($($optional: Default::default(),)*)?
                    extra: Default::default(),
                }
            }
        }

        impl $crate::read::Members for $name {
            fn read_members<'de, A: serde::de::MapAccess<'de>>(map: &mut A) -> std::result::Result<Self, A::Error> {
                $($(let mut $required = None;)*)?
                $($(let mut $optional = None;)*)?
                let mut extra = std::collections::BTreeMap::new();
                while let Some($crate::read::Key(key)) = map.next_key()? {
                    match &*key {
                        $($constant => _ = map.next_value::<serde::de::IgnoredAny>()?,)*
                        $($($required_key => $required = $crate::read::field(map, $required_key)?,)*)?
                        $($($key => $optional = $crate::read::field(map, $key)?,)*)?
                        _ => _ = extra.insert(key.into_owned(), map.next_value()?),
                    }
                }
                Ok(Self {
                    $($($required: $required.ok_or_else(|| serde::de::Error::missing_field($required_key))?,)*)?
                    $($($optional: $optional.unwrap_or_default(),)*)?
                    extra,
                })
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
                $crate::read::object(source)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, sink: S) -> std::result::Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap as _;
                let mut map = sink.serialize_map(None)?;
                $(map.serialize_entry($constant, $value)?;)*
                $($(map.serialize_entry($required_key, &$crate::read::Written(&self.$required))?;)*)?
                $($(if wire_struct!(@is_written &self.$optional $(, $null)?) {
                    map.serialize_entry($key, &$crate::read::Written(&self.$optional))?;
                })*)?
                for (key, value) in &self.extra {
                    map.serialize_entry(key, value)?;
                }
                map.end()
            }
        }

        wire_by_serde!($name);
    };
}

/// What open and closed enums share, given `as_str`.
macro_rules! written_as_text {
    ($name:ident) => {
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, sink: S) -> std::result::Result<S::Ok, S::Error> {
                sink.serialize_str(self.as_str())
            }
        }

        wire_by_serde!($name);
    };
}

macro_rules! closed_enum {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$doc])* #[doc = concat!("Written as `", $text, "`.")] $variant,)*
        }

        impl $name {
            /// The value as text.
            pub fn as_str(&self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
                match &*$crate::read::Key::deserialize(source)?.0 {
                    $($text => Ok(Self::$variant),)*
                    other => Err(serde::de::Error::unknown_variant(other, &[$($text),*])),
                }
            }
        }

        written_as_text!($name);
    };
}

macro_rules! open_enum {
    ($(#[$attribute:meta])* pub enum $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("Written as `", $text, "`.")] $variant,)*
            /// A value that this SDK does not know.
            Unknown(String),
        }

        impl $name {
            /// The value as it is on the wire.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $text,)*
                    Self::Unknown(text) => text,
                }
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                match text {
                    $($text => Self::$variant,)*
                    _ => Self::Unknown(text.to_owned()),
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
                Ok(Self::from(&*$crate::read::Key::deserialize(source)?.0))
            }
        }

        written_as_text!($name);
    };
}

/// An object is the first variant whose tests all hold. With `by`, one member alone picks it.
macro_rules! wire_union {
    ($(#[$attribute:meta])* pub enum $name:ident by $key:literal { $($variant:ident($type:ty) = $tag:literal,)* }) => {
        wire_union! {
            $(#[$attribute])*
            pub enum $name { $($variant($type) if $key = $tag,)* }

            const TAG: Option<&str> = Some($key);

            fn read_after_tag<'de, A: serde::de::MapAccess<'de>>(
                tag: &str,
                map: &mut A,
            ) -> Option<std::result::Result<Self, A::Error>> {
                match tag {
                    $($tag => Some($crate::read::Members::read_members(map).map(Self::$variant)),)*
                    _ => None,
                }
            }
        }
    };
    (
        $(#[$attribute:meta])*
        pub enum $name:ident { $($variant:ident($type:ty) if $($($path:literal).+ $(= $($value:literal)|+)?)&&+,)* }
        $($shortcut:tt)*
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant)]
        pub enum $name {
            $(#[doc = concat!("See [`", stringify!($type), "`].")] $variant($type),)*
            /// A variant that this SDK does not know, as it came.
            Unknown($crate::json::JsonObject),
        }

        $(impl From<$type> for $name {
            fn from(variant: $type) -> Self {
                Self::$variant(variant)
            }
        })*

        impl $crate::read::Union for $name {
            fn choose(object: $crate::json::JsonObject) -> serde_json::Result<Self> {
                $(if $($crate::read::holds(&object, &[$($path),+], &[$($($value),+)?]))&&+ {
                    return object.parse().map(Self::$variant);
                })*
                Ok(Self::Unknown(object))
            }

            $($shortcut)*
        }

        impl $crate::read::Members for $name {
            fn read_members<'de, A: serde::de::MapAccess<'de>>(map: &mut A) -> std::result::Result<Self, A::Error> {
                $crate::read::union(map)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
                $crate::read::object(source)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, sink: S) -> std::result::Result<S::Ok, S::Error> {
                match self {
                    $(Self::$variant(variant) => variant.serialize(sink),)*
                    Self::Unknown(object) => object.serialize(sink),
                }
            }
        }

        wire_by_serde!($name);
    };
}

/// A function for each message. It returns an error of the kind after `->`, or else plain text.
macro_rules! messages {
    (@one $name:ident($($param:ident),*) $text:literal) => {
        pub(crate) fn $name($($param: impl std::fmt::Display),*) -> String {
            format!($text)
        }
    };
    (@one $name:ident($($param:ident),*) $text:literal $kind:ident) => {
        #[cold]
        pub(crate) fn $name($($param: impl std::fmt::Display),*) -> $crate::Error {
            $crate::Error::new($crate::ErrorKind::$kind, format!($text))
        }
    };
    ($($name:ident($($param:ident),*) $(-> $kind:ident)? = $text:literal;)*) => {
        $(messages!(@one $name($($param),*) $text $($kind)?);)*
    };
}

/// The settings of one call, as methods of a type that has `options_mut` and the lifetime given.
macro_rules! call_settings {
    ($life:lifetime) => {
        /// Sets how long the call may go without an answer or progress, in place of the client's setting.
        pub fn timeout(mut self, timeout: std::time::Duration) -> Self {
            self.options_mut().timeout = Some(timeout);
            self
        }

        /// Sets how long the call may take in all, whatever progress it reports. A stream gets this for each page.
        pub fn deadline(mut self, deadline: std::time::Duration) -> Self {
            self.options_mut().deadline = Some(deadline);
            self
        }

        /// Cancels the call with the token: the server is told, and the call fails at once as cancelled.
        pub fn cancel_on(mut self, token: $crate::CancellationToken) -> Self {
            self.options_mut().cancel = Some(token);
            self
        }

        /// Receives progress reports in the caller's own task, in order and before the call returns.
        pub fn on_progress<F, R, const ASYNC: bool>(mut self, callback: F) -> Self
        where
            F: FnMut($crate::types::Progress) -> R + Send + $life,
            R: $crate::CallbackOutput<ASYNC> + $life,
        {
            self.options_mut().on_progress = Some($crate::callbacks::Callback::new(callback));
            self
        }

        /// Adds an HTTP header, which replaces the client's of the same name.
        pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
            self.options_mut().headers.push((name.into(), value.into()));
            self
        }

        /// Asks the server even if the cache has a fresh result.
        pub fn refresh(mut self) -> Self {
            self.options_mut().refresh = true;
            self
        }

        /// Adds a member to the request's `_meta`.
        pub fn meta(mut self, key: impl Into<String>, value: impl Into<$crate::types::Json>) -> Self {
            self.options_mut().meta.insert(key.into(), value.into());
            self
        }
    };
}
