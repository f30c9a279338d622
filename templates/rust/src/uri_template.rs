//! RFC 6570 templates.

use iri_string::spec::UriSpec;
use iri_string::template::UriTemplateStr;
use iri_string::template::simple_context::{SimpleContext, Value};

use crate::Result;
use crate::generated::messages;

/// The value of a template's variable. Text and lists of text convert into one.
#[derive(Clone, Debug)]
pub struct TemplateValue(Value);

impl From<&str> for TemplateValue {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for TemplateValue {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl<T: Into<String>> From<Vec<T>> for TemplateValue {
    fn from(items: Vec<T>) -> Self {
        Self(Value::List(items.into_iter().map(Into::into).collect()))
    }
}

/// Fills in an RFC 6570 template, such as a resource template's `uri_template`. Values are escaped.
pub fn expand_template(
    template: &str,
    variables: impl IntoIterator<Item = (impl Into<String>, impl Into<TemplateValue>)>,
) -> Result<String> {
    let mut context = SimpleContext::new();
    for (name, value) in variables {
        context.insert(name, value.into().0);
    }
    let mut uri = String::new();
    UriTemplateStr::new(template)
        .and_then(|parsed| parsed.expand_dynamic::<UriSpec, _, _>(&mut uri, &mut context))
        .map_err(|error| messages::bad_template(template, error))?;
    Ok(uri)
}
