//! Cuts lines and areas to the unit square, in which all geometry is laid out.

use super::Point;

/// The four sides: which coordinate, its value there, and the direction of the inside.
const SIDES: [(usize, f64, f64); 4] = [(0, 0.0, 1.0), (0, 1.0, -1.0), (1, 0.0, 1.0), (1, 1.0, -1.0)];
/// Rounding may put a point that lies on a side this far outside it.
const SLACK: f64 = 1e-9;

fn is_within(point: Point, (axis, bound, inward): (usize, f64, f64)) -> bool {
    (point[axis] - bound) * inward >= -SLACK
}

/// Whether a point lies in the square. One with a NaN does not.
pub(super) fn is_inside(point: Point) -> bool {
    SIDES.into_iter().all(|side| is_within(point, side))
}

/// Where a segment crosses a side. It is measured from the nearer end, since the other may be huge.
fn crossing(a: Point, b: Point, (axis, bound, _): (usize, f64, f64)) -> Point {
    let (near, far) = if (a[axis] - bound).abs() <= (b[axis] - bound).abs() { (a, b) } else { (b, a) };
    let share = ((bound - near[axis]) / (far[axis] - near[axis])).clamp(0.0, 1.0);
    let mut point = [bound; 2];
    point[1 - axis] = near[1 - axis] + share * (far[1 - axis] - near[1 - axis]);
    point
}

fn segment(mut a: Point, mut b: Point) -> Option<[Point; 2]> {
    if a.into_iter().chain(b).any(f64::is_nan) {
        return None;
    }
    for side in SIDES {
        match (is_within(a, side), is_within(b, side)) {
            (true, true) => {}
            (true, false) => b = crossing(a, b, side),
            (false, true) => a = crossing(a, b, side),
            (false, false) => return None,
        }
    }
    Some([a, b])
}

/// The pieces of a line that lie in the square. A NaN breaks the line; a point left alone by
/// that becomes a piece of its own.
pub(super) fn line(points: &[Point]) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut joined = false;
    for (index, &point) in points.iter().enumerate() {
        let next = points.get(index + 1).and_then(|&next| segment(point, next));
        match (next, pieces.last_mut()) {
            (Some([_, end]), Some(piece)) if joined => piece.push(end),
            (Some(ends), _) => pieces.push(ends.to_vec()),
            (None, _) if !joined && is_inside(point) => pieces.push(vec![point]),
            (None, _) => {}
        }
        joined = next.is_some() && is_inside(points[index + 1]);
    }
    pieces
}

/// The part of a polygon that lies in the square (Sutherland and Hodgman). Empty if a corner is NaN.
pub(super) fn polygon(mut corners: Vec<Point>) -> Vec<Point> {
    if corners.iter().flatten().any(|value| value.is_nan()) {
        return Vec::new();
    }
    for side in SIDES {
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
