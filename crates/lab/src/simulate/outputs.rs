//! What a simulation gives: the tables of a session, and a summary.

use saddlepoint::document::count;
use saddlepoint::{Rational, Report};
use saddlepoint_report::{Table as Grid, Text, text};

use super::Simulation;
use crate::export::{self, Cursor, Origin, Workbook};
use crate::study::in_cents;
use crate::{Ending, LabError, Study, Table};

impl Simulation {
    /// The study that was played.
    pub fn study(&self) -> &Study {
        self.state.study()
    }

    fn origin(&self) -> Origin<'_> {
        Origin { state: &self.state, info: &self.info, is_anonymous: false }
    }

    /// A table as CSV, piece by piece, as a real session would give it.
    pub fn export(&self, table: Table) -> impl Iterator<Item = Vec<u8>> {
        let mut cursor = Cursor::new(table);
        std::iter::from_fn(move || export::csv(cursor.rows(self.origin())))
    }

    /// All the tables as an xlsx file.
    pub fn workbook(&self) -> Result<Vec<u8>, LabError> {
        let mut workbook = Workbook::default();
        for &table in Table::ALL {
            let mut cursor = Cursor::new(table);
            while let Some(rows) = Some(cursor.rows(self.origin())).filter(|rows| !rows.is_empty()) {
                workbook.add(table, rows)?;
            }
        }
        workbook.finish(self.study())
    }

    /// The lowest, mean and highest `figure` of each treatment, of each bot and of all.
    fn spread(
        &self,
        figure: impl Fn(usize) -> Option<Rational>,
        print: impl Fn(&Rational) -> String,
    ) -> Option<Grid> {
        let figures = Vec::from_iter(
            (0..self.participants.len()).filter_map(|participant| Some((participant, figure(participant)?))),
        );
        let treatment = |participant: usize| {
            self.state.people[participant]
                .treatment
                .map(|own| format!("treatment {}", self.study().treatments()[own]))
        };
        let bot = |participant: usize| {
            Some(self.participants[participant].bot.clone().unwrap_or("at random".to_owned()))
        };
        let mut table = Grid::new(["played by", "participants", "lowest", "mean", "highest"].map(Text::from));
        for (is_split, key) in [
            (true, &treatment as &dyn Fn(usize) -> Option<String>),
            (true, &bot),
            (false, &|_| Some("all".to_owned())),
        ] {
            let mut parts = std::collections::BTreeMap::<String, Vec<&Rational>>::new();
            figures
                .iter()
                .filter_map(|(participant, own)| Some((key(*participant)?, own)))
                .for_each(|(name, own)| parts.entry(name).or_default().push(own));
            for (name, all) in parts.iter().filter(|_| !is_split || parts.len() > 1) {
                let mean = all.iter().copied().sum::<Rational>() / Rational::from(all.len() as i64);
                let spread = [*all.iter().min()?, &mean, *all.iter().max()?].map(&print);
                table.row([name.clone(), all.len().to_string()].into_iter().chain(spread).map(Text::from));
            }
        }
        (!figures.is_empty()).then_some(table)
    }

    /// The endings, the choices, and the lowest, mean and highest points and payment.
    pub fn report(&self) -> Report {
        let ended = |ending| self.participants.iter().filter(|one| one.ending == ending).count();
        let unmatched = match ended(Ending::Unmatched) {
            0 => String::new(),
            some => format!(", and {some} found no partner"),
        };
        let (people, completed) = (count(self.participants.len(), "participant"), ended(Ending::Completed));
        let headline = format!(
            "Bots played {people} with the seed {}: {completed} completed{unmatched}.",
            self.info.seed
        );
        let mut report = Report::new(self.info.title.as_str(), text![headline]);
        if let Some(table) = self.choices() {
            report.section("Choices").table(table);
        }
        if let Some(table) = self
            .spread(|participant| self.participants[participant].points.clone(), |points| points.to_places(2))
        {
            report.section("Points").table(table);
        }
        let cents =
            |amount: &Rational| in_cents(&amount.to_places(2).parse().expect("a decimal is a number"));
        let payments = self.spread(|participant| Some(self.state.payment(participant)?.total), cents);
        if let Some((table, terms)) = payments.zip(self.study().variants[0].payment.as_ref()) {
            report
                .section(text!["Payments in ", terms.currency.as_str(), ", with the show-up fee"])
                .table(table);
        }
        report
    }
}
