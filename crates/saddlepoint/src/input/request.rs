//! The loader: a game's name or a file, with `key=value` arguments, becomes a description.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use saddlepoint_math::Context;

use super::argument::{Argument, key_of, set_typed};
use super::file::{File, read_all};
use super::format::{self, Content};
use super::{Fields, Kind, Node, ReadingOptions, reading_options};
use crate::error::Step;
use crate::registry::{part_of_a_game, schema_of};
use crate::table::Table;
use crate::wording::{closest, printable, quoted};
use crate::{
    Entry, Error, ErrorKind, Example, FileFormat, Parameter, Place, Solved, Value, find_game, games,
    strategic,
};

/// What to solve, before anything has been read.
#[derive(Clone, Debug)]
pub struct Request {
    subject: Subject,
    /// Each with whether its value is JSON.
    arguments: Vec<(String, bool)>,
    reads_disk: bool,
}

#[derive(Clone, Debug)]
enum Subject {
    Name(String),
    Path(PathBuf),
    Bytes(String, Vec<u8>),
}

/// A game and its parameters, as they were given.
#[derive(Clone, Debug)]
pub struct Description {
    game: &'static Entry,
    pub(crate) parameters: Node,
    /// The file that errors are about, if they are about no place in it.
    file: Option<Place>,
    paths: Vec<PathBuf>,
    /// The example that it starts from, and the keys that were given over it.
    example: Option<(&'static Example, Vec<String>)>,
}

impl Description {
    pub(crate) fn new(game: &'static Entry, parameters: Fields) -> Self {
        Self { game, parameters: Kind::Map(parameters).into(), file: None, paths: Vec::new(), example: None }
    }

    /// The kind of game.
    pub fn game(&self) -> &'static Entry {
        self.game
    }

    /// The files on disk that it was read from.
    pub fn files(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Checks the parameters, and solves the game within the budget of `context`.
    pub fn solve(&self, context: &Context) -> Result<Solved, Error> {
        context.check()?;
        (self.game.solve)(&self.parameters, context).map_err(|error| self.locate(error))
    }

    /// The turn that the moves `played` lead to, in a game that [has turns](Entry::has_turns): the board, whether the
    /// player to move wins, and their best move. `docs/workbench.md` has its keys, and says how a move is written.
    pub fn turn(&self, played: &[Vec<usize>], context: &Context) -> Result<Value, Error> {
        (self.game.turn)(&self.parameters, played, context).map_err(|error| self.locate(error))
    }

    /// The game as a file of another format, which is read back to make sure that no digit or label is lost.
    /// Any other parameter that the format has no place for is named in `notes`. A table that a formula or a tree
    /// gives is worked out within the budget of `context`.
    pub fn export(
        &self,
        format: FileFormat,
        notes: &mut Vec<String>,
        context: &Context,
    ) -> Result<Vec<u8>, Error> {
        context.check()?;
        let Kind::Map(given) = &self.parameters.kind else { unreachable!("a description is a map") };
        (self.game.export)(&self.parameters, format, given, notes, context)
            .map_err(|error| self.locate(error))
    }

    pub(crate) fn locate(&self, mut error: Error) -> Error {
        let is_input = error.kind() == ErrorKind::Input;
        if let (Some((example, own)), [Step::Key(key), ..]) = (&self.example, error.path())
            && is_input
            && !own.contains(key)
            && example.arguments.iter().any(|argument| key_of(argument) == *key)
        {
            let remedy = format!(
                "the example `{}` sets it; for another question, name the game `{}` instead",
                example.name,
                self.game.name()
            );
            error = error.with_remedy(remedy);
        }
        self.parameters.locate(error).at(self.file.clone().filter(|_| is_input))
    }
}

impl Request {
    /// A registered game, or one of their examples, by name.
    pub fn game(name: &str) -> Self {
        Self { subject: Subject::Name(name.to_owned()), arguments: Vec::new(), reads_disk: false }
    }

    /// A file that is already in memory. Its `name` tells its format, and appears in messages.
    pub fn bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { subject: Subject::Bytes(name.to_owned(), bytes.into()), ..Self::game("") }
    }

    /// All that `reader` gives, up to the limit on a file's size.
    pub fn read(name: &str, reader: impl Read) -> Result<Self, Error> {
        Ok(Self::bytes(name, read_all(name, reader, 0)?))
    }

