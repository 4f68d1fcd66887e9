//! A drawing as inline SVG, coloured by the page's style sheet.

use maud::{Markup, html};

use crate::figure::{Anchor, Drawing, Point, Shape, WIDTH};
use crate::{Stroke, Text};

/// `description` is what a screen reader says of it.
pub(super) fn svg(drawing: &Drawing, description: &Text) -> Markup {
    // Shrinking it further would make its text too small, so it scrolls.
    let is_wide = drawing.width > 1.4 * WIDTH;
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (drawing.width) " " (drawing.height) } role="img"
            width=[is_wide.then_some(drawing.width)] class=[is_wide.then_some("wide")] {
            title { (description.plain()) }
            @for part in &drawing.shapes { (shape(part)) }
        }
    }
}

fn px(length: f64) -> String {
    format!("{length:.1}")
}

fn path(points: &[Point]) -> String {
    Vec::from_iter(points.iter().map(|&(x, y)| format!("{},{}", px(x), px(y)))).join(" ")
}

pub(super) fn shape(shape: &Shape) -> Markup {
    match shape {
        Shape::Line(points, stroke, tone) => {
            let stroke = match stroke {
                Stroke::Dashed => "dashed",
                Stroke::Thin => "thin",
                Stroke::Bold => "bold",
            };
            html! { polyline.(stroke).(tone.name()) points=(path(points)) {} }
        }
        Shape::Grid(from, to) => {
            html! { line x1=(px(from.0)) y1=(px(from.1)) x2=(px(to.0)) y2=(px(to.1)) {} }
        }
        Shape::Bar(from, to, tone) => html! {
            rect.(tone.name()) x=(px(from.0)) y=(px(from.1)) width=(px(to.0 - from.0)) height=(px(to.1 - from.1)) {}
        },
        Shape::Dot((x, y), tone) => html! { circle.(tone.name()) cx=(px(*x)) cy=(px(*y)) r="6" {} },
        Shape::Circle((x, y), radius, depth, tone) => html! {
            // Paper first, to hide the lines that run under a tinted circle.
            @if depth.is_some_and(|depth| depth < 1.0) { circle.paper cx=(px(*x)) cy=(px(*y)) r=(px(*radius)) {} }
            circle.outlined.(tone.name()) cx=(px(*x)) cy=(px(*y)) r=(px(*radius)) fill-opacity=(depth.unwrap_or(0.0)) {}
        },
        Shape::Cell((x, y), (width, height), depth, tone) => html! {
            rect.(tone.name()) x=(x) y=(y) width=(width) height=(height) shape-rendering="crispEdges"
                fill-opacity=(format!("{depth:.2}")) {}
        },
        Shape::Head(corners, tone) => html! { polygon.(tone.name()) points=(path(corners)) {} },
        Shape::Label((x, y), anchor, text, tone) => {
            let is_bare = matches!(anchor, Anchor::Inside);
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle | Anchor::Inside => "middle",
                Anchor::End => "end",
            };
            html! { text.(tone.name()).bare[is_bare] x=(px(*x)) y=(px(*y)) dy="0.35em" text-anchor=(anchor) { (text.plain()) } }
        }
    }
}
