//! The grammar in which each record of the model is declared once.
//!
//! A record has three forms. Each is made by a macro that is passed to the declarations, so the
//! runtime needs neither serde nor the generator:
//!
//! | Form | Macro | Is |
//! |---|---|---|
//! | static | `static_form!`, beside this file | what a provider's tables are made of |
//! | owned | `owned_form!`, in the generator's `spec` | a part of `provider_code_spec.json` |
//! | printed | `printed_form!`, in the generator's `output::tables` | the Rust that gives the static form |
//!
//! `Text`, `Seq`, `Map`, `Names` and `Version` are aliases that each side defines for itself. For
//! example, `Text` is `&'static str` here and `String` in the generator.
//!
//! A declaration starts with the way in which generated code spells the record. If the static form
//! has another name, that follows, as in `sparse Resource as ResourceTable`.
//!
//! | Keyword | Generated code |
//! |---|---|
//! | `literal` | `Job { path: "/jobs/{id}", server: None }`, with every member |
//! | `sparse` | `OAuth2 { scopes: &["all"], ..OAuth2::DEFAULT }` |
//! | `chain` | `Part::new(..).media("image/png")`: a constructor, then a setter for each optional member |
//! | `enum` | `Paging::LinkHeader` |
//!
//! | Member | Meaning |
//! |---|---|
//! | `name: Type` | Both forms have it. The JSON leaves it out while it has its default. |
//! | `required name: Type` | The JSON always has it, before the optional members. |
//! | `name: Type = VALUE` | Its default in the static form, unless that is empty, `None` or `false`. |
//! | `name: Option<Type> = VALUE` | The static form holds a plain `Type`, with `VALUE` for `None`. |
//! | `name: Type as setter` | In a `chain`, the setter has another name than the member. |
//! | `name: Operation as constant` | In a literal, the operation is printed as a constant `NAME`. |
//! | `spec_only name: Type` | Only the owned form has it. `required` may come first. |
//! | `table_only name: Type` | Only the static form has it. The generator supplies it to a literal. |
//! | `table_only name: Type => function` | In a `chain`, this function of the generator adds calls here. |
//!
//! | Variant | Meaning |
//! |---|---|
//! | `Name(label: Type)` | A tuple in both forms. The label is for readers. |
//! | `Name { member: Type }` | A struct in both forms. |
//! | `Name[member: Type]` | A struct in the owned form, and a tuple in the static form. |
//! | `Name = "text"` | How the JSON spells it, if not in snake case. |

/// Calls the macro `$form` with each of these declarations.
#[doc(hidden)]
#[macro_export]
macro_rules! declare_records {
    ($form:ident; $(
        $(#$attribute:tt)* $style:ident $name:ident $(as $table:ident)? { $($body:tt)* }
    )*) => {
        $($crate::declare_record!($form [$(#$attribute)*] $style $name $(as $table)? { $($body)* });)*
    };
}

/// Calls `$form` with one declaration, in which each member is spelled out for each form that has it.
///
/// A member becomes `{ required(..) optional(..) table(..) supplied(..) }`, with only the groups
/// that apply. The first two are for the owned form, the third is for the static form, and the last
/// is a value that the generator supplies.
#[doc(hidden)]
#[macro_export]
macro_rules! declare_record {
    ($form:ident [$($attributes:tt)*] enum $name:ident $variants:tt) => {
        $form! { $($attributes)* enum $name $variants }
    };
    ($form:ident $attributes:tt $style:ident $name:ident $members:tt) => {
        $crate::declare_record!($form $attributes $style $name as $name $members);
    };
    ($form:ident [$($attributes:tt)*] $style:ident $name:ident as $table:ident { $($members:tt)* }) => {
        $crate::declare_record!(@next ($form $($attributes)* $style $name as $table) [] $($members)*);
    };

    // Each of these arms takes the first member that is left, and adds it to those that are done.
    (@next $head:tt [$($done:tt)*] $(#[$doc:meta])* required spec_only $name:ident: $type:ty, $($rest:tt)*) => {
        $crate::declare_record!(@next $head [$($done)* {
            required($(#[$doc])* $name: $type)
        }] $($rest)*);
    };
    (@next $head:tt [$($done:tt)*] $(#[$doc:meta])* spec_only $name:ident: $type:ty, $($rest:tt)*) => {
        $crate::declare_record!(@next $head [$($done)* {
            optional($(#[$doc])* $name: $type)
        }] $($rest)*);
    };
    (@next $head:tt [$($done:tt)*] $(#[$doc:meta])*
        table_only $name:ident: $type:ident $(<$inner:ty>)? $(= $default:expr)? $(=> $function:ident)?,
        $($rest:tt)*
    ) => {
        $crate::declare_record!(@next $head [$($done)* {
            table($(#[$doc])* $name: $type $(<$inner>)? [$($default)?] table_only $($function)?)
            supplied($name: $type $(<$inner>)?)
        }] $($rest)*);
    };
    (@next $head:tt [$($done:tt)*] $(#[$doc:meta])*
        required $name:ident: $type:ident $(<$inner:ty>)? $(as $how:ident)? $(= $default:expr)?,
        $($rest:tt)*
    ) => {
        $crate::declare_record!(@next $head [$($done)* {
            required($(#[$doc])* $name: $type $(<$inner>)?)
            table($(#[$doc])* $name: $type $(<$inner>)? [$($default)?] required $($how)?)
        }] $($rest)*);
    };
    (@next $head:tt [$($done:tt)*] $(#[$doc:meta])* $name:ident: Option<$type:ident> = $default:expr, $($rest:tt)*) => {
        $crate::declare_record!(@next $head [$($done)* {
            optional($(#[$doc])* $name: Option<$type>)
            table($(#[$doc])* $name: $type [$default] optional)
        }] $($rest)*);
    };
    (@next $head:tt [$($done:tt)*] $(#[$doc:meta])*
        $name:ident: $type:ident $(<$inner:ty>)? $(as $how:ident)? $(= $default:expr)?,
        $($rest:tt)*
    ) => {
        $crate::declare_record!(@next $head [$($done)* {
            optional($(#[$doc])* $name: $type $(<$inner>)?)
            table($(#[$doc])* $name: $type $(<$inner>)? [$($default)?] optional $($how)?)
        }] $($rest)*);
    };
    (@next ($form:ident $($head:tt)*) $done:tt) => {
        $form! { $($head)* $done }
    };
}
