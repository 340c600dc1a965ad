use super::field::Undeclared;
use super::{Names, Security, Seq, Text};

/// Declares a call to the API and its parts.
#[doc(hidden)]
#[macro_export]
macro_rules! operation_records {
    ($form:ident) => {
        $crate::declare_records! { $form;
            /// One call to the API.
            chain Operation {
                required method: Text,
                required path: Text,
                /// What the path is added to, in place of the endpoint. It may be relative.
                server: Option<Text>,
                parameters: Seq<Parameter>,
                /// How the body is sent, if there is one.
                spec_only encoding: Option<Encoding>,
                /// The media type of a JSON body, if it is not the usual one of its encoding.
                spec_only media: Option<Text>,
                /// The properties that are not plain parts of a form or a multipart body. With another
                /// encoding, a body that has a file is sent as multipart.
                spec_only parts: Seq<Part>,
                table_only body: Option<Body> => body,
                table_only parts: Seq<Part>,
                /// What the body is wrapped in. `0` is an array of one.
                request_envelope: Names,
                /// The attributes that its body needs, changed or not.
                sends: Names,
                /// The body is the value of this one attribute.
                sends_only: Option<Text>,
                /// Where the whole body holds an attachment's member. `0` is an array of one.
                member_at: Names,
                /// Properties that this body holds elsewhere than the create's does.
                moves: Seq<Move>,
                /// The JSON value that an extra call gives its one attribute, without sending it.
                sets: Option<Text>,
                /// An extra call that acts on what it is sent, and leaves the rest alone.
                partial: bool,
                /// The elements of its one list that an extra call is sent, if not all.
                elements: Option<Elements>,
                /// This call with `sets` must come first: before the update or, if it clears its
                /// attribute, before the call that gives that another value.
                required_first: bool,
                table_only steps_as: Option<Text> => patch_media,
                /// What a JSON Patch is wrapped in.
                steps_at: Names,
                /// The values of `op` in a JSON Patch, if the API does not take all.
                step_ops: Names,
                constants: Seq<Constant>,
                /// Which of the properties that its body does not declare an update may hold.
                undeclared: Option<Undeclared> = Undeclared::Allowed,
                /// Properties that are not attributes, and that an update's body may not hold.
                withheld: Names,
                /// The path to the object or list in a response. `0` steps into an array.
                response_envelope: Names,
                /// The response is the value of this one attribute.
                returns_only: Option<Text>,
                table_only starts_no_job: bool => starts_no_job,
                /// The response is not the object, so its properties are not the object's.
                spec_only returns_other: bool,
                table_only returns_object: bool = true => returns_other,
                /// A create that answers 200, and not 201, has found an object that existed already.
                ok_if_existing: bool,
                /// The media type to ask for, if it is not `application/json`.
                accept: Option<Text> = "application/json",
                /// What the document says that a success holds.
                answers: Option<Media>,
                /// What the document says that a 404 holds.
                not_found: Option<Media>,
                /// The properties that the document requires in a 404.
                not_found_has: Names,
                /// The envelope holds its list even when that is empty.
                always_listed: bool,
                /// The response is a list. As a resource's read, it is searched for the key.
                paging: Option<Paging> as list,
                /// The request's body, and not its query, names the page.
                pages_in_body: bool,
                /// The job that this call starts, in place of the resource's.
                spec_only job: Option<Job>,
                table_only job: Option<&'static Job> => job,
                /// Its response names no job, although those of the resource's other writes do.
                spec_only starts_no_job: bool,
                /// The security schemes of this call, in place of the provider's.
                security: Option<Security>,
            }

            chain Parameter {
                required name: Text,
                required place: Place = Place::Path,
                required source: Source = Source::EntityTag,
                /// What joins the elements of a list. Without one, a query repeats the name.
                spec_only separator: Option<Text>,
                table_only separator: Option<Text> => separator,
                /// Without one, it is `deep_object` in a query and `plain` elsewhere.
                style: Option<Style> = Style::Plain,
                /// Each element or property stands by itself, with a name of its own.
                explode: bool,
                /// Reserved characters are sent as they are, except those that would end the value.
                allow_reserved: bool,
                /// The segments of the path that it stands for, if several: `*` is any one, and `**` any number.
                pattern: Option<Text>,
            }

            #[derive(Default)]
            enum Place {
                #[default]
                Path,
                Query,
                Header,
                Cookie,
                /// A property of the body. A dot in its name leads into an object.
                Body,
            }

            #[derive(Default)]
            enum Source {
                Attribute(path: Names),
                /// The new value of an attribute that an extra call carries.
                Sent(path: Names),
                Constant(value: Text),
                /// A filter that cannot be switched off. The list is read once with each of these values.
                EachOf(values: Seq<Text>),
                /// The ETag of the read just before.
                #[default]
                EntityTag,
                /// A random key that makes the request safe to repeat.
                IdempotencyKey,
                /// The names of the properties that an update changes.
                UpdateMask,
            }

            /// One half of a change to a list.
            enum Elements {
                /// The elements that were added to the list.
                Added,
                /// The elements that were removed from the list.
                Removed,
            }

            /// How a parameter's value is spelled.
            enum Style {
                /// OpenAPI's `simple` in a path or header, and its `form` in a query or cookie.
                Plain,
                Label,
                Matrix,
                /// `name[key]` for an object's properties, and the name again for each element of a list.
                DeepObject,
                Json,
            }

            /// How one property of a form or a multipart body is sent.
            #[derive(PartialEq, Eq)]
            chain Part {
                required name: Text,
                required kind: PartKind = PartKind::Plain,
                /// The media types that the document allows, joined by commas.
                media: Option<Text> = "",
            }

            #[derive(Default)]
            enum PartKind {
                /// Text for a scalar and JSON for an object, in a part for each element of a list.
                #[default]
                Plain,
                /// The same for an object with a file's name and content.
                File,
                /// JSON in one part, whatever the value.
                Json,
                /// A list in one part, with this between its elements.
                Joined(separator: Text),
                /// A part for each scalar inside, named as `name[key]`.
                DeepObject,
                /// A part for each element of a list, and one under its own name for each property of an object.
                Exploded,
            }

            /// What a response's body is.
            enum Media {
                /// A JSON object or array.
                Json,
                /// HTML or XML.
                Markup,
                /// Anything else, a JSON string included.
                Text,
            }

            /// How to reach the next page when no `Link` header names it.
            enum Paging {
                LinkHeader,
                /// The body holds the next page's URL here.
                NextUrl(at: Names),
                /// The body holds, at `next`, the value for this parameter.
                Cursor { parameter: Text, next: Names },
                /// The parameter takes this property of the last item.
                After { parameter: Text, property: Text },
                Page { parameter: Text },
                Offset { parameter: Text },
            }

            /// A job to poll that a write names in its response.
            literal Job {
                /// A path whose last parameter takes the job's id. Any others are those of the write.
                required path: Text,
                /// What the path is added to, if not the endpoint.
                server: Option<Text>,
                /// Where the write's response holds that id. `0` is every element of a list.
                required id: Names,
                /// The segments of the path that the id stands for, if several.
                id_pattern: Option<Text>,
                /// Any success names a job, and not only a 202.
                always: bool,
                status: Option<Status>,
            }

            /// Where progress is reported, and the values that end the wait.
            literal Status {
                required at: Names,
                required done: Seq<Text>,
                failed: Seq<Text>,
                /// If there are any, every other value ends the wait.
                pending: Seq<Text>,
            }
        }
    };
}

