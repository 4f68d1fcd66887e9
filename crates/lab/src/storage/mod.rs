//! All the SQL of sessions. Its statements suit SQLite and PostgreSQL alike.

mod backup;
mod database;
mod news;
mod schema;

use std::sync::Arc;

pub use database::Database;
pub(crate) use news::{MOST_PEOPLE, News};
use sqlx::{Any, AnyPool, Executor, Transaction};

use crate::session::{FORMAT, Fact, Millis, Setup, State, apply_format_1};
use crate::study::Files;
use crate::{LabError, Study};

/// How many batches are read at a time, which bounds the memory of a replay.
const PAGE: i64 = 64;

/// What is fixed about a session.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SessionInfo {
    /// Its name in the API and the export.
    pub id: String,
    /// What participants join with.
    pub code: String,
    /// The name of its study.
    pub study: String,
    /// The title of its study.
    pub title: String,
    /// When it was made, in milliseconds since 1970.
    pub created: i64,
    /// How many may join.
    pub participants: usize,
    /// The source of all its chance.
    pub seed: u64,
    /// Whether it is a rehearsal.
    pub is_test: bool,
    /// The version of saddlepoint that made it.
    pub version: String,
}

impl SessionInfo {
    pub(crate) fn new(
        id: String,
        code: String,
        study: &Study,
        created: Millis,
        (participants, seed, is_test): (usize, u64, bool),
    ) -> Self {
        let (title, version) = (study.title().to_owned(), env!("CARGO_PKG_VERSION").to_owned());
        Self {
            id,
            code,
            study: study.name().to_owned(),
            title,
            created,
            participants,
            seed,
            is_test,
            version,
        }
    }
}

type InfoRow = (String, String, String, String, i64, i64, i64, i64, String);

impl From<InfoRow> for SessionInfo {
    fn from((id, code, study, title, created, ceiling, seed, is_test, version): InfoRow) -> Self {
        Self {
            id,
            code,
            study,
            title,
            created,
            participants: ceiling as usize,
            seed: seed as u64,
            is_test: is_test != 0,
            version,
        }
    }
}

/// A session's state, and the number of the last batch that is in it.
#[derive(Debug)]
pub(crate) struct Replica {
    pub(crate) state: State,
    pub(crate) batches: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Storage {
    database: Arc<Database>,
    /// Tells this server's news from that of the others.
    server: u64,
    writer: AnyPool,
    readers: AnyPool,
}

/// The right to add a session's next batch. Dropping it changes nothing.
pub(crate) struct Lock<'a> {
    transaction: Transaction<'static, Any>,
    storage: &'a Storage,
    session: &'a str,
    pub(crate) number: i64,
    /// The last time that a server was known to be running the session's clocks.
    pub(crate) heartbeat: Option<Millis>,
}

fn failed(error: sqlx::Error) -> LabError {
    LabError::Database(match error {
        sqlx::Error::Database(error) => error.message().to_owned(),
        sqlx::Error::PoolTimedOut => "it does not answer".to_owned(),
        sqlx::Error::Io(error) => error.to_string(),
        other => other.to_string(),
    })
}

fn damaged(session: &str, reason: impl std::fmt::Display) -> LabError {
    LabError::Unusable(format!("the session {session} cannot be read by this version: {reason}"))
}

impl Storage {
    pub(crate) async fn open(database: Database, creates: bool) -> Result<Self, LabError> {
        let (writer, readers) = database.open(creates).await?;
        let server = getrandom::u64().expect("the system has a random source");
        Ok(Self { database: database.into(), server, writer, readers })
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.database.is_shared()
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.readers.is_closed()
    }

