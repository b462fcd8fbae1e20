//! The points that the findings come to, and the grade on its scale.

use maud::{Markup, html};

use crate::base::finding::{Report, Severity};
use crate::base::text::count;
use crate::compact::revision::{ERROR_POINTS, GRADES, WORST_GRADE, grade, points};

pub fn render(report: &Report) -> Markup {
    let (mut bands, mut least) = (Vec::new(), 0);
    for (letter, most) in GRADES {
        let range = if least == most { most.to_string() } else { format!("{least}–{most}") };
        bands.push((letter, range));
        least = most + 1;
    }
    bands.push((WORST_GRADE, format!("{least}+")));
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|it| report.count(it));
    html! {
        p {
            (count(errors, "error")) " and " (count(warnings, "warning")) " come to " (count(points(report), "point")) ". "
            span.muted { "An error is " (ERROR_POINTS) " points, a warning 1, and advice none." }
        }
        ol.scale aria-label="Grades by points" { @for (letter, range) in bands {
            li aria-current=[(letter == grade(report)).then_some("true")] { b { (letter) } " " (range) }
        } }
    }
}
