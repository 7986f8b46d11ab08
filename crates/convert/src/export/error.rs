//! Why a file could not be exported.

/// Why an `.assets` file could not be exported. The caller knows its name, and should add it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The file is damaged, or is not an `.assets` file.
    #[error(transparent)]
    Read(#[from] lysa_assets_format::ParseError),
    /// Something in it is beyond what glTF can hold.
    #[error("{item}: {cause}")]
    #[non_exhaustive]
    Unfit {
        /// What it is, such as `mesh "Hull"`.
        item: String,
        /// What is wrong with it.
        cause: String,
    },
}

pub(super) type Result<T, E = ExportError> = std::result::Result<T, E>;

pub(super) fn unfit(kind: &str, name: &str, cause: impl ToString) -> ExportError {
    ExportError::Unfit { item: format!("{kind} {name:?}"), cause: cause.to_string() }
}
