//! Derives how a record is printed from its declaration in the runtime's `rest/table`, whose
//! `declare.rs` has the grammar.
//!
//! | Declaration | Gives |
//! |---|---|
//! | `enum` | [`Fact`](super::code::Fact) |
//! | `literal` or `sparse` | the method `literal`, which takes the `table_only` members. With none of those, `Fact` too |
//! | `chain` | the method `with_setters`, which takes the call of the constructor |

macro_rules! printed_form {
    ($(#[$meta:meta])* enum $name:ident {$(
        $(#[$variant_meta:meta])* $variant:ident
        $(($($label:ident: $unnamed:ty),+))?
        $({ $($member:ident: $named:ty),+ })?
        $([$($spec_member:ident: $named_in_spec:ty),+])?
        $(= $spelling:literal)?,
    )*}) => {
        impl Fact for spec::$name {
            type Value = $name;

            fn made(&self) -> Made<$name> {
                match self {$(
                    Self::$variant $(($($label),+))? $({ $($member),+ })? $({ $($spec_member),+ })? => {
                        make!($name::$variant $(($($label),+))? $({ $($member),+ })? $(($($spec_member),+))?)
                    }
                )*}
            }
        }
    };
    ($(#[$meta:meta])* $style:ident $name:ident as $table:ident [$({
        $(required $required:tt)? $(optional $optional:tt)?
        $(table($(#[$doc:meta])* $member:ident: $type:ident $(<$inner:ty>)? [$($default:expr)?] $($origin:ident)+))?
        $(supplied($supplied:ident: $supplied_type:ty))?
    })*]) => {
        printed_struct!(
            $style $name as $table ($($($supplied: $supplied_type,)?)*)
            $($($member: $type [$($origin)+])?)*
        );
    };
}

macro_rules! printed_struct {
    (chain $name:ident as $table:ident $supplied:tt $($member:ident: $type:ident $origin:tt)*) => {
        impl spec::$name {
            fn with_setters(&self, mut made: Made<$table>) -> Made<$table> {
                $(setter_call!(made, self.$member: $type $origin);)*
                made
            }
        }
    };
    ($style:ident $name:ident as $table:ident ($($supplied:ident: $supplied_type:ty,)*)
        $($member:ident: $type:ident $origin:tt)*
    ) => {
        impl spec::$name {
            fn literal(&self, $($supplied: Made<$supplied_type>),*) -> Made<$table> {
                let is_sparse = stringify!($style) == "sparse";
                let (mut members, mut has_defaults) = (Vec::new(), false);
                let value = $table {$(
                    $member: {
                        let (is_default, made) = literal_member!(self.$member $origin);
                        match is_sparse && is_default {
                            true => has_defaults = true,
                            false => members.push((stringify!($member), made.code)),
                        }
                        made.value
                    },
                )*};
                let code = Code::Struct { name: &[stringify!($table)], members, has_defaults };
                Made { value, code }
            }
        }

        fact_unless_supplied!($name as $table $($supplied)*);
    };
}

macro_rules! fact_unless_supplied {
    ($name:ident as $table:ident) => {
        impl Fact for spec::$name {
            type Value = $table;

            fn made(&self) -> Made<$table> {
                self.literal()
            }
        }
    };
    ($name:ident as $table:ident $($supplied:ident)+) => {};
}

/// Whether a member of a literal has its default, and the member.
macro_rules! literal_member {
    ($record:ident.$member:ident [table_only]) => {
        ($member.code.is_empty(), $member)
    };
    ($record:ident.$member:ident [$origin:ident]) => {
        (spec::is_default(&$record.$member), $record.$member.made())
    };
    ($record:ident.$member:ident [$origin:ident constant]) => {{
        let (is_default, made) = literal_member!($record.$member[$origin]);
        (is_default, made.constant(stringify!($member), "Operation"))
    }};
}

/// Adds the call that sets a member of a chain, unless the member has its default.
macro_rules! setter_call {
    ($made:ident, $record:ident.$member:ident: bool [optional]) => {
        call!($made.$member() if $record.$member)
    };
    ($made:ident, $record:ident.$member:ident: $type:ident [optional]) => {
        set!($made.$member(&$record.$member))
    };
    ($made:ident, $record:ident.$member:ident: $type:ident [optional $setter:ident]) => {
        set!($made.$setter(&$record.$member))
    };
    ($made:ident, $record:ident.$member:ident: $type:ident [table_only $function:ident]) => {
        $made = $function($record, $made)
    };
    // The constructor or another member's function sets it.
    ($made:ident, $record:ident.$member:ident: $type:ident [$origin:ident]) => {};
}
