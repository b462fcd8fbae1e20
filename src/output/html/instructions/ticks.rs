//! Round values at which to label the chart's axes.

use jiff::civil::Date;
use jiff::{Span, ToSpan};

/// As many dates as fit beside each other at full width. Half as many fit on a phone.
const MAX_DATES: i64 = 6;
const MAX_SIZE_STEPS: usize = 4;

pub struct Tick {
    pub date: Date,
    pub label: String,
    /// Hidden on a narrow page.
    pub is_minor: bool,
}

pub fn days_between(first: Date, last: Date) -> i64 {
    last.duration_since(first).as_hours() / 24
}

/// Days, or the first days of months or years, from `first` to `last`.
pub fn dates(first: Date, last: Date) -> Vec<Tick> {
    let days = days_between(first, last) + 1;
    let ticks = |start: Date, step: Span, step_days: i64, format: &str| {
        let dates = start.series(step).skip_while(|date| *date < first);
        let is_crowded = days > step_days * MAX_DATES / 2;
        let tick = |(index, date): (usize, Date)| Tick {
            date,
            label: date.strftime(format).to_string(),
            is_minor: is_crowded && index % 2 == 1,
        };
        dates.take_while(|date| *date <= last).enumerate().map(tick).collect()
    };
    if let Some(step) = [1, 2, 4, 7, 14].into_iter().find(|step| days <= step * MAX_DATES) {
        return ticks(first, step.days(), step, "%F");
    }
    if let Some(step) = [1, 2, 3, 6].into_iter().find(|step| days <= step * 30 * MAX_DATES) {
        return ticks(first.first_of_year(), step.months(), step * 30, "%Y-%m");
    }
    let step = (days - 1) / (365 * MAX_DATES) + 1;
    ticks(first.first_of_year(), step.years(), step * 365, "%Y")
}

/// Bytes from zero to `most` or just past it, in steps of 1, 2 or 5 KB times a power of ten.
pub fn sizes(most: usize) -> Vec<usize> {
    let mut step = 1024;
    for (times, over) in [(2, 1), (5, 2), (2, 1)].into_iter().cycle() {
        if most <= step * MAX_SIZE_STEPS {
            break;
        }
        step = step * times / over;
    }
    (0..=most.div_ceil(step).max(1)).map(|index| index * step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(first: &str, last: &str) -> Vec<String> {
        dates(first.parse().unwrap(), last.parse().unwrap())
            .into_iter()
            .map(|it| it.label)
            .collect()
    }

    #[test]
    fn dates_are_as_fine_as_the_span_allows() {
        assert_eq!(labels("2026-06-15", "2026-06-15"), ["2026-06-15"]);
        assert_eq!(labels("2026-05-20", "2026-06-15").len(), 4);
        assert_eq!(labels("2025-11-20", "2026-06-15"), ["2026-01", "2026-03", "2026-05"]);
        assert_eq!(labels("2022-02-01", "2026-06-15"), ["2023", "2024", "2025", "2026"]);
    }

    #[test]
    fn sizes_are_round_and_cover_the_most() {
        assert_eq!(sizes(0), [0, 1024]);
        assert_eq!(sizes(88 * 1024), [0, 50 * 1024, 100 * 1024]);
        assert_eq!(sizes(40 * 1024), [0, 10, 20, 30, 40].map(|kb| kb * 1024));
    }
}
