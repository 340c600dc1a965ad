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
const ENDS_IN_E: [&str; 8] = [
    "cache", "cookie", "movie", "niche", "abuse", "cause", "house", "use",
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
/// Singulars in `use`, besides those of `ENDS_IN_E`.
const ENDS_IN_USE: [&str; 6] = ["clause", "pause", "fuse", "excuse", "spouse", "reuse"];

/// The singular of a snake_case name's last word.
pub fn singular(name: &str) -> String {
    if !name.ends_with('s') && !IRREGULAR.iter().any(|(_, many)| name.ends_with(many)) {
        return name.to_owned();
    }
    let word = name.rsplit('_').next().unwrap_or(name);
    let is_use = |one: &str| {
        let mut uses = ENDS_IN_E.iter().chain(&ENDS_IN_USE);
        uses.any(|end| one == *end || end.len() > 3 && one.ends_with(end))
    };
    match word.strip_suffix("es") {
        _ if is_not_plural(word) => name.to_owned(),
        Some(one) if is_not_plural(one) && one.len() > 3 && !is_use(&word[..word.len() - 1]) => {
            name[..name.len() - 2].to_owned()
        }
        _ => without_plural_ending(name),
    }
}

/// `atlas`, `dbaas` and `prometheus`, but not `menus` or `cpus`.
fn is_not_plural(word: &str) -> bool {
    let is_latin = word.strip_suffix("us").is_some_and(|stem| {
        let one = &word[..word.len() - 1];
        let is_listed = |end: &&str| one == *end || end.len() > 3 && one.ends_with(end);
        stem.contains(['a', 'e', 'i', 'o', 'u']) && !ENDS_IN_U.iter().any(is_listed)
    });
    is_latin || word.ends_with("aas") || NOT_PLURAL.contains(&word)
}

/// The singular of a name whose last word may be a plural.
fn without_plural_ending(name: &str) -> String {
    let (head, word) = name.split_at(name.rfind('_').map_or(0, |index| index + 1));
    let stem = |ending: &str| word.strip_suffix(ending);
    let is_whole = |singulars: &[&str], text: &str| {
        singulars
            .iter()
            .any(|one| text == *one || one.len() > 4 && text.ends_with(one))
    };
    let word = if let Some((one, _)) = IRREGULAR.iter().find(|(_, many)| *many == word) {
        (*one).to_owned()
    } else if UNCOUNTABLE.contains(&word)
        || is_whole(&ENDS_IN_S, word)
        || word.len() < 3
        || word.ends_with("ss")
        || word.ends_with("sis")
    {
        word.to_owned()
    } else if let Some(one) = stem("s")
        .filter(|one| is_whole(&ENDS_IN_E, one))
        .or(stem("es").filter(|one| is_whole(&ENDS_IN_S, one)))
    {
        one.to_owned()
    } else if let Some(one) = stem("ies") {
        format!("{one}y")
    } else {
        stem("es")
            .filter(|one| ["ss", "x", "ch", "sh"].iter().any(|end| one.ends_with(end)))
            .or(stem("s"))
            .unwrap_or(word)
            .to_owned()
    };
    format!("{head}{word}")
}

pub fn plural(name: &str) -> String {
    let (head, word) = name.split_at(name.rfind('_').map_or(0, |index| index + 1));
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
