//! Big integers as short signed digits, so that their arithmetic becomes vectorised dot products.

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig, Word};

/// A base is at most 2²⁸, so a balanced digit is at most 2²⁷ in size.
pub(super) const BASE_BITS: usize = 28;
/// This many products of two digits add up to less than 2⁶³.
const RUN: usize = 496;

/// The exact dot product of two slices of digits.
pub(super) fn dot(a: &[i32], b: &[i32]) -> i128 {
    struct Dot<'a>(&'a [i32], &'a [i32]);

    impl pulp::WithSimd for Dot<'_> {
        type Output = i128;

        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) -> i128 {
            let mut total = 0;
            for (a, b) in self.0.chunks(RUN).zip(self.1.chunks(RUN)) {
                let mut sum = 0_i64;
                for (&a, &b) in a.iter().zip(b) {
                    sum = sum.wrapping_add(i64::from(a) * i64::from(b));
                }
                total += i128::from(sum);
            }
            total
        }
    }

    pulp::Arch::new().dispatch(Dot(a, b))
}

/// `(q, r)` with `value = q * base + r` and r the remainder of least size.
pub(super) fn divide(value: i128, base: i32) -> (i128, i32) {
    let (quotient, remainder) = match i64::try_from(value) {
        Ok(word) => (i128::from(word.div_euclid(base.into())), word.rem_euclid(base.into()) as i32),
        Err(_) => {
            let quotient = value.div_euclid(base.into());
            (quotient, (value - quotient * i128::from(base)) as i32)
        }
    };
    if remainder > base / 2 { (quotient + 1, remainder - base) } else { (quotient, remainder) }
}

/// How many digits always suffice for `value`, in any base within 1% of 2²⁸.
pub(super) fn length(value: &IBig) -> usize {
    let words = value.as_sign_words().1;
    let bits = words.last().map_or(0, |top| top.bit_len() + (words.len() - 1) * Word::BITS as usize) + 2;
    (bits + bits / 1024).div_ceil(BASE_BITS)
}

/// Calls `digit(place, d)` with the balanced digits of `value`, from the lowest.
pub(super) fn split(value: &IBig, base: i32, mut digit: impl FnMut(usize, i32)) {
    if let Ok(small) = i32::try_from(value)
        && small.unsigned_abs() < base.unsigned_abs() / 2
    {
        return digit(0, small);
    }
    let sign = if value.sign() == Sign::Negative { -1 } else { 1 };
    let (mut place, mut carry) = (0, 0);
    let mut emit = |rest: i128| {
        let (quotient, remainder) = divide(rest, base);
        digit(place, sign * remainder);
        place += 1;
        quotient
    };
    // Two digits a division: the divisions of the long number are the cost.
    let pairs = value.unsigned_abs().to_digits((base as u64).pow(2));
    for &pair in pairs[1..].iter().rev() {
        let rest = emit(carry + i128::from(pair));
        carry = emit(rest);
    }
    carry += i128::from(pairs[0]);
    while carry != 0 {
        carry = emit(carry);
    }
}

/// The sum of `terms[t] * base^t`, for terms of any size and sign.
pub(super) fn join(terms: &[i128], base: i32) -> IBig {
    let square = i128::from(base).pow(2);
    let mut carry = 0;
    let mut pairs = Vec::with_capacity(terms.len() / 2 + 1);
    for pair in terms.chunks(2) {
        let sum = carry + pair[0] + pair.get(1).map_or(0, |high| high * i128::from(base));
        carry = sum.div_euclid(square);
        pairs.push((sum - carry * square) as u64);
    }
    if pairs.is_empty() {
        return IBig::ZERO;
    }
    pairs.reverse();
    let from_digits = |pairs: &[u64]| {
        IBig::from(UBig::from_digits(square as u64, pairs).expect("every pair is below the base"))
    };
    match carry {
        0 => from_digits(&pairs),
        // The usual negative number: its complement spares a power of the base.
        -1 => {
            -from_digits(&pairs.iter().map(|pair| square as u64 - 1 - pair).collect::<Vec<_>>()) - IBig::ONE
        }
        _ => from_digits(&pairs) + IBig::from(carry) * IBig::from(square).pow(pairs.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_join_to_the_number_that_they_came_from() {
        for base in [1 << BASE_BITS, 268_435_399] {
            for power in (0..300).chain([5000, 100_000]) {
                for offset in [-1, 0, 1] {
                    let size = (IBig::ONE << power) + IBig::from(offset);
                    for value in [-size.clone(), size] {
                        let mut digits = vec![0; length(&value)];
                        split(&value, base, |place, digit| digits[place] = i128::from(digit));
                        assert!(digits.iter().all(|digit| digit.abs() <= i128::from(base / 2)));
                        assert_eq!(join(&digits, base), value);
                    }
                }
            }
        }
    }

    #[test]
    fn a_long_dot_product_of_the_largest_digits_does_not_overflow() {
        let digits = vec![1 << (BASE_BITS - 1); 5000];
        assert_eq!(dot(&digits, &digits), 5000 << (2 * BASE_BITS - 2));
    }
}
