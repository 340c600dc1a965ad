//! What the document's tags and `info` say, for the docs.

use serde_json::Value as Json;

use super::{Api, Operation};

impl<'d> Api<'d> {
    /// What the API is, in the document's words.
    pub fn about(&self) -> &str {
        let info = &self.document.tree["info"];
        let texts = [self.text(&info["summary"]), self.text(&info["description"])];
        let mut texts = texts.into_iter().filter(|text| is_prose(text));
        texts.next().unwrap_or(self.title())
    }

    /// The heading for the first tag of these operations.
    pub fn category<'o>(&self, operations: impl IntoIterator<Item = &'o Operation<'o>>) -> String {
        let mut names = operations.into_iter().flat_map(|operation| &operation.tags);
        let Some(name) = names.next() else {
            return String::new();
        };
        let tag = self.tag(name);
        let mut stated = ["x-displayName", "summary"]
            .into_iter()
            .map(|key| self.text(&tag[key]));
        stated
            .find(|text| !text.is_empty())
            .map_or_else(|| heading(name), str::to_owned)
    }

    /// What these operations say of themselves, or else what their tag says.
    pub fn description(&self, operations: &[&Operation<'d>]) -> &'d str {
        let own = operations
            .iter()
            .flat_map(|operation| [operation.description, operation.summary]);
        let tags = operations.iter().flat_map(|operation| &operation.tags);
        let mut texts = own.chain(tags.map(|name| self.text(&self.tag(name)["description"])));
        texts.find(|text| is_prose(text)).unwrap_or_default()
    }

    fn tag(&self, name: &str) -> &'d Json {
        let mut tags = self.document.tree["tags"].as_array().into_iter().flatten();
        tags.find(|tag| tag["name"] == name).unwrap_or(&Json::Null)
    }
}

/// A text that opens with a heading, a notice, a table or HTML would not make a first paragraph.
fn is_prose(text: &str) -> bool {
    let start = text.trim_start();
    !start.is_empty() && !start.starts_with(['#', '>', '<', '|', '!'])
}

/// `enterprise-admin` is "Enterprise Admin". What has a capital and no joiner is left as written.
fn heading(name: &str) -> String {
    let is_written_out = name.starts_with(char::is_uppercase) && !name.contains('_');
    if is_written_out || !name.is_ascii() {
        return name.to_owned();
    }
    let words = crate::base::names::snake(name);
    let capitalised = words.split('_').map(|word| {
        let (first, rest) = word.split_at(word.len().min(1));
        first.to_uppercase() + rest
    });
    capitalised.collect::<Vec<_>>().join(" ")
}
