"""A flood, a rush of players and a long run, each against a server of its own on loopback."""

import os
import random
import resource
import selectors
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import fmean
from typing import Any

from .rig import BOTS, BOTS_CORE, CORES, Bench, Bots, Failure, Server, folder, launch, say

GAUGES = ["MB", "entities", "links", "players"]


def visit(server: Server, count: int, seconds: float, *flags: Any) -> subprocess.Popen[str]:
    """Bots that nothing waits for."""
    command = [BOTS, server.address, "--quiet", "--count", count, "--seconds", seconds, *flags]
    return launch(BOTS_CORE, command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def check_log(bench: Bench, log: list[str]) -> None:
    complaints = [line for line in log if " INFO " not in line]
    bench.check("Log", not complaints, f"{len(complaints)} warnings and errors\n{''.join(complaints[:5])}".strip())


@contextmanager
def beside_the_bots() -> Iterator[None]:
    os.sched_setaffinity(0, BOTS_CORE)
    try:
        yield
    finally:
        os.sched_setaffinity(0, CORES)


def junk(dice: random.Random) -> bytes:
    """Noise, and things that look like a request, a payload or a query."""
    shapes = [(b"", dice.randrange(1400)), (b"\0", 1077), (b"\x25", 60), (b"\xff\xff\xff\xffTSource Engine Query\0", 4)]
    start, length = dice.choice(shapes)
    return start + dice.randbytes(length)


def flood(bench: Bench) -> None:
    """64 bots play through 20,000 junk datagrams a second and 1,000 idle TCP connections"""
    rate, idlers, seconds, dice = bench.count(20_000), bench.count(1000), bench.seconds(60), random.Random(1)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with (
        Server("--monsters", bench.count(5000)) as server,
        Bots.of(server, bench.count(64), seconds) as flock,
        ExitStack() as sockets,
        beside_the_bots(),
    ):
        senders = [sockets.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(64)]
        datagrams, idle = [junk(dice) for _ in range(1009)], sockets.enter_context(selectors.DefaultSelector())
        before, began, sent, calls, latecomer = server.metrics(), time.monotonic(), 0, 0, None
        while (passed := time.monotonic() - began) < seconds - 1:
            for sent in range(sent + 1, int(passed * rate) + 1):
                senders[sent % len(senders)].sendto(datagrams[sent % len(datagrams)], server.endpoint)
            # Each that the server hangs up on calls again.
            for key, _ in idle.select(0.002):
                idle.unregister(key.fileobj).fileobj.close()  # type: ignore[union-attr]
            while len(idle.get_map()) < idlers:
                caller, calls = socket.socket(), calls + 1
                caller.setblocking(False)
                caller.connect_ex(server.endpoint)
                idle.register(caller, selectors.EVENT_READ)
            if passed > seconds / 2 and not latecomer:
                latecomer = visit(server, 1, 1)
        after, passed = server.metrics(), time.monotonic() - began
        for key in list(idle.get_map().values()):
            key.fileobj.close()  # type: ignore[union-attr]
        print(flock.finish()[1])
        ticks, unread = (after[it] - before[it] for it in ["tick_seconds_count", "dropped_datagrams_total"])
        say("Junk", f"{sent / passed:,.0f} datagrams a second, {unread:,.0f} dropped unread. The rest passed for browsers' queries, or overflowed the socket")
        say("Idlers", f"{idlers:,} connections at once, {calls:,} in all")
        bench.check("Pace", ticks / passed > 59.9, f"the server ran {ticks / passed:.2f} ticks a second")
        bench.check("Players", flock.process.returncode == 0, f"the bots ended with status {flock.process.returncode}")
        status = latecomer.wait() if latecomer else None
        bench.check("Latecomer", status == 0, f"one who joined meanwhile ended with status {status}")
        check_log(bench, server.log.so_far())


def rush(bench: Bench) -> None:
    """256 bots join at once"""
    count = bench.count(256)
    with Server("--monsters", bench.count(5000)) as server, Bots.of(server, count, bench.seconds(5), "--at-once", count) as flock:
        figures, words = flock.finish()
        print(words)
        is_quick = flock.joined_seconds < 10 and (figures["joined"], figures["dropped"]) == (count, 0)
        bench.check("Joining", is_quick, f"{figures['joined']} were in after {flock.joined_seconds:.2f} s, of 10 allowed")
        check_log(bench, server.log.so_far())


def soak(bench: Bench) -> None:
    """64 bots come and go through many matches for an hour, on record. It runs only if named"""
    seconds, dice = bench.seconds(3600), random.Random(1)
    if seconds < 12:
        raise Failure("a soak needs at least 12 seconds")
    with folder() as files, Server("--record", files / "soak.replay") as server, ExitStack() as cleanup:
        # Each flock, and when it is killed if it is not to say goodbye.
        flocks: list[tuple[subprocess.Popen[str], float | None]] = []
        samples: list[dict[str, float]] = []
        began, orders = time.monotonic(), 0
        while (passed := time.monotonic() - began) < seconds:
            for flock, doom in flocks[:]:
                if doom is not None and passed > doom:
                    flock.kill()
                if flock.poll() is not None:
                    said = flock.communicate()[0]
                    bench.faults += [said] if flock.returncode > 0 else []
                    flocks.remove((flock, doom))
            while len(flocks) < 8:
                stay, link = dice.uniform(30, 180), dice.choice([[], ["--latency", 150, "--jitter", 20, "--loss", 2]])
                flock = visit(server, bench.count(8), stay, "--seed", dice.randrange(1 << 32), *link)
                cleanup.callback(flock.kill)
                flocks.append((flock, passed + stay - 5 if dice.random() < 0.25 else None))
            # A match that the bots have not ended by then is started again, in one way or the other.
            if passed > (orders + 1) * seconds / 6:
                orders += 1
                server.ask("level valley" if orders % 2 else "match start")
            if passed > len(samples) * seconds / 360:
                metrics = server.metrics()
                samples.append({**metrics, "MB": metrics["resident_bytes"] / 1e6})
            time.sleep(0.25)
        server.tell("quit")
        log, recorded = server.log.until(None), (files / "soak.replay").stat().st_size

    parts = [samples[len(samples) * nth // 6 : len(samples) * (nth + 1) // 6] for nth in range(6)]
    say("Minutes", "".join(f"{name + ', mean and most':>26}" for name in GAUGES))
    for nth, part in enumerate(parts):
        columns = [[it[name] for it in part] for name in GAUGES]
        say(f"to {(nth + 1) * seconds / 360:.2g}", "".join(f"{fmean(it):19.1f}{max(it):7.0f}" for it in columns))
    joins, ends = (sum(words in line for line in log) for words in [" joined from ", "The match is "])
    say("Play", f"{joins} joins, {ends} matches played out and {orders} started again by order")
    say("Recording", f"{recorded // 1000:,} kB")
    check_log(bench, log)
    for name in GAUGES[:3]:
        early, late = (max(it[name] for part in half for it in part) for half in [parts[:3], parts[3:]])
        bench.check("Growth", late <= early * 1.25, f"{early:,.0f} {name} at most in the first half, and {late:,.0f} in the second")
