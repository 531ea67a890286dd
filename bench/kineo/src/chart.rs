//! Draws the scenes' times and memory as bars, in SVG.

use crate::bench::{Match, Run};
use crate::report::figure;

const KINEO: &str = "#d9590b";
const BEVY: &str = "#8a94a0";

const TOP: usize = 64;
const ROW: usize = 40;
/// The longer bar of each pair, which sets that pair's scale.
const LONGEST: f64 = 260.0;

fn text(x: f64, y: usize, style: &str, words: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y}\" {style}>{words}</text>\n")
}

fn bar(x: f64, y: usize, length: f64, color: &str, label: &str) -> String {
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{length:.1}\" height=\"14\" fill=\"{color}\"/>\n")
        + &text(x + length + 6.0, y + 12, "", label)
}

fn panel(matches: &[Match], x: f64, title: &str, value: fn(&Run) -> Option<f64>) -> String {
    let mut svg = text(x, TOP - 10, "font-weight=\"bold\"", title);
    for (row, it) in matches.iter().enumerate() {
        let Some((ours, theirs)) = value(&it.kineo).zip(it.bevy().and_then(value)) else {
            continue;
        };
        for (below, value, color) in [(0, ours, KINEO), (16, theirs, BEVY)] {
            let length = (value / ours.max(theirs) * LONGEST).max(1.0);
            svg += &bar(x, TOP + row * ROW + below, length, color, &figure(value));
        }
    }
    svg
}

pub fn chart(matches: &[Match]) -> String {
    let height = TOP + matches.len() * ROW + 4;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"{height}\" \
         viewBox=\"0 0 760 {height}\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n\
         <title>Frame time and peak memory of kineo and Bevy</title>\n\
         <rect width=\"760\" height=\"{height}\" fill=\"#fff\"/>\n"
    );
    svg += &bar(100.0, 12, 14.0, KINEO, "kineo");
    svg += &bar(180.0, 12, 14.0, BEVY, "Bevy");
    svg += &text(260.0, 24, "fill=\"#666\"", "Shorter is better. Each pair has its own scale.");
    for (row, it) in matches.iter().enumerate() {
        svg += &text(90.0, TOP + row * ROW + 20, "text-anchor=\"end\"", &it.scene.name());
    }
    svg += &panel(matches, 100.0, "CPU time of a frame, ms", |run| Some(run.ms));
    svg += &panel(matches, 440.0, "Peak memory, MiB", |run| run.rss_mib);
    svg + "</svg>\n"
}
