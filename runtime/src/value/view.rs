use std::collections::BTreeMap;
use std::marker::PhantomData;

use super::{Number, Path, Value};

/// An object seen through the attributes that `M` declares as [`Attr`] constants.
///
/// ```
/// use tfsmith_runtime::{Attr, Maybe, Value, View};
///
/// struct Order;
/// impl Order {
///     const QUANTITY: Attr<Self, i64> = Attr::new(&["quantity"]);
/// }
///
/// let mut order = View::<Order>::new(Value::Null);
/// order.set(Order::QUANTITY, 2);
/// assert_eq!(order.get(Order::QUANTITY), Maybe::Known(2));
/// ```
pub struct View<M> {
    value: Value,
    model: PhantomData<fn() -> M>,
}

impl<M> View<M> {
    /// Views an object.
    pub fn new(value: Value) -> Self {
        Self {
            value,
            model: PhantomData,
        }
    }

    /// A copy of one attribute.
    pub fn get<T: Typed>(&self, attribute: Attr<M, T>) -> Maybe<T> {
        Maybe::of(self.value.get(attribute.name()))
    }

    /// Sets one attribute, to a known value or to a [`Maybe`].
    pub fn set<T: Typed>(&mut self, attribute: Attr<M, T>, value: impl Into<Maybe<T>>) {
        self.value.set(attribute.name(), value.into().into_value());
    }

    /// The untyped object.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Gives up the view for the untyped object.
    pub fn into_value(self) -> Value {
        self.value
    }
}

impl<M> Clone for View<M> {
    fn clone(&self) -> Self {
        Self::new(self.value.clone())
    }
}

impl<M> Default for View<M> {
    fn default() -> Self {
        Self::new(Value::Object(BTreeMap::new()))
    }
}

/// An attribute of the object `M`, with the Rust type `T`.
pub struct Attr<M, T> {
    names: &'static [&'static str],
    types: PhantomData<fn(M) -> T>,
}

impl<M, T> Attr<M, T> {
    /// `names` leads from the resource's root to the attribute, passing over lists and maps.
    pub const fn new(names: &'static [&'static str]) -> Self {
        Self {
            names,
            types: PhantomData,
        }
    }

    /// The attribute's name in Terraform.
    pub fn name(self) -> &'static str {
        self.names.last().copied().unwrap_or_default()
    }

    /// The names that lead from the resource's root to the attribute.
    pub fn names(self) -> &'static [&'static str] {
        self.names
    }
}

impl<M, T> Clone for Attr<M, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M, T> Copy for Attr<M, T> {}

impl<M, T> From<Attr<M, T>> for Path {
    fn from(attribute: Attr<M, T>) -> Self {
        attribute
            .names
            .iter()
            .fold(Path::ROOT, |path, name| path.attribute(name))
    }
}

/// A typed value in one of Terraform's three states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maybe<T> {
    /// Not set.
    Null,
    /// Known only after apply.
    Unknown,
    /// Set.
    Known(T),
}

impl<T> Maybe<T> {
    /// The value, unless it is null or unknown.
    pub fn known(self) -> Option<T> {
        match self {
            Self::Known(value) => Some(value),
            _ => None,
        }
    }
}

impl<T: Typed> Maybe<T> {
    fn of(value: &Value) -> Self {
        match value.content() {
            Value::Unknown => Self::Unknown,
            _ => T::from_value(value).map_or(Self::Null, Self::Known),
        }
    }

    fn into_value(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Unknown => Value::Unknown,
            Self::Known(value) => value.into_value(),
        }
    }
}

impl<T> From<T> for Maybe<T> {
    fn from(value: T) -> Self {
        Self::Known(value)
    }
}

/// A Rust type that stands for known values of one Terraform type.
pub trait Typed: Sized {
    /// The typed form, if `value` is known and of this type.
    fn from_value(value: &Value) -> Option<Self>;
    /// The untyped form.
    fn into_value(self) -> Value;
}

macro_rules! typed_scalar {
    ($type:ty, $read:expr) => {
        impl Typed for $type {
            fn from_value(value: &Value) -> Option<Self> {
                $read(value)
            }

            fn into_value(self) -> Value {
                self.into()
            }
        }
    };
}

typed_scalar!(String, |value: &Value| value.as_str().map(str::to_owned));
typed_scalar!(bool, Value::as_bool);
typed_scalar!(i64, |value: &Value| value.as_number()?.to_i64());
typed_scalar!(Number, |value: &Value| value.as_number().cloned());

/// The value of a dynamic attribute. A part of it may be unknown.
impl Typed for Value {
    fn from_value(value: &Value) -> Option<Self> {
        (!value.is_null() && !value.is_unknown()).then(|| value.without_types())
    }

    fn into_value(self) -> Value {
        self
    }
}

impl<M> Typed for View<M> {
    fn from_value(value: &Value) -> Option<Self> {
        matches!(value, Value::Object(_)).then(|| Self::new(value.clone()))
    }

    fn into_value(self) -> Value {
        self.value
    }
}

impl<T: Typed> Typed for Vec<Maybe<T>> {
    fn from_value(value: &Value) -> Option<Self> {
        matches!(value, Value::List(_)).then(|| value.items().iter().map(Maybe::of).collect())
    }

    fn into_value(self) -> Value {
        self.into_iter().map(Maybe::into_value).collect()
    }
}

impl<T: Typed> Typed for BTreeMap<String, Maybe<T>> {
    fn from_value(value: &Value) -> Option<Self> {
        let entries = value
            .entries()
            .iter()
            .map(|(k, v)| (k.clone(), Maybe::of(v)));
        matches!(value, Value::Object(_)).then(|| entries.collect())
    }

    fn into_value(self) -> Value {
        Value::object(self.into_iter().map(|(k, v)| (k, v.into_value())))
    }
}
