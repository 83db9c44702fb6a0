//! The program as a server: its first lines, its standard input, and its signals.

use std::io::{self, BufRead, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail};
use ravelin_server::settings::{BadSettings, Layers, TEMPLATE};
use ravelin_server::{Remote, Running, Settings};
use ravelin_shared::private_file;
use ravelin_shared::protocol::DEFAULT_PORT;
use tracing::{error, info, warn};

use crate::{log, parse, with_file};

const MAX_LINE_BYTES: u64 = 4096;
const AGONES_PORT: &str = "AGONES_SDK_HTTP_PORT";

pub fn host(layers: Layers) -> Result<()> {
    let flags = with_file(&layers)?;
    let _log = log::start(flags.log_format)?;
    layers.slips().iter().for_each(|slip| warn!("{slip}"));
    let config = flags.config_path();
    let agones = env::var(AGONES_PORT).ok().filter(|port| !port.is_empty());
    let settings = Settings {
        agones: agones
            .map(|it| it.parse().with_context(|| format!("{AGONES_PORT} is no port")))
            .transpose()?,
        // A file that has gone must not take the password with it.
        reread: Some(Arc::new(move || parse(&layers.over_file(&config)?).flags.policy())),
        ..flags.settings().map_err(BadSettings)?
    };

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    // From here on, a signal is no sudden death.
    let signal = runtime.block_on(async { watch_signals() })?;
    let running = ravelin_server::start(settings.clone())?;
    let config = &settings.storage.config;
    if !config.exists()
        && let Err(error) = private_file::create(config, TEMPLATE.as_bytes())
    {
        warn!("Cannot write {}: {error}", config.display());
    }
    announce(&running, &settings);
    let remote = running.remote();
    thread::Builder::new().name("console".into()).spawn(move || read_console(&remote))?;

    let ends = async {
        while running.is_ticking() && !running.has_quit() {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    };
    runtime.block_on(async {
        tokio::select! {
            () = signal => {}
            () = ends => {}
        }
    });
    if !running.is_ticking() {
        bail!("the simulation has stopped, for the reason given above.");
    }
    info!("Stopping");
    Ok(())
}

#[cfg(unix)]
fn watch_signals() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // `nohup` takes the terminal away, and a handler would undo the rest of its work.
    let has_terminal = io::IsTerminal::is_terminal(&io::stderr());
    let mut hang_up =
        signal(if has_terminal { SignalKind::hangup() } else { SignalKind::terminate() })?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hang_up.recv() => {}
        }
    })
}

#[cfg(windows)]
fn watch_signals() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut close, mut shutdown) = (ctrl_c()?, ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

fn announce(running: &Running, settings: &Settings) {
    let (address, Settings { level, storage, policy, setup, .. }) = (running.address, settings);
    let (port, seed) = (address.port(), setup.seed);
    let typed =
        |at: SocketAddr| if port == DEFAULT_PORT { at.ip().to_string() } else { at.to_string() };
    let and_password = if policy.password.is_some() { ", and the password" } else { "" };
    info!("Ready on {address} (TCP and UDP), with level {level} and seed {seed}");
    if address.ip().is_loopback() {
        info!("Only this machine can join, with: ravelin {}{and_password}", typed(address));
    } else {
        let local =
            if address.ip().is_unspecified() { outward_address(port) } else { Some(address) };
        let local = local.map_or(format!("THIS-HOST:{port}"), typed);
        info!("Friends on your network join with: ravelin {local}{and_password}");
        info!(
            "From the internet, they use your public address. Open or forward port {port} for both TCP and UDP"
        );
    }
    info!("The server's key is {}", running.fingerprint);
    info!(
        "Settings are in {}, and profiles and bans in {}",
        storage.config.display(),
        storage.database
    );
    running.rcon.inspect(|rcon| info!("RCON is at {rcon}"));
    running.admin.inspect(|admin| info!("Status is at http://{admin}/status"));
    for (what, address) in [
        ("The admin port, which has no password,", running.admin),
        ("RCON, which is not encrypted,", running.rcon),
    ] {
        address
            .filter(|it| !it.ip().is_loopback())
            .inspect(|_| warn!("{what} can be reached from other machines"));
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let has_secret = std::fs::read_to_string(&storage.config).is_ok_and(|text| {
            let is_secret = |line: &str| {
                ["password", "rcon_password", "load_test_key", "database"]
                    .iter()
                    .any(|key| line.trim_start().starts_with(key))
            };
            text.lines().any(is_secret)
        });
        for path in [&storage.key].into_iter().chain(has_secret.then_some(&storage.config)) {
            if path.metadata().is_ok_and(|it| it.mode() & 0o004 != 0) {
                warn!(
                    "Every user of this machine can read {0}. Run: chmod 600 {0}",
                    path.display()
                );
            }
        }
    }
}

/// This machine's address on the way out. Connecting a UDP socket only looks up the route.
fn outward_address(port: u16) -> Option<SocketAddr> {
    const RESERVED_FOR_EXAMPLES: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 1);
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect((RESERVED_FOR_EXAMPLES, port)).ok()?;
    Some((socket.local_addr().ok()?.ip(), port).into())
}

/// A shell stops a job that reads its terminal from the background, where Ctrl-Z and `bg` can put it
/// at any time. So a read begins only once there is a line, and it is ours.
#[cfg(unix)]
fn await_typing(input: &io::StdinLock) {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::termios::tcgetpgrp;
    while tcgetpgrp(input).is_ok() {
        let has_line = poll(&mut [PollFd::new(input, PollFlags::IN)], None).is_ok();
        if has_line && tcgetpgrp(input) == Ok(rustix::process::getpgrp()) {
            return;
        }
        thread::sleep(Duration::from_millis(200));
    }
}

/// Until standard input ends, which does not stop the server.
fn read_console(server: &Remote) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        #[cfg(unix)]
        await_typing(&input);
        let mut line = Vec::new();
        if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            error!("A console line may have up to {MAX_LINE_BYTES} bytes");
            input.skip_until(b'\n')?;
            continue;
        }
        match server.command(&encoding_rs::UTF_8.decode(&line).0) {
            // With nobody reading, commands still work.
            Ok(events) => drop(io::stdout().write_all(events.as_bytes())),
            Err(error) => error!("{error:#}"),
        }
    }
}
