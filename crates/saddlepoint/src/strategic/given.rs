//! What `matrix` and `normal` do with a game, which is given as a table or by formula.

use saddlepoint_math::Context;
use saddlepoint_report::{Report, Value};

use super::analysis::Analysis;
use super::formula::{FormulaGame, Summary};
use super::payoffs::StrategicGame;
use super::switches::Switches;
use super::{formats, report};
use crate::input::Fields;
use crate::{Error, FileFormat};

pub(super) enum Given {
    Table(StrategicGame),
    Formula(FormulaGame),
}

pub(crate) enum Solution {
    Table(Box<Analysis>),
    /// The game is too large for a table.
    Symmetric(Box<Summary>),
}

pub(super) fn missing_payoffs() -> Error {
    Error::input(
        "`payoffs` is missing",
        "give it as payoffs=…, or give a `formula`, or name a file that has one",
    )
}

impl Given {
    pub(super) fn into_table(self, context: &Context) -> Result<StrategicGame, Error> {
        match self {
            Self::Table(game) => Ok(game),
            Self::Formula(game) => game.table(context),
        }
    }

    /// A format that can hold a formula keeps it. `name` is the game's, and `fields` its parameters as written.
    pub(super) fn export(
        self,
        name: &str,
        format: FileFormat,
        fields: &Fields,
        notes: &mut Vec<String>,
        context: &Context,
    ) -> Result<Vec<u8>, Error> {
        let kept = matches!(self, Self::Formula(_)).then(|| formats::write_as_given(name, format, fields));
        kept.flatten()
            .map_or_else(|| formats::write(&self.into_table(context)?, format, fields, notes, context), Ok)
    }

    pub(super) fn solve(self, switches: Switches, context: &Context) -> Result<Solution, Error> {
        let (game, formula) = match self {
            Self::Table(game) => (game, None),
            Self::Formula(game) if game.is_symmetric() && game.require_table().is_err() => {
                switches.refuse_all(&game.excess())?;
                return Ok(Solution::Symmetric(Box::new(game.without_table(context)?)));
            }
            Self::Formula(game) => {
                let table = game.table(context)?;
                let summary = game.with_table(&table);
                (table, Some(summary))
            }
        };
        Ok(Solution::Table(Box::new(Analysis { formula, ..Analysis::new(game, switches, context)? })))
    }
}

impl Solution {
    pub(super) fn answer(&self) -> Vec<(&'static str, Value)> {
        match self {
            Self::Table(analysis) => analysis.answer(),
            Self::Symmetric(summary) => summary.answer().into_iter().collect(),
        }
    }

    pub(super) fn report(&self) -> Report {
        match self {
            Self::Table(analysis) => report::report(analysis),
            Self::Symmetric(summary) => report::without_table(summary),
        }
    }
}
