//! Theory for continuous state, against closed forms, finite chains and simulation.

use super::model::{assert_near, assert_withheld};
use super::simulate::{plain, simulate, theory};
use crate::linalg::{self, Matrix};
use crate::theory::Theory;

/// The theory of these lines, with the step 0.01. `variables` may go on to further tables.
fn lines(variables: &str, update: &str) -> Theory {
    let update = update.replace("; ", "\n");
    theory(&format!("[steps]\nalpha = 0.01\n[model]\nupdate = '''\n{update}\n'''\n[variables]\n{variables}"))
}

fn scalar(update: &str) -> Theory {
    lines("x = 0\nu = 0", update)
}

fn gamma(theory: &Theory) -> &[f64] {
    theory.noise_covariance().unwrap().whole.as_slice()
}

const AUTOREGRESSIVE: &str = "w ~ normal(0, 1); u <- 0.6*u + 0.8*w";

const THREE_STATES: &str = "[mdp]
discount = 0.9
transition = [[0.45, 0.4, 0.15], [0.3, 0.25, 0.45], [0.3, 0.35, 0.35]]
reward = [1.0, 0.5, 0.0]
features = [[1.5, 0.0], [1.0, 1.0], [0.0, 1.5]]";

const ERROR: &str = "delta = r + gamma*dot(theta, phi') - dot(theta, phi)";

/// Two states, in which the action chooses the next. The target policy takes the first with the probability `first`.
fn off_policy(discount: f64, first: f64) -> String {
    let second = 1.0 - first;
    format!(
        "[mdp]\ndiscount = {discount}\ntransition = [[[1, 0], [1, 0]], [[0, 1], [0, 1]]]\nreward = [[1, -1], [1, -1]]
features = [[1.0], [0.5]]\nbehavior = [[0.5, 0.5], [0.5, 0.5]]\ntarget = [[{first}, {second}], [{first}, {second}]]"
    )
}

/// Asserts that the tail of a seeded run has the predicted bias and MSE, up to its errors and a tenth for the second order.
#[track_caller]
fn assert_simulated(theory: &Theory, steps: u64) {
    let predicted = &theory.first_order().unwrap().moments;
    let tail = simulate(theory, plain(steps, 256)).tail.unwrap().moments;
    let biases = tail.bias.unwrap().into_iter().zip(predicted.bias_x.iter().copied());
    for (found, expected) in biases.chain([(tail.mse_x.unwrap(), predicted.mse_x.unwrap())]) {
        let slack = 4.0 * found.se.unwrap() + 0.1 * expected.abs();
        assert!((found.value - expected).abs() < slack, "{found:?} misses {expected}");
    }
}

#[test]
fn autoregressive_noise_that_multiplies_the_error() {
    let theory = scalar(&format!("{AUTOREGRESSIVE}; x <- x - alpha*((1 + u/2)*x - u)"));
    let predicted = &theory.first_order().unwrap().moments;
    assert_near(
        &[gamma(&theory)[0], predicted.bias_x[0], predicted.mse_x.unwrap()],
        &[4.0, -0.0075, 0.02],
        1e-10,
    );
    assert_near(&[theory.mixing_rate().unwrap()], &[-(0.6_f64.ln())], 1e-10);
    assert_withheld(&theory.exact_stationary(), "continuous state u");
    assert_withheld(&theory.poisson(), "continuous state u");
    assert_withheld(&theory.guarantees().constants, "A.2");
}

#[test]
fn powers_of_the_state_have_their_moments() {
    // For a standard normal u with the correlation c, u² has the covariance 2c², and u³ has 9c + 6c³.
    let sum = |c: f64| (1.0 + c) / (1.0 - c);
    let square = scalar(&format!("{AUTOREGRESSIVE}; x <- x - alpha*(x - u^2)"));
    assert_near(&[square.point().unwrap()[0], gamma(&square)[0]], &[1.0, 2.0 * sum(0.36)], 1e-10);
    let cube = scalar(&format!("{AUTOREGRESSIVE}; x <- x - alpha*(x - u^3)"));
    assert_near(gamma(&cube), &[9.0 * sum(0.6) + 6.0 * sum(0.216)], 1e-10);
}

#[test]
fn vector_noise_that_turns() {
    let theory = lines(
        "x = [0, 0]\nu = [0, 0]\n[params]\nA = [[0.6, -0.7], [0.5, 0.6]]",
        "w ~ normal(0, 1, size = 2); u <- A*u + w + [1, 0]; x <- x - alpha*(x - u)",
    );
    let sum = linalg::inverse(&Matrix::from_row_slice(2, 2, &[0.4, 0.7, -0.5, 0.4])).unwrap();
    assert_near(theory.point().unwrap(), &sum.as_slice()[..2], 1e-10);
    assert_near(gamma(&theory), (&sum * sum.transpose()).as_slice(), 1e-10);
}

