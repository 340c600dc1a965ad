//! The destructive facts of a probe that had no controls, unless a configured line overrides them.

use super::review::Review;
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::spec::Flag;

pub fn check(review: &Review) {
    let (resolver, inputs) = (review.resolver, review.resolver.inputs);
    let read = review.family.read.map(ToString::to_string);
    let Some(observation) = read.and_then(|read| inputs.facts.observed.resources.get(&read)) else {
        return;
    };
    let section = serde_json::json!(inputs.config.resources.get(resolver.name));
    let doubt = |kind, claim: &str, key: &str| {
        let name = &review.resource.name;
        Doubt::new(
            kind,
            format!("tfsmith 0.2.0 observed {claim}, and did not rule out other causes"),
            format!("run `tfsmith probe {name}` again, or set `{key}` in tfsmith.yaml"),
        )
    };
    for (path, key) in observation.unconfirmed() {
        match &**key {
            _ if path.is_empty() && !section[key].is_null() => {}
            "key" => resolver.doubt(doubt(Risk::GuessedKey, "which attribute is the key", "key")),
            "gone" => resolver.doubt(doubt(
                Risk::MistakenDeletion,
                "what the API returns for a deleted object",
                "gone",
            )),
            _ => {
                for attribute in review.arguments() {
                    let field = review.field_name(attribute);
                    let configured = &section["attributes"][&field]["forces_replacement"];
                    if attribute.has(Flag::ForcesReplacement)
                        && path.first().is_none_or(|name| *name == field)
                        && configured.is_null()
                    {
                        let claim = format!("that no update changes `{}`", attribute.name);
                        resolver.doubt(
                            doubt(Risk::Replacement, &claim, "forces_replacement")
                                .about(&attribute.name),
                        );
                    }
                }
            }
        }
    }
}
