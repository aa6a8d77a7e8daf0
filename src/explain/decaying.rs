//! The sheet's sections on Haque, Khodadadian and Maguluri, and on exact moments.

use super::sheet::{Section, Verdict};
use crate::report::number;
use crate::theory::{Regime, StableRatios, Standing, Theory};

/// The most noise states whose stationary law is listed.
const MAX_LISTED_STATES: usize = 16;
const NOT_LINEAR: &str = "The model is not linear, so these are the covariances of a central limit theorem, for paths that \
                          converge to this equilibrium. Rare wild paths can keep the mean squared error above them.";

/// The sections that apply to the model's steps.
pub(super) fn sections(theory: &Theory) -> Vec<Section> {
    let mut sections = if theory.model.schedule.is_constant() {
        vec![steady_state(theory), noise(theory)]
    } else if theory.model.has_several_fast_steps() {
        vec![assumptions(theory), noise(theory), limit_by_variable(theory), tuning(theory)]
    } else {
        vec![assumptions(theory), noise(theory), limit(theory), tuning(theory), averaging(theory)]
    };
    sections.push(classes(theory));
    sections.retain(|section| !section.items.is_empty());
    sections
}

fn assumptions(theory: &Theory) -> Section {
    let mut section = Section::new("Assumptions", "Haque et al., section 3");
    for check in theory.assumptions() {
        let verdict = check.holds.map_or(Verdict::Unknown, Verdict::from);
        section.check(&format!("{}: {}", check.name, check.statement), verdict, &check.evidence);
    }
    if theory.model.has_several_fast_steps() {
        section.note(
            "The papers’ theorems cover two time scales only. These conditions, and the limits below, repeat their \
             argument for one scale after another.",
        );
    }
    section
}

fn noise(theory: &Theory) -> Section {
    let mut section = Section::new("The noise", "Haque et al., Definition 4.1").standing(Standing::Exact);
    if let Ok(noise) = theory.outcomes()
        && (2..=MAX_LISTED_STATES).contains(&noise.law.len())
    {
        section.vector("π", &noise.law, "the stationary law");
    }
    if let Some(covariance) = section.given(&theory.noise_covariance()) {
        section.matrix("Γ^x", &covariance.xx, "the long-run covariance of $f$ at the equilibrium");
        section.matrix("Γ^{xy}", &covariance.xy, "of $f$ with $g$");
        section.matrix("Γ^y", &covariance.yy, "the long-run covariance of $g$");
    }
    section
}

fn limit_by_variable(theory: &Theory) -> Section {
    let mut section = Section::new("Limit covariances", "").standing(Standing::Theorem);
    let finding = theory.limit_by_variable();
    let Some(found) = section.given(&finding) else { return section };
    for (variable, sigma) in found {
        let (name, step) = (&variable.name, &theory.model.schedule.steps()[variable.step].name);
        let meaning =
            format!("of ${name}$ about where the slower scales would hold it, per unit of ${step}_k$");
        section.matrix(&format!("Σ^{{{name}}}"), sigma, &meaning);
    }
    if !theory.is_linear() {
        section.note(NOT_LINEAR);
    }
    section
}

fn limit(theory: &Theory) -> Section {
    let (limit, regime) = (theory.limit(), theory.regime());
    let source = match regime {
        Ok(Regime::OneScale) => "one time scale: Haque et al., section 4.2.2",
        Ok(Regime::Polynomial) => "Konda and Tsitsiklis, 2004",
        _ => "Haque et al., Theorem 4.1",
    };
    let mut section = Section::new("Limit covariances", source).standing(Standing::Theorem);
    for (symbol, sigma, meaning) in [
        ("Σ^x", &limit.fast, "of $x − h(y)$, per unit of $α_k$"),
        ("Σ^{xy}", &limit.cross, "of $x − h(y)$ with $y − y^*$, per unit of $β_k$"),
        ("Σ^y", &limit.slow, "of $y − y^*$, per unit of $β_k$"),
    ] {
        if let Some(sigma) = section.given(sigma) {
            section.matrix(symbol, sigma, meaning);
        }
    }
    if limit.slow.is_ok() && !theory.is_linear() {
        section.note(NOT_LINEAR);
    }
    if limit.fast.is_ok() && theory.is_linear() && !theory.model.continuous.is_empty() {
        section.note(
            "The noise has continuous state, so these are the covariances of a central limit theorem. Rare bursts \
             of that state can keep the mean squared error above them.",
        );
    }
    if let Ok(remainder) = theory.remainder_exponents() {
        let (fast, slow) = (number(remainder.fast), number(remainder.slow));
        section.note(&format!(
            "What these leading terms leave out is $O(k^{{−{fast}}})$ for $x$, $O(k^{{−{slow}}})$ for the cross \
             term, and $O(k^{{−{slow} + ε}})$ for $y$, with any $ε > 0$."
        ));
    }
    section
}

