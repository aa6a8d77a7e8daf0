//! Clips lines and areas to the axes. Plotters would move outside points onto the edge, which bends lines.
//!
//! Points are given as [`AxisScale::coordinate`]s.

use super::{AxisScale, Point};

/// One side of the rectangle within the axes.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// The coordinate that it limits: 0 for x, 1 for y.
    axis: usize,
    bound: f64,
    /// 1 if the inside lies above `bound`, and else −1.
    inward: f64,
    slack: f64,
}

/// The four sides.
pub(super) fn sides(scales: &[AxisScale; 2]) -> [Side; 4] {
    [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, end)| {
        let scale = scales[axis];
        Side { axis, bound: scale.bounds()[end], inward: [1.0, -1.0][end], slack: scale.slack() }
    })
}

fn is_within(point: Point, side: &Side) -> bool {
    (point[side.axis] - side.bound) * side.inward >= -side.slack
}

/// Whether a point lies within the axes. One with a NaN does not.
pub(super) fn is_inside(point: Point, sides: &[Side; 4]) -> bool {
    sides.iter().all(|side| is_within(point, side))
}

/// Where a segment crosses a side. It is measured from the nearer end, since the other may be huge.
fn crossing(a: Point, b: Point, &Side { axis, bound, .. }: &Side) -> Point {
    let (near, far) = if (a[axis] - bound).abs() <= (b[axis] - bound).abs() { (a, b) } else { (b, a) };
    let share = ((bound - near[axis]) / (far[axis] - near[axis])).clamp(0.0, 1.0);
    let mut point = [bound; 2];
    point[1 - axis] = near[1 - axis] + share * (far[1 - axis] - near[1 - axis]);
    point
}

fn segment(mut a: Point, mut b: Point, sides: &[Side; 4]) -> Option<[Point; 2]> {
    if a.into_iter().chain(b).any(f64::is_nan) {
        return None;
    }
    for side in sides {
        match (is_within(a, side), is_within(b, side)) {
            (true, true) => {}
            (true, false) => b = crossing(a, b, side),
            (false, true) => a = crossing(a, b, side),
            (false, false) => return None,
        }
    }
    Some([a, b])
}

/// The pieces of a line that lie within the axes. A NaN breaks the line; a point left alone by
/// that becomes a piece of its own.
pub(super) fn line(points: &[Point], sides: &[Side; 4]) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut joined = false;
    for (index, &point) in points.iter().enumerate() {
        let next = points.get(index + 1).and_then(|&next| segment(point, next, sides));
        match (next, pieces.last_mut()) {
            (Some([_, end]), Some(piece)) if joined => piece.push(end),
            (Some(ends), _) => pieces.push(ends.to_vec()),
            (None, _) if !joined && is_inside(point, sides) => pieces.push(vec![point]),
            (None, _) => {}
        }
        joined = next.is_some() && is_inside(points[index + 1], sides);
    }
    pieces
}

/// The part of a polygon that lies within the axes (Sutherland and Hodgman). Empty if a corner is NaN.
pub(super) fn polygon(mut corners: Vec<Point>, sides: &[Side; 4]) -> Vec<Point> {
    if corners.iter().flatten().any(|value| value.is_nan()) {
        return Vec::new();
    }
    for side in sides {
        let mut kept = Vec::with_capacity(corners.len());
        for (index, &corner) in corners.iter().enumerate() {
            let next = corners[(index + 1) % corners.len()];
            if is_within(corner, side) {
                kept.push(corner);
            }
            if is_within(corner, side) != is_within(next, side) {
                kept.push(crossing(corner, next, side));
            }
        }
        corners = kept;
    }
    corners
}
