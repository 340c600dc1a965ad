//! The attributes of nested outputs, resolved once for all the things that share their fields.
//!
//! Until shapes are drawn out, such an object's type is a shape named `#NUMBER`.

use foldhash::HashMap;

use crate::infer::fields::field::Children;
use crate::spec::{Attribute, Names, Type};

/// All that the attributes depend on, where no line is about any of them.
#[derive(PartialEq, Eq, Hash)]
pub struct OutputKey {
    /// The addresses of the fields and of their published attributes.
    pub addresses: [usize; 2],
    /// The rules for a resource's attributes read its name.
    pub resource: Option<String>,
    pub sends_body: bool,
    /// No attribute below a collection is dynamic.
    pub is_in_collection: bool,
}

#[derive(Default)]
pub struct SharedOutputs<'d> {
    /// Each entry keeps its fields, so that their address is not used again.
    known: HashMap<OutputKey, (Children<'d>, Type, Names)>,
    objects: Vec<Vec<Attribute>>,
}

impl<'d> SharedOutputs<'d> {
    /// The object's type, and the properties that an update must not send back.
    pub fn get(&self, key: &OutputKey) -> Option<(Type, Names)> {
        let (_, shape, withheld) = self.known.get(key)?;
        Some((shape.clone(), withheld.clone()))
    }

    pub fn insert(
        &mut self,
        key: OutputKey,
        fields: &Children<'d>,
        attributes: Vec<Attribute>,
        withheld: &Names,
    ) -> Type {
        let shape = Type::Shape(format!("#{}", self.objects.len()));
        self.objects.push(attributes);
        self.known
            .insert(key, (fields.clone(), shape.clone(), withheld.clone()));
        shape
    }

    /// The attributes of each, by its number.
    pub fn into_objects(self) -> Vec<Vec<Attribute>> {
        self.objects
    }
}
