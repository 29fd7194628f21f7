use std::{error::Error, path::PathBuf, sync::Arc};

use futures_util::TryStreamExt;
use leadwire_sdk::{Connection, Failure, Network, Outcome, Secret, choices, table::blocking};
use object_store::{ObjectStore, ObjectStoreExt, local::LocalFileSystem, path::Path};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::s3::Bucket;

pub enum Archive {
    Folder { folder: PathBuf, network: Network },
    S3(Bucket),
}

/// A folder on Leadwire's server, or a bucket in S3 or a service like it, to keep files in.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Where the files are kept.
    #[serde(default)]
    #[schemars(title = "Place", extend("default" = "folder", "x-choices" = choices([
        ("folder", "A folder on this server"),
        ("s3", "Amazon S3, or a service like it"),
    ])))]
    place: Place,
    /// The whole path of a folder that exists, such as /srv/archive. Zaps can write anywhere inside it.
    #[schemars(title = "Folder", extend("x-only-for" = { "place": ["folder"] }))]
    folder: Option<String>,
    /// The service's address without the bucket, such as https://s3.eu-west-1.amazonaws.com.
    #[schemars(title = "Endpoint", extend("x-address" = true, "x-only-for" = s3()))]
    pub endpoint: Option<String>,
    /// Its name. To keep to one folder in it, add that after a slash.
    #[schemars(title = "Bucket", extend("x-only-for" = s3()))]
    pub bucket: Option<String>,
    /// Of a key that may list the bucket, and read and write its objects.
    #[schemars(title = "Access key ID", extend("x-only-for" = s3()))]
    pub access_key_id: Option<String>,
    /// That key's secret.
    #[schemars(title = "Secret access key", extend("x-only-for" = s3()))]
    pub secret_access_key: Option<Secret>,
    /// If empty, it is the one in Amazon's endpoint, or else us-east-1.
    #[schemars(title = "Region", extend("x-advanced" = true, "x-only-for" = s3()))]
    pub region: Option<String>,
    /// For a service with a certificate of its own making: that certificate or its authority's, as PEM text.
    #[schemars(
        title = "Certificate to trust",
        extend("x-advanced" = true, "x-address" = true, "x-only-for" = s3(), "format" = "multiline")
    )]
    pub ca_certificate: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Place {
    #[default]
    Folder,
    S3,
}

fn s3() -> Value {
    json!({ "place": ["s3"] })
}

impl Connection for Archive {
    const KEY: &'static str = "archive";
    const TITLE: &'static str = "Folder or S3 bucket";

    type Settings = Settings;

    fn open(settings: Settings, network: &Network) -> Outcome<Self> {
        if let Place::S3 = settings.place {
            return Bucket::open(&settings, network).map(Self::S3);
        }
        let folder = PathBuf::from(settings.folder.unwrap_or_default().trim());
        if !folder.is_absolute() {
            return Err(Failure::invalid("/folder", "Give the folder's whole path, such as /srv/archive."));
        }
        Ok(Self::Folder { folder, network: network.clone() })
    }

    async fn test(&self) -> Outcome<String> {
        let store = self.store().await?;
        let Self::Folder { folder, .. } = self else {
            store.list(None).try_next().await.map_err(|error| failure(&error))?;
            return Ok(format!("Reached {}. Nothing was written.", self.address(&Path::default())));
        };
        let folder = folder.clone();
        blocking(move || match tempfile::tempfile_in(&folder) {
            Ok(_) => Ok(format!("Leadwire can write in {}.", folder.display())),
            Err(error) => Err(unusable(&folder, &error)),
        })
        .await
    }

    fn probe(&self) -> Option<impl Future<Output = Outcome<()>> + Send> {
        Some(async { self.test().await.map(drop) })
    }
}

impl Archive {
    /// A folder is looked at each time, since it may be a drive that comes and goes.
    pub async fn store(&self) -> Outcome<Arc<dyn ObjectStore>> {
        let (folder, network) = match self {
            Self::Folder { folder, network } => (folder.clone(), network.clone()),
            Self::S3(bucket) => return Ok(bucket.store.clone()),
        };
        blocking(move || {
            let real = folder.canonicalize().map_err(|error| unusable(&folder, &error))?;
            if network.data_folder.iter().any(|own| own.starts_with(&real) || real.starts_with(own)) {
                let message = "Leadwire's own data is in or around this folder. Choose one apart from it.";
                return Err(Failure::invalid("/folder", message));
            }
            let disk = LocalFileSystem::new_with_prefix(real).map_err(|error| failure(&error))?;
            Ok(Arc::new(disk.with_fsync(true)) as _)
        })
        .await
    }

    /// Where a person finds the file.
    pub fn address(&self, path: &Path) -> String {
        match self {
            Self::Folder { folder, .. } => folder.join(path.as_ref()).display().to_string(),
            Self::S3(bucket) => format!("s3://{}/{path}", bucket.name),
        }
    }

    pub async fn has(&self, path: &Path) -> Outcome<bool> {
        match self.store().await?.head(path).await {
            Ok(_) => Ok(true),
            Err(object_store::Error::NotFound { .. }) => Ok(false),
            Err(error) => Err(failure(&error)),
        }
    }

    /// Removes what a killed attempt has left in a folder. Only one step at a time writes to a path.
    pub async fn tidy(&self, path: &Path) {
        if let Self::Folder { folder, .. } = self {
            let _ = tokio::fs::remove_file(folder.join(format!("{path}#1"))).await;
        }
    }
}

fn unusable(folder: &std::path::Path, error: &std::io::Error) -> Failure {
    let message = format!("Leadwire cannot write in {}: {}.", folder.display(), error.kind());
    Failure::retry("FOLDER_UNUSABLE", message).at("/folder").titled("The archive's folder cannot be used")
}

/// A bucket's failure has been named already, and lies among the causes.
pub fn failure(error: &(dyn Error + 'static)) -> Failure {
    use std::io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
    let causes = || std::iter::successors(Some(error), |&cause| cause.source());
    if let Some(named) = causes().find_map(|cause| cause.downcast_ref::<Failure>()) {
        return named.clone();
    }
    let last = causes().last().unwrap_or(error);
    let failure = match last.downcast_ref().map(std::io::Error::kind) {
        Some(AlreadyExists | InvalidFilename | IsADirectory | NotADirectory) => {
            Failure::invalid("/path", format!("The folder cannot have a file at this path: {last}."))
        }
        _ => Failure::retry(
            "ARCHIVE_UNUSABLE",
            format!("The archive cannot be written: {:.300}.", last.to_string()),
        ),
    };
    failure.titled("A file could not be archived")
}
