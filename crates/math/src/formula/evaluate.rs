//! Works a checked formula out, in exact arithmetic.

use std::ops::Range;

use super::compile::{Code, Function, Node, wrong_type};
use super::syntax::Operator;
use super::{Datum, Exact, Mistake, Type};
use crate::Rational;

/// About 6,000 digits. No step may pass this, so each takes well under a millisecond.
const MAX_BITS: usize = 20_000;

type Supply<'a, N> = dyn FnMut(&N, &[Datum]) -> Result<Datum, Mistake> + 'a;

impl<N> Exact<N> {
    /// The value. `supply` gives each of the caller's names, and each of their functions with its arguments.
    /// `if`, `and` and `or` ask only for what they need.
    pub fn evaluate(&self, supply: &mut Supply<'_, N>) -> Result<Datum, Mistake> {
        self.root.evaluate(supply)
    }

    /// The caller's names and functions that evaluation may come to, with their places. A branch is left out
    /// if the values that are `known` show that it is not taken.
    pub fn reachable(&self, known: &dyn Fn(&N) -> Option<Datum>) -> Vec<(&N, Range<usize>)> {
        let mut found = Vec::new();
        self.root.reach(known, &mut found);
        found
    }
}

impl<N: Clone + PartialEq> Exact<N> {
    /// The same formula, with each part that the `known` names settle worked out already.
    #[must_use]
    pub fn folded(&self, known: &dyn Fn(&N) -> Option<Datum>) -> Self {
        let mut folded = self.clone();
        folded.root.fold(known);
        folded
    }

    /// The first argument in the first call of the caller's `function`.
    pub fn argument_of(&self, function: &N) -> Option<Self> {
        let mut pending = vec![&self.root];
        while let Some(node) = pending.pop() {
            match &node.code {
                Code::Supplied(name, arguments) if name == function => {
                    return arguments.first().map(|root| Self { root: root.clone(), kind: Type::Any });
                }
                Code::Supplied(_, parts) | Code::Apply(_, parts) => pending.extend(parts.iter().rev()),
                Code::Chain(first, rest) => {
                    pending.extend(rest.iter().rev().map(|(_, part)| part).chain([&**first]))
                }
                Code::Constant(_) => {}
            }
        }
        None
    }
}

impl<N> Node<N> {
    /// Says whether it has become a constant. A part that fails is left to fail if it is ever reached.
    fn fold(&mut self, known: &dyn Fn(&N) -> Option<Datum>) -> bool {
        let all =
            |parts: &mut dyn Iterator<Item = &mut Self>| parts.fold(true, |all, part| part.fold(known) & all);
        let is_settled = match &mut self.code {
            Code::Constant(_) => return true,
            Code::Supplied(_, parts) => all(&mut parts.iter_mut()) && parts.is_empty(),
            Code::Apply(_, parts) => all(&mut parts.iter_mut()),
            Code::Chain(first, rest) => all(&mut rest.iter_mut().map(|(_, part)| part).chain([&mut **first])),
        };
        let value = is_settled.then(|| self.evaluate(&mut |name, _| known(name).ok_or_else(too_long)).ok());
        value.flatten().map(|value| self.code = Code::Constant(value)).is_some()
    }

    fn evaluate(&self, supply: &mut Supply<'_, N>) -> Result<Datum, Mistake> {
        let mut all =
            |parts: &[Self]| parts.iter().map(|part| part.evaluate(supply)).collect::<Result<Vec<_>, _>>();
        let value = match &self.code {
            Code::Constant(value) => Ok(value.clone()),
            Code::Supplied(name, arguments) if arguments.is_empty() => supply(name, &[]),
            Code::Supplied(name, arguments) => {
                let arguments = all(arguments)?;
                supply(name, &arguments)
            }
            Code::Apply(Function::If, parts) => match truth(&parts[0].evaluate(supply)?) {
                Ok(holds) => return parts[if holds { 1 } else { 2 }].evaluate(supply),
                Err(mistake) => Err(mistake),
            },
            // Most calls have one argument or two, and a table may make millions of them.
            Code::Apply(function, arguments) => match &arguments[..] {
                [only] => apply(*function, &[only.evaluate(supply)?]),
                [first, second] => apply(*function, &[first.evaluate(supply)?, second.evaluate(supply)?]),
                _ => apply(*function, &all(arguments)?),
            },
            Code::Chain(first, rest) => {
                let mut left = first.evaluate(supply)?;
                for (operator, right) in rest {
                    if !settles(*operator, &left) {
                        left = operate(*operator, &left, &right.evaluate(supply)?)
                            .map_err(|m| m.at(&self.span))?;
                    }
                }
                Ok(left)
            }
        };
        value.map_err(|mistake| mistake.at(&self.span))
    }

