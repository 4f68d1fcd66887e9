//! `saddlepoint solve`.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use clap::ValueEnum;
use saddlepoint::{Context, Description, Error, Report, Request, Terminal, Value};
use saddlepoint_lab::Study;

use crate::arguments::{Format, Solve};
use crate::console::{self, Failure, ProgressDisplay};
use crate::output::{self, Destination};
use crate::{interrupt, study};

pub(crate) enum Subject {
    Game(Description),
    /// A study, and the step to solve if one is named.
    Study(Box<Study>, Option<String>),
}

impl Subject {
    /// The files that it was read from, if it is called `subject`.
    pub(crate) fn files(&self, subject: &Path) -> Vec<PathBuf> {
        match self {
            Self::Game(description) => description.files().to_vec(),
            Self::Study(..) => vec![subject.to_owned()],
        }
    }

    pub(crate) fn answer(&self, context: &Context) -> Result<Value, Error> {
        match self {
            Self::Game(description) => Ok(description.solve(context)?.answer()),
            Self::Study(study, step) => Ok(study.predict(step.as_deref(), context)?.answer()),
        }
    }

    fn solve(&self, context: &Context, format: Format, is_stdout: bool) -> Result<String, Error> {
        Ok(match self {
            Self::Game(description) => {
                let solved = description.solve(context)?;
                render(|| solved.answer(), || solved.report(), format, is_stdout)
            }
            Self::Study(study, step) => {
                let prediction = study.predict(step.as_deref(), context)?;
                render(|| prediction.answer(), || prediction.report(), format, is_stdout)
            }
        })
    }
}

pub(crate) fn run(options: Solve) -> Result<(), Failure> {
    let display = ProgressDisplay::new();
    let listener = display.clone();
    let context = Context::default()
        .with_memory_limit(options.budget.memory_limit)
        .with_progress(move |progress| listener.update(progress));
    let is_working = interrupt::watch(&context);

    let subject = match study::to_solve(&options.subject, &options.parameters)? {
        Some((study, step)) => Subject::Study(study.into(), step),
        None => {
            study::mention_namesake(&options.subject);
            Subject::Game(load(&options.subject, &options.parameters)?)
        }
    };
    let path = options.output.as_deref().filter(|path| *path != Path::new("-"));
    let destination =
        path.map(|path| Destination::new(path, &subject.files(&options.subject))).transpose()?;
    let format = options.format.map_or_else(|| format_of(path), Ok)?;
    if format == Format::Csv {
        let remedy =
            "add --sweep, or use .txt, .md, .html, .tex or .json; `convert` writes the game as a table";
        return Err(Failure::Flag("one answer cannot be written as .csv".to_owned(), remedy.to_owned()));
    }

    is_working.store(true, Ordering::SeqCst);
    let context = context.with_time_limit(options.budget.time_limit);
    let solve = || subject.solve(&context, format, destination.is_none());
    let text = match options
        .threads
        .and_then(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build().ok())
    {
        Some(pool) => pool.install(solve),
        None => solve(),
    };
    display.clear();
    let text = text?;
    match destination {
        Some(destination) => destination.write(text.as_bytes())?,
        None => {
            is_working.store(false, Ordering::SeqCst);
            output::print(&text)?;
        }
    }
    // An interrupted search still gives what it found.
    if context.is_cancelled() {
        Err(Failure::Interrupted("interrupted; the answer is what had been found"))
    } else {
        Ok(())
    }
}

pub(crate) fn load(subject: &Path, parameters: &[String]) -> Result<Description, Failure> {
    load_request(request(subject)?, parameters)
}

pub(crate) fn request(subject: &Path) -> Result<Request, Failure> {
    let name = subject.to_string_lossy();
    let is_game = saddlepoint::find_game(&name).is_ok();
    let request = if name == "-" {
        Request::read("standard input", std::io::stdin().lock())?
    } else if !subject.exists()
        && name.split_once('=').is_some_and(|(key, _)| key.chars().all(|c| c.is_alphabetic() || c == '_'))
    {
        let remedy = "start with a file or a game, as in saddlepoint solve matrix payoffs='[[3,-1],[-2,1]]'";
        return Err(Failure::Flag("no game is named before the parameters".to_owned(), remedy.to_owned()));
    } else if !is_game && (subject.is_file() || name.contains(['.', '/', '\\'])) {
        Request::path(subject)
    } else {
        Request::game(&name)
    };
    Ok(request.with_disk_access())
}

pub(crate) fn load_request(request: Request, parameters: &[String]) -> Result<Description, Failure> {
    let mut notes = Vec::new();
    let loaded = parameters.iter().fold(request, Request::argument).load(&mut notes);
    notes.iter().for_each(|note| console::note(note));
    Ok(loaded?)
}

pub(crate) fn format_of(output: Option<&Path>) -> Result<Format, Failure> {
    let ending = output.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
    match ending.as_str() {
        "htm" => Ok(Format::Html),
        "jsonl" => Ok(Format::Json),
        "pdf" | "docx" | "xlsx" | "ods" | "png" | "svg" => Err(Failure::Flag(
            format!("a report cannot be written as .{ending}"),
            "use .txt, .md, .html, .tex or .json; a browser prints the HTML page to PDF".to_owned(),
        )),
        other => Ok(Format::from_str(other, true).unwrap_or(Format::Text)),
    }
}

pub(crate) fn render(
    answer: impl Fn() -> Value,
    report: impl Fn() -> Report,
    format: Format,
    is_stdout: bool,
) -> String {
    match format {
        Format::Json => answer().to_json(),
        Format::Markdown => report().to_markdown(),
        Format::Html => report().to_html(),
        Format::Latex => report().to_latex(),
        Format::Text if is_stdout => report().to_text(output::terminal()),
        Format::Text | Format::Csv => report().to_text(Terminal::default()),
    }
}
