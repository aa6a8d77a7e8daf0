//! Three or more step sizes, where x has several of its own.
//!
//! The papers' theorems cover two time scales. Here their argument is repeated: the fastest scale settles while the others are
//! frozen, and is eliminated. That leaves the others the Jacobian J₂₂ − J₂₁J₁₁⁻¹J₁₂ and the noise WΓWᵀ, with W = [−J₂₁J₁₁⁻¹, I].

use std::ops::Range;

use super::local::rate;
use super::single_scale::decaying_lyapunov;
use super::{Blocks, Reduction, Theory};
use crate::linalg::{self, Matrix};
use crate::report::{Finding, Withheld, number};
use crate::scenario::{PowerLaw, StepSize, Variable};
use crate::sorting::sort_by;

/// Steps that keep a fixed ratio, with the variables that they move.
pub struct TimeScale {
    /// The names of those variables, as a list in words.
    pub names: String,
    /// Their places in z.
    places: Vec<usize>,
    /// For each place, its step over the scale's last one.
    ratios: Vec<f64>,
    /// The power law of that last step.
    law: Option<PowerLaw>,
    /// Their Jacobian once the faster scales have settled, with each row times its ratio.
    drift: Matrix,
    /// The matrix that takes F to the drift that they then feel.
    felt: Matrix,
}

impl TimeScale {
    /// min Re λ of its Jacobian, which is positive if it is stable.
    pub fn rate(&self) -> Finding<f64> {
        rate(&self.drift)
    }

    /// The long-run covariance of the noise that it feels, from Γ.
    pub(super) fn noise(&self, whole: &Matrix) -> Matrix {
        linalg::tidy_covariance(&(&self.felt * whole * self.felt.transpose()))
    }
}

/// Fails unless every scale is stable.
pub(super) fn all_stable(scales: &[TimeScale]) -> Finding<()> {
    for scale in scales {
        let rate = scale.rate()?;
        if rate <= 0.0 {
            return Err(Withheld::inapplicable(format!(
                "The time scale of {} is not drawn to the equilibrium once all faster ones have settled: min Re λ is {}.",
                scale.names,
                number(rate)
            )));
        }
    }
    Ok(())
}

impl Theory {
    /// The time scales from the fastest on, under the model's own steps.
    pub fn time_scales(&self) -> Finding<Vec<TimeScale>> {
        self.eliminate(self.steps_by_scale(false))
    }

    /// Each variable with the limit covariance of its distance from where the slower scales would hold it, per unit of its own step.
    pub fn limit_by_variable(&self) -> Finding<Vec<(&Variable, Matrix)>> {
        let whole = self.limit_on_scales()?;
        let own = |at: Range<usize>| linalg::block(whole, (at.start, at.start), (at.len(), at.len()));
        Ok(self.model.layout.variables().map(|(variable, places)| (variable, own(places))).collect())
    }

    /// The time scales with y on a slowest scale of its own, whatever its step.
    pub(super) fn scales_with_y_apart(&self) -> Finding<Vec<TimeScale>> {
        self.eliminate(self.steps_by_scale(true))
    }

    /// The places in the schedule of each scale's steps. Unless all are powers of k, they rank as they are listed.
    fn steps_by_scale(&self, y_apart: bool) -> Vec<Vec<usize>> {
        let (model, mut steps) = (&self.model, self.model.layout.steps_of_x());
        let power = |step: usize| model.schedule.steps()[step].power_law.map(|law| law.power);
        if steps.iter().all(|&step| power(step).is_some()) {
            sort_by(&mut steps, |&a, &b| power(a).unwrap_or(0.0).total_cmp(&power(b).unwrap_or(0.0)));
        }
        let slow = (model.dim_y() > 0).then(|| model.layout.steps_of_parts()[1]);
        steps.extend(slow);
        let is_alike = |&a: &usize, &b: &usize| {
            power(a) == power(b) && power(a).is_some_and(|power| power > 0.0) && !(y_apart && Some(b) == slow)
        };
        steps.chunk_by(is_alike).map(<[usize]>::to_vec).collect()
    }

