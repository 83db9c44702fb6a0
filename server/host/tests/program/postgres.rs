//! A PostgreSQL of the test's own, in a temporary folder.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

pub struct Postgres {
    folder: TempDir,
    port: u16,
}

/// Debian keeps its programs off the path.
fn program(name: &str) -> PathBuf {
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(debian.map(|it| it.path().join("bin")));
    let found = folders
        .map(|it| it.join(name).with_extension(env::consts::EXE_EXTENSION))
        .find(|it| it.exists());
    found.expect("these tests need PostgreSQL's server programs, which scripts/test installs")
}

impl Postgres {
    pub const PASSWORD: &str = "p@ss word";

    pub fn start() -> Postgres {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let postgres = Postgres { folder: tempfile::tempdir().unwrap(), port };
        fs::write(postgres.folder.path().join("password"), Postgres::PASSWORD).unwrap();
        postgres.run(
            "initdb",
            &["-U", "ravelin", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "-N"],
        );
        postgres.resume();
        postgres
    }

    pub fn url(&self) -> String {
        format!("postgres://ravelin:p%40ss%20word@127.0.0.1:{}/postgres", self.port)
    }

    pub fn resume(&self) {
        let options = format!("-p {} -h 127.0.0.1 -c unix_socket_directories= -F", self.port);
        self.run("pg_ctl", &["start", "-w", "-l", "log", "-o", &options]);
    }

    pub fn halt(&self) {
        self.run("pg_ctl", &["stop", "-w", "-m", "fast"]);
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(program(name));
        command
            .current_dir(&self.folder)
            .args(["-D", "data"])
            .env("LC_ALL", "C")
            .stdout(Stdio::null());
        // It refuses to run as root.
        #[cfg(unix)]
        if rustix::process::geteuid().is_root() {
            const NOBODY: u32 = 65534;
            std::os::unix::fs::chown(&self.folder, Some(NOBODY), None).unwrap();
            std::os::unix::process::CommandExt::uid(&mut command, NOBODY);
        }
        command
    }

    fn run(&self, name: &str, args: &[&str]) {
        assert!(
            self.command(name).args(args).status().unwrap().success(),
            "{name} {args:?} failed"
        );
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.command("pg_ctl")
            .args(["stop", "-m", "immediate"])
            .stderr(Stdio::null())
            .status()
            .ok();
    }
}
