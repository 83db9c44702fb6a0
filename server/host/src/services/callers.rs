//! Takes TCP callers, and when there are too many, hangs up on those who have not said what they want.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use ipnet::IpNet;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, Id, JoinSet};
use tokio::time::{Instant, sleep, timeout};

use crate::allowance::household;

/// How many the kernel lets wait. Past that, a caller's system tries again only after a second.
const BACKLOG: i32 = 4096;
/// For a caller's first byte, while there is room.
const PATIENCE: Duration = Duration::from_secs(5);
/// When there is none, a caller may stay this long: until that byte, until it is known, and in all.
const GRACE: [Duration; 3] =
    [Duration::from_millis(100), Duration::from_millis(1500), Duration::from_secs(60)];
const SPOKEN: usize = 1;
const KNOWN: usize = 2;

/// How far a caller has got, as a place in [`GRACE`].
#[derive(Default)]
pub struct Progress(AtomicUsize);

impl Progress {
    /// It has made its request or given its password, and from now on goes last.
    pub fn mark_known(&self) {
        self.0.store(KNOWN, Ordering::Relaxed);
    }
}

struct Caller {
    home: IpNet,
    came: Instant,
    progress: Arc<Progress>,
    task: AbortHandle,
}

/// Of those who are overdue, the first to have come from the address that has most.
fn most_idle(callers: &HashMap<Id, Caller>) -> Option<&Caller> {
    let stage = |caller: &Caller| caller.progress.0.load(Ordering::Relaxed);
    let (now, are_all_known) = (Instant::now(), callers.values().all(|it| stage(it) == KNOWN));
    let may_go = callers.values().filter(|it| are_all_known || stage(it) < KNOWN);
    let overdue: Vec<_> = may_go.filter(|it| now >= it.came + GRACE[stage(it)]).collect();
    let mut counts = HashMap::<IpNet, usize>::new();
    overdue.iter().for_each(|it| *counts.entry(it.home).or_default() += 1);
    overdue.into_iter().max_by_key(|it| (counts[&it.home], now - it.came))
}

/// Attends to at most so many callers at once. The rest wait in the kernel's queue.
pub async fn accept<F: Future<Output = io::Result<()>> + Send + 'static>(
    listener: TcpListener,
    most: usize,
    attend: impl Fn(TcpStream, SocketAddr, Arc<Progress>) -> F + Send + Sync + 'static,
) {
    socket2::SockRef::from(&listener).listen(BACKLOG).ok();
    let (attend, mut tasks, mut callers) = (Arc::new(attend), JoinSet::new(), HashMap::new());
    loop {
        let Ok((socket, from)) = listener.accept().await else {
            // Out of file descriptors, most likely, and spinning would free none.
            sleep(GRACE[0]).await;
            continue;
        };
        let id_of =
            |end: Result<(Id, _), tokio::task::JoinError>| end.map_or_else(|it| it.id(), |it| it.0);
        while let Some(end) = tasks.try_join_next_with_id() {
            callers.remove(&id_of(end));
        }
        while callers.len() >= most {
            most_idle(&callers).inspect(|caller| caller.task.abort());
            if let Ok(Some(end)) = timeout(GRACE[0] / 4, tasks.join_next_with_id()).await {
                callers.remove(&id_of(end));
            }
        }

        let (attend, progress) = (attend.clone(), Arc::<Progress>::default());
        let its_progress = progress.clone();
        let task = tasks.spawn(async move {
            timeout(PATIENCE, socket.peek(&mut [0])).await??;
            its_progress.0.store(SPOKEN, Ordering::Relaxed);
            attend(socket, from, its_progress).await
        });
        let (home, came) = (household(from.ip()), Instant::now());
        callers.insert(task.id(), Caller { home, came, progress, task });
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    /// Whoever sends 1 is known. It echoes for ever.
    async fn echo(mut socket: TcpStream, progress: Arc<Progress>) -> io::Result<()> {
        loop {
            let byte = socket.read_u8().await?;
            if byte == 1 {
                progress.mark_known();
            }
            socket.write_u8(byte).await?;
        }
    }

    async fn say(byte: u8, socket: &mut TcpStream) -> Option<u8> {
        socket.write_u8(byte).await.ok()?;
        socket.read_u8().await.ok()
    }

    #[tokio::test]
    async fn the_silent_and_the_slow_make_room_and_the_known_do_not() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let call = async || TcpStream::connect(address).await.unwrap();
        tokio::spawn(accept(listener, 3, |socket, _, progress| echo(socket, progress)));
        let (mut first, mut slow, mut silent) = (call().await, call().await, call().await);
        assert_eq!([say(1, &mut first).await, say(0, &mut slow).await], [Some(1), Some(0)]);

        let (mut second, mut third) = (call().await, call().await);

        assert_eq!([say(1, &mut second).await, say(1, &mut third).await], [Some(1); 2]);
        assert_eq!([say(1, &mut silent).await, say(1, &mut slow).await], [None; 2]);
        assert_eq!(say(1, &mut first).await, Some(1));
    }
}
