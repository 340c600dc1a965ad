//! Version constraints as Terraform reads them, which is not as Cargo does.

use std::cmp::Ordering;

use semver::Version;

/// Whether `version` meets every one of `constraints`, each a list joined by commas. The error is
/// a part that is no constraint.
pub fn allows<'a>(constraints: &'a [String], version: &Version) -> Result<bool, &'a str> {
    // A pre-release is chosen only by naming it.
    let (mut is_allowed, mut is_named) = (true, version.pre.is_empty());
    for part in constraints
        .iter()
        .flat_map(|list| list.split(','))
        .map(str::trim)
        .filter(|part| !part.is_empty())
    {
        let (operator, text) =
            part.split_at(part.find(|c: char| c.is_ascii_alphanumeric()).ok_or(part)?);
        let (numbers, rest) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
        let count = numbers.split('.').count();
        let bound: Version = format!(
            "{numbers}{}{rest}",
            ".0".repeat(3_usize.saturating_sub(count))
        )
        .parse()
        .map_err(|_| part)?;
        let order = version.cmp_precedence(&bound);
        is_named |= ["", "="].contains(&operator.trim()) && order == Ordering::Equal;
        is_allowed &= match operator.trim() {
            "" | "=" => order.is_eq(),
            "!=" => order.is_ne(),
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            "~>" => {
                order.is_ge()
                    && version.major == bound.major
                    && (count < 3 || version.minor == bound.minor)
            }
            _ => return Err(part),
        };
    }
    Ok(is_allowed && is_named)
}

#[cfg(test)]
mod tests {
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
            let is_allowed = |version: &&str| {
                super::allows(&[constraint.into()], &version.parse().unwrap()).unwrap()
            };
            assert_eq!(
                versions.into_iter().rfind(is_allowed),
                Some(best),
                "{constraint}"
            );
        }
        assert_eq!(
            super::allows(&["^1".into()], &semver::Version::new(1, 0, 0)),
            Err("^1")
        );
    }
}
