//! Bias and mean squared error, in the form that every result reports them.

use super::{Entry, Theory};
use crate::linalg::{self, Matrix};
use crate::report::Withheld;

/// The first two moments of the error.
#[derive(Clone, Debug, PartialEq)]
pub struct Moments {
    /// E x − x*.
    pub bias_x: Vec<f64>,
    /// E y − y*.
    pub bias_y: Vec<f64>,
    /// E‖x − h(y)‖². There is none where y does not fix h(y).
    pub mse_x: Option<f64>,
    /// E‖y − y*‖².
    pub mse_y: f64,
    /// The cross term of x − h(y) and y − y*: see [`cross_term`].
    pub cross: Option<f64>,
}

/// The one number by which a cross moment E x̂ŷᵀ is plotted: the sum of E x̂ᵢŷᵢ over the shared i.
pub fn cross_term(moment: &Matrix) -> f64 {
    (0..moment.nrows().min(moment.ncols())).map(|i| moment[(i, i)]).sum()
}

impl Moments {
    /// Whether no number has overflowed.
    pub fn is_finite(&self) -> bool {
        let sizes = [linalg::largest(&self.bias_x), linalg::largest(&self.bias_y), self.mse_x.unwrap_or(0.0)];
        linalg::largest(&sizes).is_finite() && self.mse_y.is_finite()
    }

    /// The moments from E (z − z*) and E (z − z*)(z − z*)ᵀ, given U₀ where there is one.
    pub(super) fn new(fast: usize, slope: Option<&Matrix>, bias: &[f64], second: &Matrix) -> Self {
        let blocks = slope.map(|slope| super::local::sheared(slope, second));
        Self {
            bias_x: bias[..fast].to_vec(),
            bias_y: bias[fast..].to_vec(),
            mse_x: blocks
                .as_ref()
                .map(|blocks| blocks.xx.trace())
                .map(|mse| if mse < 0.0 { 0.0 } else { mse }),
            mse_y: (fast..bias.len()).map(|i| second[(i, i)]).sum(),
            cross: blocks.map(|blocks| cross_term(&blocks.xy)),
        }
    }
}

impl Theory {
    /// The moments from E (z − z*) and E (z − z*)(z − z*)ᵀ, with h taken to first order.
    pub fn moments(&self, bias: &[f64], second: &Matrix) -> Moments {
        Moments::new(
            self.model.dim_x(),
            self.reduction().ok().map(|reduction| &reduction.slope),
            bias,
            second,
        )
    }
}

impl From<&Moments> for Entry {
    fn from(moments: &Moments) -> Self {
        let mse_x =
            moments.mse_x.ok_or_else(|| Withheld::inapplicable("y does not fix a single value h(y) of x."));
        Self::record([
            ("bias_x", moments.bias_x[..].into()),
            ("bias_y", moments.bias_y[..].into()),
            ("mse_x", mse_x.into()),
            ("mse_y", moments.mse_y.into()),
        ])
    }
}
