"""Ordinary play, at several sizes."""

import subprocess
from typing import Any

from .rig import SERVER_CORE, TARGET, Bench, Bots, Program, Run, Server, build, free_port, measure, show

# The bots' thresholds for a server that keeps up.
ON_TIME = ["--max-tick-p99", 16.7, "--min-tick-rate", 59.5]
# And for a client that is served well.
FAITHFUL = ["--max-down", 26, "--min-near-updates", 18, "--min-drawn", 99, "--min-hit-rate", 95]


def roam(bench: Bench, bots: int, monsters: int, seconds: int, *flags: Any, shows: bool = True) -> Run:
    """On the valley. The counts and the time are those at full scale."""
    with (
        Server("--monsters", bench.count(monsters)) as server,
        Bots.of(server, bench.count(bots), bench.seconds(seconds), *flags) as flock,
    ):
        run = measure(bench, server, flock)
        if shows:
            show(run, server)
        return run


def stock(bench: Bench, bots: int, monsters: int, seconds: int) -> Run:
    build("--manifest-path", "bench/baseline/Cargo.toml", "--target-dir", TARGET / "baseline")
    program, port, seconds = TARGET / "baseline/release/ravelin-baseline", free_port(), bench.seconds(seconds)
    command = [program, "server", "--port", port, "--monsters", bench.count(monsters), "--seconds", seconds + 120]
    with Program(SERVER_CORE, command, stderr=subprocess.STDOUT) as server:
        server.wait_for(server.output, lambda line: "ready" in line.lower())
        with Bots([program, "bots", "--port", port, "--count", bench.count(bots)], seconds) as flock:
            return measure(bench, server, flock)


def compare(bench: Bench) -> None:
    """64 bots and 5,000 monsters, beside stock lightyear replication"""
    theirs, ours = stock(bench, 64, 5000, 30), roam(bench, 64, 5000, 30, *FAITHFUL, shows=False)
    print(f"{'':10}{'CPU ms/tick':>12}{'kB/s/client':>13}{'in view':>9}")
    for name, run in [("Stock", theirs), ("Ravelin", ours)]:
        in_view = run.bots["visible_actors_mean"]
        print(f"{name:10}{run.cpu_ms_per_tick:12.2f}{run.kilobytes_per_second:13.1f}{in_view:9.0f}")
    cpu, down = ours.cpu_ms_per_tick / theirs.cpu_ms_per_tick, ours.kilobytes_per_second / theirs.kilobytes_per_second
    print(f"{'Share':10}{cpu:12.2f}{down:13.2f}\n\n{ours.summary}", end="")


def horde(bench: Bench) -> None:
    """256 bots and 10,000 monsters for two minutes"""
    roam(bench, 256, 10_000, 120)


def full(bench: Bench) -> None:
    """512 bots and 20,000 monsters for five minutes"""
    run = roam(bench, 512, 20_000, 300, *ON_TIME, *FAITHFUL, "--max-bytes-per-update", 2.5)
    bench.check("Memory", run.peak_megabytes < 1000, f"the server takes {run.peak_megabytes:.0f} MB, of 1,000 allowed")
    bench.check("Bots' core", run.bots_cpu_share < 0.7, f"the bots take {run.bots_cpu_share:.0%} of it, of 70% allowed")


def link(bench: Bench) -> None:
    """64 bots at 150 ms, 20 ms jitter and 2% loss: with no monsters, then with 5,000"""
    for monsters in [0, 5000]:
        roam(bench, 64, monsters, 60, "--latency", 150, "--jitter", 20, "--loss", 2)
        print()