    fn eliminate(&self, groups: Vec<Vec<usize>>) -> Finding<Vec<TimeScale>> {
        let (layout, sizes) = (&self.model.layout, self.model.schedule.steps());
        let steps: Vec<usize> = layout.coordinates().map(|(variable, _)| variable.step).collect();
        let places = |group: &Vec<usize>| {
            (0..steps.len()).filter(|&at| group.contains(&steps[at])).collect::<Vec<_>>()
        };
        let (order, all): (Vec<usize>, Vec<usize>) =
            (groups.iter().flat_map(places).collect(), (0..steps.len()).collect());
        let mut jacobian = linalg::entries(&self.jacobian()?.whole, &order, &order);
        let mut felt = linalg::entries(&linalg::identity(all.len()), &order, &all);
        let mut scales = Vec::new();
        for group in &groups {
            let (places, law) = (places(group), sizes[group[group.len() - 1]].power_law);
            let ratio = |&at: &usize| match (sizes[steps[at]].power_law, law) {
                (Some(own), Some(last)) if group.len() > 1 => own.scale / last.scale,
                _ => 1.0,
            };
            let ratios: Vec<f64> = places.iter().map(ratio).collect();
            let scaled = |matrix: &Matrix| matrix.map_with_location(|row, _, entry| ratios[row] * entry);
            let moved = layout.variables().filter(|(variable, _)| group.contains(&variable.step));
            let names = moved.map(|(variable, _)| variable.name.as_str()).collect::<Vec<_>>().join(" and ");

            let (blocks, count) = (Blocks::new(jacobian, places.len()), places.len());
            let [own, rest] = [(0, count), (count, felt.nrows() - count)]
                .map(|(first, rows)| linalg::block(&felt, (first, 0), (rows, all.len())));
            let singular = || {
                Withheld::inapplicable(format!(
                    "The slower variables do not fix a single value of {names}: its Jacobian is singular once all faster ones have settled."
                ))
            };
            jacobian = Reduction::new(&blocks).map_err(|_| singular())?.delta;
            felt = linalg::difference(
                &rest,
                &(&blocks.yx * linalg::solve(&blocks.xx, &own).map_err(|_| singular())?),
            );
            scales.push(TimeScale {
                drift: scaled(&blocks.xx),
                felt: scaled(&own),
                names,
                places,
                ratios,
                law,
            });
        }
        Ok(scales)
    }

    /// Fails unless the steps decay so that each scale's error is of the order of the root of its step.
    pub(super) fn steps_decay_in_order(&self) -> Finding<()> {
        let steps =
            self.steps_by_scale(false).concat().into_iter().map(|step| &self.model.schedule.steps()[step]);
        let steps: Vec<(&StepSize, f64)> =
            steps.map(|step| Ok((step, step.law()?.power))).collect::<Finding<_>>()?;
        let ((first, fastest), (last, slowest)) = (steps[0], steps[steps.len() - 1]);
        let find =
            |test: &dyn Fn(&StepSize, f64) -> bool| steps.iter().find(|(step, power)| test(step, *power));
        Err(Withheld::inapplicable(if self.model.schedule.is_constant() {
            "The steps are constant, so the error levels off and does not decay.".into()
        } else if let Some((step, _)) = find(&|step, _| step.power_law.is_some_and(|law| law.scale <= 0.0)) {
            format!("{} is 0, so its variable never moves.", step.name)
        } else if let Some((step, _)) = find(&|_, power| power > 1.0) {
            format!("{} has a finite sum, so the iterates stop short of the equilibrium.", step.name)
        } else if let Some((step, _)) = find(&|_, power| power > slowest) {
            format!(
                "{} decays faster than {}. List the steps with the fastest time scale first.",
                step.name, last.name
            )
        } else if fastest <= slowest / 2.0 {
            format!(
                "The exponent of {} is not above {}, half that of {}, so the bias of the fastest variables can outweigh the noise of the slowest.",
                first.name,
                number(slowest / 2.0),
                last.name
            )
        } else {
            return self.read_steps_fade(&self.model.actual_drift, slowest);
        }))
    }
}

/// The limit covariances within each scale, as entries of a matrix over z. Each row is per unit of its own step.
pub(super) fn covariances(theory: &Theory) -> Finding<Matrix> {
    theory.steps_decay_in_order()?;
    let (scales, noise) = (theory.time_scales()?, &theory.noise_covariance()?.whole);
    all_stable(&scales)?;
    if scales.len() > 1 {
        theory.smooth_enough()?;
    }
    let mut whole = Matrix::zeros(noise.nrows(), noise.nrows());
    for scale in &scales {
        let (size, power) = scale.law.map_or((f64::NAN, f64::NAN), |law| (law.scale, law.power));
        let sigma = decaying_lyapunov(&scale.drift, &scale.noise(noise), size, power)?;
        for (row, &place) in scale.places.iter().enumerate() {
            for (column, &other) in scale.places.iter().enumerate() {
                whole[(place, other)] = sigma[(row, column)] / scale.ratios[row];
            }
        }
    }
    Ok(whole)
}
