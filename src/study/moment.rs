//! The single numbers that a sweep follows.

use crate::simulate::{Estimate, Moments};

/// A moment as one number. A bias is given by its norm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// E‖x − h(y)‖².
    MseX,
    /// E‖y − y*‖².
    MseY,
    /// ‖E x − x*‖.
    BiasX,
    /// ‖E y − y*‖.
    BiasY,
    /// The same for the Richardson–Romberg iterate's x.
    ExtrapolatedBiasX,
    /// The same for its y.
    ExtrapolatedBiasY,
}

impl Moment {
    /// The moments of the plain iterate, with their names in reports.
    pub const PLAIN: [(&str, Self); 4] =
        [("bias_x", Self::BiasX), ("bias_y", Self::BiasY), ("mse_x", Self::MseX), ("mse_y", Self::MseY)];

    /// Those of the extrapolated iterate.
    pub const EXTRAPOLATED: [(&str, Self); 2] =
        [("extrapolated_bias_x", Self::ExtrapolatedBiasX), ("extrapolated_bias_y", Self::ExtrapolatedBiasY)];

    /// Its estimate among `moments`, for a model with `fast` fast variables.
    pub fn of(self, moments: &Moments, fast: usize) -> Option<Estimate> {
        match self {
            Self::MseX => moments.mse_x,
            Self::MseY => moments.mse_y,
            Self::BiasX => norm(&moments.bias.as_ref()?[..fast]),
            Self::BiasY => norm(&moments.bias.as_ref()?[fast..]),
            Self::ExtrapolatedBiasX => norm(&moments.extrapolated_bias.as_ref()?[..fast]),
            Self::ExtrapolatedBiasY => norm(&moments.extrapolated_bias.as_ref()?[fast..]),
        }
    }

    pub(super) fn is_bias(self) -> bool {
        !matches!(self, Self::MseX | Self::MseY)
    }
}

/// The error given is the root mean square length of the vector's error, so that noise in many
/// coordinates does not pass for a bias.
pub(crate) fn norm(coordinates: &[Estimate]) -> Option<Estimate> {
    let joined = |total: Estimate, next: Estimate| Estimate {
        value: libm::hypot(total.value, next.value),
        se: total.se.zip(next.se).map(|(total, next)| libm::hypot(total, next)),
    };
    coordinates
        .iter()
        .map(|&coordinate| Estimate { value: coordinate.value.abs(), ..coordinate })
        .reduce(joined)
        .filter(|length| !length.value.is_nan())
}