    /// Returns the value, if what is known settles it.
    fn reach<'a>(
        &'a self,
        known: &dyn Fn(&N) -> Option<Datum>,
        found: &mut Vec<(&'a N, Range<usize>)>,
    ) -> Option<Datum> {
        let mut all = |parts: &'a [Self]| {
            let values: Vec<_> = parts.iter().map(|part| part.reach(known, found)).collect();
            values.into_iter().collect::<Option<Vec<_>>>()
        };
        match &self.code {
            Code::Constant(value) => Some(value.clone()),
            Code::Supplied(name, arguments) => {
                all(arguments);
                found.push((name, self.span.clone()));
                known(name).filter(|_| arguments.is_empty())
            }
            Code::Apply(Function::If, parts) => match all(&parts[..1]).as_deref() {
                Some(&[Datum::Bool(holds)]) => parts[if holds { 1 } else { 2 }].reach(known, found),
                _ => all(&parts[1..]).and(None),
            },
            Code::Apply(function, arguments) => apply(*function, &all(arguments)?).ok(),
            Code::Chain(first, rest) => {
                rest.iter().fold(first.reach(known, found), |left, (operator, right)| {
                    let settled =
                        |value: &Option<Datum>| value.as_ref().is_some_and(|value| settles(*operator, value));
                    if settled(&left) {
                        return left;
                    }
                    let right = right.reach(known, found);
                    if settled(&right) { right } else { operate(*operator, &left?, &right?).ok() }
                })
            }
        }
    }
}

/// Whether one side is enough for the result.
fn settles(operator: Operator, side: &Datum) -> bool {
    matches!((operator, side), (Operator::Or, Datum::Bool(true)) | (Operator::And, Datum::Bool(false)))
}

fn truth(value: &Datum) -> Result<bool, Mistake> {
    if let Datum::Bool(truth) = value { Ok(*truth) } else { Err(wrong_type(&value.kind(), &Type::Bool)) }
}

fn number(value: &Datum) -> Result<&Rational, Mistake> {
    value.as_number().ok_or_else(|| wrong_type(&value.kind(), &Type::Number))
}

fn list(value: &Datum) -> Result<&[Datum], Mistake> {
    if let Datum::List(items) = value { Ok(items) } else { Err(wrong_type(&value.kind(), &Type::Any.list())) }
}

fn too_long() -> Mistake {
    Mistake::new("this number has more than 6,000 digits", "use smaller numbers or powers")
}

fn bounded(number: Rational) -> Result<Rational, Mistake> {
    if number.bits() > MAX_BITS { Err(too_long()) } else { Ok(number) }
}

fn divide(above: &Rational, below: &Rational) -> Result<Rational, Mistake> {
    if below.is_zero() {
        return Err(Mistake::new("this divides by zero", "guard it, as in if(x == 0, 0, 1 / x)"));
    }
    Ok(above / below)
}

fn power(base: &Rational, exponent: &Rational) -> Result<Rational, Mistake> {
    if !exponent.is_integer() {
        return Err(Mistake::new(format!("a power of {exponent} is not exact"), "use a whole exponent"));
    }
    let size = exponent
        .to_i64()
        .and_then(|whole| usize::try_from(whole.unsigned_abs()).ok())
        .ok_or_else(too_long)?;
    // Each factor adds at least this many bits, unless it is 0, 1 or −1.
    let growth = base.bits().saturating_sub(2);
    if size.saturating_mul(growth) > MAX_BITS {
        return Err(too_long());
    }
    let result = base.pow(if growth == 0 && size > 2 { 2 + size % 2 } else { size });
    if exponent.is_negative() { divide(&Rational::ONE, &result) } else { Ok(result) }
}

