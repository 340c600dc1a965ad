//! The parts of a parameter's name.

/// The name inside any group: `page` for `pagination.page`, and `stage` for `filter[stage]`.
pub fn ungrouped(name: &str) -> &str {
    let mut parts = name.trim_end_matches(']').rsplit(['.', '[']);
    parts.next().unwrap_or(name)
}
