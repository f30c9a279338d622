//! Tool arguments that are mirrored into HTTP headers, so that a gateway can route without reading the body.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use crate::generated::constants::{PARAM_HEADER_KEY, PARAM_HEADER_PREFIX, PARAM_HEADER_TYPES, SCHEMA_DATA_KEYS};
use crate::generated::decisions::{ParamHeaderAction, ParamHeaderFacts, decide_param_header};
use crate::generated::messages;
use crate::json::member_at;
use crate::params::Params;
use crate::read::EXACT_INTEGERS;
use crate::{Result, read};

/// The path of the argument for each header name.
pub(crate) type ParamHeaders = BTreeMap<String, Vec<String>>;

/// Returns the headers of an input schema, or what is wrong with one of them.
pub(crate) fn find_param_headers(schema: &str) -> Result<ParamHeaders, String> {
    let (mut headers, mut taken) = (ParamHeaders::new(), HashSet::new());
    // Most schemas have none, and need not be parsed. Only a Unicode escape could hide the keyword.
    if !schema.contains(PARAM_HEADER_KEY) && !schema.contains("\\u00") {
        return Ok(headers);
    }
    let root: Value = serde_json::from_str(schema).map_err(|error| error.to_string())?;
    // A subschema has a path only while a chain of `properties` leads to it.
    let mut waiting = vec![(&root, Some(Vec::new()))];
    while let Some((schema, path)) = waiting.pop() {
        waiting.extend(schema.as_array().into_iter().flatten().map(|item| (item, None)));
        for (key, value) in schema.as_object().into_iter().flatten() {
            if let ("properties", Value::Object(members)) = (key.as_str(), value) {
                let below = |name: &String| Some([path.as_deref()?, std::slice::from_ref(name)].concat());
                waiting.extend(members.iter().map(|(name, member)| (member, below(name))));
            } else if key == PARAM_HEADER_KEY {
                let (name, path) = (value.as_str().unwrap_or_default(), path.clone().unwrap_or_default());
                check(name, schema, !path.is_empty(), !taken.insert(name.to_ascii_lowercase()))?;
                headers.insert(name.to_owned(), path);
            } else if !SCHEMA_DATA_KEYS.contains(&key.as_str()) {
                waiting.push((value, None));
            }
        }
    }
    Ok(headers)
}

fn check(name: &str, schema: &Value, reachable: bool, repeated: bool) -> Result<(), String> {
    let is_token_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    let is_token = !name.is_empty() && name.bytes().all(is_token_byte);
    let shown = Value::from(name);
    match decide_param_header(ParamHeaderFacts { reachable, is_token, repeated, primitive: is_primitive(schema) }) {
        ParamHeaderAction::Mirror => Ok(()),
        ParamHeaderAction::FailUnreachable => Err(messages::header_unreachable(shown)),
        ParamHeaderAction::FailToken => Err(messages::header_not_token(shown)),
        ParamHeaderAction::FailRepeated => Err(messages::header_repeated(shown)),
        ParamHeaderAction::FailType => Err(messages::header_wrong_type(shown)),
    }
}

fn is_primitive(schema: &Value) -> bool {
    let given = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    let types: Vec<_> = given.iter().filter(|name| *name != "null").collect();
    matches!(types[..], [Value::String(only)] if PARAM_HEADER_TYPES.contains(&only.as_str()))
}

/// The headers for one call. An argument that is absent, null or no scalar has none.
pub(crate) fn mirror(headers: &ParamHeaders, params: &Params) -> Result<Vec<(String, String)>> {
    let mut mirrored = Vec::new();
    let Some(arguments) = (!headers.is_empty()).then(|| params.get("arguments")).flatten() else { return Ok(mirrored) };
    for (name, path) in headers {
        let Some(raw) = member_at(arguments.text(), path) else { continue };
        let text = match raw.parse::<f64>() {
            Ok(number) if number.abs() >= EXACT_INTEGERS => return Err(messages::unsafe_header_integer(name)),
            Ok(number) => Some(number.to_string()),
            Err(_) if raw.starts_with('"') => read::parse(raw).ok(),
            Err(_) => raw.parse::<bool>().ok().map(|flag| flag.to_string()),
        };
        mirrored.extend(text.map(|text| (format!("{PARAM_HEADER_PREFIX}{name}"), text)));
    }
    Ok(mirrored)
}
