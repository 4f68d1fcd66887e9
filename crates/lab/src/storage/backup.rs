//! A copy of a database that is in use.

use std::fs;
use std::path::Path;

use sqlx::Connection;

use super::database::{Database, absolute};
use super::failed;
use crate::LabError;

impl Database {
    /// Writes an SQLite file as it stands at one moment to the new file `copy`. A server may be running on it.
    pub async fn back_up(&self, copy: &Path) -> Result<(), LabError> {
        let refused = |reason: &dyn std::fmt::Display, remedy: &str| {
            LabError::Unusable(format!("cannot write the copy {}: {reason}; {remedy}", copy.display()))
        };
        let unwritable = |reason: &dyn std::fmt::Display| {
            refused(reason, "check its folder, the permissions and the free space")
        };
        if self.is_shared() {
            return Err(self.unusable("only an SQLite file is copied this way", "use PostgreSQL's pg_dump"));
        } else if copy.symlink_metadata().is_ok() {
            return Err(refused(&"there is such a file already", "give another name"));
        }
        self.inspect(false).await.map_err(|error| self.explain(error))?;
        // Half a copy must never pass for a whole one. Only its owner can read this file.
        let folder = copy.parent().unwrap_or(copy);
        let partial = tempfile::NamedTempFile::new_in(folder).map_err(|error| unwritable(&error.kind()))?;
        let name =
            absolute(partial.path()).ok_or_else(|| refused(&"its name is not UTF-8", "give another name"))?;
        let mut connection = self.connect_to_read().await?;
        let written = sqlx::query("VACUUM INTO $1").bind(name).execute(&mut connection).await;
        connection.close().await.map_err(failed)?;
        written.map_err(|error| unwritable(&failed(error)))?;
        let kept = fs::File::sync_all(partial.as_file()).and_then(|()| Ok(partial.persist_noclobber(copy)?));
        kept.map(drop).map_err(|error| unwritable(&error))
    }
}
