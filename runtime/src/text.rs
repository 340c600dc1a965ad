//! The spellings of names that the runtime and the generator must agree on.

/// The parameters that limit the length of a page.
pub const PAGE_SIZES: &[&str] = &[
    "limit",
    "per_page",
    "page_size",
    "page_limit",
    "size",
    "max_results",
    "max_items",
    "max",
    "top",
    "take",
    "items_per_page",
];

/// A name with nothing but its letters and digits, in lower case, for comparing spellings.
pub fn squash(text: &str) -> String {
    if text.is_ascii() {
        let mut name = text.to_ascii_lowercase();
        name.retain(|c| c.is_ascii_alphanumeric());
        return name;
    }
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// A name as one step of a JSON pointer (RFC 6901).
pub fn escape_step(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

/// The name that one step of a JSON pointer stands for.
pub fn unescape_step(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}
