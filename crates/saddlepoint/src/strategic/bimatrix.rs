//! A game of two players as plain data, for programs that build one or play one.

use saddlepoint_math::{Context, Rational};

use super::{MatrixGame, NormalGame, matrix, normal};
use crate::game::Game;
use crate::input::{Fields, Kind, Node};
use crate::wording::count;
use crate::{Description, Error, find_game};

/// Two players' strategies and payoffs. [`Description::bimatrix`] reads one, and `into()` describes one.
///
/// ```
/// use saddlepoint::{Bimatrix, Context, Description, Request};
///
/// let context = Context::default();
/// let mut game: Bimatrix = Request::game("chicken").load(&mut Vec::new())?.bimatrix(&context)?;
/// game.payoffs[1][1] = [3.into(), 3.into()];
/// let answer = Description::from(&game).solve(&context)?.answer();
/// assert_eq!(answer["survivors"].to_json(), "[\n  [\"dare\"],\n  [\"dare\"]\n]\n");
/// # Ok::<(), saddlepoint::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bimatrix {
    /// The game's title.
    pub title: Option<String>,
    /// The names of the row player and the column player.
    pub players: [String; 2],
    /// The row player's strategies.
    pub rows: Vec<String>,
    /// The column player's strategies.
    pub columns: Vec<String>,
    /// `payoffs[row][column]` is the row player's payoff, and then the column player's.
    pub payoffs: Vec<Vec<[Rational; 2]>>,
}

impl Bimatrix {
    /// A game between A and B, with no title. Its shape is checked when it is solved.
    pub fn new(rows: Vec<String>, columns: Vec<String>, payoffs: Vec<Vec<[Rational; 2]>>) -> Self {
        Self { title: None, players: ["A".to_owned(), "B".to_owned()], rows, columns, payoffs }
    }
}

impl From<&Bimatrix> for Description {
    fn from(game: &Bimatrix) -> Self {
        let list = |items: Vec<Node>| Node::from(Kind::List(items));
        let texts =
            |texts: &[String]| list(texts.iter().map(|text| Kind::Text(text.clone()).into()).collect());
        let mut fields = Fields::default();
        for (player, key) in ["payoffs", "column_payoffs"].into_iter().enumerate() {
            let cell = |pair: &[Rational; 2]| Kind::Number(pair[player].to_string()).into();
            fields.set(
                key,
                list(game.payoffs.iter().map(|row| list(row.iter().map(cell).collect())).collect()),
            );
        }
        fields.set("rows", texts(&game.rows));
        fields.set("columns", texts(&game.columns));
        fields.set("players", texts(&game.players));
        if let Some(title) = &game.title {
            fields.set("title", Kind::Text(title.clone()));
        }
        Self::new(find_game(MatrixGame::NAME).expect("it is registered"), fields)
    }
}

impl Description {
    /// The table of a strategic game of two players. Any other game is an error. A table that a formula gives is
    /// worked out within the budget of `context`.
    pub fn bimatrix(&self, context: &Context) -> Result<Bimatrix, Error> {
        let refuse = |what: String| Error::input(what, "give a table of payoffs for two players");
        let game = match self.game().name() {
            MatrixGame::NAME => self.parameters.read().and_then(matrix::Params::into_given),
            NormalGame::NAME => self.parameters.read().and_then(normal::Params::into_given),
            other => Err(refuse(format!("the game `{other}` has no table"))),
        };
        let game = game.and_then(|game| game.into_table(context)).map_err(|error| self.locate(error))?;
        let (Ok(players), [rows, columns]) =
            (game.names.players.clone().try_into(), &game.names.strategies[..])
        else {
            return Err(self.locate(refuse(format!("this game has {}", count(game.players(), "player")))));
        };
        let row =
            |i| (0..columns.len()).map(|j| [0, 1].map(|player| game.table(player)[(i, j)].clone())).collect();
        let payoffs = (0..rows.len()).map(row).collect();
        Ok(Bimatrix {
            title: game.names.title.clone(),
            players,
            rows: rows.clone(),
            columns: columns.clone(),
            payoffs,
        })
    }
}
