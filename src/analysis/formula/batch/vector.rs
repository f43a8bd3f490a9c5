//! Vectors that know bounds on their elements, and the operations that those bounds show to be
//! safe.

use crate::formula::{Binary, Unary};

/// An integer type in which a batch can be evaluated.
pub trait Element: Copy + Ord + Into<i64> + TryFrom<i128> {
    const IS_WIDEST: bool = size_of::<Self>() == 8;

    /// The caller knows that `value` fits.
    fn truncated(value: i64) -> Self;
}

macro_rules! impl_element {
    ($($type:ty),*) => {$(
        impl Element for $type {
            fn truncated(value: i64) -> Self {
                value as $type
            }
        }
    )*};
}

impl_element!(u8, u16, i32, i64);

/// No element is below the first or above the second.
type Bounds = [i128; 2];

/// A value for each row of a batch.
///
/// Two kinds store no elements, since the bounds alone often decide an operation. If the bounds are
/// equal, the vector is a constant. If they differ and `elements` is empty, it counts up from one
/// to the other.
pub struct Vector<T> {
    elements: Vec<T>,
    bounds: Bounds,
}

impl<T: Element> Vector<T> {
    pub fn of(constant: i128) -> Option<Self> {
        fits::<T>([constant; 2]).then(|| Vector { elements: Vec::new(), bounds: [constant; 2] })
    }

    pub fn counting(first: u64, size: usize) -> Option<Self> {
        let bounds = [first.into(), i128::from(first) + size as i128 - 1];
        fits::<T>(bounds).then(|| Vector { elements: Vec::new(), bounds })
    }

    /// From little-endian numbers of one or two bytes.
    pub fn widened<const WIDTH: usize>(bytes: &[u8]) -> Option<Self> {
        let read = |bytes: &[u8; WIDTH]| match bytes[..] {
            [low, high] => u16::from_le_bytes([low, high]),
            _ => bytes[0].into(),
        };
        let elements = bytes.as_chunks().0.iter().map(|bytes| T::truncated(read(bytes).into()));
        let bounds = [0, (1 << (8 * WIDTH)) - 1];
        fits::<T>(bounds).then(|| Vector { elements: elements.collect(), bounds })
    }

    pub fn measured(elements: Vec<T>) -> Self {
        let ends =
            [elements.iter().copied().reduce(T::min), elements.iter().copied().reduce(T::max)];
        Vector { bounds: ends.map(|end| end.map_or(0, T::into).into()), elements }
    }

    pub fn constant(&self) -> Option<i64> {
        (self.bounds[0] == self.bounds[1]).then_some(self.bounds[0] as i64)
    }

    pub fn at(&self, index: usize) -> i64 {
        let unwritten = || (self.bounds[0] + index as i128).min(self.bounds[1]) as i64;
        self.elements.get(index).map_or_else(unwritten, |&value| value.into())
    }

    /// The elements, written out.
    pub fn into_elements(self, size: usize) -> Vec<T> {
        match self.constant() {
            Some(constant) => vec![T::truncated(constant); size],
            None => self.varying(),
        }
    }

    /// `yes` where this vector, which is not a constant, is not 0, and `no` elsewhere.
    pub fn select(self, yes: Self, no: Self) -> Self {
        let bounds = [yes.bounds[0].min(no.bounds[0]), yes.bounds[1].max(no.bounds[1])];
        let mut elements = self.varying();
        let (yes, no) = (yes.into_elements(elements.len()), no.into_elements(elements.len()));
        for (element, (&yes, &no)) in elements.iter_mut().zip(yes.iter().zip(&no)) {
            *element = if *element != T::truncated(0) { yes } else { no };
        }
        Vector { elements, bounds }
    }

    /// The result, or this vector again if an unchecked loop might fail or overflow.
    pub fn unary(self, operator: Unary) -> Result<Self, Self> {
        let [low, high] = self.bounds;
        if let Some(constant) = self.constant() {
            return operator.apply(constant.into()).ok().and_then(Vector::of).ok_or(self);
        } else if low < 0 {
            return Err(self);
        }
        let rising = [low, high].map(|end| operator.apply(end).unwrap_or(0));
        Ok(match operator {
            Unary::Abs => self,
            Unary::Bitlen => self.map(rising, |a| (64 - a.leading_zeros()).into()),
            Unary::Popcount => self.map([0, bit_length(high)], |a| a.count_ones().into()),
            Unary::Lowbit => self.map([0, high], |a| a & a.wrapping_neg()),
            Unary::IsPow2 => self.map([0, 1], |a| ((a != 0) & (a & a.wrapping_sub(1) == 0)).into()),
            Unary::Isqrt => self.map(rising, i64::isqrt),
            Unary::IsSquare | Unary::IsPrime | Unary::IsFib => return Err(self),
        })
    }

