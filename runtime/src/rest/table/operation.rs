use super::{Job, Names, Security, Undeclared};

/// One call to the API.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub method: &'static str,
    pub path: &'static str,
    pub server: Option<&'static str>,
    pub parameters: &'static [Parameter],
    pub body: Option<Body>,
    pub parts: &'static [Part],
    pub request_envelope: Names,
    pub sends: Names,
    pub sends_only: Option<&'static str>,
    pub member_at: Names,
    pub moves: &'static [(Names, Names)],
    pub sets: Option<&'static str>,
    pub partial: bool,
    pub steps_as: Option<&'static str>,
    pub steps_at: Names,
    pub step_ops: Names,
    pub constants: &'static [(Names, &'static str)],
    pub undeclared: Undeclared,
    pub withheld: Names,
    pub response_envelope: Names,
    pub returns_only: Option<&'static str>,
    pub returns_object: bool,
    pub ok_if_existing: bool,
    pub accept: &'static str,
    pub answers: Option<Media>,
    pub not_found: Option<Media>,
    pub not_found_has: Names,
    pub always_listed: bool,
    pub paging: Option<Paging>,
    pub job: Option<&'static Job>,
    pub starts_no_job: bool,
    pub security: Option<Security>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// JSON under this media type.
    Json(&'static str),
    MergePatch,
    JsonPatch,
    /// A form in which a list repeats its name.
    Form,
    /// A form in which a list is numbered: `tags[0]`.
    IndexedForm,
    /// `multipart/form-data`, with the parts that are not plain.
    Multipart(&'static [Part]),
}

/// How one property of a form or a multipart body is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub name: &'static str,
    pub kind: PartKind,
    /// The media types that the document allows, joined by commas.
    pub media: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    /// Text for a scalar and JSON for an object, in a part for each element of a list.
    Plain,
    /// The same for an object with a file's name and content.
    File,
    /// JSON in one part, whatever the value.
    Json,
    /// A list in one part, with this between its elements.
    Joined(&'static str),
    /// A part for each scalar inside, named as `name[key]`.
    DeepObject,
    /// A part for each element of a list, and one under its own name for each property of an object.
    Exploded,
}

impl Part {
    pub const fn new(name: &'static str, kind: PartKind) -> Self {
        Self {
            name,
            kind,
            media: "",
        }
    }

    setters! {
        media(allowed: &'static str) => media = allowed;
    }
}

impl Body {
    pub const JSON: Self = Self::Json("application/json");
}

/// What a response's body is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Media {
    /// A JSON object or array.
    Json,
    /// HTML or XML.
    Markup,
    /// Anything else, a JSON string included.
    Text,
}

impl Operation {
    pub const fn new(method: &'static str, path: &'static str) -> Self {
        Self {
            method,
            path,
            server: None,
            parameters: &[],
            body: None,
            parts: &[],
            request_envelope: &[],
            sends: &[],
            sends_only: None,
            member_at: &[],
            moves: &[],
            sets: None,
            partial: false,
            steps_as: None,
            steps_at: &[],
            step_ops: &[],
            constants: &[],
            undeclared: Undeclared::Allowed,
            withheld: &[],
            response_envelope: &[],
            returns_only: None,
            returns_object: true,
            ok_if_existing: false,
            accept: "application/json",
            answers: None,
            not_found: None,
            not_found_has: &[],
            always_listed: false,
            paging: None,
            job: None,
            starts_no_job: false,
            security: None,
        }
    }

    setters! {
        /// What its path is added to, in place of the endpoint.
        server(url: &'static str) => server = Some(url);
        parameters(all: &'static [Parameter]) => parameters = all;
        body(encoding: Body) => body = Some(encoding);
        /// How a form spells these properties. A body that has a file among them is sent as multipart.
        parts(all: &'static [Part]) => parts = all;
        request_envelope(names: Names) => request_envelope = names;
        /// The attributes that its body needs, changed or not.
        sends(attributes: Names) => sends = attributes;
        /// The body is the value of this one attribute.
        sends_only(attribute: &'static str) => sends_only = Some(attribute);
        /// Where the whole body holds an attachment's member. `0` is an array of one.
        member_at(names: Names) => member_at = names;
        /// Properties that this body holds elsewhere than the create's does: from where, to where.
        moves(all: &'static [(Names, Names)]) => moves = all;
        /// An extra call that gives its one attribute this JSON value, without sending it.
        sets(json: &'static str) => sets = Some(json);
        /// An extra call that acts on what it is sent, and leaves the rest alone.
        partial() => partial = true;
        /// The media type of a JSON Patch that does not go under its own.
        steps_as(media: &'static str) => steps_as = Some(media);
        /// What a JSON Patch is wrapped in.
        steps_at(names: Names) => steps_at = names;
        /// The values of `op` in a JSON Patch, if the API does not take all.
        step_ops(ops: Names) => step_ops = ops;
        /// JSON to put at these places in the body.
        constants(all: &'static [(Names, &'static str)]) => constants = all;
        undeclared(allowed: Undeclared) => undeclared = allowed;
        /// Properties that are not attributes, and that the body may not hold.
        withheld(properties: Names) => withheld = properties;
        /// The way to the object or list in a response. `0` steps into an array.
        response_envelope(names: Names) => response_envelope = names;
        /// The response is the value of this one attribute.
        returns_only(attribute: &'static str) => returns_only = Some(attribute);
        /// The response is not the object, so its properties are not the object's.
        returns_other() => returns_object = false;
        /// A create that answers 200, and not 201, has found an object that existed already.
        ok_if_existing() => ok_if_existing = true;
        accept(media: &'static str) => accept = media;
        /// What the document says that a success holds.
        answers(media: Media) => answers = Some(media);
        /// What the document says that a 404 holds.
        not_found(media: Media) => not_found = Some(media);
        /// The properties that the document requires in a 404.
        not_found_has(names: Names) => not_found_has = names;
        /// The envelope holds its list even when that is empty.
        always_listed() => always_listed = true;
        /// The response is a list. As a resource's read, it is searched for the key.
        list(how: Paging) => paging = Some(how);
        /// Its job is named otherwise than those of the resource's other writes.
        job(own: &'static Job) => job = Some(own);
        /// Its answer names no job, although those of the resource's other writes do.
        starts_no_job() => starts_no_job = true;
        security(alternatives: Security) => security = Some(alternatives);
    }
}

impl std::fmt::Display for Operation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub place: Place,
    pub name: &'static str,
    pub source: Source,
    pub style: Style,
    pub explode: bool,
    /// What joins the elements of a list, if not a comma.
    pub separator: Option<&'static str>,
    pub allows_reserved: bool,
}

/// How a parameter's value is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// OpenAPI's `simple` in a path or header, and its `form` in a query or cookie.
    Plain,
    Label,
    Matrix,
    /// `name[key]` for an object's properties, and the name again for each element of a list.
    DeepObject,
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Path,
    Query,
    Header,
    Cookie,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Attribute(Names),
    Constant(&'static str),
    /// A filter that cannot be switched off. The list is read once with each of these values.
    EachOf(Names),
    /// The ETag of the read just before.
    EntityTag,
    /// A random key that makes the request safe to repeat.
    IdempotencyKey,
    /// The names of the properties that an update changes.
    UpdateMask,
}

impl Parameter {
    pub const fn new(place: Place, name: &'static str, source: Source) -> Self {
        Self {
            place,
            name,
            source,
            style: match place {
                Place::Query => Style::DeepObject,
                _ => Style::Plain,
            },
            explode: false,
            separator: None,
            allows_reserved: false,
        }
    }

    pub const fn path(name: &'static str, attribute: Names) -> Self {
        Self::new(Place::Path, name, Source::Attribute(attribute))
    }

    pub const fn query(name: &'static str, attribute: Names) -> Self {
        Self::new(Place::Query, name, Source::Attribute(attribute))
    }

    setters! {
        style(how: Style) => style = how;
        /// Each element or property stands by itself, with a name of its own.
        explode() => explode = true;
        separator(text: &'static str) => separator = Some(text), style = Style::Plain;
        allow_reserved() => allows_reserved = true;
    }
}

/// How to reach the next page when no `Link` header names it.
#[derive(Clone, Copy, Debug)]
pub enum Paging {
    LinkHeader,
    /// The body holds the next page's URL here.
    NextUrl(Names),
    /// The body holds, at `next`, the value for this parameter.
    Cursor {
        parameter: &'static str,
        next: Names,
    },
    /// The parameter takes this property of the last item.
    After {
        parameter: &'static str,
        property: &'static str,
    },
    Page {
        parameter: &'static str,
    },
    Offset {
        parameter: &'static str,
    },
}
