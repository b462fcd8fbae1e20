//! Lays out the graph. A force simulation arranges each group, and rows then keep its labels apart.
//!
//! Nothing here is random, so the same graph always gives the same picture.

use fjadra::{Link, ManyBody, Node, PositionX, PositionY, SimulationBuilder};

const ROW: f64 = 32.0;
const GAP: f64 = 12.0;
const PADDING: f64 = 14.0;
const TITLE: f64 = 22.0;
/// Labels are much wider than high, so the simulation's x axis is stretched by this factor.
const STRETCH: f64 = 3.0;
/// The least width that frames are packed into, which fits a laptop's screen.
const MIN_WIDTH: f64 = 1040.0;
/// The limit on ticks times nodes for one group, so that a large group does not take minutes.
const MAX_WORK: usize = 60_000;

pub struct LayoutItem {
    pub group: usize,
    pub width: f64,
}

#[derive(Clone, Copy, Default)]
pub struct GroupFrame {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

pub struct GraphLayout {
    /// Of each item.
    pub centres: Vec<(f64, f64)>,
    /// Of each group.
    pub frames: Vec<GroupFrame>,
    pub width: f64,
    pub height: f64,
}

/// `titles` holds the width of each group's title, and `links` pairs of indexes into `items`.
pub fn arrange(items: &[LayoutItem], links: &[(usize, usize)], titles: &[f64]) -> GraphLayout {
    let (mut groups, mut rank) = (vec![(Vec::new(), Vec::new()); titles.len()], Vec::new());
    for item in items {
        rank.push(groups[item.group].0.len());
        groups[item.group].0.push(item.width);
    }
    for &(a, b) in links.iter().filter(|(a, b)| items[*a].group == items[*b].group) {
        groups[items[a].group].1.push((rank[a], rank[b]));
    }
    let (mut local, mut frames) = (Vec::new(), Vec::new());
    for ((widths, links), title) in groups.into_iter().zip(titles) {
        let mut centres = snap_to_rows(&simulate(widths.len(), links), &widths);
        frames.push(enclose(&mut centres, &widths, *title));
        local.push(centres);
    }
    let (width, height) = pack(&mut frames);
    let centre = |(item, rank): (&LayoutItem, usize)| {
        let (frame, (x, y)) = (frames[item.group], local[item.group][rank]);
        ((frame.x + x).round(), (frame.y + y).round())
    };
    GraphLayout { centres: items.iter().zip(rank).map(centre).collect(), frames, width, height }
}

fn simulate(nodes: usize, links: Vec<(usize, usize)>) -> Vec<[f64; 2]> {
    let mut simulation = SimulationBuilder::new()
        .build((0..nodes).map(|_| Node::default()))
        .add_force("link", Link::new(links).distance(22.0))
        .add_force("charge", ManyBody::new().strength(-45.0))
        .add_force("x", PositionX::new().strength(0.2))
        .add_force("y", PositionY::new().strength(0.2));
    simulation.tick((MAX_WORK / nodes.max(1)).clamp(10, 300));
    simulation.positions().map(|[x, y]| [x * STRETCH, y]).collect()
}

/// From the middle outwards, snaps each node to the nearest free position in a row.
fn snap_to_rows(targets: &[[f64; 2]], widths: &[f64]) -> Vec<(f64, f64)> {
    let distance = |x: f64, y: f64| (x / STRETCH).hypot(y);
    let mut order: Vec<usize> = (0..targets.len()).collect();
    order.sort_by(|&a, &b| {
        distance(targets[a][0], targets[a][1]).total_cmp(&distance(targets[b][0], targets[b][1]))
    });
    let mut rows: std::collections::HashMap<i32, Vec<(f64, f64)>> = Default::default();
    let mut centres = vec![(0.0, 0.0); targets.len()];
    for at in order {
        let ([x, y], half) = (targets[at], (widths[at] + GAP) / 2.0);
        let (own_row, mut best) = ((y / ROW).round() as i32, (f64::INFINITY, 0.0, 0));
        for row in (0..).flat_map(|step| [own_row + step, own_row - step - 1]) {
            if f64::from((row - own_row).abs() - 1) * ROW > best.0 {
                break;
            }
            let free = nearest_free(rows.get(&row).map_or(&[], Vec::as_slice), x, half);
            let cost = distance(free - x, f64::from(row) * ROW - y);
            if cost < best.0 {
                best = (cost, free, row);
            }
        }
        let (_, x, row) = best;
        let taken = rows.entry(row).or_default();
        taken.insert(taken.partition_point(|(start, _)| *start < x), (x - half, x + half));
        centres[at] = (x, f64::from(row) * ROW);
    }
    centres
}

/// The centre nearest to `target` that leaves `half` clear on each side. `taken` is in order.
fn nearest_free(taken: &[(f64, f64)], target: f64, half: f64) -> f64 {
    let starts = [f64::NEG_INFINITY].into_iter().chain(taken.iter().map(|span| span.1));
    let ends = taken.iter().map(|span| span.0).chain([f64::INFINITY]);
    let gaps = starts.zip(ends).filter(|(start, end)| start + half <= end - half);
    let places = gaps.map(|(start, end)| target.clamp(start + half, end - half));
    places.min_by(|a, b| (a - target).abs().total_cmp(&(b - target).abs())).unwrap_or(target)
}

/// Moves the centres into a frame at the origin, below its title.
fn enclose(centres: &mut [(f64, f64)], widths: &[f64], title: f64) -> GroupFrame {
    let bounds = |values: &mut dyn Iterator<Item = (f64, f64)>| {
        values.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    };
    let (left, right) = bounds(
        &mut centres.iter().zip(widths).map(|((x, _), width)| (x - width / 2.0, x + width / 2.0)),
    );
    let (top, bottom) = bounds(&mut centres.iter().map(|(_, y)| (y - ROW / 2.0, y + ROW / 2.0)));
    let width = (right - left).max(title) + 2.0 * PADDING;
    for (x, y) in centres {
        (*x, *y) = (*x - (left + right - width) / 2.0, *y - top + TITLE);
    }
    GroupFrame {
        width: width.ceil(),
        height: bottom - top + TITLE + GAP / 2.0,
        ..GroupFrame::default()
    }
}

/// Skyline packing: puts each frame, in order, as high up as it fits. Returns the canvas's size.
fn pack(frames: &mut [GroupFrame]) -> (f64, f64) {
    let area: f64 = frames.iter().map(|frame| (frame.width + GAP) * (frame.height + GAP)).sum();
    let widest = frames.iter().map(|frame| frame.width + 2.0 * GAP).fold(MIN_WIDTH, f64::max);
    let columns = (widest.max(area.sqrt() * 0.9) / GAP).ceil() as usize;
    let mut skyline = vec![GAP; columns];
    for frame in frames.iter_mut() {
        let span = (frame.width / GAP).ceil() as usize + 1;
        let tops = skyline.windows(span).map(|under| under.iter().copied().fold(0.0, f64::max));
        let (column, top) = tops.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        (frame.x, frame.y) = ((column + 1) as f64 * GAP, top);
        skyline[column..column + span].fill(top + frame.height + GAP);
    }
    let right = frames.iter().map(|frame| frame.x + frame.width).fold(0.0, f64::max);
    (right + GAP, skyline.into_iter().fold(0.0, f64::max))
}