    /// A file on disk, which may name another with `file=`.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self { subject: Subject::Path(path.into()), ..Self::game("").with_disk_access() }
    }

    /// Adds a `key=value` argument, which overrides the file and any earlier argument. A key such as `payoffs.1.2`
    /// or `parameters.cost` sets one part of a parameter.
    #[must_use]
    pub fn argument(mut self, argument: impl Into<String>) -> Self {
        self.arguments.push((argument.into(), false));
        self
    }

    /// The same with a value in JSON, whatever the type of `key`. Its numbers are read exactly.
    #[must_use]
    pub fn json_argument(mut self, key: &str, json: &str) -> Self {
        self.arguments.push(([key, "=", json].concat(), true));
        self
    }

    /// Lets `file=` name a file on disk. Leave this off for requests from other people.
    #[must_use]
    pub fn with_disk_access(self) -> Self {
        Self { reads_disk: true, ..self }
    }

    /// Reads everything. Whatever had to be guessed is added to `notes`, also if there is an error.
    pub fn load(self, notes: &mut Vec<String>) -> Result<Description, Error> {
        let (mut game, mut arguments, mut file) = (None, self.arguments, None);
        let (mut paths, mut started) = (Vec::new(), None);
        match self.subject {
            Subject::Name(name) => {
                let (entry, example) = named(&name)?;
                game = Some(entry);
                started = example.map(|example| {
                    (example, arguments.iter().map(|(argument, _)| key_of(argument)).collect())
                });
                arguments.splice(
                    0..0,
                    example.iter().flat_map(|e| e.arguments).map(|&argument| (argument.to_owned(), false)),
                );
            }
            Subject::Path(path) => file = Some(File::open(paths.push_mut(path))?),
            Subject::Bytes(name, bytes) => file = Some(File { name, bytes, folder: PathBuf::new() }),
        }
        let arguments = arguments.into_iter().map(Argument::new).collect::<Result<Vec<_>, _>>()?;
        let mut loader =
            Loader { reads_disk: self.reads_disk, game, options: Fields::default(), paths, notes };
        let mut given = Fields::default();
        set_typed(&mut given, &arguments, &schema_of::<ReadingOptions>(), is_loader_key)?;
        loader.choose_game(&mut given)?;
        loader.options = given;
        let file = match (file, loader.named_file(Path::new(""))?) {
            (Some(_), Some(_)) => {
                return Err(Error::input("two files are given", "name the file once").of("file"));
            }
            (first, second) => first.or(second),
        };
        let place = file.as_ref().map(|file| Place::file(&file.name));
        let mut fields = match file {
            Some(file) => loader.read(file, true)?,
            None => loader.without_table()?,
        };
        let Some(game) = loader.game else {
            if fields.get("step").is_some_and(|steps| matches!(steps.kind, Kind::List(_))) {
                let remedy =
                    "the command `saddlepoint solve FILE` predicts it, and `saddlepoint serve` runs it";
                return Err(Error::input("this is a study, and not a game", remedy).at(place));
            }
            let likely = if fields.get("root").is_some() { "tree" } else { "matrix" };
            let remedy = format!(
                "add game = \"{likely}\" (in JSON, \"game\": \"{likely}\"), or another name from `saddlepoint games`"
            );
            return Err(Error::input("`game` is missing", remedy).at(place));
        };
        set_typed(&mut fields, &arguments, &game.schema(), |key| !is_loader_key(key))?;
        let parameters = Node::from(Kind::Map(fields));
        parameters.check_digits().map_err(|error| error.at(place.clone()))?;
        Ok(Description { game, parameters, file: place, paths: loader.paths, example: started })
    }
}

fn named(name: &str) -> Result<(&'static Entry, Option<&'static Example>), Error> {
    let examples =
        || games().iter().flat_map(|game| game.examples().iter().map(move |example| (game, example)));
    if let Some((game, example)) = examples().find(|(_, example)| example.name == name) {
        return Ok((game, Some(example)));
    }
    find_game(name).map(|game| (game, None)).map_err(|_| {
        let names = games().iter().map(Entry::name).chain(examples().map(|(_, example)| example.name));
        let remedy = part_of_a_game(name).unwrap_or_else(|| match closest(name, names) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`saddlepoint games` lists the games and their examples".to_owned(),
        });
        Error::input(format!("there is no game, example or file called {}", quoted(name)), remedy)
    })
}

