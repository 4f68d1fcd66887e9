//! A drawing as inline SVG, coloured by the page's style sheet.

use maud::{Markup, html};

use crate::figure::{Anchor, Drawing, Shape, WIDTH};
use crate::{Stroke, Text};

/// `description` is what a screen reader says of it.
pub(super) fn svg(drawing: &Drawing, description: &Text) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (drawing.height) } role="img" {
            title { (description.plain()) }
            @for part in &drawing.shapes { (shape(part)) }
        }
    }
}

fn px(length: f64) -> String {
    format!("{length:.1}")
}

fn shape(shape: &Shape) -> Markup {
    match shape {
        Shape::Line(points, stroke, tone) => {
            let points: Vec<String> = points.iter().map(|&(x, y)| format!("{},{}", px(x), px(y))).collect();
            let stroke = match stroke {
                Stroke::Dashed => "dashed",
                Stroke::Thin => "thin",
                Stroke::Bold => "bold",
            };
            html! { polyline.(stroke).(tone.name()) points=(points.join(" ")) {} }
        }
        Shape::Grid(from, to) => {
            html! { line x1=(px(from.0)) y1=(px(from.1)) x2=(px(to.0)) y2=(px(to.1)) {} }
        }
        Shape::Bar(from, to, tone) => html! {
            rect.(tone.name()) x=(px(from.0)) y=(px(from.1)) width=(px(to.0 - from.0)) height=(px(to.1 - from.1)) {}
        },
        Shape::Dot((x, y), tone) => html! { circle.(tone.name()) cx=(px(*x)) cy=(px(*y)) r="6" {} },
        Shape::Label((x, y), anchor, text, tone) => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            html! { text.(tone.name()) x=(px(*x)) y=(px(*y)) dy="0.35em" text-anchor=(anchor) { (text.plain()) } }
        }
    }
}