    /// The last connection to close folds the write-ahead log into the file.
    pub(crate) async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }

    pub(crate) async fn ping(&self) -> Result<(), LabError> {
        sqlx::query("SELECT version FROM saddlepoint_schema")
            .fetch_one(&self.readers)
            .await
            .map(drop)
            .map_err(failed)
    }

    /// Says whether its id and its code were free.
    pub(crate) async fn insert(&self, info: &SessionInfo, study: &Study) -> Result<bool, LabError> {
        let mut transaction = self.database.begin(&self.writer).await?;
        let insert = sqlx::query(
            "INSERT INTO sessions (id, code, created, program_version, study, title, main_file, parameters, ceiling, seed, \
             is_test, batches) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 0) ON CONFLICT DO NOTHING",
        );
        let insert = (insert.bind(&info.id).bind(&info.code).bind(info.created).bind(&info.version))
            .bind(&info.study)
            .bind(&info.title)
            .bind(&study.files.main)
            .bind(serde_json::to_string(&study.overrides).expect("texts are JSON"))
            .bind(info.participants as i64)
            .bind(info.seed as i64)
            .bind(i64::from(info.is_test));
        if insert.execute(&mut *transaction).await.map_err(failed)?.rows_affected() == 0 {
            return Ok(false);
        }
        for (name, content) in &study.files.contents {
            let insert = sqlx::query("INSERT INTO files (session, name, content) VALUES ($1, $2, $3)");
            insert
                .bind(&info.id)
                .bind(name)
                .bind(content)
                .execute(&mut *transaction)
                .await
                .map_err(failed)?;
        }
        transaction.commit().await.map_err(failed)?;
        Ok(true)
    }

    /// The newest first.
    pub(crate) async fn list(&self) -> Result<Vec<SessionInfo>, LabError> {
        let query = "SELECT id, code, study, title, created, ceiling, seed, is_test, program_version FROM sessions ORDER BY created DESC";
        Ok(sqlx::query_as::<_, InfoRow>(query)
            .fetch_all(&self.readers)
            .await
            .map_err(failed)?
            .into_iter()
            .map(SessionInfo::from)
            .collect())
    }

    pub(crate) async fn find(&self, id_or_code: &str) -> Result<SessionInfo, LabError> {
        // PostgreSQL would fail on a NUL.
        if !id_or_code.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(LabError::NoSession);
        }
        let query = "SELECT id, code, study, title, created, ceiling, seed, is_test, program_version \
                     FROM sessions WHERE id = $1 OR code = $1";
        let row = sqlx::query_as::<_, InfoRow>(query)
            .bind(id_or_code)
            .fetch_optional(&self.readers)
            .await
            .map_err(failed)?;
        row.map(SessionInfo::from).ok_or(LabError::NoSession)
    }

    /// The ids of the sessions in which some clock is running out.
    pub(crate) async fn timed(&self) -> Result<Vec<String>, LabError> {
        sqlx::query_scalar("SELECT id FROM sessions WHERE heartbeat IS NOT NULL")
            .fetch_all(&self.readers)
            .await
            .map_err(failed)
    }

    /// The session's own copy of its study.
    pub(crate) async fn study(&self, info: &SessionInfo) -> Result<Study, LabError> {
        let query = sqlx::query_as("SELECT main_file, parameters FROM sessions WHERE id = $1");
        let (main, parameters): (String, String) =
            query.bind(&info.id).fetch_one(&self.readers).await.map_err(failed)?;
        let query = sqlx::query_as("SELECT name, content FROM files WHERE session = $1");
        let contents: Vec<(String, Vec<u8>)> =
            query.bind(&info.id).fetch_all(&self.readers).await.map_err(failed)?;
        let files = Arc::new(Files { main, contents: contents.into_iter().collect() });
        let overrides = serde_json::from_str(&parameters).map_err(|error| damaged(&info.id, error))?;
        Study::from_files(&info.study, files, overrides).map_err(|mistakes| damaged(&info.id, mistakes))
    }

    /// Removes a session with its files and its log.
    pub(crate) async fn delete(&self, session: &str) -> Result<(), LabError> {
        let mut transaction = self.lock(session).await?.transaction;
        for statement in [
            "DELETE FROM batches WHERE session = $1",
            "DELETE FROM files WHERE session = $1",
            "DELETE FROM sessions WHERE id = $1",
        ] {
            sqlx::query(statement).bind(session).execute(&mut *transaction).await.map_err(failed)?;
        }
        self.notify(&mut *transaction, session, &News::Changed).await?;
        transaction.commit().await.map_err(failed)
    }

    /// Writes the database anew without what has been deleted, which would otherwise stay in its free space.
    pub(crate) async fn scrub(&self) -> Result<(), LabError> {
        // Rewriting PostgreSQL's tables would stop every server.
        let statements = if self.is_shared() {
            "VACUUM batches, files, sessions"
        } else {
            "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
        };
        self.writer.execute(statements).await.map(drop).map_err(failed)
    }

    /// The number of the session's latest batch.
    pub(crate) async fn batches(&self, session: &str) -> Result<i64, LabError> {
        let query = sqlx::query_scalar("SELECT batches FROM sessions WHERE id = $1");
        query.bind(session).fetch_optional(&self.readers).await.map_err(failed)?.ok_or(LabError::NoSession)
    }

    pub(crate) async fn replay(&self, session: &str, setup: Setup) -> Result<Replica, LabError> {
        let mut replica = Replica { state: State::new(setup), batches: 0 };
        self.catch_up(session, &mut replica).await?;
        Ok(replica)
    }

    /// Applies the batches that `replica` has not seen.
    pub(crate) async fn catch_up(&self, session: &str, replica: &mut Replica) -> Result<(), LabError> {
        loop {
            let query = "SELECT number, format, committed, facts FROM batches WHERE session = $1 AND number > $2 ORDER BY number LIMIT $3";
            let query = sqlx::query_as(query).bind(session).bind(replica.batches).bind(PAGE);
            let rows: Vec<(i64, i64, Millis, String)> =
                query.fetch_all(&self.readers).await.map_err(failed)?;
            for (number, format, time, facts) in &rows {
                if *format > FORMAT {
                    return Err(damaged(session, "a newer saddlepoint has written to it"));
                }
                let state = &mut replica.state;
                let applied = match format {
                    1 => apply_format_1(state, *time, facts),
                    _ => serde_json::from_str::<Vec<Fact>>(facts)
                        .map(|facts| facts.iter().for_each(|fact| state.apply(*time, fact))),
                };
                applied.map_err(|error| damaged(session, error))?;
                replica.batches = *number;
            }
            if rows.len() < PAGE as usize {
                return Ok(());
            }
        }
    }

    pub(crate) async fn lock<'a>(&'a self, session: &'a str) -> Result<Lock<'a>, LabError> {
        let mut transaction = self.database.begin(&self.writer).await?;
        let query = sqlx::query_as(
            "UPDATE sessions SET batches = batches + 1 WHERE id = $1 RETURNING batches, heartbeat",
        );
        let (number, heartbeat) = query
            .bind(session)
            .fetch_optional(&mut *transaction)
            .await
            .map_err(failed)?
            .ok_or(LabError::NoSession)?;
        Ok(Lock { transaction, storage: self, session, number, heartbeat })
    }
}

