//! The routes by which a game is played: against the solver, or by a class.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use saddlepoint::{Bimatrix, Context, Description, Rational, Value};
use saddlepoint_lab::{Settings, Study};

use super::Answer;
use super::job::Job;
use crate::access::ExperimenterAnyhow;
use crate::api::{reply, sessions};
use crate::problem::Problem;

/// As many as a study's form may have.
const MOST_STRATEGIES: usize = 50;
const MOST_EQUILIBRIA: usize = 20;
/// A payoff with no more decimal places than this is shown as a decimal.
const PLACES: usize = 6;

fn exact(answer: &Value) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], answer.to_json()).into_response()
}

pub(crate) async fn turn(mut job: Job) -> Answer {
    let malformed =
        |_| Problem::invalid("`played` is not a list of moves; write it as [[3, 5, 2], [3, 1, 2]]");
    let played: Vec<Vec<usize>> =
        job.take("played").map_or(Ok(Vec::new()), |moves| serde_json::from_str(&moves).map_err(malformed))?;
    job.run(move |game, context| Ok(exact(&game.description.turn(&played, context)?))).await
}

fn small_table(description: &Description, context: &Context) -> Result<Bimatrix, Problem> {
    let game = description.bimatrix(context)?;
    let (rows, columns) = (game.rows.len(), game.columns.len());
    if rows.max(columns) > MOST_STRATEGIES {
        let remedy = format!("give each player up to {MOST_STRATEGIES} strategies");
        return Err(Problem::invalid(format!("a table of {rows}×{columns} is too large to play; {remedy}")));
    }
    Ok(game)
}

/// Each with its `strategies` and `payoffs`: the optimal pair, or the first extreme equilibria, or the one that was found.
fn equilibria(game: &Bimatrix, answer: &Value) -> Vec<Value> {
    let pair = |found: &Value| Value::map(["strategies", "payoffs"].map(|key| (key, found[key].clone())));
    match (answer.get("value"), answer.get("equilibria")) {
        (Some(Value::Rational(value)), _) => {
            let [first, second] = &game.payoffs[0][0];
            let payoffs = Value::list([value, &(&(first + second) - value)]);
            vec![Value::map([("strategies", answer["strategies"].clone()), ("payoffs", payoffs)])]
        }
        (_, Some(Value::List(found))) => found.iter().take(MOST_EQUILIBRIA).map(pair).collect(),
        _ => answer.get("equilibrium").map(pair).into_iter().collect(),
    }
}

/// A table of two players, and the mixes that the solver would play in it.
pub(crate) async fn table(job: Job) -> Answer {
    job.run(|loaded, context| {
        let game = small_table(&loaded.description, context)?;
        let answer = Description::from(&game).solve(context)?.answer();
        let equilibria = equilibria(&game, &answer);
        if equilibria.is_empty() {
            return Err(Problem::invalid(
                "no equilibrium was found within the time limit; use a smaller table",
            ));
        }
        let payoff = |payoff: &Rational| {
            Value::Text(payoff.exact_decimal(PLACES).unwrap_or_else(|| payoff.to_string()))
        };
        let row = |row: &Vec<[Rational; 2]>| {
            Value::list(row.iter().map(|pair| Value::list(pair.iter().map(payoff))))
        };
        Ok(exact(&Value::map([
            ("players", Value::list(&game.players)),
            ("strategies", Value::list([&game.rows, &game.columns].map(Value::list))),
            ("payoffs", Value::list(game.payoffs.iter().map(row))),
            ("constant_sum", answer["constant_sum"].clone()),
            ("equilibria", Value::List(equilibria)),
        ])))
    })
    .await
}

/// A session in which pairs play the game.
pub(crate) async fn class(_: ExperimenterAnyhow, mut job: Job) -> Answer {
    let not_whole = |_| Problem::invalid("the number of rounds is not a whole number; give one such as 10");
    let rounds =
        job.take("class_rounds").map(|rounds| rounds.parse::<u32>().map_err(not_whole)).transpose()?;
    let (app, site) = (job.app.clone(), job.app.addresses.for_joining(&job.request));
    let study = job.run(|loaded, context| {
        let mut game = small_table(&loaded.description, context)?;
        game.title.get_or_insert_with(|| "A game of two players".to_owned());
        Study::from_game("table", &game).map_err(|mistakes| Problem::invalid(mistakes.to_string()))
    });
    let parameters = Vec::from_iter(rounds.map(|rounds| ("rounds".to_owned(), rounds.to_string())));
    let session = app.create(study.await?.into(), parameters, Settings::default()).await?;
    Ok(reply(&sessions::described(session.info(), &site)))
}
