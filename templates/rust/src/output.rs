//! Checks structured results against their tool's output schema.

use std::panic::resume_unwind;
use std::thread;

use boon::{Compiler, Draft, SchemaIndex, Schemas, SchemeUrlLoader};
use serde_json::Value;

use crate::generated::constants::SCHEMA_DATA_KEYS;
use crate::types::Json;

/// The base of a schema that has no `$id`. Nothing is ever loaded from it.
const LOCATION: &str = "schema:///output";
/// The keywords whose members are named by the schema's author, so that none of them is a keyword.
const NAMING_KEYS: &[&str] = &["properties", "patternProperties", "definitions", "$defs", "dependencies"];
/// The keywords that apply another schema to the same value.
const IN_PLACE_KEYS: &[&str] = &[
    "$ref",
    "$dynamicRef",
    "$recursiveRef",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "dependentSchemas",
    "dependencies",
];
/// A generous bound on the stack that boon takes to enter one subschema.
const STEP_BYTES: usize = if cfg!(debug_assertions) { 32 << 10 } else { 8 << 10 };
/// What the caller's stack is taken to have to spare.
const SPARE_BYTES: usize = 512 << 10;
/// The most steps that a metaschema takes on one level of a schema.
const METASCHEMA_STEPS: usize = 8;

pub(crate) struct Validator {
    schemas: Schemas,
    root: SchemaIndex,
    /// The most subschemas that a check can be inside for one level of a value. boon refuses cycles.
    steps_per_level: usize,
}

impl Validator {
    pub fn compile(schema: &Json) -> Result<Self, String> {
        let mut schema = schema.parse().map_err(|error| error.to_string())?;
        remove_formats(&mut schema);
        let steps_per_level = 1 + count_in_place(&schema);
        with_stack_for(METASCHEMA_STEPS * depth(&schema), || {
            let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
            // The default loader reads files. This one knows no scheme, so no `$ref` leads outside the schema.
            compiler.use_loader(Box::new(SchemeUrlLoader::new()));
            compiler.set_default_draft(Draft::V2020_12);
            let describe = |error| one_line(format!("{error:#}"));
            compiler.add_resource(LOCATION, schema).map_err(describe)?;
            Ok(Self { root: compiler.compile(LOCATION, &mut schemas).map_err(describe)?, schemas, steps_per_level })
        })
    }

    /// Says what is wrong with the value.
    pub fn check(&self, value: &Json) -> Result<(), String> {
        let value: Value = value.parse().map_err(|error| error.to_string())?;
        with_stack_for(self.steps_per_level.saturating_mul(depth(&value)), || {
            self.schemas.validate(&value, self.root).map_err(|error| {
                let causes: Vec<_> = error.causes.iter().map(|cause| one_line(cause.to_string())).collect();
                causes.join("; ")
            })
        })
    }
}

/// boon recurses, and a server's schema must not overflow the stack. Work that might gets a thread with enough.
fn with_stack_for<T: Send>(steps: usize, work: impl FnOnce() -> Result<T, String> + Send) -> Result<T, String> {
    let bytes = steps.saturating_mul(STEP_BYTES);
    if bytes <= SPARE_BYTES {
        return work();
    }
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work);
        worker.map_err(|error| error.to_string())?.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|members| members.values()))
}

fn depth(value: &Value) -> usize {
    1 + children(value).map(depth).max().unwrap_or(0)
}

fn count_in_place(schema: &Value) -> usize {
    let applies_another = IN_PLACE_KEYS.iter().any(|key| schema.get(key).is_some());
    usize::from(applies_another) + children(schema).map(count_in_place).sum::<usize>()
}

fn one_line(text: String) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Formats only annotate, but boon asserts them in draft-07. Parsing has bounded the depth.
fn remove_formats(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(remove_formats),
        Value::Object(keywords) => {
            keywords.retain(|key, value| key != "format" || !value.is_string());
            for (key, value) in keywords.iter_mut().filter(|(key, _)| !SCHEMA_DATA_KEYS.contains(&key.as_str())) {
                match value {
                    Value::Object(named) if NAMING_KEYS.contains(&key.as_str()) => {
                        named.values_mut().for_each(remove_formats);
                    }
                    _ => remove_formats(value),
                }
            }
        }
        _ => {}
    }
}