impl Lock<'_> {
    /// Returns once the facts are on the disk, with the `heartbeat`. Without facts, no batch is added.
    pub(crate) async fn commit(
        mut self,
        time: Millis,
        facts: &[Fact],
        heartbeat: Option<Millis>,
    ) -> Result<(), LabError> {
        if heartbeat != self.heartbeat || facts.is_empty() {
            let update =
                sqlx::query("UPDATE sessions SET heartbeat = $1, batches = $2 WHERE id = $3").bind(heartbeat);
            update
                .bind(self.number - i64::from(facts.is_empty()))
                .bind(self.session)
                .execute(&mut *self.transaction)
                .await
                .map_err(failed)?;
        }
        if facts.is_empty() {
            return self.transaction.commit().await.map_err(failed);
        }
        let insert = sqlx::query(
            "INSERT INTO batches (session, number, format, committed, facts) VALUES ($1, $2, $3, $4, $5)",
        );
        let facts = serde_json::to_string(facts).expect("facts are JSON");
        insert
            .bind(self.session)
            .bind(self.number)
            .bind(FORMAT)
            .bind(time)
            .bind(facts)
            .execute(&mut *self.transaction)
            .await
            .map_err(failed)?;
        self.storage.notify(&mut *self.transaction, self.session, &News::Changed).await?;
        self.transaction.commit().await.map_err(failed)
    }
}
