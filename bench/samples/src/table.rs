//! The Markdown table of one format.

#[derive(Clone, Copy)]
pub struct Figures {
    pub megapixels_per_second: f64,
    pub psnr: f64,
}

impl Figures {
    fn cells(self) -> String {
        let speed = self.megapixels_per_second;
        let decimals = if speed < 10.0 { 2 } else { usize::from(speed < 100.0) };
        format!("{speed:.decimals$} | {:.2}", self.psnr)
    }
}

pub fn print_head(title: &str) {
    println!("| {title} | Mpix/s | dB | Peer | Mpix/s | dB | Speed | PSNR |");
    println!("|---|--:|--:|---|--:|--:|--:|--:|");
}

pub fn print_row(quality: &str, ours: Figures, peer: Option<(String, Figures)>) {
    let comparison = peer.map_or("| | | |".to_owned(), |(name, peer)| {
        let ratio = ours.megapixels_per_second / peer.megapixels_per_second;
        format!("{name} | {} | **{ratio:.1}x** | {:+.2}", peer.cells(), ours.psnr - peer.psnr)
    });
    println!("| {quality} | {} | {comparison} |", ours.cells());
}
