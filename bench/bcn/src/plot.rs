//! PSNR against speed: BC7 in a large panel, and BC1 and BC3 beside it.

use std::ops::Range;

use bench_bcn::OURS;

use crate::score::Score;

const SIZE: (f64, f64) = (960.0, 500.0);

/// Each panel's horizontal and vertical extent.
const FRAMES: [(Range<f64>, Range<f64>); 3] =
    [(56.0..560.0, 34.0..452.0), (622.0..946.0, 34.0..212.0), (622.0..946.0, 274.0..452.0)];

/// Told apart with any kind of colour vision.
const COLOURS: [(&str, &str); 5] = [
    (OURS, "#d55e00"),
    ("bc7e", "#0072b2"),
    ("bc7f", "#00795a"),
    ("dds", "#7b5aa6"),
    ("Intel ISPC", "#555555"),
];

pub fn draw(panels: &[(String, Vec<Score<'_>>)]) -> String {
    let (width, height) = SIZE;
    let mut svg = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif" font-size="12">"#
        ),
        "<title>PSNR against speed for bcn-encode and its peers</title>".to_owned(),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
    ];
    for ((title, scores), frame) in panels.iter().zip(FRAMES) {
        let panel = Panel::new(frame, scores);
        svg.push(text(panel.across.start, panel.down.start - 10.0, "font-weight=\"bold\"", title));
        panel.draw_grid(&mut svg);
        for (encoder, colour) in COLOURS {
            let series: Vec<_> = scores.iter().filter(|s| s.contender.encoder == encoder).collect();
            panel.draw_series(&series, colour, &mut svg);
        }
    }
    let caption = "Megapixels a second on one core (log scale). Up and to the right is better.";
    svg.push(text(width / 2.0, height - 10.0, r#"text-anchor="middle""#, caption));
    let upright = r#"text-anchor="middle" transform="rotate(-90)""#;
    svg.push(text(-height / 2.0, 18.0, upright, "Mean PSNR (dB)"));
    svg.join("\n") + "\n</svg>\n"
}

struct Panel {
    across: Range<f64>,
    down: Range<f64>,
    /// Powers of ten.
    speeds: Range<f64>,
    decibels: Range<f64>,
}

impl Panel {
    fn new((across, down): (Range<f64>, Range<f64>), scores: &[Score<'_>]) -> Self {
        let extent = |value: fn(&Score<'_>) -> f64, before: f64, after: f64| {
            let low = scores.iter().map(value).fold(f64::INFINITY, f64::min);
            let high = scores.iter().map(value).fold(f64::NEG_INFINITY, f64::max);
            let span = (high - low).max(0.1);
            low - before * span..high + after * span
        };
        // The margins leave room for labels, whose width in pixels is the same in every panel.
        let (left, right) = (92.0, 58.0);
        let inner = across.end - across.start - left - right;
        let speeds =
            extent(|score| score.megapixels_per_second.log10(), left / inner, right / inner);
        Self { across, down, speeds, decibels: extent(|score| score.psnr, 0.14, 0.14) }
    }

    fn x(&self, speed: f64) -> f64 {
        rescale(speed.log10(), &self.speeds, &self.across)
    }

    fn y(&self, psnr: f64) -> f64 {
        rescale(psnr, &self.decibels, &(self.down.end..self.down.start))
    }

    fn draw_grid(&self, svg: &mut Vec<String>) {
        let (Range { start: left, end: right }, Range { start: top, end: bottom }) =
            (self.across.clone(), self.down.clone());
        let mut lines = String::new();
        for power in self.speeds.start.ceil() as i32..=self.speeds.end.floor() as i32 {
            let speed = 10_f64.powi(power);
            lines += &format!("M{:.1} {top}V{bottom}", self.x(speed));
            svg.push(text(
                self.x(speed),
                bottom + 16.0,
                r#"text-anchor="middle""#,
                &speed.to_string(),
            ));
        }
        let least_step = (self.decibels.end - self.decibels.start) * 30.0 / (bottom - top);
        let step =
            [0.1, 0.2, 0.5, 1.0, 2.0, 5.0].into_iter().find(|&s| s >= least_step).unwrap_or(10.0);
        for tick in (self.decibels.start / step).ceil() as i32..=(self.decibels.end / step) as i32 {
            let psnr = f64::from(tick) * step;
            lines += &format!("M{left} {:.1}H{right}", self.y(psnr));
            let label = format!("{psnr:.*}", usize::from(step < 1.0));
            svg.push(text(left - 6.0, self.y(psnr) + 4.0, r#"text-anchor="end""#, &label));
        }
        svg.push(format!(r##"<path d="{lines}" stroke="#e4e4e4"/>"##));
        svg.push(format!(
            r##"<path d="M{left} {top}V{bottom}H{right}V{top}Z" fill="none" stroke="#999"/>"##
        ));
    }

    /// Our labels go above and to the right of their points, and the peers' below and to the left.
    fn draw_series(&self, series: &[&Score<'_>], colour: &str, svg: &mut Vec<String>) {
        let place = |score: &Score<'_>| (self.x(score.megapixels_per_second), self.y(score.psnr));
        let points: Vec<_> =
            series.iter().map(|s| place(s)).map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        if points.len() > 1 {
            let points = points.join(" ");
            svg.push(format!(
                r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#
            ));
        }
        let mut free_line = 0.0_f64;
        for score in series.iter().rev() {
            let ((x, y), contender) = (place(score), score.contender);
            svg.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{colour}"/>"#));
            svg.push(if contender.encoder == OURS {
                // Qualities that nearly coincide get a line each.
                let line = free_line.max(y - 3.0);
                free_line = line + 13.0;
                text(x + 7.0, line, &format!(r#"fill="{colour}""#), &contender.preset)
            } else {
                text(
                    x - 6.0,
                    y + 12.0,
                    &format!(r#"fill="{colour}" text-anchor="end""#),
                    &contender.name(),
                )
            });
        }
        if series.first().is_some_and(|score| score.contender.encoder == OURS) {
            let style = format!(r#"fill="{colour}" font-weight="bold" text-anchor="end""#);
            svg.push(text(self.across.end, self.down.start - 10.0, &style, OURS));
        }
    }
}

fn rescale(value: f64, from: &Range<f64>, to: &Range<f64>) -> f64 {
    to.start + (value - from.start) / (from.end - from.start) * (to.end - to.start)
}

/// `content` is always our own wording, so it needs no escaping.
fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{content}</text>"#)
}
