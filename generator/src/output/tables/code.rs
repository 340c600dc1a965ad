//! A part of a table as a value and as the Rust that gives it, made in one step.
//!
//! The macros take an expression in the runtime's own terms. They evaluate it and they record it,
//! so the compiler checks here what generated crates will say, and the two cannot differ.

use std::collections::BTreeMap;

/// An expression of a generated file.
pub enum Code {
    /// A variant, a constant or a keyword.
    Path(Path),
    Text(&'static str),
    Number(u64),
    Call(Path, Vec<Code>),
    Method(Box<Code>, &'static str, Vec<Code>),
    Struct {
        name: Path,
        members: Vec<(&'static str, Code)>,
        /// The other members are as in its `DEFAULT`.
        has_defaults: bool,
    },
    Reference(Box<Code>),
    Slice(Vec<Code>),
    Pair(Box<[Code; 2]>),
    /// An expression that is printed as a constant with this name and type.
    Constant(&'static str, &'static str, Box<Code>),
    /// A constant with top-level fields. The names of nested ones start with `prefix`.
    Fields {
        name: &'static str,
        prefix: &'static str,
        fields: Vec<Code>,
    },
    /// A constant with the fields inside the attribute of this name.
    Nested(String, Vec<Code>),
    /// The fields of a shared shape.
    Shape(String),
    /// The table of a resource or the like, which has a file of its own.
    Table(&'static str, String),
}

impl Code {
    /// Whether this is `None` or an empty slice.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Path(path) => *path == ["None"],
            Self::Slice(items) => items.is_empty(),
            _ => false,
        }
    }

    /// Moves the expression to a constant. `None` and `Some(..)` stay where they are.
    fn into_constant(self, name: &'static str, of: &'static str) -> Self {
        match self {
            Self::Path(["None"]) => self,
            Self::Call(some @ ["Some"], inside) => {
                let inside = inside.into_iter().map(|code| code.into_constant(name, of));
                Self::Call(some, inside.collect())
            }
            code => Self::Constant(name, of, Box::new(code)),
        }
    }
}

pub type Path = &'static [&'static str];

pub struct Made<T> {
    pub value: T,
    pub code: Code,
}

impl<T> Made<T> {
    pub fn reference(self) -> Made<&'static T> {
        Made {
            value: Box::leak(Box::new(self.value)),
            code: Code::Reference(Box::new(self.code)),
        }
    }

    pub fn constant(self, name: &'static str, of: &'static str) -> Self {
        Self {
            value: self.value,
            code: self.code.into_constant(name, of),
        }
    }

    /// The value, with its code added to `codes`.
    pub fn split(self, codes: &mut Vec<Code>) -> T {
        codes.push(self.code);
        self.value
    }
}

/// The values of some parts as one slice, and their codes.
pub fn collect<T>(parts: impl IntoIterator<Item = Made<T>>) -> (&'static [T], Vec<Code>) {
    let (values, codes): (Vec<_>, _) = parts
        .into_iter()
        .map(|part| (part.value, part.code))
        .unzip();
    (Box::leak(values.into_boxed_slice()), codes)
}

pub fn slice<T>(parts: impl IntoIterator<Item = Made<T>>) -> Made<&'static [T]> {
    let (value, codes) = collect(parts);
    Made {
        value,
        code: Code::Slice(codes),
    }
}

pub fn pair<A, B>(first: impl Argument<A>, second: impl Argument<B>) -> Made<(A, B)> {
    let (first, second) = (first.into_made(), second.into_made());
    Made {
        value: (first.value, second.value),
        code: Code::Pair(Box::new([first.code, second.code])),
    }
}

/// `make!(Kind::String)`, `make!(Gone::Status(code))` or `make!(Job { path, id: place })`.
macro_rules! make {
    (@member $name:ident) => { $name };
    (@member $name:ident $value:expr) => { $value };
    ($($path:ident)::+) => {
        $crate::output::tables::code::Made {
            value: $($path)::+,
            code: $crate::output::tables::code::Code::Path(&[$(stringify!($path)),+]),
        }
    };
    ($($path:ident)::+ ($($argument:expr),+ $(,)?)) => {{
        use $crate::output::tables::code::{Argument, Code, Made};
        let mut codes = Vec::new();
        Made {
            value: $($path)::+($(Argument::into_made($argument).split(&mut codes)),+),
            code: Code::Call(&[$(stringify!($path)),+], codes),
        }
    }};
    ($($path:ident)::+ { $($member:ident $(: $value:expr)?),+ $(,)? }) => {{
        use $crate::output::tables::code::{Argument, Code, Made};
        let mut codes = Vec::new();
        Made {
            value: $($path)::+ {
                $($member: Argument::into_made(make!(@member $member $($value)?)).split(&mut codes)),+
            },
            code: Code::Struct {
                name: &[$(stringify!($path)),+],
                members: [$(stringify!($member)),+].into_iter().zip(codes).collect(),
                has_defaults: false,
            },
        }
    }};
}

