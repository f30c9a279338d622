//! Checks structured results against their tool's output schema.

use boon::{Compiler, Draft, SchemaIndex, Schemas, SchemeUrlLoader};
use serde_json::Value;

use crate::generated::constants::SCHEMA_DATA_KEYS;
use crate::types::Json;

/// The base of a schema that has no `$id`. Nothing is ever loaded from it.
const LOCATION: &str = "schema:///output";
/// The keywords whose members are named by the schema's author, so that none of them is a keyword.
const NAMING_KEYS: &[&str] = &["properties", "patternProperties", "definitions", "$defs", "dependencies"];

pub(crate) struct Validator {
    schemas: Schemas,
    root: SchemaIndex,
}

impl Validator {
    pub fn compile(schema: &Json) -> Result<Self, String> {
        let mut schema = schema.parse().map_err(|error| error.to_string())?;
        remove_formats(&mut schema);
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        // The default loader reads files. This one knows no scheme, so no `$ref` leads outside the schema.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        compiler.set_default_draft(Draft::V2020_12);
        let describe = |error| one_line(format!("{error:#}"));
        compiler.add_resource(LOCATION, schema).map_err(describe)?;
        Ok(Self { root: compiler.compile(LOCATION, &mut schemas).map_err(describe)?, schemas })
    }

    /// Says what is wrong with the value.
    pub fn check(&self, value: &Json) -> Result<(), String> {
        let value: Value = value.parse().map_err(|error| error.to_string())?;
        self.schemas.validate(&value, self.root).map_err(|error| {
            let causes: Vec<_> = error.causes.iter().map(|cause| one_line(cause.to_string())).collect();
            causes.join("; ")
        })
    }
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
