//! Makes the static form of a record from its declaration. `declare.rs` has the grammar.

macro_rules! static_form {
    ($(#[$meta:meta])* enum $name:ident {$(
        $(#[$variant_meta:meta])* $variant:ident
        $(($($label:ident: $unnamed:ty),+))?
        $({ $($member:ident: $named:ty),+ })?
        $([$($spec_member:ident: $named_in_spec:ty),+])?
        $(= $spelling:literal)?,
    )*}) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {$(
            $(#[$variant_meta])*
            $variant $(($($unnamed),+))? $({ $($member: $named),+ })? $(($($named_in_spec),+))?,
        )*}
    };
    ($(#[$meta:meta])* $style:ident $name:ident as $table:ident [$({
        $(required $required:tt)? $(optional $optional:tt)?
        $(table($(#[$doc:meta])* $member:ident: $type:ident $(<$inner:ty>)? [$($default:expr)?] $($origin:ident)+))?
        $(supplied $supplied:tt)?
    })*]) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        pub struct $table {
            $($($(#[$doc])* pub $member: $type $(<$inner>)?,)?)*
        }

        impl $table {
            default_constant!($style { $($($member: default_value!($type $($default)?),)?)* });
            $($(member_setter!($style $($origin)+, $member: $type $(<$inner>)?);)?)*
        }
    };
}

macro_rules! default_constant {
    (literal $members:tt) => {};
    ($style:ident $members:tt) => {
        pub const DEFAULT: Self = Self $members;
    };
}

#[rustfmt::skip]
macro_rules! default_value {
    ($type:ident $default:expr) => { $default };
    (bool) => { false };
    (Option) => { None };
    (Text) => { "" };
    ($slice:ident) => { &[] };
}

/// The setter for an optional member of a `chain`. No other member has one.
macro_rules! member_setter {
    (chain optional, $member:ident: $($type:tt)+) => {
        member_setter!(chain optional $member, $member: $($type)+);
    };
    (chain optional $setter:ident, $member:ident: bool) => {
        setters! { $setter() => $member = true; }
    };
    (chain optional $setter:ident, $member:ident: Option<$type:ty>) => {
        setters! { $setter(value: $type) => $member = Some(value); }
    };
    (chain optional $setter:ident, $member:ident: $type:ty) => {
        setters! { $setter(value: $type) => $member = value; }
    };
    ($($other:tt)*) => {};
}

/// Declares `const fn` setters, which keep a table's entry to one chain of calls.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) => $($member:ident = $value:expr),+;)*) => {
        $(
            $(#[$doc])*
            pub const fn $name(mut self, $($argument: $type),*) -> Self {
                $(self.$member = $value;)+
                self
            }
        )*
    };
}