#[test]
fn a_remembered_draw() {
    let with =
        |drift: &str, kept: &str| scalar(&format!("w ~ normal(0, 1); x <- x - alpha*({drift}); u <- {kept}"));
    assert_near(gamma(&with("x - w - u/2", "w")), &[2.25], 1e-12);
    assert_near(gamma(&with("x - w*u", "w")), &[1.0], 1e-12);
    assert_eq!(gamma(&with("x - w + u", "w")), [0.0]);
    assert_near(&with("(1 + u)*x - w", "w").first_order().unwrap().moments.bias_x, &[-0.01], 1e-12);
    let (folded, mean) = (with("x - u", "abs(w)"), (2.0 / std::f64::consts::PI).sqrt());
    assert_near(&[folded.point().unwrap()[0], gamma(&folded)[0]], &[mean, 1.0 - mean * mean], 1e-6);
}

#[test]
fn a_remembered_value_agrees_with_the_finite_chain_that_holds_it() {
    let chain =
        "x = 0\ny = 0\nu = 0\n[[noise]]\ntransition = [[0.8, 0.2], [0.4, 0.6]]\nvalues = { v = [-1, 2] }";
    let with = |old: &str, kept: &str| {
        let x = format!("x_{{k+1}} = x - alpha*((2 + {old}*v/4)*x + x^3/9 - y - {old})");
        let y = format!("y_{{k+1}} = y - beta*((1 + {old}/3)*y + v*x/5 - v)");
        let update = format!("update = '''\n{x}\n{y}\nu <- {kept}\n'''");
        theory(&format!("[steps]\nalpha = 0.004\nbeta = 0.001\n[model]\n{update}\n[variables]\n{chain}"))
    };
    let (continuous, finite) = (with("u", "v/3 + 0.1"), with("(u - 1/3 + 0.1)", "(v > 0)"));
    assert_eq!([continuous.model.continuous.len(), finite.model.continuous.len()], [1, 0]);
    assert_near(continuous.point().unwrap(), finite.point().unwrap(), 1e-10);
    assert_near(gamma(&continuous), gamma(&finite), 1e-9);
    assert_near(&continuous.memory().unwrap().concat(), &finite.memory().unwrap().concat(), 1e-9);
}

#[test]
fn a_line_that_reads_a_new_value() {
    // The second line reads x + αu, whose product with u adds α E u² to the mean of v.
    let update = format!("{AUTOREGRESSIVE}; x <- x - alpha*(x - u); v <- v - alpha*(v - u*x)");
    let theory = lines("x = 0\nv = 0\nu = 0", &update);
    assert_near(&theory.first_order().unwrap().moments.bias_x[1..], &[0.01 / (1.0 - 0.6)], 1e-9);
}

#[test]
fn td_with_a_trace() {
    let theory = lines(
        &format!("theta = [3, 2]\nz = [0, 0]\n{THREE_STATES}"),
        &format!("{ERROR}; z <- 0.8*gamma*z + phi; theta <- theta + alpha*delta*z"),
    );
    assert_near(theory.point().unwrap(), &[3.3475348227, 2.49608064762], 1e-9);
    assert_near(gamma(&theory), &[3.46114911763, 1.33208551702, 1.33208551702, 0.878034281787], 1e-9);
    assert_simulated(&theory, 4000);
}

#[test]
fn a_trace_that_ends_with_its_episode() {
    // Every episode visits state 1 for a geometric number N of steps, with the reward 1. TD(1) finds E N.
    let mdp =
        "[mdp]\ndiscount = 1\ntransition = [[0.75, 0.25], [0, 1]]\nreward = [1, 0]\nfeatures = [[1], [0]]
terminal = [2]\nstart = 1\nreset = ['z']";
    let theory =
        lines(&format!("theta = 0\nz = 0\n{mdp}"), &format!("{ERROR}; z <- z + phi; theta += alpha*delta*z"));
    // An episode's drifts add up to 4N − N(N + 1)/2, and episodes are independent.
    let square = |n: f64| 0.25 * 0.75_f64.powf(n - 1.0) * (4.0 * n - n * (n + 1.0) / 2.0).powi(2);
    let variance: f64 = (1..400).map(f64::from).map(square).sum();
    assert_near(&[theory.point().unwrap()[0], gamma(&theory)[0]], &[4.0, variance / 4.0], 1e-9);
}

