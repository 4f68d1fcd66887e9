//! The description of a tree: its own nodes, a Gambit file or a preset.

use std::num::NonZeroUsize;

use saddlepoint_math::{Context, Rational};
use schemars::JsonSchema;
use serde::Deserialize;

use super::analysis::Switches;
use super::poker::Poker;
use super::tree::Tree;
use super::{efg, nested, presets};
use crate::Error;
use crate::budget::blame;
use crate::input::limits::MAX_PLAYERS;
use crate::input::{
    Kind, Label, Node, Number, Unread, is_probability, limits, refuse_given, require, within,
};
use crate::strategic::checked_labels;
use crate::wording::count;

const MAX_EQUILIBRIA: usize = 1000;
const MAX_SUITS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Preset {
    Entry,
    Centipede,
    BeerQuiche,
    Kuhn,
    Leduc,
}

/// A game in extensive form: players move in turn, perhaps after chance, and perhaps without seeing every move.
///
/// The answer has all pure subgame-perfect equilibria, the reduced strategic form, and for two players an exact
/// equilibrium in behaviour strategies with its beliefs. Give `players` and `root`, a Gambit .efg file, or a `preset`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Params {
    /// 1 to 26 names.
    players: Option<Vec<Label>>,
    /// The first node. A leaf is a list of payoffs. Any other node has `moves`, from each action to its node, and either
    /// the `player` who chooses or `chance`: each move's probability, or "uniform". A player's nodes with the same `set`
    /// look alike. A node's `payoffs` are added to every leaf below.
    #[schemars(title = "node", extend("type" = ["object", "array"]))]
    root: Option<Unread>,
    /// The text of a Gambit .efg file, in place of `root`.
    #[schemars(with = "Option<String>")]
    efg: Option<Unread>,
    /// A tree from the textbooks, in place of `root`.
    preset: Option<Preset>,
    /// Of the centipede. Default: 4.
    stages: Option<usize>,
    /// In beer-quiche, the probability that A is strong. Default: 9/10.
    prior: Option<Number>,
    /// In Kuhn poker. Default: 3.
    cards: Option<usize>,
    /// In Leduc poker. Default: 3.
    ranks: Option<usize>,
    /// In Leduc poker, the cards of each rank. Default: 2.
    suits: Option<usize>,
    /// In Leduc poker, the most bets and raises in a round. Default: 2.
    max_bets: Option<usize>,
    /// In Leduc poker, the size of a bet in each of the two rounds. Default: [2, 4].
    #[schemars(title = "pair of numbers")]
    stakes: Option<Vec<Number>>,
    /// The heading of the report.
    title: Option<String>,
    /// All pure subgame-perfect equilibria. Default: if no subgame has over 100,000 pure profiles outside its own
    /// subgames.
    subgame_perfect: Option<bool>,
    /// More of them than this are counted and not listed. Default: 1000.
    max_equilibria: Option<NonZeroUsize>,
    /// The reduced strategic form, solved as `normal`. Default: up to 32 strategies in all.
    strategic_form: Option<bool>,
    /// One equilibrium in behaviour strategies, for two players with perfect recall. Default: for a constant sum, or if
    /// no subgame has over 400 actions outside its own subgames.
    one_equilibrium: Option<bool>,
    /// What `root` or `efg` holds, with the reader's notes.
    #[serde(skip)]
    given: Option<(Tree, Vec<String>)>,
}

fn names(players: Vec<Label>, expected: Option<usize>) -> Result<Vec<String>, Error> {
    let length = players.len();
    let names = if !(1..=MAX_PLAYERS).contains(&length) {
        Err(Error::input(
            format!("there are {}", count(length, "player")),
            format!("name from 1 to {MAX_PLAYERS}"),
        ))
    } else if players.iter().any(|Label(name)| name.is_empty()) {
        Err(Error::input("a name is empty", "give each player one"))
    } else {
        checked_labels(Some(players), expected.unwrap_or(length), "player", |_| String::new())
    };
    names.map_err(|error| error.of("players"))
}

impl Params {
    /// Reads a tree straight from the input, which spares a copy and keeps the place of every node.
    pub(super) fn read(description: &Node) -> Result<Self, Error> {
        let mut params: Self = description.read()?;
        let Kind::Map(fields) = &description.kind else { unreachable!("a description is a map") };
        let (root, efg) = (params.root.and(fields.get("root")), params.efg.and(fields.get("efg")));
        let mut notes = Vec::new();
        let tree = match (root, efg) {
            _ if params.preset.is_some() => {
                return refuse_given(
                    &[("root", root.is_some()), ("efg", efg.is_some())],
                    "beside a `preset`",
                )
                .map(|()| params);
            }
            (Some(_), Some(_)) => {
                return Err(Error::input("a Gambit file is given too", "keep one of them").of("root"));
            }
            (Some(root), None) => {
                let missing =
                    || Error::input("`players` is missing", "name them, as in players = [\"A\", \"B\"]");
                nested::read(names(params.players.take().ok_or_else(missing)?, None)?, root, &mut notes)?
            }
            (None, Some(text)) => {
                efg::read(&text.as_source("`efg`").map_err(|error| error.of("efg"))?, &mut notes)?
            }
            (None, None) => return Ok(params),
        };
        Ok(Self { given: Some((tree, notes)), ..params })
    }

