use std::borrow::Cow;

use super::Result;
use crate::value::{Type, Value};

/// A function, called as `provider::NAME::FUNCTION(...)`.
///
/// It may run before the provider is configured, and must always give the same result for the
/// same arguments.
///
/// ```
/// use tfsmith_runtime::{Function, Parameter, Result, Signature, Type, Value};
///
/// struct Shout;
///
/// impl Function for Shout {
///     fn signature(&self) -> Signature {
///         Signature::new([Parameter::new("text", Type::String)], Type::String)
///     }
///     fn call(&self, arguments: &[Value]) -> Result<Value> {
///         Ok(arguments[0].as_str().map(str::to_uppercase).into())
///     }
/// }
/// ```
pub trait Function: Send + Sync + 'static {
    /// The parameters and the type of the result.
    fn signature(&self) -> Signature;

    /// There is one known value for each parameter, and then any variadic ones. An error that is
    /// [`at`](crate::Diagnostic::at) a parameter's name points at that argument.
    fn call(&self, arguments: &[Value]) -> Result<Value>;
}

/// What a [`Function`] takes and gives.
#[derive(Clone, Debug)]
pub struct Signature {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) variadic: Option<Parameter>,
    pub(crate) result: Type,
    pub(crate) description: Cow<'static, str>,
    pub(crate) deprecation: Cow<'static, str>,
}

impl Signature {
    /// A function of `parameters` that gives a `result`.
    pub fn new(parameters: impl IntoIterator<Item = Parameter>, result: Type) -> Self {
        Self {
            parameters: parameters.into_iter().collect(),
            variadic: None,
            result,
            description: "".into(),
            deprecation: "".into(),
        }
    }

    /// Takes any number of further arguments.
    pub fn variadic(self, parameter: Parameter) -> Self {
        Self {
            variadic: Some(parameter),
            ..self
        }
    }

    /// Sets the description. Its first line is the summary.
    pub fn describe(self, text: impl Into<Cow<'static, str>>) -> Self {
        Self {
            description: text.into(),
            ..self
        }
    }

    /// Marks it as deprecated, with this advice.
    pub fn deprecated(self, message: impl Into<Cow<'static, str>>) -> Self {
        Self {
            deprecation: message.into(),
            ..self
        }
    }
}

/// One parameter of a [`Function`].
#[derive(Clone, Debug)]
pub struct Parameter {
    pub(crate) name: Cow<'static, str>,
    pub(crate) of: Type,
    pub(crate) nullable: bool,
    pub(crate) description: Cow<'static, str>,
}

impl Parameter {
    /// Terraform refuses null for it, unless it is made [`nullable`](Self::nullable).
    pub fn new(name: impl Into<Cow<'static, str>>, of: Type) -> Self {
        Self {
            name: name.into(),
            of,
            nullable: false,
            description: "".into(),
        }
    }

    /// Accepts null.
    pub fn nullable(self) -> Self {
        Self {
            nullable: true,
            ..self
        }
    }

    /// Sets the description.
    pub fn describe(self, text: impl Into<Cow<'static, str>>) -> Self {
        Self {
            description: text.into(),
            ..self
        }
    }
}
