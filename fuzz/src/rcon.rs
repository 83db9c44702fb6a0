//! A caller sends any bytes to the RCON port. No command runs without the password, and all that
//! comes back is whole packets.

use std::cell::Cell;

use ravelin_server::converse_in_rcon;
use tokio::runtime::{Builder, Runtime};

use crate::Target;

pub const TARGET: Target = Target { name: "rcon", seeds, run };

const PASSWORD: &str = "hunter2";

thread_local! {
    static RUNTIME: Runtime = Builder::new_current_thread().enable_time().build().unwrap();
}

fn run(input: &[u8]) -> bool {
    let (is_trusted, has_obeyed, mut output) = (Cell::new(false), Cell::new(false), Vec::new());
    let is_password = |guess: &str| {
        is_trusted.set(guess == PASSWORD);
        is_trusted.get()
    };
    let obey = |line: String| {
        assert!(is_trusted.get());
        has_obeyed.set(true);
        // Some answers are empty, and some take several packets.
        std::future::ready(Ok(line.repeat(line.len() % 4 * 3)))
    };
    let conversation = converse_in_rcon(tokio::io::join(input, &mut output), is_password, obey);
    RUNTIME.with(|runtime| runtime.block_on(conversation)).ok();

    let mut rest = &output[..];
    while let Some((size, after)) = rest.split_first_chunk() {
        let packet;
        (packet, rest) = after.split_at(u32::from_le_bytes(*size) as usize);
        assert!((10..=4106).contains(&packet.len()) && packet.ends_with(&[0, 0]));
    }
    assert!(rest.is_empty());
    let has_password = input.windows(PASSWORD.len()).any(|it| it == PASSWORD.as_bytes());
    assert!(has_password || output.len() <= 14);
    has_obeyed.get()
}

fn seeds() -> Vec<Vec<u8>> {
    let packet = |kind: i32, body: &str| {
        let head = [body.len() as i32 + 10, 7, kind].map(i32::to_le_bytes);
        [head.as_flattened(), body.as_bytes(), &[0, 0]].concat()
    };
    let log_in = packet(3, PASSWORD);
    vec![
        [log_in.clone(), packet(2, "status"), packet(0, ""), packet(2, "")].concat(),
        [log_in, packet(2, &"say caf\u{e9} ".repeat(101)), packet(3, "no"), packet(2, "quit")]
            .concat(),
    ]
}