    pub(super) fn switches(&self) -> Switches {
        Switches {
            subgame_perfect: self.subgame_perfect,
            max_equilibria: self.max_equilibria.map_or(MAX_EQUILIBRIA, NonZeroUsize::get),
            strategic_form: self.strategic_form,
            one_equilibrium: self.one_equilibrium,
        }
    }

    fn check_owners(&self) -> Result<(), Error> {
        let leduc = [
            ("ranks", self.ranks.is_some()),
            ("suits", self.suits.is_some()),
            ("max_bets", self.max_bets.is_some()),
            ("stakes", self.stakes.is_some()),
        ];
        let owners: [(_, _, &[_]); 4] = [
            (Preset::Centipede, "centipede", &[("stages", self.stages.is_some())]),
            (Preset::BeerQuiche, "beer-quiche", &[("prior", self.prior.is_some())]),
            (Preset::Kuhn, "kuhn", &[("cards", self.cards.is_some())]),
            (Preset::Leduc, "leduc", &leduc),
        ];
        let mut others = owners.iter().filter(|(preset, ..)| self.preset != Some(*preset));
        others.try_for_each(|(_, name, keys)| refuse_given(keys, &format!("unless preset={name}")))
    }

    fn leduc(&self) -> Result<Poker, Error> {
        let stakes = self.stakes.clone().map_or(vec![2.into(), 4.into()], Number::all);
        if stakes.len() != 2 || !stakes.iter().all(Rational::is_positive) {
            return Err(Error::input(
                "these are not two numbers above 0",
                "give one for each round, as in [2, 4]",
            )
            .of("stakes"));
        }
        Ok(Poker {
            ranks: within(self.ranks.unwrap_or(3), 2..=limits::NODES, "ranks")?,
            suits: within(self.suits.unwrap_or(2), 2..=MAX_SUITS, "suits")?,
            max_bets: within(self.max_bets.unwrap_or(2), 1..=limits::NODES, "max_bets")?,
            stakes,
        })
    }

    fn preset(&self, preset: Preset, context: &Context) -> Result<Tree, Error> {
        let (title, builder) = match preset {
            Preset::Entry => ("Entry deterrence".to_owned(), presets::entry()),
            Preset::Centipede => {
                let stages = within(self.stages.unwrap_or(4), 1..=limits::NODES, "stages")?;
                (
                    format!("Centipede of {}", count(stages, "stage")),
                    presets::centipede(stages, context).map_err(blame("stages")),
                )
            }
            Preset::BeerQuiche => {
                let prior = self.prior.clone().map_or(Rational::new(9, 10), |Number(prior)| prior);
                let prior = require(prior, is_probability, "from 0 to 1", "prior")?;
                ("Beer or quiche".to_owned(), presets::beer_quiche(prior))
            }
            Preset::Kuhn => {
                let ranks = within(self.cards.unwrap_or(3), 2..=limits::NODES, "cards")?;
                let poker = Poker { ranks, suits: 1, max_bets: 1, stakes: vec![Rational::ONE] };
                (format!("Kuhn poker with {ranks} cards"), poker.build(context).map_err(blame("cards")))
            }
            Preset::Leduc => {
                let poker = self.leduc()?;
                let key = if poker.max_bets > poker.ranks { "max_bets" } else { "ranks" };
                (format!("Leduc poker with {} ranks", poker.ranks), poker.build(context).map_err(blame(key)))
            }
        };
        Ok(Tree { title: Some(title), ..builder?.finish(&mut Vec::new()) })
    }

    /// The tree, and notes on what its reader changed.
    pub(super) fn into_tree(mut self, context: &Context) -> Result<(Tree, Vec<String>), Error> {
        self.check_owners()?;
        let (mut tree, notes) = match (self.given.take(), self.preset) {
            (Some(given), _) => given,
            (None, Some(preset)) => (self.preset(preset, context)?, Vec::new()),
            (None, None) => {
                let remedy =
                    "give `players` and `root`, name a Gambit .efg file, or choose a `preset` such as entry";
                return Err(Error::input("`root` is missing", remedy));
            }
        };
        if let Some(players) = self.players {
            tree.players = names(players, Some(tree.players.len()))?;
        }
        tree.title = self.title.or(tree.title);
        Ok((tree, notes))
    }
}
