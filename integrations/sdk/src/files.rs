//! Files by reference. An event names a file's content as `"file": "<id>"`, and the bytes stay out of the database.
//!
//! An id means something only inside one [`Folder`], and the engine chooses the folder. So whatever a
//! sender writes into a payload, a step reaches only the files that came with its own event.

use std::{
    collections::{BTreeMap, BTreeSet},
    future::ready,
    sync::Arc,
};

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use object_store::{
    ObjectStore, ObjectStoreExt, buffered::BufWriter, local::LocalFileSystem, memory::InMemory, path::Path,
    prefix::PrefixStore,
};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::io::AsyncWriteExt;

use crate::{
    Failure, Outcome,
    table::{PART_PREFIX, Table},
};

const ID_BYTES: usize = 16;
/// How the id of a file that was written from a table begins. Such a file is kept and counted as tables are.
const OF_TABLE: &str = "7ab1e7ab1e7ab1e0";

/// Content that arrives with an event.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub id: String,
    pub content: Bytes,
}

impl File {
    /// Each costs a sync to disk before its event is accepted.
    pub const MAX_PER_EVENT: usize = 200;

    pub fn new(content: Bytes) -> Self {
        Self { id: hex::encode(&Sha256::digest(&content)[..ID_BYTES]), content }
    }

    /// The id, if `value` has the shape of a reference.
    pub fn id_in(value: &Value) -> Option<&str> {
        let id = value.get("file")?.as_str()?;
        (id.len() == 2 * ID_BYTES && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(id)
    }

    /// The ids of all references in a payload.
    pub fn ids_within(payload: &Value) -> BTreeSet<&str> {
        let (mut ids, mut unseen) = (BTreeSet::new(), vec![payload]);
        while let Some(value) = unseen.pop() {
            ids.extend(Self::id_in(value));
            unseen.extend(value.as_array().into_iter().flatten());
            unseen.extend(value.as_object().into_iter().flat_map(|group| group.values()));
        }
        ids
    }
}

fn holds_rows(path: &Path) -> bool {
    path.filename().is_some_and(|name| name.starts_with(PART_PREFIX) || name.starts_with(OF_TABLE))
}

/// All files, as `<zap>/<owner>/<id>`. An owner is a chain of runs, or a sample.
#[derive(Clone, Debug)]
pub struct FileStore(Arc<dyn ObjectStore>);

/// In memory.
impl Default for FileStore {
    fn default() -> Self {
        Self(Arc::new(InMemory::new()))
    }
}

impl FileStore {
    pub fn on_disk(folder: &std::path::Path) -> Outcome<Self> {
        let disk = LocalFileSystem::new_with_prefix(folder).map_err(failure)?;
        Ok(Self(Arc::new(disk.with_fsync(true).with_automatic_cleanup(true))))
    }

    /// A part of the store that sees nothing of the rest.
    pub fn part(&self, name: &str) -> Self {
        Self(Arc::new(PrefixStore::new(self.0.clone(), name)))
    }

    pub fn folder(&self, zap: i64, owner: i64) -> Folder {
        Folder { store: self.clone(), zap, owner }
    }

    /// The zaps that have files.
    pub async fn zaps(&self) -> Outcome<Vec<i64>> {
        self.numbered(None).await
    }

    pub async fn owners(&self, zap: i64) -> Outcome<Vec<i64>> {
        self.numbered(Some(&Path::from(zap.to_string()))).await
    }

    /// The owners that have a file with this id.
    pub async fn holders(&self, zap: i64, id: &str) -> Outcome<Vec<i64>> {
        let all = self.0.list(Some(&Path::from(zap.to_string()))).map_err(failure);
        let owner = |path: Path| path.parent().filter(|_| path.filename() == Some(id)).and_then(number);
        all.try_filter_map(|file| ready(Ok(owner(file.location)))).try_collect().await
    }

    /// Of each owner that has stored tables.
    pub async fn table_usage(&self, zap: i64) -> Outcome<Vec<TableUsage>> {
        let (mut files, mut owners) = (self.0.list(Some(&Path::from(zap.to_string()))), BTreeMap::new());
        while let Some(file) = files.try_next().await.map_err(failure)? {
            if let Some(owner) =
                file.location.parent().and_then(number).filter(|_| holds_rows(&file.location))
            {
                let usage = owners.entry(owner).or_insert(TableUsage { owner, bytes: 0, written_at: 0 });
                usage.bytes += file.size;
                usage.written_at = usage.written_at.max(file.last_modified.timestamp_millis());
            }
        }
        Ok(owners.into_values().collect())
    }

    async fn numbered(&self, within: Option<&Path>) -> Outcome<Vec<i64>> {
        let listed = self.0.list_with_delimiter(within).await.map_err(failure)?;
        Ok(listed.common_prefixes.into_iter().filter_map(number).collect())
    }
}

pub struct TableUsage {
    pub owner: i64,
    pub bytes: u64,
    /// In milliseconds since 1970.
    pub written_at: i64,
}

fn number(folder: Path) -> Option<i64> {
    folder.filename()?.parse().ok()
}

/// The files of one owner.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    store: FileStore,
    zap: i64,
    owner: i64,
}

impl Folder {
    pub const MISSING: &str = "FILE_MISSING";

    pub fn owner(&self) -> i64 {
        self.owner
    }

