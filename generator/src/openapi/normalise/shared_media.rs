//! OpenAPI 3.2 lets a media type be a `$ref`. Each is put in its place, as earlier versions have it.

use serde_json::Value as Json;

use crate::openapi::load::{ORIGIN, escape_step, follow};

pub fn inline(tree: &mut Json) {
    let version = super::loose::text(&tree["openapi"]).unwrap_or_default();
    if version < "3.2" && tree["components"].get("mediaTypes").is_none() {
        return;
    }
    let mut found = Vec::new();
    find(tree, tree, "", &mut found);
    for (pointer, media) in found {
        if let Some(node) = tree.pointer_mut(&pointer) {
            *node = media;
        }
    }
}

fn find(tree: &Json, node: &Json, pointer: &str, found: &mut Vec<(String, Json)>) {
    for (index, item) in node.as_array().into_iter().flatten().enumerate() {
        find(tree, item, &format!("{pointer}/{index}"), found);
    }
    for (key, entry) in node.as_object().into_iter().flatten() {
        let inner = format!("{pointer}/{}", escape_step(key));
        let is_media = pointer.ends_with("/content") && key.contains('/');
        match entry.get("$ref").zip(follow(tree, entry)) {
            Some((reference, target)) if is_media && target.is_object() => {
                let mut media = target.clone();
                media[ORIGIN] = reference.clone();
                found.push((inner, media));
            }
            _ => find(tree, entry, &inner, found),
        }
    }
}
