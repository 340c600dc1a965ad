//! `provider::hashicups::compute_tax(price, rate)`.

use tfsmith_runtime::{Error, Function, Number, Parameter, Result, Signature, Type, Value};

const MILLION: i128 = 1_000_000;

pub struct ComputeTax;

impl Function for ComputeTax {
    fn signature(&self) -> Signature {
        let parameters = [
            Parameter::new("price", Type::Number).describe("The price before tax."),
            Parameter::new("rate", Type::Number).describe("The rate, such as 0.085 for 8.5%."),
        ];
        Signature::new(parameters, Type::Number).describe("A price with tax, rounded to cents.")
    }

    fn call(&self, arguments: &[Value]) -> Result<Value> {
        // In whole millionths, as a float would put some halves of a cent on the wrong side.
        let (price, rate) = (
            millionths(&arguments[0], "price")?,
            millionths(&arguments[1], "rate")?,
        );
        let cent = MILLION * MILLION / 100;
        let cents = (price * (MILLION + rate) + cent / 2) / cent;
        Ok(format!("{cents}e-2").parse::<Number>()?.into())
    }
}

fn millionths(argument: &Value, name: &str) -> Result<i128> {
    match argument.as_number().map(Number::to_f64) {
        Some(number @ 0.0..=1e9) => Ok((number * MILLION as f64).round() as i128),
        _ => Err(Error::new("it must be between 0 and a billion").at(name)),
    }
}
