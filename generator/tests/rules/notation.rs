//! A small API in a few lines, which are separated by line breaks or `;`.
//!
//! | Line | Means |
//! |---|---|
//! | `POST /pets BODY -> 201 BODY # Add a pet` | An operation. All after the path is optional, and the status is 200 |
//! | `GET /pets/{id:int}?limit:int&from!&^X-Tenant` | Parameters. `!` requires one, `^` makes it a header, and `,` joins a type's words |
//! | `Pet = BODY` | A named schema |
//! | `-DELETE /pets/{id}` | Takes an operation out. A later line replaces an earlier one too |
//! | `pets` | The lines of [`PETS`] |
//! | `raw: YAML` | Keys for the document's top level |
//! | `config: YAML`, `published: YAML` | More of `tfsmith.yaml`: now, or when it was last generated |
//!
//! A body is YAML, after `@MEDIA` if it is not JSON: `{name!: string, tags: [string]}`. A type is
//! `string`, `int`, `number`, `bool`, `any` or a schema's name, followed by keywords such as
//! `readOnly`, `default=3`, `enum=a|b` and `description=Two~words`. `{"*": int}` is a map, `{oneOf: [..]}` and
//! `{anyOf: [..]}` are unions, and `{$: {..}}` is a schema as it stands.

use serde_json::{Map, Value as Json, json};

const PETS: &str = "
    Pet = {id: string readOnly, name!: string}
    New = {name!: string}
    Change = {name: string}
    POST /pets New -> 201 Pet
    GET /pets -> [Pet]
    GET /pets/{id} -> Pet
    PATCH /pets/{id} Change -> Pet
    DELETE /pets/{id} -> 204";

#[derive(Default)]
pub struct Example {
    pub document: Json,
    pub config: Map<String, Json>,
    pub published: Option<Map<String, Json>>,
}

fn yaml(text: &str) -> Json {
    serde_yaml::from_str(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

impl Example {
    pub fn new(lines: &str) -> Self {
        let mut example = Self {
            document: json!({"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": {}}),
            ..Self::default()
        };
        example.read(lines);
        example
    }

    fn read(&mut self, lines: &str) {
        let keys = |text| yaml(text).as_object().unwrap().clone();
        for line in lines.split([';', '\n']).map(str::trim) {
            let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
            match (first, rest.strip_prefix("= ")) {
                ("", _) => {}
                ("pets", _) => self.read(PETS),
                ("raw:", _) => merge(&mut self.document, yaml(rest)),
                ("config:", _) => self.config = keys(rest),
                ("published:", _) => self.published = Some(keys(rest)),
                (name, Some(body)) => {
                    self.document["components"]["schemas"][name] = schema(&yaml(body))
                }
                (method, None) => match method.strip_prefix('-') {
                    Some(method) => {
                        let item = self.document["paths"][rest].as_object_mut().unwrap();
                        item.remove(&method.to_lowercase()).unwrap();
                    }
                    None => self.operation(method, rest),
                },
            }
        }
    }

    fn operation(&mut self, method: &str, rest: &str) {
        let (rest, summary) = rest.split_once(" # ").unwrap_or((rest, ""));
        let (rest, answer) = rest.split_once(" ->").unwrap_or((rest, ""));
        let (target, request) = rest.split_once(' ').unwrap_or((rest, ""));
        let (typed_path, query) = target.split_once('?').unwrap_or((target, ""));
        let (mut path, mut parameters) = (String::new(), Vec::new());
        for segment in typed_path.split('/').skip(1) {
            match segment
                .strip_prefix('{')
                .and_then(|text| text.strip_suffix('}'))
            {
                Some(inside) => {
                    parameters.push(parameter(inside, "path"));
                    path += &format!("/{{{}}}", inside.split(':').next().unwrap());
                }
                None => path += &format!("/{segment}"),
            }
        }
        parameters.extend(
            query
                .split('&')
                .filter(|text| !text.is_empty())
                .map(|text| {
                    text.strip_prefix('^').map_or_else(
                        || parameter(text, "query"),
                        |name| parameter(name, "header"),
                    )
                }),
        );
        let answer = answer.trim();
        let (status, response) = match answer.starts_with(|c: char| c.is_ascii_digit()) {
            true => answer.split_at(3),
            false => ("200", answer),
        };
        let mut operation = json!({"summary": summary, "parameters": parameters, "responses": {status: body(response)}});
        if !request.is_empty() {
            operation["requestBody"] = body(request);
        }
        self.document["paths"][path][method.to_lowercase()] = operation;
    }
}

fn merge(into: &mut Json, from: Json) {
    match from {
        Json::Object(entries) => entries
            .into_iter()
            .for_each(|(key, value)| merge(&mut into[key], value)),
        other => *into = other,
    }
}

fn parameter(text: &str, place: &str) -> Json {
    let (name, words) = text.split_once(':').unwrap_or((text, "string"));
    json!({
        "name": name.trim_end_matches('!'),
        "in": place,
        "required": place == "path" || name.ends_with('!'),
        "schema": schema(&words.replace(',', " ").into()),
    })
}

fn body(text: &str) -> Json {
    let text = text.trim();
    let (media, text) = match text.strip_prefix('@') {
        Some(rest) => rest.split_once(' ').unwrap(),
        None => ("application/json", text),
    };
    match text {
        "" => json!({"description": "Done"}),
        _ => json!({"description": "Done", "content": {media: {"schema": schema(&yaml(text))}}}),
    }
}

fn schema(short: &Json) -> Json {
    let Json::Object(entries) = short else {
        return match short {
            Json::Array(items) => json!({"type": "array", "items": schema(&items[0])}),
            _ => scalar(short.as_str().unwrap()),
        };
    };
    match entries.iter().next() {
        Some((key, raw)) if key == "$" => raw.clone(),
        Some((key, of)) if key == "*" => {
            json!({"type": "object", "additionalProperties": schema(of)})
        }
        Some((key, Json::Array(all))) if key.ends_with("Of") => {
            json!({key: Vec::from_iter(all.iter().map(schema))})
        }
        _ => {
            let required = entries.keys().filter_map(|name| name.strip_suffix('!'));
            let properties = entries
                .iter()
                .map(|(name, of)| (name.replace('!', ""), schema(of)));
            json!({"type": "object", "required": Vec::from_iter(required), "properties": Map::from_iter(properties)})
        }
    }
}

fn scalar(text: &str) -> Json {
    let mut words = text.split(' ');
    let mut schema = match words.next().unwrap() {
        "any" => json!({}),
        "int" => json!({"type": "integer"}),
        "bool" => json!({"type": "boolean"}),
        name @ ("string" | "number") => json!({"type": name}),
        name => json!({"$ref": format!("#/components/schemas/{name}")}),
    };
    for word in words {
        match word.split_once('=') {
            None => schema[word] = true.into(),
            Some(("enum", choices)) => schema["enum"] = choices.split('|').collect(),
            Some((key, value)) => schema[key] = yaml(&value.replace('~', " ")),
        }
    }
    schema
}
