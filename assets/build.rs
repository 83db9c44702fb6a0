//! `include_dir!` does not tell Cargo when a folder gains or loses a file.

fn main() {
    println!("cargo::rerun-if-changed=.");
}
