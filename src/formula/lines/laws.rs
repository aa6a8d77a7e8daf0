//! The laws that a line may draw from, and their arguments.

use crate::formula::glyphs::among;
use crate::formula::{Expr, FormulaError, Function, Kind, Span, excerpt};

/// A law. Its arguments come in the order given here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
    /// The mean and the standard deviation.
    Normal,
    /// The lower and the upper end.
    Uniform,
    /// The mean.
    Exponential,
    /// The probability of a 1.
    Bernoulli,
    /// None.
    Rademacher,
    /// The probabilities of 1, 2 and so on.
    Categorical,
    /// The degrees of freedom.
    Student,
    /// The tail's index.
    Pareto,
}

/// An argument as written, with its keyword if it has one.
pub(super) type Argument = (Option<String>, Expr);

/// Each law's spellings, and for each of its arguments the keywords and the default.
type Signature = (Law, &'static str, &'static [(&'static str, Option<f64>)]);

const SIGNATURES: [Signature; 8] = [
    (
        Law::Normal,
        "normal Normal gaussian Gaussian N",
        &[("mean loc mu", Some(0.0)), ("deviation sd std scale sigma variance var", Some(1.0))],
    ),
    (Law::Uniform, "uniform Uniform Unif U", &[("low min", Some(0.0)), ("high max", Some(1.0))]),
    (Law::Exponential, "exponential Exponential Exp", &[("mean scale rate", Some(1.0))]),
    (Law::Bernoulli, "bernoulli Bernoulli Bern Ber", &[("p", None)]),
    (Law::Rademacher, "rademacher Rademacher", &[]),
    (Law::Categorical, "categorical Categorical Cat", &[("p", None)]),
    (Law::Student, "student Student standard_t", &[("degrees df nu", None)]),
    (Law::Pareto, "pareto Pareto", &[("index", None)]),
];

impl Law {
    pub(super) fn named(name: &str) -> Option<Self> {
        SIGNATURES.iter().find(|(_, spellings, _)| among(name, spellings)).map(|signature| signature.0)
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        first_word(SIGNATURES[self as usize].1)
    }

    pub(super) fn names() -> Vec<&'static str> {
        SIGNATURES.iter().map(|signature| signature.0.name()).collect()
    }

    /// The arguments in their order, and the size if one is given. The law is `spelt` so, at `span` of `text`.
    pub(super) fn arguments(
        self,
        spelt: &str,
        written: Vec<Argument>,
        span: &Span,
        text: &str,
    ) -> Result<(Vec<Expr>, Option<Expr>), FormulaError> {
        let wanted = SIGNATURES[self as usize].2;
        let usage = format!(
            "{}({})",
            self.name(),
            wanted.iter().map(|argument| first_word(argument.0)).collect::<Vec<_>>().join(", ")
        );
        let (mut given, mut size) = (vec![None; wanted.len()], None);
        for (position, (keyword, value)) in written.into_iter().enumerate() {
            let place = match keyword.as_deref() {
                Some("size") if size.is_none() => {
                    size = Some(value);
                    continue;
                }
                Some(keyword) => wanted.iter().position(|argument| among(keyword, argument.0)),
                None => Some(position),
            };
            let Some(place) = place.filter(|&place| given.get(place).is_some_and(Option::is_none)) else {
                let message =
                    format!("This argument has no place in {usage}. For a vector of draws, add size = 3.");
                return Err(FormulaError::new(&value.span, message));
            };
            given[place] = Some(self.converted(spelt, place, keyword.as_deref(), value, span, text)?);
        }
        let complete = |(value, (_, default)): (Option<Expr>, &(&str, Option<f64>))| {
            value
                .or(default.map(Expr::number))
                .ok_or_else(|| FormulaError::new(span, format!("An argument is missing. Write {usage}.")))
        };
        Ok((given.into_iter().zip(wanted).map(complete).collect::<Result<_, _>>()?, size))
    }

    /// A variance as a deviation, and a rate as a mean. What could be either is refused.
    fn converted(
        self,
        spelt: &str,
        place: usize,
        keyword: Option<&str>,
        value: Expr,
        span: &Span,
        text: &str,
    ) -> Result<Expr, FormulaError> {
        let (own, written) = (value.span.clone(), &text[value.span.clone()]);
        let made = |kind: Kind| Ok(Expr::new(kind, own.clone()));
        let ambiguous = |keywords: [&str; 2], question: &str| {
            let readings = keywords.map(|keyword| format!("{keyword} = {written}"));
            let message = format!(
                "{} is ambiguous: {question} Write {} or {}.",
                excerpt(&text[span.clone()]),
                excerpt(&readings[0]),
                excerpt(&readings[1])
            );
            Err(FormulaError::new(&own, message).offering(readings.into()))
        };
        match (self, place, keyword, &value.kind) {
            (_, _, Some("variance" | "var"), _) => made(Kind::Call(Function::Sqrt, vec![value])),
            (_, _, Some("rate"), _) => made(Kind::Call(Function::Pow, vec![value, Expr::number(-1.0)])),
            (_, _, Some(_), _) | (_, _, _, Kind::Number(1.0)) => Ok(value),
            (Self::Exponential, ..) => {
                ambiguous(["mean", "rate"], "NumPy gives the mean here, and most books the rate.")
            }
            (Self::Normal, 1, _, _) if spelt == "normal" => Ok(value),
            (Self::Normal, 1, _, Kind::Power(base, exponent)) if exponent.literal() == Some(2.0) => {
                made(Kind::Call(Function::Abs, vec![(**base).clone()]))
            }
            (Self::Normal, 1, ..) if value.names().iter().any(|name| name.split('_').next() == Some("I")) => {
                Err(FormulaError::new(
                    &own,
                    "For n independent normal draws, write normal(mean, deviation, size = n).",
                ))
            }
            (Self::Normal, 1, ..) => ambiguous(
                ["variance", "deviation"],
                "print gives the variance here, and code the standard deviation.",
            ),
            _ => Ok(value),
        }
    }
}

fn first_word(words: &str) -> &str {
    words.split(' ').next().unwrap_or(words)
}
