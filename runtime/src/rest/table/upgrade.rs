use super::{Map, Names, Seq, Text, Version};

/// Declares the upgrades of a resource's state.
#[doc(hidden)]
#[macro_export]
macro_rules! upgrade_records {
    ($form:ident) => {
        $crate::declare_records! { $form;
            /// What turns state of one schema version into that of the next.
            literal Upgrade {
                required from: Version,
                required spec_only changes: Seq<Change>,
                table_only changes: Seq<Change>,
            }

            /// In these paths, `*` stands for each element of a list or map.
            enum Change {
                Remove(path: Names),
                /// Attributes of the object at this path, from old name to new. Two may swap names.
                Rename(path: Names, names: Map<Text>),
                /// A number or boolean becomes a string.
                ToText(path: Names),
                /// A value becomes a string of JSON.
                ToJson(path: Names),
                /// A string of JSON that held a number or a string becomes that text.
                FromJson(path: Names),
                /// A string of JSON becomes the dynamic value that it held.
                ToDynamic(path: Names),
                /// A dynamic value becomes a string of JSON.
                FromDynamic(path: Names),
                /// Top-level objects are replaced by their values, all at once, since names may be reused.
                Lift(values: Seq<Lifted>),
                /// A value becomes a list of one.
                Wrap(path: Names),
                /// A list of one becomes its element.
                Unwrap(path: Names),
                /// Only the `upgrade` hook can supply the value, so generated tables leave this out.
                Hook(path: Names),
            }

            /// A value that comes out of a top-level object, unless it is null.
            #[derive(PartialEq, Eq)]
            literal Lifted {
                required from: Names,
                required to: Text,
                /// JSON text to set in its place.
                value: Option<Text>,
            }
        }
    };
}

upgrade_records!(static_form);

impl Change {
    pub(crate) fn path(self) -> Names {
        match self {
            Self::Remove(path)
            | Self::Rename(path, _)
            | Self::ToText(path)
            | Self::ToJson(path)
            | Self::FromJson(path)
            | Self::ToDynamic(path)
            | Self::FromDynamic(path)
            | Self::Wrap(path)
            | Self::Unwrap(path)
            | Self::Hook(path) => path,
            Self::Lift(_) => &[],
        }
    }
}
