//! Whether the drift is smooth enough at the equilibrium for the slow error to have its usual rate.
//!
//! x scatters by √αₖ. If the drift that y feels departs from its tangent like ‖x − h(y)‖^(1 + ρ), that pushes y by
//! αₖ^((1 + ρ)/2), which must fall faster than its own scatter √βₖ. So the exponents need ξ(1 + ρ) > ν.

use super::Theory;
use crate::linalg::{self, largest};
use crate::model::mean::{Field, neighbours};
use crate::report::{Finding, Withheld, number};

/// The relative distances between which the slope's approach to the Jacobian is measured.
const RADII: [f64; 2] = [1e-5, 1e-9];

impl Theory {
    /// Fails if the drift is too rough in x for the model's steps.
    pub(super) fn smooth_enough(&self) -> Finding<()> {
        if self.model.has_several_fast_steps() {
            return if self.rough_mean()?.is_some() {
                Err(Withheld::inapplicable(
                    "With three or more step sizes, the limit needs an averaged drift that is smooth at the equilibrium.",
                ))
            } else {
                Ok(())
            };
        }
        let (rho, (xi, nu)) = (self.hoelder_exponent()?, self.powers());
        if rho == 1.0 || xi * (1.0 + rho) > nu + 1e-9 {
            return Ok(());
        }
        Err(Withheld::inapplicable(format!(
            "The drift departs from its tangent like |x − h(y)|^{0}, so the scatter of x drives y more than its noise does. \
             The usual rate needs {0}ξ > ν, and here ξ = {1} and ν = {2}.",
            number(1.0 + rho),
            number(xi),
            number(nu)
        )))
    }

    /// F̄, unless it is plainly smooth at the equilibrium.
    fn rough_mean(&self) -> Finding<Option<Field>> {
        if self.is_linear() {
            return Ok(None);
        }
        let (model, z) = (&self.model, self.point()?);
        let mean = model.mean.as_ref().map_err(Withheld::clone)?;
        Ok(Some(Field::new(&mut model.graph.clone(), &model.state, &mean.drift))
            .filter(|field| field.switches_at(z)))
    }

    /// ρ, to two decimals. It is 1 where the drift is twice differentiable.
    fn hoelder_exponent(&self) -> Finding<f64> {
        let (model, z, jacobian) = (&self.model, self.point()?, self.jacobian()?);
        let (fast, slow) = (model.dim_x(), model.dim_y());
        let Some(field) = self.rough_mean()? else { return Ok(1.0) };
        let passed =
            &jacobian.yx * linalg::inverse(&jacobian.xx).map_err(|failure| failure.withholds("Σʸ"))?;
        // How far each slope in x of ḡ − J_yx J_xx⁻¹ f̄, which is the drift that y feels, is from 0.
        let [far, near] = RADII.map(|radius| {
            let mut departures = vec![0.0_f64; slow * fast];
            for beside in neighbours(z, radius) {
                let slopes = field.jacobian(&[model.split(&beside).0, model.split(z).1].concat());
                let through_x = &passed * linalg::block(&slopes, (0, 0), (fast, fast));
                let felt = linalg::difference(&linalg::block(&slopes, (fast, 0), (slow, fast)), &through_x);
                departures
                    .iter_mut()
                    .zip(felt.as_slice())
                    .for_each(|(most, entry)| *most = largest(&[*most, *entry]));
            }
            departures
        });
        let exponents = far
            .iter()
            .zip(near)
            .filter(|(_, near)| *near > 0.0)
            .map(|(far, near)| libm::log(far / near) / libm::log(RADII[0] / RADII[1]));
        Ok((exponents.fold(1.0, f64::min) * 100.0).round() / 100.0)
    }
}
