"""All else that somebody waits for, on a small input and on a large one."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from .inputs import expansion, write
from .rig import PATIENCE, SERVER, SERVER_CORE, Bench, Bots, Server, folder, say, timed

# Seconds, by what was waited for.
Times = dict[str, float]


def stopwatch(act: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        began = time.monotonic()
        act()
        times.append(time.monotonic() - began)
    return median(times)


def designing(files: Path, scratch: Path) -> Times:
    """It leaves the content baked."""
    times, program, level = Times(), [SERVER, "--data", scratch / "data"], ["--content", files, "--level", "hills"]
    times["`check`, unbaked"] = timed(SERVER_CORE, [*program, "check", files])
    with Server(*level) as server:
        times["Start-up, unbaked"] = server.ready_seconds
    times["`bake`"] = timed(SERVER_CORE, [*program, "bake", files])
    times["`check`, baked"] = timed(SERVER_CORE, [*program, "check", files])
    with Server(*level) as server:
        times["Start-up, baked"] = server.ready_seconds
        # A bot keeps no files, so each new process downloads them all.
        with Bots.of(server, 1, 60) as bot:
            times["Download, load and join"] = bot.joined_seconds
        times["`reload`, nothing changed"] = server.answer_seconds("reload")
        write(files, {"characters/kind_0.ron": '(extends: "swordsman", hit_points: 19.0)'})
        times["`reload`, one file changed"] = server.answer_seconds("reload")
        times["`level`"] = server.answer_seconds("level hills")
    return times


def hosting(bots: int, monsters: int, seconds: int, scratch: Path) -> Times:
    times, recording = Times(), scratch / "recording"
    with Server("--monsters", monsters, "--record", recording) as server:
        times["Start-up, default content"] = server.ready_seconds
        with Bots.of(server, bots, seconds + PATIENCE) as flock:
            times["All the bots join"] = flock.joined_seconds
            time.sleep(seconds)
            with Bots.of(server, 1, 60) as bot:
                times["One more joins"] = bot.joined_seconds
            for path in ["healthz", "status", "metrics", "positions"]:
                times[f"`/{path}`"] = stopwatch(lambda: server.get(path), 5)
            for line in ["status", "players", "inspect"]:
                times[f"`{line}`"] = median(server.answer_seconds(line) for _ in range(5))
            times["`backup`"] = server.answer_seconds(f'backup "{scratch / "backup"}"')
            played = server.status()["tick"] / 60
            server.process.terminate()
            times["Stopping"] = stopwatch(lambda: server.process.wait(PATIENCE))
    times["`replay`, for a minute of play"] = timed(SERVER_CORE, [SERVER, "replay", recording]) * 60 / played
    return times


def waits(bench: Bench) -> None:
    """Start-up, joining, download, check, bake, reload, replay and admin calls: small and large"""
    large = (max(80, round(1000 * bench.scale**0.5)), bench.count(200), bench.count(256), bench.count(10_000))
    columns = []
    for name, (metres, kinds, bots, monsters) in [("Small", (80, 1, 1, 100)), ("Large", large)]:
        with folder() as scratch:
            files = write(scratch / "content", expansion(metres, kinds))
            kilobytes = sum(it.stat().st_size for it in files.rglob("*.*")) // 1000
            say(name, f"content: {metres:,} m of level, {kinds} kinds, {kilobytes:,} kB. Play: {bots} bots, {monsters:,} monsters")
            columns.append(designing(files, scratch) | hosting(bots, monsters, bench.seconds(20), scratch))
    print(f"\n{'Milliseconds':32}{'Small':>9}{'Large':>9}")
    for name in columns[0]:
        print(f"{name:32}" + "".join(f"{column[name] * 1000:9,.0f}" for column in columns))
