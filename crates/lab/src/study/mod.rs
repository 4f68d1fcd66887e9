//! The study file: what it says, once it has been read and checked.

mod bots;
mod fields;
mod files;
mod findings;
mod form;
mod formulas;
mod frame;
mod grouping;
mod markdown;
mod model;
mod moves;
mod outline;
mod parameters;
mod pieces;
mod play;
mod print;
mod question;
mod read;
mod recipes;
#[cfg(test)]
mod schema_tests;
mod scope;
mod settings;
mod sheet;
mod shortcuts;
mod table;
mod text;
mod treatments;
mod words;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use saddlepoint::{Bimatrix, Error, Rational};

pub(crate) use files::{Files, Image};
pub(crate) use form::{Form, action_name};
pub(crate) use formulas::{constant, names};
pub(crate) use frame::{Frame, Member, Place, Records, is_missing};
pub(crate) use grouping::{Grouping, Matching, Size};
pub(crate) use model::{
    Domain, Dropouts, Each, Farewell, Field, Kind, Lengths, Move, Origin, Pay, Play, Recipe, Roles, Rule,
    Slot, Step, Terms, Variant, each_role,
};
pub(crate) use moves::{CHOICE, CONSENT};
use print::printed;
pub(crate) use question::Question;
pub use question::typed_number;
pub(crate) use scope::{Name, What, When};
pub use settings::Recruitment;
pub(crate) use sheet::Sheet;
pub(crate) use shortcuts::Shortcuts;
pub(crate) use text::{Template, titled};
pub(crate) use words::{Words, in_cents};

/// The figures that `docs/studies.md` states.
pub(crate) mod limits {
    pub(super) const TEXT_BYTES: usize = 1_000_000;
    pub(super) const ALL_BYTES: usize = 20_000_000;
    pub(super) const STEPS: usize = 200;
    pub(super) const TREATMENTS: usize = 32;
    /// In a match; and in a step, on average.
    pub(super) const ROUNDS: i64 = 1000;
    pub(crate) const ALL_ROUNDS: i64 = 10_000;
    pub(super) const MOVES: usize = 30;
    pub(super) const ACTIONS: usize = 50;
    pub(super) const OPTIONS: usize = 500;
    /// In a list of fields.
    pub(super) const ENTRIES: usize = 200;
    pub(super) const ANSWER_LENGTH: i64 = 10_000;
    /// At a quiz, also where the study sets no limit.
    pub(crate) const ATTEMPTS: i64 = 1000;
    pub(super) const PEOPLE: i64 = 100_000;
    pub(crate) const SECONDS: i64 = 7 * 24 * 3600;
    /// Of parameters, bots, fields and the like.
    pub(super) const NAMES: usize = 200;
    pub(super) const FORMULAS_IN_TEXT: usize = 500;
    pub(super) const TABLES_IN_TEXT: usize = 10;
    pub(super) const MISTAKES: usize = 100;
}

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../studies/", $name, ".toml")))),*] };
}

const BUILT_IN: &[(&str, &str)] = built_in!(
    "prisoners-dilemma",
    "public-goods",
    "ultimatum",
    "trust",
    "beauty-contest",
    "cournot",
    "first-price-auction"
);

/// Everything that is wrong with a study, in the order of its lines. There is at least one mistake.
#[derive(Clone, Debug)]
pub struct Mistakes(Vec<Error>);

impl Mistakes {
    /// Each mistake, with its place and its remedy.
    pub fn errors(&self) -> &[Error] {
        &self.0
    }
}

impl From<Error> for Mistakes {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

/// A line for each mistake.
impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Mistakes {}

/// A checked study, with a value for each of its parameters.
///
/// ```
/// use saddlepoint_lab::Study;
///
/// let study = Study::built_in("prisoners-dilemma").unwrap();
/// assert_eq!(study.with_parameters([("rounds", "3")])?.parameters(), [("rounds".into(), "3".into())]);
/// assert!(study.with_parameters([("round", "3")]).unwrap_err().to_string().contains("did you mean `rounds`?"));
/// # Ok::<(), saddlepoint_lab::Mistakes>(())
/// ```
#[derive(Debug)]
pub struct Study {
    name: String,
    title: String,
    parameters: Vec<(String, String)>,
    notes: Vec<String>,
    pub(crate) files: Arc<Files>,
    /// The parameters that were given values other than the file's.
    pub(crate) overrides: Vec<(String, String)>,
    pub(crate) bots: Vec<String>,
    pub(crate) images: Vec<Image>,
    treatments: Vec<String>,
    /// The treatment that everyone has.
    pub(crate) pinned: Option<usize>,
    /// The step at which people get their treatment.
    pub(crate) assigned_at: usize,
    /// One for each treatment, or the only one.
    pub(crate) variants: Vec<Variant>,
    recruitment: Recruitment,
    pub(crate) words: Words,
}

impl Study {
    /// The JSON schema of a study file, for editors.
    pub const SCHEMA: &str = include_str!("../../studies/schema.json");