#[test]
fn emphatic_td() {
    let theory = lines(
        &format!("theta = 0\nz = 0\nF = 0\nold = 0\n{}", off_policy(0.5, 0.6)),
        &format!(
            "{ERROR}; F <- gamma*old*F + 1; z <- rho*(0.4*gamma*z + (0.4 + 0.6*F)*phi); theta += alpha*delta*z; old <- rho"
        ),
    );
    // With Dₘ the emphasis, A = Φᵀ Dₘ (I − γλP)⁻¹ (I − γP) Φ. Every row of P is the same, so P² = P.
    let resolved = |v: [f64; 2]| v.map(|own| own + 0.25 * (0.6 * v[0] + 0.4 * v[1]));
    let weighted = |v: [f64; 2]| (0.2 + 0.6 * 1.1) * v[0] + (0.2 + 0.6 * 0.9) * 0.5 * v[1];
    let (a, b) = (weighted(resolved([1.0 - 0.4, 0.5 - 0.4])), weighted(resolved([0.2, 0.2])));
    assert_near(&[theory.jacobian().unwrap().whole[0], theory.point().unwrap()[0]], &[a, b / a], 1e-10);
    assert_simulated(&theory, 4000);
}

fn gradient_td(mdp: &str) -> Theory {
    let update = format!(
        "{ERROR}\nz <- rho*(0.8*gamma*z + phi)\ntheta += beta*(delta*z - 0.2*gamma*dot(z, w)*phi')\nw += alpha*(delta*z - dot(w, phi)*phi)"
    );
    let steps = "[steps]\nalpha = '1/(k + 10)^0.7'\nbeta = '20/(k + 100)'";
    theory(&format!(
        "{steps}\n[model]\nupdate = '''\n{update}\n'''\n[variables]\ntheta = 0\nw = 0\nz = 0\n{mdp}"
    ))
}

#[test]
fn an_off_policy_trace_may_have_a_mean_and_no_variance() {
    let tame = gradient_td(&off_policy(0.9, 0.6));
    assert!(tame.limit().slow.is_ok() && tame.model.mean.as_ref().unwrap().bursts.is_none());
    // E (γλρ)² = 0.72² · 2.
    let wild = gradient_td(&off_policy(0.9, 1.0));
    let resolved = |v: [f64; 2]| v.map(|own| own + 0.72 / 0.28 * v[0]);
    let [a, b] = [[0.1, -0.4], [1.0, 1.0]].map(resolved).map(|v| v[0] + 0.5 * v[1]);
    assert_near(&wild.point().unwrap()[1..], &[b / a], 1e-9);
    assert_withheld(&wild.noise_covariance(), "moments of order 2");
    assert_withheld(&wild.limit().slow, "continuous state z");
    assert!(wild.model.mean.as_ref().unwrap().bursts.is_some());
}

#[test]
fn random_coefficients_must_contract_in_size() {
    let with =
        |factor: &str| scalar(&format!("w ~ normal(0, 1); u <- ({factor})*u + 1; x <- x - alpha*(x - u)"));
    assert_withheld(&with("3*w").model.mean, "moments of order 1");
    assert_withheld(&with("1").model.mean, "moments of order 1");
    let bursting = with("0.9 + 0.6*w");
    assert_near(bursting.point().unwrap(), &[10.0], 1e-9);
    assert_withheld(&bursting.noise_covariance(), "moments of order 2");
    // E u² = 3/(1 − E a²), and the correlation at lag t is 2⁻ᵗ.
    assert_near(gamma(&with("0.5 + 0.5*w")), &[3.0 * (6.0 - 4.0)], 1e-10);
}

#[test]
fn heavy_tails_reach_the_drift_through_the_state() {
    let with = |law: &str| scalar(&format!("w ~ {law}; x <- x - alpha*(x - u); u <- u/2 + w"));
    assert_withheld(&with("student(1)").model.mean, "no moments of order 1");
    assert_near(with("pareto(1.5)").point().unwrap(), &[6.0], 1e-10);
    assert_withheld(&with("pareto(1.5)").noise_covariance(), "no moments of order 2");
    assert_near(gamma(&with("student(3)")), &[12.0], 1e-9);
}

#[test]
fn other_state_has_no_averaged_drift() {
    for (update, drift, words) in [
        ("u/2 + w", "tanh(u)", "the drift is no polynomial"),
        ("tanh(u) + w", "u", "update is no polynomial"),
        ("u^2/9 + w/9", "u", "not affine"),
        ("u/2 + w + x", "u", "reads the iterates"),
        ("u/2 + alpha*w", "u", "reads a step size"),
        ("u/2 + w/(k + 1)", "u", "reads k"),
    ] {
        let theory = scalar(&format!("w ~ normal(0, 1); x <- x - alpha*(x - {drift}); u <- {update}"));
        assert_withheld(&theory.model.mean, words);
        assert_withheld(&theory.noise_covariance(), "line 3");
    }
    let steered = scalar("b ~ bernoulli(sigmoid(x)); u <- u/2 + b; x <- x - alpha*(x - u)");
    assert_withheld(&steered.model.mean, "probabilities depend on the iterates");
}
