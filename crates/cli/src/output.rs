//! Where results go: standard output, or a file that is replaced whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::console::Failure;

/// Whether standard output is a terminal that wants colour.
pub(crate) fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Prints `text`, with its colours only on a terminal. A reader that has gone away is no failure.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    let send = |stream: &mut dyn Write| stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
    let sent = if text.contains('\x1b') { send(&mut anstream::stdout()) } else { send(&mut io::stdout()) };
    match sent {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Output("the output".to_owned(), error))
        }
        _ => Ok(()),
    }
}

/// A file that output may be written to.
pub(crate) struct Destination(PathBuf);

impl Destination {
    /// Finds the mistakes that it would be a pity to find after a long solve.
    pub(crate) fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self, Failure> {
        // Following links keeps a link a link.
        let target = fs::canonicalize(path).unwrap_or_else(|_| Path::new(".").join(path));
        let refuse = |reason: &str, remedy| {
            Err(Failure::Flag(format!("cannot write {}: {reason}", path.display()), remedy))
        };
        if target.is_dir() {
            refuse("it is a folder", "name a file in it")
        } else if !target.parent().is_some_and(Path::is_dir) {
            refuse("its folder does not exist", "make the folder, or name another")
        } else if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) {
            refuse("it is the game's own file", "give the output another name")
        } else {
            Ok(Self(target))
        }
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.replace(bytes).map_err(|error| Failure::Output(self.0.display().to_string(), error))
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let existing = fs::metadata(&self.0).ok();
        // A device or a pipe cannot be replaced, and holds nothing to lose.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return fs::write(&self.0, bytes);
        }
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        // Creating it by hand gives it the usual permissions, not a temporary file's private ones.
        let folder = self.0.parent().unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new()
            .prefix(".saddlepoint")
            .make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.0).map(drop).map_err(|error| error.error)
    }
}
