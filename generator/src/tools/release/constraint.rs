//! Version constraints as Terraform reads them, which is not as Cargo does.

use std::collections::BTreeSet;
use std::fmt;

use semver::Version;

/// In the order in which a lock file lists those with the same version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Operator {
    Above,
    AtLeast,
    Exactly,
    SameMinor,
    SameMajor,
    AtMost,
    Below,
    Not,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Constraint {
    bound: Version,
    operator: Operator,
}

impl Constraint {
    fn parse(part: &str) -> Option<Self> {
        let (sign, text) = part.split_at(part.find(|c: char| c.is_ascii_alphanumeric())?);
        let (numbers, rest) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
        let missing = 3_usize.saturating_sub(numbers.split('.').count());
        let bound = format!("{numbers}{}{rest}", ".0".repeat(missing));
        let operator = match sign.trim() {
            ">" => Operator::Above,
            ">=" => Operator::AtLeast,
            "" | "=" => Operator::Exactly,
            "~>" if missing == 0 => Operator::SameMinor,
            "~>" => Operator::SameMajor,
            "<=" => Operator::AtMost,
            "<" => Operator::Below,
            "!=" => Operator::Not,
            _ => return None,
        };
        let bound = bound.parse().ok()?;
        Some(Self { bound, operator })
    }

    fn allows(&self, version: &Version) -> bool {
        let order = version.cmp_precedence(&self.bound);
        let is_in_major = order.is_ge() && version.major == self.bound.major;
        match self.operator {
            Operator::Above => order.is_gt(),
            Operator::AtLeast => order.is_ge(),
            Operator::Exactly => order.is_eq(),
            Operator::SameMinor => is_in_major && version.minor == self.bound.minor,
            Operator::SameMajor => is_in_major,
            Operator::AtMost => order.is_le(),
            Operator::Below => order.is_lt(),
            Operator::Not => order.is_ne(),
        }
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = &self.bound;
        match self.operator {
            Operator::Above => write!(f, "> {bound}"),
            Operator::AtLeast => write!(f, ">= {bound}"),
            Operator::Exactly => write!(f, "{bound}"),
            Operator::SameMinor => write!(f, "~> {bound}"),
            Operator::SameMajor => {
                let whole = bound.to_string();
                let rest = whole.find(['-', '+']).map_or("", |start| &whole[start..]);
                write!(f, "~> {}.{}{rest}", bound.major, bound.minor)
            }
            Operator::AtMost => write!(f, "<= {bound}"),
            Operator::Below => write!(f, "< {bound}"),
            Operator::Not => write!(f, "!= {bound}"),
        }
    }
}

/// All that the modules ask of one provider's version. It prints in the one form that the CLIs
/// accept in a lock file.
#[derive(Default)]
pub struct Constraints(BTreeSet<Constraint>);

impl Constraints {
    /// Each of `lists` is joined by commas. The error is a part that is no constraint.
    pub fn parse(lists: &[String]) -> Result<Self, &str> {
        let parts = lists.iter().flat_map(|list| list.split(',')).map(str::trim);
        let parsed = parts
            .filter(|part| !part.is_empty())
            .map(|part| Constraint::parse(part).ok_or(part));
        parsed.collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn allows(&self, version: &Version) -> bool {
        // A pre-release is chosen only by naming it.
        let is_exact = |constraint: &Constraint| constraint.operator == Operator::Exactly;
        (version.pre.is_empty() || self.0.iter().any(is_exact))
            && self.0.iter().all(|constraint| constraint.allows(version))
    }
}

impl fmt::Display for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = self.0.iter().map(ToString::to_string).collect();
        f.write_str(&parts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::Constraints;

    #[test]
    fn each_operator_picks_as_terraform_does() {
        let versions = ["1.0.0", "1.0.5", "1.1.0", "1.2.0-rc1", "2.0.0"];
        for (constraint, best) in [
            ("", "2.0.0"),
            ("~> 1.0", "1.1.0"),
            ("~> 1", "1.1.0"),
            ("~>1.0.0", "1.0.5"),
            ("1.0", "1.0.0"),
            (">= 1, < 2, != 1.1.0", "1.0.5"),
            ("1.2.0-rc1", "1.2.0-rc1"),
        ] {
            let parsed = Constraints::parse(&[constraint.into()]).ok().unwrap();
            let is_allowed = |version: &&str| parsed.allows(&version.parse().unwrap());
            assert_eq!(
                versions.into_iter().rfind(is_allowed),
                Some(best),
                "{constraint}"
            );
        }
        assert_eq!(Constraints::parse(&["^1".into()]).err(), Some("^1"));
    }
}