    /// The names of the studies that ship with saddlepoint.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// One of the studies that ship with saddlepoint.
    pub fn built_in(name: &str) -> Option<Self> {
        Some(Self::from_toml(name, Self::built_in_text(name)?).expect("the built-in studies are tested"))
    }

    /// The file of a built-in study.
    pub fn built_in_text(name: &str) -> Option<&'static str> {
        BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
    }

    /// Reads a study file, and the files beside it that it names. The study is named after the file.
    pub fn open(path: &Path) -> Result<Self, Mistakes> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        read::study(&name, files::Shelf::beside(path), Vec::new())
    }

    /// Whether the file at `path` is meant as a study, and not as a game. It may still have mistakes.
    pub fn is_study_file(path: &Path) -> bool {
        files::looks_like_a_study(path)
    }

    /// Reads a study that names no other file.
    pub fn from_toml(name: &str, text: &str) -> Result<Self, Mistakes> {
        Self::from_files(name, Arc::new(Files::alone(format!("{name}.toml"), text)), Vec::new())
    }

    /// A study in which fixed pairs play `game`, with instructions and the parameter `rounds`.
    pub fn from_game(name: &str, game: &Bimatrix) -> Result<Self, Mistakes> {
        Self::from_toml(name, &table::study_text(name, game)?)
    }

    pub(crate) fn from_files(
        name: &str,
        files: Arc<Files>,
        overrides: Vec<(String, String)>,
    ) -> Result<Self, Mistakes> {
        read::study(name, files::Shelf::stored(files), overrides)
    }

    /// The same study, checked again with other values for some parameters. A text is given as it is, and any
    /// other value as a formula. A value that every treatment in play would override is refused.
    pub fn with_parameters(
        &self,
        values: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Self, Mistakes> {
        let values = Vec::from_iter(values.into_iter().map(|(name, value)| (name.into(), value.into())));
        let overrides = [&self.overrides[..], &values].concat();
        let study = Self::from_files(&self.name, Arc::clone(&self.files), overrides)?;
        let is_unused = |name: &&String| study.parameters.iter().all(|(known, _)| known != *name);
        let unused = values.iter().map(|(name, _)| name).filter(is_unused);
        let pinned = study.pinned.map(|pinned| study.treatments[pinned].as_str());
        let mistakes = Vec::from_iter(unused.map(|name| treatments::overridden(name, pinned)));
        if mistakes.is_empty() { Ok(study) } else { Err(Mistakes(mistakes)) }
    }

    /// What `POST /api/sessions` calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What participants see it called.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Each parameter, and its value as [`with_parameters`](Self::with_parameters) takes it. One that every treatment
    /// in play overrides is left out.
    pub fn parameters(&self) -> &[(String, String)] {
        &self.parameters
    }

    /// The names of its bots.
    pub fn bots(&self) -> &[String] {
        &self.bots
    }

    /// What had to be guessed in reading it, and what is allowed but may not be meant.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The names of its treatments.
    pub fn treatments(&self) -> &[String] {
        &self.treatments
    }

    /// How people come to its sessions.
    pub fn recruitment(&self) -> &Recruitment {
        &self.recruitment
    }

    /// The built-in phrase called `key`, or what the study's `words` put in its place.
    pub fn word<'a>(&'a self, key: &'a str) -> &'a str {
        self.words.get(key)
    }

    /// The key of every built-in phrase, with its text in English.
    pub fn built_in_words() -> impl Iterator<Item = (&'static str, &'static str)> {
        words::all()
    }

    /// `amount` as participants see it, unless the study pays only points.
    pub fn money(&self, amount: &Rational) -> Option<String> {
        self.variants[0].payment.as_ref().map(|terms| self.words.money(amount, terms))
    }

    /// The name and the content of each of its files, as they were when it was read.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.contents.iter().map(|(name, content)| (name.as_str(), &content[..]))
    }

    /// The treatments that people may get, as places in `variants`.
    pub(crate) fn arms(&self) -> std::ops::Range<usize> {
        self.pinned.map_or(0..self.variants.len(), |pinned| pinned..pinned + 1)
    }

    /// Step `step`, which is one of play.
    pub(crate) fn play(&self, variant: usize, step: usize) -> &Play {
        self.variants[variant].steps[step].play.as_ref().expect("groups belong to steps of play")
    }

    /// The first seat's first round of `step`, in no session.
    pub(crate) fn frame(&self, variant: usize, step: usize) -> Frame<'_> {
        Frame::before_play(&self.variants[variant], &self.words, step)
    }
}
