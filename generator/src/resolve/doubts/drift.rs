//! Arguments that no read shows, and parts of the read that no attribute holds.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::review::{Review, line};
use crate::base::words::last_word;
use crate::infer::doubts::subject::Subject;
use crate::infer::fields::field::Field;
use crate::infer::vocabulary::{ID, KIND_OF_KEY};
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::spec::{Attribute, Flag, Operation};

pub fn check(review: &Review) {
    let Some(read) = &review.resource.read else {
        return;
    };
    if review.is_read_undocumented && !review.is_settled("response_envelope") {
        let doubt = Doubt::new(
            Risk::UnseenDrift,
            format!(
                "`{read}` has no response schema, so it is assumed to return what was sent; if it does not, no drift will show"
            ),
            "say where the response holds the object, as `response_envelope: data` or `response_envelope: \"\"`",
        );
        return review.resolver.doubt(doubt.caused_by("undescribed read"));
    }
    let plain = || {
        review
            .arguments()
            .filter(|argument| !argument.has(Flag::Sensitive))
    };
    let is_unread = |argument: &&Attribute| {
        argument.has(Flag::Unread) && !review.is_settled_for(argument, "returned")
    };
    let outputs = LazyCell::new(|| outputs_by_subject(review));
    let mut is_explained = false;
    for argument in plain() {
        let doubt = unseen_by_probe(review, argument);
        let elsewhere =
            || is_unread(&argument).then(|| shown_elsewhere(review, argument, &outputs))?;
        if let Some(doubt) = doubt.or_else(elsewhere) {
            review.resolver.doubt(doubt.about(&argument.name));
            is_explained = true;
        }
    }
    let unread: Vec<_> = plain().filter(is_unread).collect();
    if !is_explained
        && !unread.is_empty()
        && unread.len() == plain().count()
        && !review.is_settled("read")
    {
        nothing_is_read(review, read, &unread);
    }
    lost_outputs(review, read);
}

fn unseen_by_probe(review: &Review, argument: &Attribute) -> Option<Doubt> {
    let (name, field) = (&argument.name, review.field_name(argument));
    let is_unseen = review
        .resolver
        .notes
        .borrow()
        .unseen
        .contains(&vec![field.clone()]);
    is_unseen.then(|| {
        let never = line(&field, "returned: false");
        Doubt::new(
            Risk::UnseenDrift,
            format!("the probe never saw `{name}` in a response, so its drift will not show"),
            format!(
                "give the attribute's `response_name`, or add {never} if the API never returns it"
            ),
        )
    })
}

/// Fields that only the read has, each with its place in the response. Those at the top come first.
type Outputs<'a, 'd> = HashMap<Subject, Vec<(String, &'a Field<'d>)>>;

fn outputs_by_subject<'a, 'd>(review: &Review<'a, 'd>) -> Outputs<'a, 'd> {
    let (noun, mut outputs) = (review.noun(), Outputs::new());
    let fields = review.fields.iter();
    let top = fields.filter(|field| !field.is_input() && field.sides.read.is_some());
    for field in top.clone() {
        let same = outputs.entry(Subject::of(&field.wire, &noun)).or_default();
        same.push((field.wire.clone(), field));
    }
    // An object with an id of its own is another object.
    let is_part = |object: &&Field| {
        object.r#type.is_object() && !object.children.iter().any(|child| ID.is(&child.word))
    };
    for object in top.filter(is_part) {
        for field in object.children.iter() {
            let subject = Subject::of(&field.wire, &noun);
            if !subject.is_vague() {
                let at = format!("{}.{}", object.wire, field.wire);
                outputs.entry(subject).or_default().push((at, field));
            }
        }
    }
    outputs
}

/// An output, or a property of one, that has the argument's subject and type.
fn shown_elsewhere(review: &Review, argument: &Attribute, outputs: &Outputs) -> Option<Doubt> {
    let same = outputs.get(&Subject::of(argument.wire_name(), &review.noun()))?;
    let (at, _) = same.iter().find(|(_, output)| {
        let (sent, shown) = (last_word(&argument.name), last_word(&output.word));
        // A `vpc_name` is not the `vpc_id`.
        let is_other_key = sent != shown && KIND_OF_KEY.is(sent) && KIND_OF_KEY.is(shown);
        output.r#type == argument.r#type && !is_other_key
    })?;
    let name = &argument.name;
    let cure = line(
        &review.field_name(argument),
        &format!("response_name: {at}"),
    );
    let never = line(&review.field_name(argument), "returned: false");
    let doubt = Doubt::new(
        Risk::UnseenDrift,
        format!(
            "no read returns `{name}`, so its drift will not show, although the read response has `{at}`"
        ),
        format!("if the two are the same value, add {cure}; if not, add {never}"),
    );
    Some(doubt.caused_by(format!("{name} {at}")))
}

fn nothing_is_read(review: &Review, read: &Operation, unread: &[&Attribute]) {
    // A body that the document does not describe has a doubt of its own.
    let create = review.resource.create.as_ref();
    if create.is_some_and(|create| create.sends_only.is_some()) && unread[0].r#type.is_free_form() {
        return;
    }
    let names = unread.iter().map(|argument| format!("`{}`", argument.name));
    let names = Vec::from_iter(names).join(", ");
    let doubt = Doubt::new(
        Risk::UnseenDrift,
        format!(
            "`{read}` is not documented to return any argument ({names}), so no drift will show"
        ),
        format!(
            "for each argument, add {}, or {} if the API never returns it",
            line("NAME", "response_name: PLACE"),
            line("NAME", "returned: false")
        ),
    );
    review.resolver.doubt(doubt.caused_by(names));
}

/// The properties of the read that no attribute shows to users.
fn lost_outputs(review: &Review, read: &Operation) {
    let Some(shown) = &review.views.read else {
        return;
    };
    // Any property may belong to a variant.
    if review.fields.iter().any(Field::is_variant) {
        return;
    }
    let is_opaque = |attribute: &&Attribute| {
        attribute.has(Flag::Opaque)
            && !attribute.has(Flag::Sensitive)
            && !review.is_settled_for(attribute, "readable")
    };
    let opaque = review.resource.attributes.iter().filter(is_opaque);
    let opaque: HashSet<_> = opaque.map(|attribute| &attribute.name).collect();
    let mut held = HashSet::new();
    for field in review.fields {
        let name = review.outcome.name(&field.name);
        if !name.is_some_and(|name| opaque.contains(&name)) {
            let read_as = field.read_as.as_ref().and_then(|at| at.value.first());
            let first = read_as.or(field.within.first()).unwrap_or(&field.wire);
            held.insert(first.as_str());
        }
    }
    for name in shown.child_names() {
        let is_returned = shown
            .property(review.api(), name)
            .is_some_and(|part| !part.schema.write_only && part.schema.choices.len() != 1);
        if is_returned && !held.contains(name) {
            let doubt = Doubt::new(
                Risk::LostOutput,
                format!("`{read}` returns `{name}`, and no attribute exposes it"),
                format!(
                    "to expose it as a computed attribute, add {}",
                    line(
                        "NAME",
                        &format!("type: json, mode: computed, response_name: {name}")
                    )
                ),
            );
            review.resolver.doubt(doubt.caused_by(name));
        }
    }
}
