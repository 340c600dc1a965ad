//! Makes the records of stored formats, among them the owned form of those that the runtime declares.
//!
//! The runtime's `rest/table/declare.rs` has the grammar of its declarations.

use std::collections::BTreeMap;

pub type Text = String;
pub type Seq<T> = Vec<T>;
pub type Map<T> = BTreeMap<String, T>;
/// Names that lead into nested objects.
pub type Names = Vec<String>;
pub type Security = Vec<Names>;
pub type Version = u32;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a record of a stored format. An `optional` field is left out while it has its default.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$meta:meta])* $field:ident: $type:ty,)*
        $(; optional $($(#[$optional_meta:meta])* $optional:ident: $optional_type:ty,)*)?
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$meta])* pub $field: $type,)*
            $($(
                $(#[$optional_meta])*
                #[serde(default, skip_serializing_if = "crate::spec::is_default")]
                pub $optional: $optional_type,
            )*)?
        }
    };
}
pub(crate) use record;

macro_rules! owned_form {
    // An enum whose variants hold nothing is also `Copy`.
    ($(#[$meta:meta])* enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident,)* }) => {
        owned_form!(@enum $(#[$meta])* #[derive(Copy)] $name { $($(#[$variant_meta])* $variant,)* });
    };
    ($(#[$meta:meta])* enum $name:ident $variants:tt) => {
        owned_form!(@enum $(#[$meta])* $name $variants);
    };
    (@enum $(#[$meta:meta])* $name:ident {$(
        $(#[$variant_meta:meta])* $variant:ident
        $(($($label:ident: $unnamed:ty),+))?
        $({ $($member:ident: $named:ty),+ })?
        $([$($spec_member:ident: $named_in_spec:ty),+])?
        $(= $spelling:literal)?,
    )*}) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        pub enum $name {$(
            $(#[$variant_meta])*
            $(#[serde(rename = $spelling)])?
            $variant $(($($unnamed),+))? $({ $($member: $named),+ })? $({ $($spec_member: $named_in_spec),+ })?,
        )*}
    };
    // `record!` derives all that a declaration may ask for.
    ($(#[doc = $doc:tt])* $(#[derive $derived:tt])? $style:ident $name:ident as $table:ident [$({
        $(required($($required:tt)*))? $(optional($($optional:tt)*))?
        $(table $in_table:tt)? $(supplied $supplied:tt)?
    })*]) => {
        record! {
            $(#[doc = $doc])*
            $name {
                $($($($required)*,)?)*
                ; optional
                $($($($optional)*,)?)*
            }
        }
    };
}
pub(super) use owned_form;
