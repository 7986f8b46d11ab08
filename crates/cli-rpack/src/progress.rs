use lysa_cli_support::ProgressBar;
use lysa_pack::Progress;

/// The callback through which `lysa-pack` moves `bar`.
pub fn shown_on(bar: &ProgressBar) -> impl FnMut(Progress) {
    |progress| {
        bar.set_length(progress.total);
        bar.set_position(progress.done);
    }
}
