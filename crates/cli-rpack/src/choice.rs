//! The flags that choose among the files of a folder.

use lysa_pack::{Filter, Pattern};

#[derive(clap::Args)]
pub struct Choice {
    /// Leave out the files and folders that match, such as concept-art or '**/*.{blend,psd}'; can be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Pattern>,
    /// Take the dot files, backups or earlier outputs that match, such as .well-known; can be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<Pattern>,
    /// Follow symbolic links that lead out of the folder
    #[arg(long)]
    pub follow_links: bool,
}

impl Choice {
    pub fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        (filter.exclude, filter.include) = (self.exclude.clone(), self.include.clone());
        filter
    }
}
