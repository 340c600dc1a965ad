//! What `package` and `lock` refuse and keep. Installing what they write is tested end to end.

use crate::support::{Project, assert_says, files};

fn elf(machine: u8, content: u8) -> Vec<u8> {
    [
        &b"\x7fELF\x02\x01\x01"[..],
        &[0; 9],
        &[2, 0, machine, 0, content],
    ]
    .concat()
}

fn package(address: &str, platform: &str) -> String {
    format!("package --address example.com/{address} --version 1.0.0 --binary {platform}=binary")
}

fn requiring(project: &Project, module: &str, name: &str) {
    let source = format!("{name} = {{ source = \"example.com/acme/{name}\" }}");
    project.write(
        &format!("{module}/main.tf"),
        format!("terraform {{\n required_providers {{\n {source}\n }}\n}}\n"),
    );
}

#[test]
fn a_binary_must_be_a_program_for_its_platform() {
    let project = Project::new();
    let mach_o = b"\xcf\xfa\xed\xfe\x0c\0\0\x01".to_vec();
    for (bytes, platform, fault) in [
        (Vec::new(), "linux_amd64", "is not a program"),
        (
            b"The build failed.".to_vec(),
            "linux_amd64",
            "is not a program",
        ),
        (b"PK\x03\x04".to_vec(), "darwin_arm64", "is not a program"),
        (b"#!/bin/sh".to_vec(), "windows_amd64", "is not a program"),
        (elf(62, 0), "linux_arm64", "is a program for amd64"),
        (elf(62, 0), "windows_amd64", "is a program for Linux"),
        (mach_o.clone(), "darwin_amd64", "is a program for arm64"),
    ] {
        project.write("binary", bytes);
        project.fails(&package("acme/shop", platform), &[fault]);
        assert!(!project.path("dist").exists());
    }
    project.write("binary", mach_o);
    project.ok(&package("acme/shop", "darwin_arm64"));
}

#[test]
fn another_address_does_not_replace_a_release() {
    let project = Project::new();
    project.write("binary", elf(62, 1));
    project.ok(&package("acme/shop", "linux_amd64"));
    let sums = "dist/release/1.0.0/terraform-provider-shop_1.0.0_SHA256SUMS";
    let before = project.read(sums);
    project.ok(&package("same/shop", "linux_amd64"));
    for (machine, platform) in [(62, "linux_amd64"), (183, "linux_arm64")] {
        project.write("binary", elf(machine, 2));
        project.fails(
            &package("other/shop", platform),
            &["belongs to another release"],
        );
    }
    assert_eq!(project.read(sums), before);
    assert!(!project.path("dist/mirror/example.com/other").exists());
}

#[test]
fn a_check_needs_something_to_check_against() {
    let project = Project::new();
    requiring(&project, "one", "shop");
    project.write("binary", elf(62, 1));
    project.ok(&package("acme/unrelated", "linux_amd64"));
    for flags in ["--check", "--platform linux_amd64"] {
        project.fails(
            &format!("lock one {flags}"),
            &["has none of these modules' providers"],
        );
    }
}

#[cfg(unix)]
#[test]
fn modules_that_share_a_lock_file_through_links_each_add_to_it() {
    let project = Project::new();
    project.write("binary", elf(62, 1));
    for name in ["shop", "bank"] {
        requiring(&project, name, name);
        project.ok(&package(&format!("acme/{name}"), "linux_amd64"));
        let link = project.path(name).join(".terraform.lock.hcl");
        std::os::unix::fs::symlink("../shared/lock.hcl", link).unwrap();
    }
    project.write("shared/lock.hcl", "# Ours.\n");
    project.ok("lock shop bank");
    project.ok("lock shop bank --check");
    assert!(project.path("shop/.terraform.lock.hcl").is_symlink());
    let shared = files(&project.path("shared"));
    assert_eq!(shared.len(), 1);
    assert_says(&shared["lock.hcl"], &["# Ours.", "acme/shop", "acme/bank"]);
}
