//! Results as single named numbers, for the text of a lesson.

use super::{Theory, cross_term};

impl Theory {
    /// The number called `name`, if there is such a name and its result applies. A matrix gives its trace.
    ///
    /// | Names | Meaning |
    /// |---|---|
    /// | `x_star`, `y_star` | The first coordinate of each part of the equilibrium |
    /// | `gamma_x`, `gamma_y` | Γˣ and Γʸ |
    /// | `fast_rate`, `slow_rate`, `single_rate` | min Re λ of J_xx, Δ and A_κ |
    /// | `sigma_x`, `sigma_xy`, `sigma_y` | The limit covariances |
    /// | `averaged_variance` | J_xx⁻¹ Γˣ J_xx⁻ᵀ |
    /// | `min_beta`, `best_beta` | The smallest and the best β |
    /// | `mse_constant`, `best_constant` | β tr Σʸ at the model's β and at the best |
    /// | `sample_size`, `wanted_error` | The steps that bring MSE_y down to that error |
    /// | `remainder_exponent` | Of the bound on MSE_y less its leading term |
    /// | `min_ratio`, `max_ratio` | The outer ends of the stable ratios α/β |
    /// | `stationary_mse_x`, `stationary_mse_y`, `stationary_bias_x`, `stationary_bias_y` | The exact steady state |
    pub fn value(&self, name: &str) -> Option<f64> {
        let stationary = || self.exact_stationary().ok()?.moments.as_ref().ok();
        Some(match name {
            "x_star" => *self.point().ok()?[..self.model.fast].first()?,
            "y_star" => *self.point().ok()?.get(self.model.fast)?,
            "gamma_x" => self.noise_covariance().ok()?.xx.trace(),
            "gamma_y" => self.noise_covariance().ok()?.yy.trace(),
            "fast_rate" => super::local::rate(&self.jacobian().ok()?.xx).ok()?,
            "slow_rate" => self.reduction().ok()?.slow_rate().ok()?,
            "single_rate" => self.single_scale_rate().ok()?,
            "sigma_x" => self.limit().fast.as_ref().ok()?.trace(),
            "sigma_xy" => cross_term(self.limit().cross.as_ref().ok()?),
            "sigma_y" => self.limit().slow.as_ref().ok()?.trace(),
            "averaged_variance" => self.averaged_covariance().ok()?.trace(),
            "min_beta" => self.min_beta().ok()?,
            "best_beta" => self.best_beta().ok()?,
            "mse_constant" => self.mse_constant().ok()?,
            "best_constant" => self.beta_constant().ok()?.at(self.best_beta().ok()?)?,
            "sample_size" => self.sample_size().ok()?,
            "wanted_error" => self.wanted_error,
            "remainder_exponent" => self.remainder_exponents().ok()?.slow,
            "min_ratio" => self.stable_ratios().ok()?.intervals.first()?[0],
            "max_ratio" => self.stable_ratios().ok()?.intervals.last()?[1],
            "stationary_mse_x" => stationary()?.mse_x?,
            "stationary_mse_y" => stationary()?.mse_y,
            "stationary_bias_x" => *stationary()?.bias_x.first()?,
            "stationary_bias_y" => *stationary()?.bias_y.first()?,
            _ => return super::constant::value(self, name),
        })
    }
}
