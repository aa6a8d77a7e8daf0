//! The point that errors are measured from: the declared solution, or else the equilibrium.

use std::ops::Range;

use super::Model;
use crate::policy::{SOLUTION_FLOOR, SOLUTION_TOLERANCE};
use crate::report::{Finding, Withheld, rounded};
use crate::scenario::Part;

impl Model {
    /// For each place in z, where its error is measured from. A declared solution that agrees with z* gives way to it.
    pub fn origin(&self) -> Vec<Option<f64>> {
        let derived = self.equilibrium.as_ref().ok().map(|found| &found.point);
        let is_declared = derived.is_none() || self.difference().is_some();
        let at = |place: usize| {
            let declared = self.solution.get(place).copied().flatten();
            declared.filter(|_| is_declared).or(derived.map(|point| point[place]))
        };
        (0..self.state.len()).map(at).collect()
    }

    /// Whether the errors at all of `places` have a point to be measured from, and otherwise why not.
    pub fn has_origin(&self, places: Range<usize>) -> Finding<()> {
        match &self.equilibrium {
            Err(reason) if !self.declares_solution() => Err(reason.clone()),
            Err(reason) => match places.into_iter().find(|&place| self.solution[place].is_none()) {
                Some(place) => Err(reason.after(&format!(
                    "No solution is declared for {}.",
                    self.layout.coordinate_name(place, false)
                ))),
                None => Ok(()),
            },
            Ok(_) => Ok(()),
        }
    }

    /// Whether `[theory] solution` names any iterate.
    pub fn declares_solution(&self) -> bool {
        self.solution.iter().any(Option::is_some)
    }

    /// Whether errors are measured from a declared solution that is not z*.
    pub fn uses_solution(&self) -> bool {
        self.declares_solution() && (self.equilibrium.is_err() || self.difference().is_some())
    }

    /// Whether the error of x is its distance from the declared solution. With a y and an h(y), it is the tracking error.
    pub fn measures_x_from_solution(&self) -> bool {
        let x = self.layout.places(Part::X);
        self.solution.iter().take(x.end).any(Option::is_some)
            && self.has_origin(x).is_ok()
            && (self.tracking.is_err() || self.dim_y() == 0 && self.uses_solution())
    }

    /// Whether the error of x is x − h(y).
    pub(crate) fn measures_tracking_error(&self) -> bool {
        self.tracking.is_ok() && !self.measures_x_from_solution()
    }

    /// Whether a part has a mean squared error, and otherwise why not.
    pub fn has_error(&self, part: Part) -> Finding<()> {
        match part {
            Part::X if self.measures_x_from_solution() => Ok(()),
            Part::X => self.tracking.as_ref().map(|_| ()).map_err(Withheld::clone),
            Part::Y => self.has_origin(self.layout.places(part)),
        }
    }

    /// Whether the error of the variable at `places` is that of its whole part.
    pub(crate) fn is_error_of_part(&self, places: &Range<usize>) -> bool {
        *places == self.layout.places(Part::Y) || self.dim_y() == 0 && places.len() == self.state.len()
    }

    /// Withholds what theory says of errors, where those are measured from another point than z*.
    pub fn agrees_with_solution(&self) -> Finding<()> {
        let Some((place, declared, derived)) = self.difference() else { return Ok(()) };
        Err(Withheld::inapplicable(format!(
            "The declared solution has {} = {}, and the equilibrium has {}. Errors are measured from the declared \
             solution, and theory describes those from the equilibrium.",
            self.layout.coordinate_name(place, true),
            rounded(declared, 8),
            rounded(derived, 8)
        )))
    }

    /// The first place at which the declared solution is not z*, with both values.
    fn difference(&self) -> Option<(usize, f64, f64)> {
        let point = &self.equilibrium.as_ref().ok()?.point;
        self.solution.iter().zip(point).enumerate().find_map(|(place, (&declared, &derived))| {
            let (declared, slack) = (declared?, SOLUTION_TOLERANCE * derived.abs() + SOLUTION_FLOOR);
            ((declared - derived).abs() > slack).then_some((place, declared, derived))
        })
    }
}
