//! Properties that stand for parameters: those of a query string, and those of the body of a read.

use serde_json::Value as Json;

use super::{Api, Handle, Operation, Parameter};
use crate::spec::Place;

impl<'d> Api<'d> {
    /// The properties of a read's body. An object that has one that `is_lifted` is given as its
    /// properties, whose names are joined to its own by a dot.
    pub fn body_parameters(
        &self,
        read: &Operation<'d>,
        is_lifted: fn(&str) -> bool,
    ) -> &'d [Parameter<'d>] {
        let address = std::ptr::from_ref(read).addr();
        if let Some(known) = self.body_parameters.borrow().get(&address) {
            return known;
        }
        let body = read.request.iter().filter(|body| body.encoding.is_some());
        let mut all = Vec::new();
        for outer in
            body.flat_map(|body| self.as_parameters(&body.schema, Place::Body, &Json::Null))
        {
            let inner = self.as_parameters(&outer.schema, Place::Body, &Json::Null);
            if !inner.iter().any(|parameter| is_lifted(parameter.name)) {
                all.push(outer);
                continue;
            }
            all.extend(inner.into_iter().map(|parameter| Parameter {
                name: format!("{}.{}", outer.name, parameter.name).leak(),
                required: outer.required && parameter.required,
                ..parameter
            }));
        }
        // They have to live as long as the document. Each read's are made once, and few reads have any.
        let all: &'d [Parameter<'d>] = all.leak();
        self.body_parameters.borrow_mut().insert(address, all);
        all
    }

    /// OpenAPI 3.2's `in: querystring`, which describes the whole query as a form.
    pub(super) fn query_string(&self, node: &'d Json) -> Vec<Parameter<'d>> {
        let Some(form) = node["content"].get("application/x-www-form-urlencoded") else {
            self.warn(
                node,
                "this query string is left out: only a URL-encoded form can be sent",
                "describe its parameters with `in: query`, in an overlay if the document is not yours",
            );
            return Vec::new();
        };
        self.as_parameters(
            &Handle::of(&form["schema"]),
            Place::Query,
            &form["encoding"],
        )
    }

    /// `styles` says how each property is spelled, by its name.
    fn as_parameters(
        &self,
        object: &Handle<'d>,
        place: Place,
        styles: &'d Json,
    ) -> Vec<Parameter<'d>> {
        let object = self.schema(object);
        let properties = self.all_properties(&object);
        let parameters = properties.iter().filter_map(|(name, handle)| {
            let schema = self.schema(handle);
            // In a body, a dot in a parameter's name leads into an object.
            let is_usable = !schema.read_only && (place != Place::Body || !name.contains('.'));
            is_usable.then(|| Parameter {
                name,
                place,
                required: object
                    .object()
                    .is_some_and(|object| object.required.contains(*name)),
                description: schema.description,
                node: &styles[*name],
                example: schema.example,
                schema: handle.clone(),
                pattern: None,
            })
        });
        parameters.collect()
    }
}