/// Adds a call to a chain: `call!(field.twins(value, version))` or `call!(field.stable() if stable)`.
macro_rules! call {
    ($made:ident.$method:ident($($argument:expr),*) if $condition:expr) => {
        if $condition {
            call!($made.$method($($argument),*))
        }
    };
    ($made:ident.$method:ident($($argument:expr),*)) => {{
        #[allow(unused_mut)]
        let mut codes = Vec::new();
        $made.value = $made.value.$method(
            $($crate::output::tables::code::Argument::into_made($argument).split(&mut codes)),*
        );
        $made.code = $crate::output::tables::code::Code::Method(Box::new($made.code), stringify!($method), codes);
    }};
}

/// As `call!`, if the one argument is [`Present`]: `set!(field.describe(description))`.
macro_rules! set {
    ($made:ident.$method:ident($argument:expr)) => {
        if let Some(argument) = $crate::output::tables::code::Present::if_present($argument) {
            call!($made.$method(argument))
        }
    };
}

/// A part of the specification that has one counterpart in the tables.
pub trait Fact {
    type Value: 'static;

    fn made(&self) -> Made<Self::Value>;
}

/// What the macros take: a [`Fact`] by reference, or something made already.
pub trait Argument<T> {
    fn into_made(self) -> Made<T>;
}

impl<T> Argument<T> for Made<T> {
    fn into_made(self) -> Self {
        self
    }
}

impl<F: Fact + ?Sized> Argument<F::Value> for &F {
    fn into_made(self) -> Made<F::Value> {
        self.made()
    }
}

/// A member whose setter is called only if it holds something.
pub trait Present {
    type Value;

    fn if_present(&self) -> Option<Made<Self::Value>>;
}

impl<F: Fact> Present for Option<F> {
    type Value = F::Value;

    fn if_present(&self) -> Option<Made<F::Value>> {
        self.as_ref().map(Fact::made)
    }
}

impl<F: Fact> Present for Vec<F> {
    type Value = &'static [F::Value];

    fn if_present(&self) -> Option<Made<Self::Value>> {
        (!self.is_empty()).then(|| self.made())
    }
}

impl Present for String {
    type Value = &'static str;

    fn if_present(&self) -> Option<Made<Self::Value>> {
        (!self.is_empty()).then(|| self.made())
    }
}

impl Fact for str {
    type Value = &'static str;

    fn made(&self) -> Made<&'static str> {
        let value: &'static str = Box::leak(self.into());
        Made {
            value,
            code: Code::Text(value),
        }
    }
}

impl Fact for String {
    type Value = &'static str;

    fn made(&self) -> Made<&'static str> {
        self.as_str().made()
    }
}

impl Fact for bool {
    type Value = bool;

    fn made(&self) -> Made<bool> {
        Made {
            value: *self,
            code: Code::Path(if *self { &["true"] } else { &["false"] }),
        }
    }
}

macro_rules! numbers {
    ($($in_spec:ty => $in_table:ty),+) => {$(
        impl Fact for $in_spec {
            type Value = $in_table;

            fn made(&self) -> Made<$in_table> {
                Made { value: (*self).into(), code: Code::Number((*self).into()) }
            }
        }
    )+};
}

// The protocol's schema versions are signed.
numbers!(u16 => u16, u32 => i64, u64 => u64);

impl<F: Fact> Fact for Option<F> {
    type Value = Option<F::Value>;

    fn made(&self) -> Made<Self::Value> {
        match self {
            Some(fact) => make!(Some(fact)),
            None => make!(None),
        }
    }
}

impl<F: Fact> Fact for Vec<F> {
    type Value = &'static [F::Value];

    fn made(&self) -> Made<Self::Value> {
        slice(self.iter().map(Fact::made))
    }
}

impl<F: Fact> Fact for BTreeMap<String, F> {
    type Value = &'static [(&'static str, F::Value)];

    fn made(&self) -> Made<Self::Value> {
        slice(self.iter().map(|(name, fact)| pair(name, fact)))
    }
}
