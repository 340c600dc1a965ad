#[rustfmt::skip]
mod generated;

mod hooks;
mod tax;

fn main() -> std::process::ExitCode {
    tfsmith_runtime::serve(generated::provider())
}
