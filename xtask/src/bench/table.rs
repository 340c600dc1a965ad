//! Prints results as the Markdown tables of `docs/performance.md`.

use std::borrow::Borrow;

pub fn header(cells: &[impl Borrow<str>]) {
    println!();
    row(cells);
    println!("|{}", "---|".repeat(cells.len()));
}

pub fn row(cells: &[impl Borrow<str>]) {
    println!("| {} |", cells.join(" | "));
}

pub fn seconds(seconds: f64) -> String {
    match seconds {
        ..1.0 => format!("{seconds:.3} s"),
        _ => format!("{seconds:.1} s"),
    }
}

pub fn megabytes(megabytes: f64) -> String {
    format!("{megabytes:.1} MB")
}