    /// The folder of another run of the same zap, for a file that a step has left there for its later runs.
    pub fn sibling(&self, owner: i64) -> Self {
        Self { owner, ..self.clone() }
    }

    pub async fn remove(&self, id: &str) -> Outcome<()> {
        match self.store.0.delete(&self.path_of(id)).await {
            Err(object_store::Error::NotFound { .. }) => Ok(()),
            outcome => outcome.map_err(failure),
        }
    }

    /// The files are durable when this returns.
    pub async fn put(&self, files: &[File]) -> Outcome<()> {
        for File { id, content } in files {
            self.put_named(id, content.clone()).await?;
        }
        Ok(())
    }

    pub(crate) async fn put_named(&self, name: &str, content: Bytes) -> Outcome<()> {
        self.store.0.put(&self.path_of(name), content.into()).await.map(drop).map_err(failure)
    }

    pub(crate) async fn get(&self, name: &str) -> Outcome<Bytes> {
        self.store.0.get(&self.path_of(name)).await.map_err(failure)?.bytes().await.map_err(failure)
    }

    /// Begins a file that may be too large for memory.
    pub fn create(&self) -> FileWriter {
        self.create_starting("")
    }

    /// Begins a file that is deleted with the folder's tables.
    pub fn create_of_table(&self) -> FileWriter {
        self.create_starting(OF_TABLE)
    }

    fn create_starting(&self, prefix: &str) -> FileWriter {
        let id = format!("{prefix}{}", &hex::encode(rand::random::<[u8; ID_BYTES]>())[prefix.len()..]);
        FileWriter {
            writer: BufWriter::new(self.store.0.clone(), self.path_of(&id)).with_max_concurrency(1),
            id,
        }
    }

    pub fn read(&self, id: &str) -> impl Stream<Item = Outcome<Bytes>> + Send + use<> {
        let (store, path) = (self.store.0.clone(), self.path_of(id));
        let opened = async move { store.get(&path).await.map(|file| file.into_stream()) };
        let is_of_table = id.starts_with(OF_TABLE);
        stream::once(opened).try_flatten().map_err(move |error| match error {
            object_store::Error::NotFound { .. } if is_of_table => Failure::permanent(
                Self::MISSING,
                "The file is no longer kept. It went with its run's tables.",
            ),
            error => failure(error),
        })
    }

    /// Copies those of `ids` that it has.
    pub async fn copy_to(&self, other: &Self, ids: &BTreeSet<&str>) -> Outcome<()> {
        let own: Vec<_> = self.store.0.list(Some(&self.path())).try_collect().await.map_err(failure)?;
        for file in own {
            if let Some(id) = file.location.filename().filter(|id| ids.contains(id)) {
                self.store.0.copy(&file.location, &other.path_of(id)).await.map_err(failure)?;
            }
        }
        Ok(())
    }

    pub async fn delete(&self) -> Outcome<()> {
        self.delete_where(|_| true).await
    }

    /// The names of what a step's output has stored of tables, and of files written from them.
    pub fn tables_within(output: &Value) -> Vec<String> {
        let stored = Table::all_within(output).into_iter().filter(Table::is_stored);
        let parts = stored.flat_map(|table| (0..table.part_count()).map(move |index| table.part_name(index)));
        let files = File::ids_within(output).into_iter().filter(|id| id.starts_with(OF_TABLE));
        parts.chain(files.map(String::from)).collect()
    }

    pub async fn has_all(&self, names: &[String]) -> Outcome<bool> {
        let own = self.store.0.list(Some(&self.path())).map_ok(|file| file.location);
        let own: BTreeSet<Path> = own.try_collect().await.map_err(failure)?;
        Ok(names.iter().all(|name| own.contains(&self.path_of(name))))
    }

    pub async fn delete_tables(&self) -> Outcome<()> {
        self.delete_where(holds_rows).await
    }

    async fn delete_where(&self, is_doomed: fn(&Path) -> bool) -> Outcome<()> {
        let matches = move |path: &Path| ready(is_doomed(path));
        let paths =
            self.store.0.list(Some(&self.path())).map_ok(|file| file.location).try_filter(matches).boxed();
        self.store.0.delete_stream(paths).try_collect::<Vec<_>>().await.map(drop).map_err(failure)
    }

    fn path(&self) -> Path {
        Path::from(format!("{}/{}", self.zap, self.owner))
    }

    /// Whatever `id` holds, it stays one part of the path.
    fn path_of(&self, id: &str) -> Path {
        self.path().join(id)
    }
}

pub struct FileWriter {
    id: String,
    writer: BufWriter,
}

impl FileWriter {
    pub async fn write(&mut self, content: Bytes) -> Outcome<()> {
        self.writer.put(content).await.map_err(failure)
    }

    /// Gives the file's id. Until then, the file does not exist.
    pub async fn finish(mut self) -> Outcome<String> {
        self.writer.shutdown().await.map_err(unusable)?;
        Ok(self.id)
    }
}

fn unusable(error: impl std::fmt::Display) -> Failure {
    Failure::retry("STORAGE", format!("The folder for files cannot be used: {error}"))
}

fn failure(error: object_store::Error) -> Failure {
    match error {
        object_store::Error::NotFound { .. } => {
            Failure::permanent(Folder::MISSING, "No such file came with this run's event.")
        }
        error => unusable(error),
    }
}