    /// The result, or both vectors again if an unchecked loop might fail or overflow.
    pub fn binary(self, operator: Binary, other: Self) -> Result<Self, Box<[Self; 2]>> {
        use Binary::*;
        let bounds = match (self.constant(), other.constant()) {
            (Some(a), Some(b)) => operator.apply(a.into(), b.into()).ok().map(|value| [value; 2]),
            _ => safe_bounds(operator, self.bounds, other.bounds),
        };
        let Some(bounds) = bounds.filter(|&bounds| fits::<T>(bounds)) else {
            return Err([self, other].into());
        };
        if bounds[0] == bounds[1] {
            return Ok(Vector { elements: Vec::new(), bounds });
        }
        if let (Divide | Modulo, Some(divisor @ 2..=0xffff_ffff)) = (operator, other.constant())
            && self.bounds.iter().all(|&end| u32::try_from(end).is_ok())
        {
            // Below 2^32, multiplying by ⌈2^64 / divisor⌉ gives the exact quotient.
            let inverse = u128::from(u64::MAX / divisor as u64 + 1);
            let quotient = |a: i64| ((inverse * u128::from(a as u32)) >> 64) as i64;
            return Ok(match operator {
                Divide => self.map(bounds, quotient),
                _ => self.map(bounds, |a| a - quotient(a) * divisor),
            });
        }
        Ok(match operator {
            Add => self.zip(other, bounds, i64::wrapping_add),
            Subtract => self.zip(other, bounds, i64::wrapping_sub),
            Multiply => self.zip(other, bounds, i64::wrapping_mul),
            Divide => self.zip(other, bounds, i64::div_euclid),
            Modulo => self.zip(other, bounds, i64::rem_euclid),
            Power => self.zip(other, bounds, |a, b| a.wrapping_pow(b as u32)),
            And => self.zip(other, bounds, |a, b| a & b),
            Or => self.zip(other, bounds, |a, b| a | b),
            Xor => self.zip(other, bounds, |a, b| a ^ b),
            ShiftLeft => self.zip(other, bounds, |a, b| a << b),
            ShiftRight => self.zip(other, bounds, |a, b| a >> b),
            Min => self.zip(other, bounds, i64::min),
            Max => self.zip(other, bounds, i64::max),
            Equal => self.zip(other, bounds, |a, b| (a == b).into()),
            Unequal => self.zip(other, bounds, |a, b| (a != b).into()),
            Less => self.zip(other, bounds, |a, b| (a < b).into()),
            AtMost => self.zip(other, bounds, |a, b| (a <= b).into()),
            Greater => self.zip(other, bounds, |a, b| (a > b).into()),
            AtLeast => self.zip(other, bounds, |a, b| (a >= b).into()),
            Gcd | NimMul => return Err([self, other].into()),
        })
    }

    /// The elements of a vector that is not a constant.
    fn varying(self) -> Vec<T> {
        if !self.elements.is_empty() {
            return self.elements;
        }
        let (first, size) =
            (T::truncated(self.bounds[0] as i64), self.bounds[1] - self.bounds[0] + 1);
        (0..size as u32).map(|k| T::truncated(first.into() + i64::from(k))).collect()
    }

    fn map(self, bounds: Bounds, f: impl Fn(i64) -> i64) -> Self {
        let mut elements = self.varying();
        elements.iter_mut().for_each(|a| *a = T::truncated(f((*a).into())));
        Vector { elements, bounds }
    }

    /// At most one of the two is a constant.
    fn zip(self, other: Self, bounds: Bounds, f: impl Fn(i64, i64) -> i64) -> Self {
        // Passing through `T` tells the compiler that narrow instructions will do.
        match (self.constant().map(T::truncated), other.constant().map(T::truncated)) {
            (_, Some(b)) => self.map(bounds, |a| f(a, b.into())),
            (Some(a), _) => other.map(bounds, |b| f(a.into(), b)),
            _ => {
                let (mut elements, others) = (self.varying(), other.varying());
                let pairs = elements.iter_mut().zip(&others);
                pairs.for_each(|(a, &b)| *a = T::truncated(f((*a).into(), b.into())));
                Vector { elements, bounds }
            }
        }
    }
}

fn fits<T: Element>(bounds: Bounds) -> bool {
    bounds.into_iter().all(|end| T::try_from(end).is_ok())
}

fn bit_length(number: i128) -> i128 {
    (128 - number.unsigned_abs().leading_zeros()).into()
}

/// Bounds on the result, if no pair of operands within these bounds makes the operator fail.
fn safe_bounds(operator: Binary, a: Bounds, b: Bounds) -> Option<Bounds> {
    use Binary::*;
    // For an operator that is monotone in each operand while the other stays put.
    let corners = || {
        let mut bounds = [i128::MAX, i128::MIN];
        for (a, b) in [(a[0], b[0]), (a[0], b[1]), (a[1], b[0]), (a[1], b[1])] {
            let corner = operator.apply(a, b).ok()?;
            bounds = [bounds[0].min(corner), bounds[1].max(corner)];
        }
        Some(bounds)
    };
    match operator {
        Add | Subtract | Multiply | Min | Max | Less | AtMost | Greater | AtLeast => corners(),
        Divide if b[0] > 0 => corners(),
        Modulo if b[0] > 0 => Some([0, b[1] - 1]),
        Power if a[0] >= 0 && b[0] >= 0 && b[1] < 64 => Some([0, corners()?[1].max(1)]),
        ShiftLeft | ShiftRight if b[0] >= 0 && b[1] < 64 => corners(),
        And if a[0] >= 0 && b[0] >= 0 => Some([0, a[1].min(b[1])]),
        And | Or | Xor => {
            let size = 1 << a.into_iter().chain(b).map(bit_length).max()?;
            Some([if a[0].min(b[0]) < 0 { -size } else { 0 }, size - 1])
        }
        Equal | Unequal if a[1] < b[0] || b[1] < a[0] => Some([(operator == Unequal).into(); 2]),
        Equal | Unequal => Some([0, 1]),
        _ => None,
    }
}