fn operate(operator: Operator, left: &Datum, right: &Datum) -> Result<Datum, Mistake> {
    use Operator::*;
    let numbers = || Ok::<_, Mistake>((number(left)?, number(right)?));
    let order = || numbers().map(|(left, right)| left.cmp(right));
    let result = match operator {
        Or | And => return truth(left).and(truth(right)).map(Datum::Bool),
        Equal | Unequal => return Ok(Datum::Bool((left == right) == (operator == Equal))),
        Less | AtLeast => return Ok(Datum::Bool(order()?.is_lt() == (operator == Less))),
        Greater | AtMost => return Ok(Datum::Bool(order()?.is_gt() == (operator == Greater))),
        Index => {
            let (items, place) = (list(left)?, number(right)?);
            let index = place.to_i64().and_then(|place| usize::try_from(place).ok()?.checked_sub(1));
            return index.and_then(|index| items.get(index)).cloned().ok_or_else(|| {
                Mistake::new(
                    format!("a list of {} has no item {place}", items.len()),
                    if index.is_some() { "use a place that the list has" } else { "count its items from 1" },
                )
            });
        }
        Add => numbers().map(|(left, right)| left + right),
        Subtract => numbers().map(|(left, right)| left - right),
        Multiply => numbers().map(|(left, right)| left * right),
        Divide => numbers().and_then(|(left, right)| divide(left, right)),
        Power => numbers().and_then(|(left, right)| power(left, right)),
    };
    result.and_then(bounded).map(Datum::Number)
}

fn apply(function: Function, arguments: &[Datum]) -> Result<Datum, Mistake> {
    Ok(match function {
        Function::List => Datum::List(arguments.into()),
        Function::Not => Datum::Bool(!truth(&arguments[0])?),
        Function::Minus => (-number(&arguments[0])?).into(),
        Function::Abs => number(&arguments[0])?.abs().into(),
        Function::Floor => number(&arguments[0])?.floor().into(),
        Function::Count => {
            (list(&arguments[0])?.iter().filter(|item| **item == arguments[1]).count() as i64).into()
        }
        Function::Sorted => {
            let mut items = list(&arguments[0])?.to_vec();
            items.sort();
            Datum::List(items.into())
        }
        _ => summarise(function, arguments)?.into(),
    })
}

/// The sum, the mean or an order statistic of the numbers that are `arguments`, or are in them.
fn summarise(function: Function, arguments: &[Datum]) -> Result<Rational, Mistake> {
    let mut items = arguments.iter().flat_map(|value| match value {
        Datum::List(items) => items,
        one => std::slice::from_ref(one),
    });
    let empty = || Mistake::new("the list is empty", "guard it with if(…)");
    match function {
        Function::Sum => sum(items),
        Function::Mean => match items.clone().count() {
            0 => Err(empty()),
            count => Ok(sum(items)? / Rational::from(count as i64)),
        },
        Function::Min | Function::Max => {
            let mut best = number(items.next().ok_or_else(empty)?)?;
            for item in items {
                best =
                    if function == Function::Min { best.min(number(item)?) } else { best.max(number(item)?) };
            }
            Ok(best.clone())
        }
        _ => {
            let mut numbers = items.map(number).collect::<Result<Vec<_>, _>>()?;
            let last = numbers.len().checked_sub(1).ok_or_else(empty)?;
            numbers.sort();
            Ok((numbers[last / 2] + numbers[last.div_ceil(2)]) / Rational::from(2))
        }
    }
}

fn sum<'a>(items: impl Iterator<Item = &'a Datum>) -> Result<Rational, Mistake> {
    let (mut whole, mut rest) = (0_i64, Rational::ZERO);
    for item in items {
        let term = number(item)?;
        match term.to_i64().and_then(|term| whole.checked_add(term)) {
            Some(total) => whole = total,
            None => rest = bounded(rest + term)?,
        }
    }
    bounded(rest + Rational::from(whole))
}
