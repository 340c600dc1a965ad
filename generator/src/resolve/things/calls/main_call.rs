//! What actions and ephemeral resources have in common: one main call, and its arguments.

use crate::infer::attributes::case::Case;
use crate::infer::attributes::reading;
use crate::infer::body::Body;
use crate::infer::family::{Family, Op};
use crate::infer::fields::build::Object;
use crate::infer::fields::field;
use crate::infer::objects::{self, Shape};
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::stated::{Layer, Stated, Voice};
use crate::resolve::selection::calls::Call;
use crate::resolve::things::parameters::binding;
use crate::resolve::things::parameters::requests::{Binding, set_body};
use crate::spec::{Mode, Operation};

pub fn stated<'a, 'd, C>(resolver: &'a Resolver<'a, 'd>, call: &Call<'d, C>) -> Stated<'a, 'd, C> {
    let own = call.config.map(|(_, says)| Layer {
        says,
        voice: Voice::Own(resolver.steps(&[])),
    });
    let stated = Stated::new(resolver, Vec::from_iter(own));
    stated.note_used("attributes");
    stated
}

pub struct Parts<'d> {
    pub object: Object<'d>,
    pub binding: Binding<'d>,
    main: Op<'d>,
    /// The field that is the whole request, if that is not an object.
    whole: Option<String>,
    result: Option<Body<'d>>,
}

impl<'d> Parts<'d> {
    /// `later` are the calls that follow the main one. Fails, with the reason, if they could not be made.
    pub fn new(
        resolver: &Resolver<'_, 'd>,
        main: Op<'d>,
        mut later: Vec<Op<'d>>,
        result: Option<Body<'d>>,
    ) -> Result<Self, String> {
        let inference = &resolver.inputs.inference;
        let Shape { mut object, whole } =
            objects::of_call(inference, resolver.name, main, result.as_ref());
        // The call with the longest path addresses what the main one made, as a delete would.
        later.sort_by_key(|other| other.route.parameter_count());
        let family = Family {
            create: Some(main),
            delete: later.pop(),
            ..Family::default()
        };
        let others = later.into_iter().map(|other| ("renew".to_owned(), other));
        let binding = binding::bind(
            &Stated::closed(resolver),
            &family,
            others.collect(),
            &mut object.fields,
        )?;
        let key = field::at(&object.fields, &binding.key).map(|key| Case::new(inference, key));
        if key.is_some_and(|key| key.mode == Mode::Computed && key.denies(reading::RETURNED)) {
            return Err("the response lacks the key that the `close` operation needs".into());
        }
        Ok(Self {
            object,
            binding,
            main,
            whole,
            result,
        })
    }

    pub fn main_call(&self, resolver: &Resolver<'_, 'd>, outcome: &Outcome) -> Operation {
        let mut call = self.binding.call(self.main, outcome);
        call.sends_only = self.whole.as_ref().and_then(|name| outcome.name(name));
        call.response_envelope = self.result.as_ref().map(Body::way).unwrap_or_default();
        if let Some(body) = Body::request(resolver.inputs.api, self.main) {
            set_body(&mut call, self.main, &body, outcome);
            if call.sends_only.is_none() {
                call.constants.clone_from(&outcome.in_create);
            }
        }
        call
    }
}
