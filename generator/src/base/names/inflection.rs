//! English singulars and plurals.

const UNCOUNTABLE: [&str; 19] = [
    "series",
    "kerberos",
    "mtls",
    "saas",
    "paas",
    "nfs",
    "news",
    "species",
    "dns",
    "tls",
    "aws",
    "sms",
    "ios",
    "cors",
    "https",
    "kubernetes",
    "postgres",
    "redis",
    "analytics",
];
const IRREGULAR: [(&str, &str); 12] = [
    ("person", "people"),
    ("child", "children"),
    ("index", "indices"),
    ("matrix", "matrices"),
    ("analysis", "analyses"),
    ("criterion", "criteria"),
    ("shelf", "shelves"),
    ("leaf", "leaves"),
    ("quiz", "quizzes"),
    ("hero", "heroes"),
    ("vertex", "vertices"),
    ("chassis", "chassis"),
];
/// Singulars whose plural looks as if it had gained `es` or changed a `y`.
const ENDS_IN_E: [&str; 14] = [
    "cache", "cookie", "movie", "niche", "abuse", "cause", "house", "use", "clause", "pause",
    "fuse", "excuse", "spouse", "reuse",
];
const ENDS_IN_S: [&str; 12] = [
    "status", "alias", "bus", "campus", "virus", "canvas", "bonus", "corpus", "radius", "lens",
    "gas", "os",
];

/// Further words whose `s` makes no plural.
const NOT_PLURAL: [&str; 38] = [
    "atlas", "bias", "thanos", "chaos", "cosmos", "macos", "talos", "qos", "ddos", "axis",
    "kinesis", "iris", "sys", "kms", "cms", "sks", "eks", "aks", "ecs", "ebs", "efs", "gcs", "rds",
    "sqs", "sns", "ses", "gps", "fs", "zfs", "cephfs", "hdfs", "rdns", "mdns", "ldaps", "nats",
    "jenkins", "devops", "gitops",
];
/// Singulars in `u`. Any other word that ends in `us` is a singular itself, or has no other vowel.
const ENDS_IN_U: [&str; 8] = [
    "menu", "guru", "bureau", "tableau", "plateau", "haiku", "ou", "ecu",
];

/// The singular of a snake_case name's last word.
pub fn singular(name: &str) -> String {
    if !name.ends_with('s') && !IRREGULAR.iter().any(|(_, many)| name.ends_with(many)) {
        return name.to_owned();
    }
    let (head, word) = split(name);
    if let Some((one, _)) = IRREGULAR.iter().find(|(_, many)| *many == word) {
        return format!("{head}{one}");
    }
    let is_singular = is_not_plural(word)
        || UNCOUNTABLE.contains(&word)
        || is_listed(&ENDS_IN_S, word)
        || word.len() < 3
        || word.ends_with("ss")
        || word.ends_with("sis");
    let Some(stem) = word.strip_suffix('s').filter(|_| !is_singular) else {
        return name.to_owned();
    };
    let takes_es = |one: &str| {
        ["ss", "x", "ch", "sh"].iter().any(|end| one.ends_with(end))
            || is_listed(&ENDS_IN_S, one)
            || is_not_plural(one) && one.len() > 3
    };
    match (stem.strip_suffix("ie"), stem.strip_suffix('e')) {
        _ if is_listed(&ENDS_IN_E, stem) => format!("{head}{stem}"),
        (Some(one), _) => format!("{head}{one}y"),
        (_, Some(one)) if takes_es(one) => format!("{head}{one}"),
        _ => format!("{head}{stem}"),
    }
}

/// A name's last word, after all that comes before it.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('_').map_or(0, |index| index + 1))
}

/// A longer word of the list also counts at the end of a compound, as `house` does in `warehouse`.
fn is_listed(list: &[&str], word: &str) -> bool {
    (list.iter()).any(|listed| word == *listed || listed.len() > 3 && word.ends_with(listed))
}

/// `atlas`, `dbaas` and `prometheus`, but not `menus` or `cpus`.
fn is_not_plural(word: &str) -> bool {
    let is_latin = word.strip_suffix("us").is_some_and(|stem| {
        stem.contains(['a', 'e', 'i', 'o', 'u']) && !is_listed(&ENDS_IN_U, &word[..word.len() - 1])
    });
    is_latin || word.ends_with("aas") || NOT_PLURAL.contains(&word)
}

pub fn plural(name: &str) -> String {
    let (head, word) = split(name);
    if let Some((_, many)) = IRREGULAR
        .iter()
        .find(|(one, _)| *one == word && *one != "index")
    {
        return format!("{head}{many}");
    }
    match name
        .strip_suffix('y')
        .filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']))
    {
        _ if UNCOUNTABLE.contains(&word) || singular(name) != name => name.to_owned(),
        // An abbreviation or a product's name has no plural.
        _ if is_not_plural(word) && !word.ends_with("us") => name.to_owned(),
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|end| name.ends_with(end)) => format!("{name}es"),
        None => format!("{name}s"),
    }
}
