//! A study's files: read from its folder once, and from its own copy ever after.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use saddlepoint::document::{self, Content, Item, Spot, quoted};
use saddlepoint::{Bimatrix, Bytes, Context, Description, Error, FileFormat, Request};
use sha2::{Digest, Sha256};

use super::limits;

/// The budget for the table of a form that a formula gives.
const TABLE_TIME: Duration = Duration::from_secs(60);
const TABLE_MEMORY: Bytes = Bytes(2_000_000_000);

const IMAGE_TYPES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

/// All that a study needs. Texts are kept in UTF-8 and games in JSON, so that no guess is ever made twice.
#[derive(Clone, Debug)]
pub(crate) struct Files {
    /// The name of the study file itself.
    pub(crate) main: String,
    pub(crate) contents: BTreeMap<String, Vec<u8>>,
}

impl Files {
    pub(super) fn alone(main: String, text: &str) -> Self {
        Self { contents: BTreeMap::from([(main.clone(), text.into())]), main }
    }
}

#[derive(Debug)]
pub(crate) struct Image {
    /// A hash of its content, which only those who were shown it can know.
    pub(crate) key: String,
    pub(crate) media_type: &'static str,
    pub(crate) file: String,
}

pub(super) struct Shelf {
    files: Arc<Files>,
    /// Where to look for a file that has not been copied yet.
    folder: Option<PathBuf>,
    pub(super) images: Vec<Image>,
    pub(super) notes: Vec<String>,
}

impl Shelf {
    pub(super) fn beside(path: &Path) -> Self {
        let main = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        Self { folder: Some(folder), ..Self::stored(Arc::new(Files { main, contents: BTreeMap::new() })) }
    }

    pub(super) fn stored(files: Arc<Files>) -> Self {
        Self { files, folder: None, images: Vec::new(), notes: Vec::new() }
    }

    pub(super) fn files(&self) -> Arc<Files> {
        Arc::clone(&self.files)
    }

    /// The study file.
    pub(super) fn main(&mut self) -> Result<Item, Error> {
        let (name, nowhere) = (self.files.main.clone(), Spot::default());
        if let Some(folder) = &self.folder {
            let bytes = read(&folder.join(&name), limits::TEXT_BYTES, &nowhere)?;
            self.keep_text(&name, bytes, &nowhere)?;
        }
        let bytes = self.copy(&name, &nowhere)?;
        if bytes.len() > limits::TEXT_BYTES {
            return Err(too_large(&name, limits::TEXT_BYTES, &nowhere));
        }
        document::toml(&self.shown(&name), bytes.to_vec(), &mut Vec::new())
    }

    pub(super) fn text(&mut self, name: &str, spot: &Spot) -> Result<Item, Error> {
        if let Some(path) = self.uncopied(name, name, spot)? {
            self.keep_text(name, read(&path, limits::TEXT_BYTES, spot)?, spot)?;
        }
        document::text(&self.shown(name), self.copy(name, spot)?.to_vec(), &mut Vec::new())
    }

    /// The key of the image `name`.
    pub(super) fn image(&mut self, name: &str, spot: &Spot) -> Result<String, Error> {
        if let Some(image) = self.images.iter().find(|image| image.file == name) {
            return Ok(image.key.clone());
        }
        let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let Some(&(_, media_type)) = IMAGE_TYPES.iter().find(|(known, _)| *known == ending) else {
            return Err(spot
                .error(format!("{} is not an image", quoted(name)), "use .png, .jpg, .gif, .webp or .svg"));
        };
        if let Some(path) = self.uncopied(name, name, spot)? {
            self.keep(name, read(&path, limits::ALL_BYTES, spot)?, spot)?;
        }
        let key = hex::encode(&Sha256::digest(self.copy(name, spot)?)[..16]);
        self.images.push(Image { key: key.clone(), media_type, file: name.to_owned() });
        Ok(key)
    }

    /// The game in the file `name`, read with these `key=value` options.
    pub(super) fn game(&mut self, name: &str, options: &[String], spot: &Spot) -> Result<Bimatrix, Error> {
        let key =
            format!("{name}{}.json", options.iter().map(|option| format!(" {option}")).collect::<String>());
        let context = Context::default().with_time_limit(TABLE_TIME).with_memory_limit(TABLE_MEMORY);
        if let Some(path) = self.uncopied(&key, name, spot)? {
            let description =
                options.iter().fold(Request::path(path), Request::argument).load(&mut self.notes)?;
            if description.files().iter().any(|file| !self.holds(file)) {
                return Err(outside(&format!("a file that {name} names"), spot));
            }
            let game = description.bimatrix(&context)?;
            super::form::check_size(game.rows.len().max(game.columns.len()), spot)?;
            self.keep(
                &key,
                Description::from(&game).export(FileFormat::Json, &mut Vec::new(), &context)?,
                spot,
            )?;
        }
        Request::bytes(&key, self.copy(&key, spot)?).load(&mut Vec::new())?.bimatrix(&context)
    }

