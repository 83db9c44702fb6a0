//! A line plot, as a figure with inline SVG.

use std::error::Error;

use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;

const COLOURS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];
const SIZE: (u32, u32) = (480, 220);
/// A longer line is thinned to about this many points, so that a day's run makes a small page.
const MAX_POINTS: usize = 600;
/// A line of so few points has each of them marked.
const FEW: usize = 40;

pub(super) struct Plot {
    pub title: &'static str,
    /// What runs from left to right.
    pub across: &'static str,
    /// Each in rising order across.
    pub lines: Vec<(&'static str, Vec<(f64, f64)>)>,
    pub threshold: Option<f64>,
    /// Stretches across that are greyed.
    pub shaded: Vec<(f64, f64)>,
}

/// Keeps the lowest and the highest point of each stretch, since those are what a reader looks for.
fn thinned(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let extremes = points.chunks(points.len().div_ceil(MAX_POINTS / 2).max(1)).flat_map(|part| {
        let height = |a: &&(f64, f64), b: &&(f64, f64)| a.1.total_cmp(&b.1);
        part.iter().min_by(height).into_iter().chain(part.iter().max_by(height))
    });
    let mut kept: Vec<_> = extremes.copied().collect();
    kept.sort_by(|a, b| a.0.total_cmp(&b.0));
    kept.dedup();
    kept
}

impl Plot {
    /// Nothing, if no line has a point.
    pub fn figure(mut self) -> Markup {
        self.lines.retain(|(_, points)| !points.is_empty());
        let css = |RGBColor(r, g, b): RGBColor| format!("border-color: rgb({r} {g} {b})");
        html! {
            @if !self.lines.is_empty() {
                figure {
                    figcaption {
                        b { (self.title) }
                        @for ((name, _), colour) in self.lines.iter().zip(COLOURS) {
                            @if !name.is_empty() { span { i style=(css(colour)) {} (name) } }
                        }
                        @if self.threshold.is_some() { span { i.bound {} "threshold" } }
                    }
                    (PreEscaped(self.svg().expect("a string takes any drawing")))
                }
            }
        }
    }

    fn svg(&self) -> Result<String, Box<dyn Error>> {
        let points = || self.lines.iter().flat_map(|(_, points)| points);
        let right = points().map(|it| it.0).fold(1.0, f64::max) * 1.02;
        let top = points().map(|it| it.1).chain(self.threshold).fold(1.0, f64::max) * 1.1;
        let short = |value: &f64| ((value * 100.0).round() / 100.0).to_string();

        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .x_label_area_size(36)
            .y_label_area_size(42)
            .build_cartesian_2d(0.0..right, 0.0..top)?;
        let shade =
            |&(from, to)| Rectangle::new([(from, 0.0), (to, top)], BLACK.mix(0.06).filled());
        chart.draw_series(self.shaded.iter().map(shade))?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .axis_style(BLACK.mix(0.4))
            .label_style(("sans-serif", 15))
            .x_labels(8)
            .y_labels(6)
            .x_label_formatter(&short)
            .y_label_formatter(&short)
            .x_desc(self.across)
            .draw()?;
        if let Some(bound) = self.threshold {
            let ends = [(0.0, bound), (right, bound)];
            chart.draw_series(DashedLineSeries::new(ends, 5, 4, BLACK.mix(0.7).into()))?;
        }
        for ((_, points), colour) in self.lines.iter().zip(COLOURS) {
            let dot = if points.len() <= FEW { 2 } else { 0 };
            let style = colour.filled().stroke_width(2);
            chart.draw_series(LineSeries::new(thinned(points), style).point_size(dot))?;
        }
        area.present()?;
        drop((chart, area));
        Ok(svg)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_a_day_keeps_its_one_spike_and_its_one_dip() {
        let mut day: Vec<_> = (0..86_400).map(|second| (f64::from(second), 5.0)).collect();
        (day[1234].1, day[1235].1) = (90.0, 0.0);

        let kept = thinned(&day);

        assert!(kept.len() <= MAX_POINTS && kept.contains(&day[1234]) && kept.contains(&day[1235]));
    }
}
