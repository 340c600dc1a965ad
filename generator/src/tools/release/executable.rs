//! Tells, from a file's header, whether a platform could run it.

use super::Platform;

/// Why `bytes` are no program for `platform`. An architecture that is unknown here passes.
pub fn fault(bytes: &[u8], platform: &Platform) -> Option<String> {
    let (systems, arch): (&str, _) = match bytes {
        [0x7f, b'E', b'L', b'F', ..] => ("Linux or BSD", elf(bytes)),
        [0xcf, 0xfa, 0xed, 0xfe, ..] => ("macOS", mach_o(bytes)),
        // A universal binary holds several architectures.
        [0xca, 0xfe, 0xba, 0xbe | 0xbf, ..] => ("macOS", None),
        [b'M', b'Z', ..] => ("Windows", portable_executable(bytes)),
        [b'#', b'!', ..] if platform.os != "windows" => return None,
        _ => return Some(format!("is not a program for {platform}")),
    };
    let wanted = match &*platform.os {
        "darwin" => "macOS",
        "windows" => "Windows",
        _ => "Linux or BSD",
    };
    // These two emulate other processors, so one binary is often shipped for both.
    let is_emulated = wanted != "Linux or BSD"
        && matches!(
            (arch, &*platform.arch),
            (Some("amd64"), "arm64") | (Some("386"), _)
        );
    match arch {
        _ if systems != wanted => Some(format!("is a program for {systems}, not {platform}")),
        Some(arch) if arch != platform.arch && !is_emulated => {
            Some(format!("is a program for {arch}, not {platform}"))
        }
        _ => None,
    }
}

fn number(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn elf(bytes: &[u8]) -> Option<&'static str> {
    match number(bytes, 18)? {
        3 => Some("386"),
        40 => Some("arm"),
        62 => Some("amd64"),
        183 => Some("arm64"),
        _ => None,
    }
}

fn mach_o(bytes: &[u8]) -> Option<&'static str> {
    match number(bytes, 4)? {
        7 => Some("amd64"),
        12 => Some("arm64"),
        _ => None,
    }
}

fn portable_executable(bytes: &[u8]) -> Option<&'static str> {
    let header = usize::from(number(bytes, 0x3c)?);
    match number(bytes, header + 4)? {
        0x14c => Some("386"),
        0x8664 => Some("amd64"),
        0xaa64 => Some("arm64"),
        _ => None,
    }
}
