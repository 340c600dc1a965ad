//! The parts of a form or a `multipart/form-data` body, and which of them are files.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::loose;
use super::{Api, Content, Form, Handle, Schema, style};
use crate::spec::{Encoding, Names, Part, PartKind};

/// The `format` of an object that stands for a file.
const FILE: &str = "multipart-file";

impl<'d> Schema<'d> {
    /// For the object that stands for a file, its attributes of which exactly one is set.
    pub fn file_contents(&self) -> Option<[&'static str; 2]> {
        (self.format.as_deref() == Some(FILE)).then_some(["content", "content_base64"])
    }

    /// The properties that [`Api::with_files`] has made files of.
    pub fn files(&self) -> impl Iterator<Item = &'d str> {
        let is_file = |node: &Json| node["format"] == FILE || node["items"]["format"] == FILE;
        let properties = self
            .object()
            .into_iter()
            .flat_map(|object| object.properties.iter());
        properties.filter_map(move |(name, handle)| is_file(handle.node()?).then_some(*name))
    }
}

impl<'d> Api<'d> {
    /// The properties that hold bytes, if the body is offered as multipart.
    pub fn files(&self, content: &Content<'d>) -> Names {
        let parts = self.parts(content).into_iter();
        let files = parts.filter(|part| part.kind == PartKind::File);
        files.map(|part| part.name).collect()
    }

    /// A body's schema in which each of `files` is an object with a name and a content.
    pub fn with_files(&self, content: &Content<'d>, files: &[String]) -> Option<Rc<Schema<'d>>> {
        if files.is_empty() {
            return None;
        }
        let mut schema = Rc::unwrap_or_clone(self.schema(&content.schema));
        let Form::Object(object) = &mut schema.form else {
            return None;
        };
        for (name, handle) in Rc::make_mut(&mut object.properties) {
            if files.iter().any(|file| file == name) {
                // It has to live as long as the document. Few bodies get here.
                *handle = Handle::of(Box::leak(Box::new(file_schema(&self.schema(handle)))));
            }
        }
        Some(schema.into())
    }

    /// The properties that are not sent as plain parts, if the body is a form or is offered as multipart.
    pub fn parts(&self, content: &Content<'d>) -> Vec<Part> {
        let Some(offer) = content.form.or(content.multipart) else {
            return Vec::new();
        };
        let properties = self.all_properties(&self.schema(&content.schema));
        let parts = properties.iter().filter_map(|(name, handle)| {
            let (schema, element) = self.with_element(handle);
            let upload = content.multipart.map(|offer| &offer["encoding"][*name]);
            let file = upload.filter(|upload| is_file(&element, content_type(upload)));
            let encoding = file.unwrap_or(&offer["encoding"][*name]);
            let media = content_type(encoding);
            let is_list = matches!(schema.form, Form::Array(_));
            let is_object = matches!(schema.form, Form::Object(_) | Form::Map(_));
            let is_exploded =
                encoding["style"] == "form" || loose::flag(&encoding["explode"]) == Some(true);
            // Elsewhere a list repeats its name anyway.
            let is_numbered = is_list && content.encoding == Some(Encoding::IndexedForm);
            let kind = match style::separator(encoding) {
                _ if schema.read_only => return None,
                _ if file.is_some() => PartKind::File,
                _ if encoding["style"] == "deepObject" && content.multipart.is_none() => {
                    return None;
                }
                _ if encoding["style"] == "deepObject" => PartKind::DeepObject,
                Some(separator) if is_list || is_object => PartKind::Joined(separator.to_owned()),
                None if is_exploded && (is_object || is_numbered) => PartKind::Exploded,
                // Text that is declared to be JSON is that already.
                _ if media.contains("json") && !matches!(schema.form, Form::String) => {
                    PartKind::Json
                }
                _ if media.is_empty() => return None,
                _ => PartKind::Plain,
            };
            let declared = element
                .node
                .and_then(|node| node["contentMediaType"].as_str());
            let media = Some(media).filter(|media| !media.is_empty()).or(declared);
            Some(Part {
                name: (*name).to_owned(),
                kind,
                media: media.map(str::to_owned),
            })
        });
        parts.collect()
    }

    /// A schema, and that of its elements if it is a list or else itself again.
    fn with_element(&self, handle: &Handle<'d>) -> (Rc<Schema<'d>>, Rc<Schema<'d>>) {
        let schema = self.schema(handle);
        let element = match &schema.form {
            Form::Array(items) => self.schema(items),
            _ => schema.clone(),
        };
        (schema, element)
    }
}

fn content_type(encoding: &Json) -> &str {
    encoding["contentType"].as_str().unwrap_or_default()
}

/// The object, or the list of objects, in place of a property that holds bytes.
fn file_schema(bytes: &Schema) -> Json {
    // Nullable, so that one can be removed while the file stays.
    let text = |description: &str, example: &str| json!({ "type": "string", "nullable": true, "description": description, "example": example });
    let mut schema = json!({
        "type": "object",
        "format": FILE,
        "additionalProperties": false,
        "properties": {
            "content": text("The file's content as text, such as `file(PATH)` returns.", "Hello"),
            "content_base64": text("The file's content as base64, such as `filebase64(PATH)` returns.", "SGVsbG8="),
            "filename": text("The file name to send.", "hello.txt"),
            "content_type": text("The file's media type.", "text/plain"),
        },
    });
    if matches!(bytes.form, Form::Array(_)) {
        schema = json!({ "type": "array", "items": schema });
    }
    schema["description"] = bytes.description.into();
    schema["nullable"] = bytes.nullable.into();
    schema["deprecated"] = bytes.deprecated.into();
    schema["writeOnly"] = bytes.write_only.into();
    schema
}

/// Whether a property is a file, which each version of OpenAPI declares differently.
fn is_file(schema: &Schema, media: &str) -> bool {
    let is_data = !media.is_empty() && !media.starts_with("text/plain") && !media.contains("json");
    match schema.form {
        Form::String => schema.is_binary,
        Form::Any => schema.is_binary || is_data,
        _ => false,
    }
}
