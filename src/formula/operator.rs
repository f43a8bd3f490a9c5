//! What the operators and functions on numbers mean. Each is exact in 128 bits, or fails.

pub type Exact = Result<i128, &'static str>;

const OVERFLOW: &str = "overflow: a result is beyond ±2^127";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Abs,
    Bitlen,
    Popcount,
    Lowbit,
    IsPow2,
    Isqrt,
}

impl Unary {
    /// The functions on bits take the size of a negative number, as Python's do.
    pub fn apply(self, a: i128) -> Exact {
        let size = a.unsigned_abs();
        let result = match self {
            Unary::Abs => size,
            Unary::Bitlen => (128 - size.leading_zeros()).into(),
            Unary::Popcount => size.count_ones().into(),
            Unary::Lowbit => size & size.wrapping_neg(),
            Unary::IsPow2 => (a > 0 && size.is_power_of_two()).into(),
            Unary::Isqrt if a < 0 => return Err("isqrt of a negative number"),
            Unary::Isqrt => size.isqrt(),
        };
        result.try_into().or(Err(OVERFLOW))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Gcd,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Binary {
    pub fn apply(self, a: i128, b: i128) -> Exact {
        use Binary::*;
        let rounds_up = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
        let result = match self {
            Divide | Modulo if b == 0 => return Err("division by zero"),
            Power if b < 0 => return Err("a negative exponent"),
            ShiftLeft | ShiftRight if b < 0 => return Err("a shift by a negative number"),
            Add => a.checked_add(b),
            Subtract => a.checked_sub(b),
            Multiply => a.checked_mul(b),
            Divide => a.checked_div(b).map(|quotient| quotient - i128::from(rounds_up())),
            Modulo => Some(a.wrapping_rem(b) + if rounds_up() { b } else { 0 }),
            // Past 128 only 0 and ±1 have powers, and only the exponent's parity matters.
            Power => a.checked_pow(b.min(128 + b % 2) as u32),
            And => Some(a & b),
            Or => Some(a | b),
            Xor => Some(a ^ b),
            ShiftLeft if b > 127 => (a == 0).then_some(0),
            ShiftLeft => Some(a << b).filter(|shifted| shifted >> b == a),
            ShiftRight => Some(a >> b.min(127)),
            Min => Some(a.min(b)),
            Max => Some(a.max(b)),
            Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Equal => Some((a == b).into()),
            Unequal => Some((a != b).into()),
            Less => Some((a < b).into()),
            AtMost => Some((a <= b).into()),
            Greater => Some((a > b).into()),
            AtLeast => Some((a >= b).into()),
        };
        result.ok_or(OVERFLOW)
    }

    pub fn compares(self) -> bool {
        use Binary::*;
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }
}

pub fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        (a, b) = match (u64::try_from(a), u64::try_from(b)) {
            // Dividing in 64 bits is several times as fast.
            (Ok(a), Ok(b)) => (b.into(), (a % b).into()),
            _ => (b, a % b),
        };
    }
    a
}
