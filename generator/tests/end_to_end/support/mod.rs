pub mod life;
pub mod mock;
mod run;
mod shell;
mod tables;
pub mod tls;

pub use run::{Run, assert_says, build};
pub use shell::shell;
pub use tables::assert_same_tables;

/// Declares tests that each run once under Terraform and once under OpenTofu.
macro_rules! in_both {
    ($($test:ident),* $(,)?) => {
        mod terraform {
            $(#[test] fn $test() { super::$test(xtask::tools::TERRAFORM) })*
        }
        mod opentofu {
            $(#[test] fn $test() { super::$test(xtask::tools::OPENTOFU) })*
        }
    };
}
