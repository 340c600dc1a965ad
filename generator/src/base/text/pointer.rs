//! JSON pointers, and references inside one tree.

use serde_json::Value as Json;

/// What a `$ref` leads to in its own tree.
pub fn target<'a>(tree: &'a Json, reference: &str) -> Option<&'a Json> {
    let pointer = reference.strip_prefix('#')?;
    tree.pointer(pointer).or_else(|| {
        tree.pointer(&percent_encoding::percent_decode_str(pointer).decode_utf8_lossy())
    })
}

/// The end of a chain of references; `None` if it is broken or goes round.
pub fn follow<'a>(tree: &'a Json, mut node: &'a Json) -> Option<&'a Json> {
    for _ in 0..32 {
        match node.get("$ref").and_then(Json::as_str) {
            Some(reference) => node = target(tree, reference)?,
            None => return Some(node),
        }
    }
    None
}
