//! The chart of size over time. Its labels are HTML, so that they do not stretch with the SVG.

use jiff::civil::Date;
use maud::{Markup, html};

use super::parts::percent;
use super::ticks::{self, days_between};
use crate::base::text::kilobytes;
use crate::project::growth::{Sample, SizeChange};

/// The drawing's width and height, in its own units.
const SIDE: f64 = 1000.0;
/// The width of a step's numbered pin, by the CSS class of the page width at which it is shown.
const PIN_WIDTHS: [(&str, f64); 2] = [("narrow", 100.0), ("wide", 45.0)];
/// A budget more than this many times the peak is not drawn, as it would flatten the line.
const HEADROOM: usize = 4;

/// The steps are numbered in the order given.
pub fn render(samples: &[Sample], steps: &[&SizeChange], budget: usize, today: Date) -> Markup {
    let dates = ascending_dates(samples);
    let (Some(&first), Some(&last)) = (dates.first(), dates.last()) else { return html! {} };
    let last = last.max(today);
    let day_width = SIDE / (days_between(first, last) + 1) as f64;
    let x_of = |date: Date| day_width * days_between(first, date) as f64;
    // The commits of one day share its width.
    let xs: Vec<f64> = (dates.chunk_by(|a, b| a == b))
        .flat_map(|day| {
            (0..day.len()).map(move |at| x_of(day[at]) + day_width * at as f64 / day.len() as f64)
        })
        .collect();

    let peak = samples.iter().map(Sample::bytes).max().unwrap_or(0);
    let levels = ticks::sizes(if budget <= peak * HEADROOM { peak.max(budget) } else { peak });
    let top = levels[levels.len() - 1];
    let y = |bytes: usize| SIDE - SIDE * bytes as f64 / top as f64;
    let line: String =
        samples.iter().zip(&xs).map(|(it, x)| format!("H{x:.1}V{:.1}", y(it.bytes()))).collect();

    let mut numbered: Vec<(usize, &SizeChange)> = (1..).zip(steps.iter().copied()).collect();
    numbered.sort_by_key(|(_, step)| step.sample);
    let mut pins = Vec::new();
    for (page, width) in PIN_WIDTHS {
        let positions = spread(numbered.iter().map(|(_, step)| xs[step.sample]).collect(), width);
        pins.extend(numbered.iter().zip(positions).map(|(step, position)| (page, step, position)));
    }
    let ticks = ticks::dates(first, last);
    html! {
        div.chart role="img" aria-label="Chart of the size at launch over time" {
            svg viewBox={ "0 0 " (SIDE) " " (SIDE) } preserveAspectRatio="none" {
                @for level in &levels { line.axis x1="0" x2=(SIDE) y1=(y(*level)) y2=(y(*level)) {} }
                @for tick in &ticks { line.axis x1=(x_of(tick.date)) x2=(x_of(tick.date)) y1="0" y2=(SIDE * 1.02) {} }
                path.size d={ "M0 " (SIDE) (line) "H" (SIDE) "V" (SIDE) } {}
                @if budget <= top { line.budget x1="0" x2=(SIDE) y1=(y(budget)) y2=(y(budget)) {} }
                @for (page, (_, step), position) in &pins {
                    @let (x, end) = (xs[step.sample], y(step.before.max(step.after)));
                    polyline.lead.(page) points=(format!("{position:.1},-70 {x:.1},0 {x:.1},{end:.1}")) {}
                }
            }
            @for level in &levels { span.level style={ "top:" (percent(y(*level), SIDE)) } { (kilobytes(*level)) } }
            @for tick in &ticks { span.date.wide[tick.is_minor] style={ "left:" (percent(x_of(tick.date), SIDE)) } { (tick.label) } }
            @for (page, (number, step), position) in &pins { span.pin.(page).cut[!step.is_rise()] style={ "left:" (percent(*position, SIDE)) } { (number) } }
        }
    }
}

/// The samples' dates, each raised to at least the one before, since commit dates can go backwards.
fn ascending_dates(samples: &[Sample]) -> Vec<Date> {
    let mut dates: Vec<Date> = samples.iter().map(|sample| sample.date).collect();
    (1..dates.len()).for_each(|at| dates[at] = dates[at].max(dates[at - 1]));
    dates
}

/// Moves ascending x positions apart until no pin covers another.
fn spread(mut positions: Vec<f64>, width: f64) -> Vec<f64> {
    (1..positions.len())
        .for_each(|at| positions[at] = positions[at].max(positions[at - 1] + width));
    let mut limit = SIDE;
    for position in positions.iter_mut().rev() {
        *position = position.min(limit);
        limit = *position - width;
    }
    positions
}

#[cfg(test)]
mod tests {
    use super::spread;

    #[test]
    fn pins_part_and_stay_inside() {
        assert_eq!(
            spread(vec![0.0, 0.0, 500.0, 990.0, 995.0], 100.0),
            [0.0, 100.0, 500.0, 900.0, 1000.0]
        );
    }
}