    /// The name by which messages point at a file.
    fn shown(&self, name: &str) -> String {
        self.folder.as_ref().map_or_else(|| name.to_owned(), |folder| folder.join(name).display().to_string())
    }

    fn holds(&self, path: &Path) -> bool {
        let folder = self.folder.as_ref().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        folder.zip(path.canonicalize().ok()).is_some_and(|(folder, path)| path.starts_with(folder))
    }

    /// Where the file `name` is on disk, unless there is a copy under `key`.
    fn uncopied(&self, key: &str, name: &str, spot: &Spot) -> Result<Option<PathBuf>, Error> {
        let Some(folder) = self.folder.as_ref().filter(|_| !self.files.contents.contains_key(key)) else {
            return Ok(None);
        };
        let relative = PathBuf::from(name.replace('\\', "/"));
        let path = folder.join(&relative);
        let goes_down =
            relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if goes_down && !path.is_file() {
            return Err(missing(name, spot));
        }
        // The second test follows links.
        if goes_down && self.holds(&path) { Ok(Some(path)) } else { Err(outside(&quoted(name), spot)) }
    }

    fn copy(&self, name: &str, spot: &Spot) -> Result<&[u8], Error> {
        self.files.contents.get(name).map(Vec::as_slice).ok_or_else(|| missing(name, spot))
    }

    fn keep_text(&mut self, name: &str, bytes: Vec<u8>, spot: &Spot) -> Result<(), Error> {
        match document::text(&self.shown(name), bytes, &mut self.notes)?.content {
            Content::Text(text) => self.keep(name, text.into(), spot),
            _ => unreachable!("a text file is a text"),
        }
    }

    fn keep(&mut self, name: &str, bytes: Vec<u8>, spot: &Spot) -> Result<(), Error> {
        if self.files.contents.values().map(Vec::len).sum::<usize>() + bytes.len() > limits::ALL_BYTES {
            return Err(too_large("the study, with its files,", limits::ALL_BYTES, spot));
        }
        Arc::make_mut(&mut self.files).contents.insert(name.to_owned(), bytes);
        Ok(())
    }
}

fn missing(name: &str, spot: &Spot) -> Error {
    spot.error(format!("there is no file {} beside the study", quoted(name)), "put it in the study's folder")
}

fn outside(what: &str, spot: &Spot) -> Error {
    spot.error(
        format!("{what} is outside the study's folder"),
        "copy it into that folder, and name it from there",
    )
}

fn too_large(what: &str, limit: usize, spot: &Spot) -> Error {
    spot.error(format!("{what} has more than {}, which is the limit", Bytes(limit as u64)), "make it smaller")
}

fn read(path: &Path, limit: usize, spot: &Spot) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    fs::File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)).map_err(
        |error| {
            spot.error(
                format!("cannot read {}: {}", path.display(), error.kind()),
                "give the path of a file that you may read",
            )
        },
    )?;
    if bytes.len() > limit { Err(too_large(&path.display().to_string(), limit, spot)) } else { Ok(bytes) }
}

/// A study has steps, and a game file names its game or its table.
pub(super) fn looks_like_a_study(path: &Path) -> bool {
    let mut bytes = Vec::new();
    if !path.is_file()
        || fs::File::open(path).and_then(|file| file.take(1 << 20).read_to_end(&mut bytes)).is_err()
    {
        return false;
    }
    let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    if !is_toml && !bytes.contains(&b'[') {
        return false;
    }
    // Dropping the zeros lets UTF-16 be read too.
    bytes.retain(|&byte| byte != 0 && byte.is_ascii() && !b" \t".contains(&byte));
    let text = String::from_utf8_lossy(&bytes);
    let has = |starts: &[&str]| {
        text.split(['\n', '\r']).any(|line| starts.iter().any(|start| line.starts_with(start)))
    };
    has(&["[[step", "[step]"]) || (is_toml && !has(&["game=", "file=", "payoffs="]))
}