operation_records!(static_form);

/// Where the create's body holds a property, and where this body holds it.
pub type Move = (Names, Names);

/// A place in the body, and the JSON to put there.
pub type Constant = (Names, Text);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// JSON under this media type.
    Json(Text),
    MergePatch,
    JsonPatch,
    /// A form that repeats a list's name for each element, as in `tags=a&tags=b`.
    Form,
    /// A form that numbers a list's elements, as in `tags[0]=a`.
    IndexedForm,
    /// `multipart/form-data`, with the parts that are not plain.
    Multipart(Seq<Part>),
}

impl Body {
    pub const JSON: Self = Self::Json("application/json");
}

impl Operation {
    pub const fn new(method: Text, path: Text) -> Self {
        Self {
            method,
            path,
            ..Self::DEFAULT
        }
    }

    setters! {
        body(encoding: Body) => body = Some(encoding);
        parts(all: Seq<Part>) => parts = all;
        /// The media type of a JSON Patch, if it is not `application/json-patch+json`.
        steps_as(media: Text) => steps_as = Some(media);
        starts_no_job() => starts_no_job = true;
        returns_other() => returns_object = false;
        job(job: &'static Job) => job = Some(job);
    }
}

impl std::fmt::Display for Operation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

impl Parameter {
    pub const fn new(place: Place, name: Text, source: Source) -> Self {
        Self {
            place,
            name,
            source,
            style: match place {
                Place::Query => Style::DeepObject,
                _ => Style::Plain,
            },
            ..Self::DEFAULT
        }
    }

    pub const fn path(name: Text, attribute: Names) -> Self {
        Self::new(Place::Path, name, Source::Attribute(attribute))
    }

    pub const fn query(name: Text, attribute: Names) -> Self {
        Self::new(Place::Query, name, Source::Attribute(attribute))
    }

    setters! {
        separator(text: Text) => separator = Some(text), style = Style::Plain;
    }
}

impl Part {
    pub const fn new(name: Text, kind: PartKind) -> Self {
        Self {
            name,
            kind,
            ..Self::DEFAULT
        }
    }
}
