//! Cuts a convex polygon by a plane.

use arrayvec::ArrayVec;

/// Keeps the part in which `height` is not negative.
/// `crossing` takes the ends of an edge, each with its height, and gives the point between them where that is 0.
#[inline]
pub fn cut<T: Copy, const N: usize>(
    polygon: &mut ArrayVec<T, N>,
    height: impl Fn(&T) -> f64,
    crossing: impl Fn((T, f64), (T, f64)) -> T,
) {
    // Most planes miss most polygons, which then need no copying.
    match polygon.iter().filter(|corner| height(corner) >= 0.0).count() {
        0 => return polygon.clear(),
        inside if inside == polygon.len() => return,
        _ => {}
    }
    let whole = polygon.take();
    for (index, from) in whole.iter().enumerate() {
        let to = whole.get(index + 1).unwrap_or(&whole[0]);
        let (here, there) = (height(from), height(to));
        // Only rounding could give a polygon more corners than its planes allow for.
        if here >= 0.0 {
            _ = polygon.try_push(*from);
        }
        if (here >= 0.0) != (there >= 0.0) {
            _ = polygon.try_push(crossing((*from, here), (*to, there)));
        }
    }
}