fn tuning(theory: &Theory) -> Section {
    let mut section = Section::new("Choosing the slow step", "Haque et al., section 4.1 and Theorem 4.3")
        .standing(Standing::Theorem);
    if let Ok(constant) = theory.mse_constant() {
        section.value("σ^2", constant, "$β tr Σ^y$: $MSE_y$ is about $σ^2 β_k/β$");
    }
    if let Ok(steps) = theory.sample_size() {
        section.value(
            "k",
            steps,
            &format!(
                "steps bring $MSE_y$ down to {} ({})",
                number(theory.wanted_error),
                theory.sample_size_standing().name()
            ),
        );
    }
    if let Ok(smallest) = theory.min_beta() {
        section.value(
            "β_{min}",
            smallest,
            "two time scales with $β_k ∝ 1/k$ reach the rate $1/k$ above this",
        );
        if let Some(&best) = section.given(&theory.best_beta()) {
            section.value("β_{best}", best, "there $σ^2$ is least");
        }
    }
    section
}

fn averaging(theory: &Theory) -> Section {
    let mut section =
        Section::new("Polyak–Ruppert averaging", "Haque et al., Theorem 4.2").standing(Standing::Theorem);
    if let Ok(covariance) = theory.averaged_covariance() {
        let meaning = "$k$ times the covariance of the running mean of $x$ tends to this if ½ < $ξ$ < 1";
        section.matrix("J_{xx}^{−1} Γ^x J_{xx}^{−T}", &covariance, meaning);
        if theory.is_averaging() {
            section.note("With $β_k = 1/(k + 1)$, $y$ is that running mean, and this matrix is $Σ^y$.");
        }
    }
    section
}

fn classes(theory: &Theory) -> Section {
    let mut section =
        Section::new("One time scale or two", "Haque et al., Proposition 4.3").standing(Standing::Exact);
    let (Ok(classes), true) = (theory.stability(), theory.model.dim_x() > 0 && theory.model.dim_y() > 0)
    else {
        return section;
    };
    if theory.model.has_several_fast_steps() {
        if section.given(&theory.two_scale_stable()).is_some() {
            section.note("Each time scale is stable once the faster ones have settled.");
        }
        section.note(if classes.equal_steps {
            "Equal steps converge."
        } else {
            "Equal steps do not converge."
        });
        return section;
    }
    section.note(match (classes.two_scale, classes.equal_steps, &classes.some_ratio) {
        (true, true, _) => "Two time scales converge, and so do equal steps (classes $D$ and $C$).",
        (true, false, _) => "Two time scales converge, but equal steps do not (class $D$, not $C$).",
        (false, true, _) => "Equal steps converge, but two time scales do not (class $C$, not $D$).",
        (false, false, Ok(true)) => {
            "Only a well-chosen ratio of the steps converges (class $B$, not $C$ or $D$)."
        }
        (false, false, _) => "Neither two time scales nor equal steps converge (not class $C$ or $D$).",
    });
    if let Some(ratios) = section.given(&theory.stable_ratios()) {
        section.note(&stable_ratios(ratios));
    }
    if let (Ok(Regime::OneScale), Ok(rate)) = (theory.regime(), theory.single_scale_rate()) {
        section.value("κ", theory.ratio(), "the ratio $α/β$");
        section.value(
            "min Re λ(A_κ)",
            rate,
            "positive for convergence, and above $1/(2β)$ for the rate $1/k$",
        );
    }
    section
}

fn stable_ratios(ratios: &StableRatios) -> String {
    let interval = |&[from, to]: &[f64; 2]| match (from > 0.0, to.is_finite()) {
        (false, false) => "every $κ$".into(),
        (true, false) => format!("$κ$ above {}", number(from)),
        (false, true) => format!("$κ$ below {}", number(to)),
        (true, true) => format!("$κ$ between {} and {}", number(from), number(to)),
    };
    let intervals: Vec<String> = ratios.intervals.iter().map(interval).collect();
    let which = if intervals.is_empty() { "no $κ$".into() } else { intervals.join(" and for ") };
    let caveat =
        if ratios.scanned { " This comes from a scan, which can miss a narrow interval." } else { "" };
    format!("Small steps in a fixed ratio $κ = α/β$ are stable for {which}.{caveat}")
}

fn steady_state(theory: &Theory) -> Section {
    let mut section = Section::new("Exact steady state", "").standing(Standing::Exact);
    if !theory.is_linear() {
        return section;
    }
    let Some(&found) = section.given(&theory.exact_stationary()) else { return section };
    if let Some(moments) = section.given(&found.moments) {
        section.vector("bias_x", &moments.bias_x, "$E x − x^*$");
        section.vector("bias_y", &moments.bias_y, "$E y − y^*$");
        if let Some(mse) = moments.mse_x.filter(|_| theory.model.dim_x() > 0) {
            section.value("MSE_x", mse, "$E‖x − h(y)‖^2$");
        }
        if theory.model.dim_y() > 0 {
            section.value("MSE_y", moments.mse_y, "$E‖y − y^*‖^2$");
        }
    }
    if let Some(radius) = theory.mean_square_radius() {
        let meaning =
            "the second moments forget this share of their start at each step; stability needs it positive";
        section.value("1 − ρ", 1.0 - radius, meaning);
    }
    section
}
