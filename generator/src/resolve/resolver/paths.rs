//! Paths as `tfsmith.yaml` spells them: names joined by dots, with `\.` for a dot inside a name.

use crate::base::problem::suggest;
use crate::infer::fields::field::Field;
use crate::spec::Names;

/// The names in a path; none in an empty one.
pub fn dotted(path: &str) -> Names {
    let mut names = vec![String::new()];
    for part in path.split_inclusive('.') {
        let last = names.len() - 1;
        match (part.strip_suffix("\\."), part.strip_suffix('.')) {
            (Some(start), _) => names[last] += &format!("{start}."),
            (None, Some(end)) => {
                names[last] += end;
                names.push(String::new());
            }
            (None, None) => names[last] += part,
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

pub fn spelled(names: &[impl AsRef<str>]) -> String {
    let escaped = names.iter().map(|name| name.as_ref().replace('.', "\\."));
    escaped.collect::<Vec<_>>().join(".")
}

/// A field's path in inferred names, given one in those or in the API's. The error is a remedy.
pub fn locate(fields: &[Field], path: &[String]) -> Result<Names, String> {
    let Some((step, rest)) = path.split_first() else {
        return Err("name an attribute".into());
    };
    let by_name = fields.iter().find(|field| field.name == *step);
    let Some(found) = by_name.or_else(|| fields.iter().find(|field| field.wire == *step)) else {
        let known = fields.iter().map(|field| &field.name);
        return Err(suggest(
            step,
            known,
            "`tfsmith explain NAME` lists the attributes",
        ));
    };
    let mut names = vec![found.name.clone()];
    if !rest.is_empty() {
        names.extend(locate(&found.children, rest)?);
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_inside_a_name_survives() {
        let names = ["meta", "@odata.nextLink"];
        assert_eq!(dotted(&spelled(&names)), names);
        assert!(dotted("").is_empty());
    }
}
