use crate::provider::Result;
use crate::rest::reconcile::Shape;
use crate::rest::table::Kind;
use crate::value::{Attr, Path, Typed, Value};

type Rewrite = Box<dyn Fn(&Value) -> Result<Option<Value>> + Send + Sync>;

/// Rewrites of single attributes, at any depth. Null values are passed over.
///
/// ```
/// # use tfsmith_runtime::{Attr, rest::Transforms};
/// # struct Label;
/// # impl Label { const COLOR: Attr<Self, String> = Attr::new(&["color"]); }
/// fn transforms(transforms: &mut Transforms) {
///     transforms
///         .to_api(Label::COLOR, |color| Ok(color.replace('#', "")))
///         .from_api(Label::COLOR, |color| Ok(format!("#{color}")));
/// }
/// ```
#[derive(Default)]
pub struct Transforms {
    outward: Vec<(&'static [&'static str], Rewrite)>,
    inward: Vec<(&'static [&'static str], Rewrite)>,
}

impl Transforms {
    /// Rewrites the attribute in each request body. An error fails the write, unsent.
    pub fn to_api<M, T: Typed>(
        &mut self,
        attribute: Attr<M, T>,
        rewrite: impl Fn(T) -> Result<T> + Send + Sync + 'static,
    ) -> &mut Self {
        self.outward.push((attribute.names(), untyped(rewrite)));
        self
    }

    /// Rewrites the attribute in each answer, before it is compared with state. An error fails the
    /// read.
    pub fn from_api<M, T: Typed>(
        &mut self,
        attribute: Attr<M, T>,
        rewrite: impl Fn(T) -> Result<T> + Send + Sync + 'static,
    ) -> &mut Self {
        self.inward.push((attribute.names(), untyped(rewrite)));
        self
    }

    pub(in crate::rest) fn outward(&self, shape: Shape, object: &mut Value) -> Result<()> {
        apply_all(&self.outward, shape, object)
    }

    /// Whether answers are rewritten at exactly this attribute.
    pub(in crate::rest) fn rewrites_answers(&self, attribute: &[&str]) -> bool {
        self.inward.iter().any(|(names, _)| *names == attribute)
    }

    pub(in crate::rest) fn inward(&self, shape: Shape, object: &mut Value) -> Result<()> {
        apply_all(&self.inward, shape, object)
    }
}

fn untyped<T: Typed>(rewrite: impl Fn(T) -> Result<T> + Send + Sync + 'static) -> Rewrite {
    Box::new(move |value| {
        T::from_value(value)
            .map(|typed| rewrite(typed).map(T::into_value))
            .transpose()
    })
}

fn apply_all(all: &[(&[&str], Rewrite)], shape: Shape, object: &mut Value) -> Result<()> {
    all.iter().try_for_each(|(names, rewrite)| {
        apply(shape, object, names, rewrite)
            .map_err(|error| error.at(names.first().map_or(Path::ROOT, |name| (*name).into())))
    })
}

fn apply(shape: Shape, value: &mut Value, names: &[&str], rewrite: &Rewrite) -> Result<()> {
    let Some((name, rest)) = names.split_first() else {
        if let Some(rewritten) = rewrite(value)? {
            *value = rewritten;
        }
        return Ok(());
    };
    match (shape.kind, value) {
        (Kind::Object(_), Value::Object(entries)) => {
            entries.get_mut(*name).map_or(Ok(()), |entry| {
                apply(shape.child(name), entry, rest, rewrite)
            })
        }
        (_, Value::Object(entries)) => entries
            .values_mut()
            .try_for_each(|entry| apply(shape.element(), entry, names, rewrite)),
        (_, Value::List(items)) => items
            .iter_mut()
            .try_for_each(|item| apply(shape.element(), item, names, rewrite)),
        _ => Ok(()),
    }
}