fn is_loader_key(key: &str) -> bool {
    static OPTIONS: LazyLock<Vec<Parameter>> = LazyLock::new(reading_options);
    key == "game" || OPTIONS.iter().any(|option| option.name == key)
}

struct Loader<'a> {
    reads_disk: bool,
    game: Option<&'static Entry>,
    options: Fields,
    paths: Vec<PathBuf>,
    notes: &'a mut Vec<String>,
}

impl Loader<'_> {
    fn options(&self) -> Result<ReadingOptions, Error> {
        Node::from(Kind::Map(self.options.clone())).read()
    }

    /// Takes `game` out of `fields`. The first to name a game wins, as arguments are seen first.
    fn choose_game(&mut self, fields: &mut Fields) -> Result<(), Error> {
        if let Some(node) = fields.take(|key| key == "game").get("game") {
            let found = node.read::<String>().and_then(|name| find_game(&name));
            self.game = self.game.or(Some(found.map_err(|error| error.of("game").at(node.place()))?));
        }
        Ok(())
    }

    /// Opens the file that the option `file` names, and uses that option up.
    fn named_file(&mut self, folder: &Path) -> Result<Option<File>, Error> {
        let Some(path) = self.options()?.file else { return Ok(None) };
        let place = self.options.take(|key| key == "file").get("file").and_then(Node::place);
        if !self.reads_disk {
            return Err(Error::input("files on disk cannot be read here", "give the content itself")
                .of("file")
                .at(place));
        }
        File::open(self.paths.push_mut(folder.join(path))).map(Some).map_err(|error| error.at(place))
    }

    /// The parameters in `file`. Only the first file may name another.
    fn read(&mut self, file: File, is_first: bool) -> Result<Fields, Error> {
        let options = self.options()?;
        let (mut notes, reads_names) = (Vec::new(), self.game.is_some_and(|game| game.reads_names));
        let content =
            format::read(&file.name, file.bytes, &options, reads_names, &mut notes).and_then(|content| {
                match content {
                    Content::Fields(fields) => Ok((fields, false)),
                    Content::Gambit(source) => {
                        strategic::nfg::read(&source, self.game.map(Entry::name), &mut notes)
                            .map(|fields| (fields, false))
                    }
                    Content::Grid(grid) => {
                        let table = Table::new(grid, &options, &mut notes)?;
                        let game = *self.game.get_or_insert(find_game(strategic::table_game(&table))?);
                        if table.has_two_ranges() && game.name() != "matrix" {
                            let message =
                                format!("`{}` is read from one range, and this gives two", game.name());
                            return Err(Error::input(message, "give one, as in range=A1:D4").of("range"));
                        }
                        (game.from_table)(table).map(|fields| (fields, true))
                    }
                }
            });
        self.notes.extend(notes.iter().map(|note| printable(&format!("{}: {note}", file.name))));
        let whole = Place::file(&file.name);
        let (mut fields, is_table) = content.map_err(|error| error.at(whole))?;
        if is_table {
            return Ok(fields);
        }
        self.choose_game(&mut fields)?;
        let mut options = fields.take(is_loader_key);
        if let Some(node) = options.get("file").filter(|_| !is_first) {
            let error =
                Error::input("a file that another names cannot name a third", "name the table directly");
            return Err(error.of("file").at(node.place()));
        }
        options.override_with(std::mem::take(&mut self.options));
        self.options = options;
        let mut all = match self.named_file(&file.folder)? {
            Some(inner) => self.read(inner, false)?,
            None => self.without_table()?,
        };
        if let Some(key) = fields.keys().find(|key| *key == "payoffs" && all.get(key).is_some()) {
            self.notes.push(printable(&format!(
                "{}: its own `{key}` take the place of those in the file that it names",
                file.name
            )));
        }
        all.override_with(fields);
        Ok(all)
    }

    /// No fields; but an option for tables that has no table is a mistake.
    fn without_table(&self) -> Result<Fields, Error> {
        match self.options.0.iter().find(|(key, ..)| key != "encoding") {
            Some((key, _, node)) => {
                let error =
                    Error::input("this option is for reading a table, and there is none", "leave it out");
                Err(error.of(key).at(node.place()))
            }
            None => Ok(Fields::default()),
        }
    }
}
