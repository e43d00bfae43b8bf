//! Draws the labelled set of `docs/tutorial.md` into a new folder.

mod scenes;

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder to make")?);
    if folder.exists() {
        return Err(format!("{} exists already", folder.display()).into());
    }
    scenes::write_set(&folder)?;
    println!("Drew a labelled set in {}", folder.display());
    Ok(())
}
