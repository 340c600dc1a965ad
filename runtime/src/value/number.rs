use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// An exact decimal number of any length, or an infinity.
///
/// Terraform holds 512 bits and rejects an apply that changes a digit, so no float is used.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Number {
    negative: bool,
    /// Without zeros at either end, so that equal numbers have equal fields. Empty for zero.
    digits: String,
    /// The value is `0.digits` times ten to this power.
    point: i32,
}

const INFINITE: i32 = i32::MAX;
const MAX_EXPONENT: i64 = 1_000_000_000;
/// Past this many padding zeros a number is written with an exponent.
const MAX_PLAIN_ZEROS: i32 = 400;

impl Number {
    /// The number that a float stands for; `None` for NaN.
    pub fn from_f64(float: f64) -> Option<Self> {
        if float.is_infinite() {
            return Some(Self {
                negative: float < 0.0,
                digits: "1".into(),
                point: INFINITE,
            });
        }
        // A short exact expansion was written by a person (2^-30); a long one is the float's error.
        let exact: Self = format!("{float:.40e}").parse().ok()?;
        if exact.digits.len() <= 30 && !exact.is_integer() {
            return Some(exact);
        }
        format!("{float:e}").parse().ok()
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    /// Whether the two are equal, or one is what a double makes of the other.
    #[cfg(feature = "rest")]
    pub(crate) fn rounds_like(&self, other: &Self) -> bool {
        /// No double needs more digits than these to be told from the next.
        const DOUBLE_DIGITS: usize = 17;
        let (float, digits) = (self.to_f64(), self.digits.len().min(other.digits.len()));
        self == other || digits <= DOUBLE_DIGITS && float.is_normal() && float == other.to_f64()
    }

    /// The number as an integer, if it is one that fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.to_string().parse().ok()
    }

    /// Whether this is a whole number.
    pub fn is_integer(&self) -> bool {
        self.is_finite() && i64::from(self.point) >= self.digits.len() as i64
    }

    /// Whether this is zero.
    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// Whether this is neither infinity.
    pub fn is_finite(&self) -> bool {
        self.point != INFINITE
    }
}

/// Text that is not a decimal number.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseNumberError;

impl fmt::Display for ParseNumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not a decimal number")
    }
}

impl std::error::Error for ParseNumberError {}

impl FromStr for Number {
    type Err = ParseNumberError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let negative = text.starts_with('-');
        let text = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: i32 = exponent.parse().map_err(|_| ParseNumberError)?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(ParseNumberError);
        }
        let digits = all.trim_start_matches('0');
        if digits.is_empty() {
            return Ok(Self::default());
        }
        let point = i64::from(exponent) + digits.len() as i64 - fraction.len() as i64;
        if point.abs() > MAX_EXPONENT {
            return Err(ParseNumberError);
        }
        Ok(Self {
            negative,
            digits: digits.trim_end_matches('0').into(),
            point: point as i32,
        })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { digits, point, .. } = self;
        let sign = if self.negative { "-" } else { "" };
        let length = digits.len() as i32;
        match *point {
            _ if self.is_zero() => f.write_str("0"),
            INFINITE => write!(f, "{sign}inf"),
            point if point < -MAX_PLAIN_ZEROS || point - length > MAX_PLAIN_ZEROS => {
                write!(f, "{sign}{digits}e{}", point - length)
            }
            point if point <= 0 => write!(f, "{sign}0.{}{digits}", "0".repeat(-point as usize)),
            point if point >= length => {
                write!(f, "{sign}{digits}{}", "0".repeat((point - length) as usize))
            }
            point => {
                let (whole, fraction) = digits.split_at(point as usize);
                write!(f, "{sign}{whole}.{fraction}")
            }
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let sign = |n: &Self| i8::from(!n.is_zero()) * if n.negative { -1 } else { 1 };
        let size = (self.point, &self.digits).cmp(&(other.point, &other.digits));
        let size = if self.negative { size.reverse() } else { size };
        sign(self).cmp(&sign(other)).then(size)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self {
            negative: integer < 0,
            ..integer.unsigned_abs().into()
        }
    }
}

impl From<u64> for Number {
    fn from(integer: u64) -> Self {
        integer.to_string().parse().unwrap_or_default()
    }
}
