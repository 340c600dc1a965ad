#[rustfmt::skip]
mod generated;

mod hooks;

fn main() -> std::process::ExitCode {
    tfsmith_runtime::serve(generated::provider())
}
