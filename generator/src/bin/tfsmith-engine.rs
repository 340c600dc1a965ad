//! The part of tfsmith that serves a provider, as a program of its own. `tfsmith package` puts it
//! in a provider's zip, under the provider's name.

use std::process::ExitCode;

use tfsmith::serve;

fn main() -> ExitCode {
    if let Some(note) = serve::started_as_provider() {
        return tfsmith::cli::finish(|| serve::run(note));
    }
    // Printing the stamp also keeps it in the program, where `package` looks for it.
    eprintln!("{}", serve::STAMP);
    eprintln!("This program runs only inside a provider that `tfsmith package` made.");
    ExitCode::from(2)
}
