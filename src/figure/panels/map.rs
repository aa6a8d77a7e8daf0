//! `map`: the mean squared error over two swept numbers, under the contours of its prediction.

use super::axes::apply_keys;
use super::draft::Draft;
use super::kind::{Group, Kind};
use super::labels::{FIRST_ORDER, FORECAST};
use super::quantity::parts;
use super::sweep::{note_gaps, point_reading, swept, swept_axis};
use super::{mse, needs};
use crate::figure::fit::colour_scale;
use crate::figure::{Axis, Figure, Heat, Point, Role, Scale, Series, Shape, Ticks, label};
use crate::linalg::sort;
use crate::report::{Finding, Withheld};
use crate::scenario::Panel;
use crate::study::{self, Needs, Study};

pub const KIND: Kind = Kind {
    name: "map",
    group: Group::Sweep,
    caption: "Map",
    shows: "the error over two swept numbers",
    needs: |scenario, panel| Needs { predicted_sweep: true, ..needs::sweep(scenario, panel, mse::moment) },
    draw,
};

/// Where values over a grid cross `level`, by marching squares: short lines with a NaN between them.
/// `corner` gives a grid point's position, in the even units of the axes, and its value.
fn contour(
    [columns, rows]: [usize; 2],
    corner: &dyn Fn(usize, usize) -> (Point, f64),
    level: f64,
) -> Vec<Point> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    for (column, row) in (1..columns).flat_map(|column| (1..rows).map(move |row| (column, row))) {
        let around = [(column - 1, row - 1), (column, row - 1), (column, row), (column - 1, row)];
        // Each side is read in the same direction from both of its squares, so that their ends are equal.
        let crossing = |[from, to]: [usize; 2]| {
            let ((a, low), (b, high)) =
                (corner(around[from].0, around[from].1), corner(around[to].0, around[to].1));
            let share = (level - low) / (high - low);
            ((low < level) != (high < level) && share.is_finite())
                .then(|| [0, 1].map(|side| a[side] + share * (b[side] - a[side])))
        };
        let crossings: Vec<Point> =
            [[0, 1], [1, 2], [3, 2], [0, 3]].into_iter().filter_map(crossing).collect();
        for ends in crossings.chunks_exact(2) {
            let mut piece = ends.to_vec();
            for _ in 0..2 {
                piece.reverse();
                let end = piece.last();
                if let Some(index) =
                    pieces.iter().position(|other| other.first() == end || other.last() == end)
                {
                    let mut other = pieces.swap_remove(index);
                    if other.first() != end {
                        other.reverse();
                    }
                    piece.extend(&other[1..]);
                }
            }
            pieces.push(piece);
        }
    }
    pieces.join(&[f64::NAN; 2])
}

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    let case = &study.cases[0];
    let ([across, up], Some(sweep), Some(&part)) = (swept(study)?, &case.sweep, parts(study, panel)?.last())
    else {
        return Err(Withheld::bad_input("A map needs two numbers under [sweep], such as alpha and beta."));
    };
    let name = mse::name(study, part).0;
    let [x, y] = [across, up].map(|swept| Axis { reach: Vec::new(), ..swept_axis(swept) });
    let mut figure = Draft::new(Figure { plane: true, ..Figure::new("Mean squared error", x, y) });
    apply_keys(&mut figure, panel);

    // A list may give its values in any order.
    let [columns, rows] = [across, up].map(|swept| {
        let mut values = swept.values.clone();
        sort(&mut values);
        values.dedup();
        values
    });
    let point = |column: usize, row: usize| -> &study::Point {
        let place = |values: &[f64], value: f64| values.iter().position(|&other| other == value).unwrap_or(0);
        &sweep.points[place(&across.values, columns[column]) * up.values.len() + place(&up.values, rows[row])]
    };
    let grid = (0..rows.len()).flat_map(|row| (0..columns.len()).map(move |column| point(column, row)));
    let cells = grid.map(|point| point_reading(point, point.estimate(mse::moment(part)))).collect();
    let heat = Heat { columns: columns.clone(), rows: rows.clone(), cells, scale: Scale::Log };

    let scales = [figure.x.scale, figure.y.scale];
    // A point's predicted MSE, and whether it is the forecast's, for want of a first-order one.
    let prediction = |point: &study::Point| {
        let theory = point.theory().filter(|theory| theory.model.schedule.is_constant())?;
        let first_order = mse::first_order(part, theory).ok().map(|value| (value, false));
        first_order.or_else(|| Some((point.forecast().ok()?.mse(part), true)))
    };
    let corner = |column: usize, row: usize| {
        let point = point(column, row);
        let predicted = prediction(point).map_or(f64::NAN, |(value, _)| value);
        ([scales[0].forward(columns[column]), scales[1].forward(rows[row])], libm::log10(predicted))
    };
    let (mut lines, mut levels) = (Vec::new(), Vec::new());
    for (level, _) in Ticks::new(&colour_scale(&heat), 5).major {
        let line = contour([columns.len(), rows.len()], &corner, libm::log10(level));
        levels.extend((!line.is_empty()).then(|| label::numeral(level, 6)));
        lines.extend(
            line.into_iter()
                .chain([[f64::NAN; 2]])
                .map(|at| [0, 1].map(|side| scales[side].backward(at[side]))),
        );
    }
    figure.add(Series::new(Role::Estimate, &name, Shape::Heat(heat)));
    if !levels.is_empty() {
        let has_forecast = sweep.points.iter().filter_map(prediction).any(|(_, is_forecast)| is_forecast);
        let (role, label) =
            if has_forecast { (Role::Forecast, FORECAST) } else { (Role::Asymptotic, FIRST_ORDER) };
        figure.add(Series {
            remark: format!("contours at {}", levels.join(", ")),
            ..Series::new(role, label, Shape::Line(lines)).unfitted()
        });
    }
    note_gaps(&mut figure, case, sweep);
    if let Some(reason) = mse::missing(study, part, &case.theory.model) {
        figure.note_case(case, &reason.sentence);
    }
    if study.cases.len() > 1 {
        figure.note(&format!("Shows the first case, {}.", case.label));
    }
    Ok(figure)
}
