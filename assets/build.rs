//! `include_dir!` does not tell Cargo when a folder gains or loses a file.

fn main() -> std::io::Result<()> {
    for entry in std::fs::read_dir(".")? {
        let name = entry?.file_name();
        // A change to the forge's code is no reason to build every program again.
        if name != "forge" {
            println!("cargo::rerun-if-changed={}", name.display());
        }
    }
    Ok(())
}
