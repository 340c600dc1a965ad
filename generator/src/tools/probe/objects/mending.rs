//! Changes a create's arguments by what the server said when it refused them.

use std::collections::HashMap;

use serde_json::Value as Json;

use crate::spec::{Attribute, Flag, Mode};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::exchange::{Exchange, Verdict};
use crate::tools::probe::engine::json::Arguments;
use crate::tools::probe::engine::refusal;
use crate::tools::probe::marker::is_made_up;
use crate::tools::probe::values::arguments::{ArgumentMaker, is_in_create, sample};
use crate::tools::probe::values::harmless::{choices, has_harmful_default, may_vary};
use crate::tools::probe::words::NAMING;

#[derive(Default)]
pub struct Mender {
    /// How many of each argument's candidates were refused.
    refused: HashMap<String, usize>,
    /// The optional arguments that a refusal asked for, each with whether that was a verdict.
    added: Vec<(String, bool)>,
    /// The arguments that the last refusal to name any was about.
    pub blamed: Vec<String>,
}

/// The arguments of a create that a refusal is about.
pub fn blame(driver: &Driver, refusal: &Exchange, arguments: &Arguments) -> Vec<String> {
    let quoted = refusal::quotes(&refusal.body, arguments);
    match quoted.is_empty() {
        true => refusal::mentions(
            &refusal.body,
            driver.attributes().filter(|found| is_in_create(found)),
        ),
        false => quoted,
    }
}

impl Mender {
    /// Changes the arguments that a refusal is about. False if there is nothing left to try.
    pub fn mend(
        &mut self,
        driver: &Driver,
        maker: &ArgumentMaker,
        refusal: &Exchange,
        arguments: &mut Arguments,
    ) -> bool {
        let (before, named) = (arguments.clone(), blame(driver, refusal, arguments));
        if !named.is_empty() {
            self.blamed.clone_from(&named);
        }
        // The server asked for one of several, and was given them all.
        let is_rival = |name: &&String| named.contains(name) && arguments.contains_key(*name);
        let rivals: Vec<_> = self
            .added
            .iter()
            .map(|(name, _)| name)
            .filter(is_rival)
            .collect();
        if let [_, .., last] = rivals[..]
            && refusal::names_alternatives(&refusal.body)
        {
            arguments.shift_remove(last);
            return true;
        }
        let (sent, unsent): (Vec<_>, Vec<_>) = (driver.attributes())
            .filter(|attribute| named.contains(&attribute.name))
            .partition(|attribute| arguments.contains_key(&attribute.name));
        for attribute in unsent {
            if self.advance(driver, maker, attribute, arguments) {
                let is_verdict = refusal.verdict() == Verdict::Refused;
                self.added.push((attribute.name.clone(), is_verdict));
            }
        }
        if *arguments == before {
            for attribute in sent {
                if self.is_needed(driver, attribute) {
                    self.advance(driver, maker, attribute, arguments);
                } else if NAMING.is(&attribute.name)
                    && self.advance(driver, maker, attribute, arguments)
                {
                    continue;
                } else {
                    self.refused.insert(attribute.name.clone(), usize::MAX);
                    arguments.shift_remove(&attribute.name);
                }
            }
        }
        // The refusal names nothing that helps. A sample's name may have to be sent as it is, the
        // server may not offer an enum's first choice, and a list may do better empty.
        let given = sample(driver.resource(), 0);
        for attribute in driver.attributes() {
            let value = before.get(&attribute.name);
            let is_marked_sample =
                given.contains_key(&attribute.name) && value.is_some_and(is_made_up);
            let has_others = choices(attribute).is_some() || attribute.r#type.element().is_some();
            if *arguments == before && (is_marked_sample || has_others && value.is_some()) {
                self.advance(driver, maker, attribute, arguments);
            }
        }
        // Last, the server may need an optional argument that its refusal does not name.
        if *arguments == before && named.is_empty() {
            for attribute in driver
                .attributes()
                .filter(|found| is_in_create(found) && may_vary(found, &Json::Null))
            {
                if !arguments.contains_key(&attribute.name) {
                    self.advance(driver, maker, attribute, arguments);
                }
            }
        }
        *arguments != before
    }

    /// Gives an argument its next candidate, if it has one.
    pub fn advance(
        &mut self,
        driver: &Driver,
        maker: &ArgumentMaker,
        attribute: &Attribute,
        arguments: &mut Arguments,
    ) -> bool {
        let refused = self.refused.entry(attribute.name.clone()).or_default();
        *refused = refused.saturating_add(arguments.contains_key(&attribute.name).into());
        let candidates = maker.candidates(driver.spec(), driver.resource(), attribute);
        let next = candidates.into_iter().nth(*refused);
        next.map(|value| arguments.insert(attribute.name.clone(), value))
            .is_some()
    }

    fn is_needed(&self, driver: &Driver, attribute: &Attribute) -> bool {
        attribute.mode == Mode::Required
            || attribute.has(Flag::Variant)
            || has_harmful_default(attribute)
            || driver.is_in_id(&attribute.name)
            || self.added.iter().any(|(name, _)| *name == attribute.name)
            || sample(driver.resource(), 0).contains_key(&attribute.name)
    }

    /// If one argument alone was asked for, it is required. Of several, any one might have done, and
    /// beside a choice, it may be needed only for that choice.
    pub fn learn(&self, driver: &mut Driver, arguments: &Arguments) {
        let has_choice = driver.attributes().any(|attribute| {
            arguments.contains_key(&attribute.name)
                && choices(attribute).is_some_and(|all| all.len() > 1)
        });
        if let [(name, true)] = &self.added[..]
            && !has_choice
            && arguments.contains_key(name)
        {
            driver.learn_of(
                name,
                "mode",
                Mode::Required,
                "a create without the attribute was refused, and the error named it",
            );
        }
    }
}
