"""The bad cases. Each is set up through the console, and counts whether it really came about."""

import itertools
import math
import signal
import struct
import time
from collections.abc import Callable
from statistics import fmean, median_low

from .inputs import TOUGH, content, edited, hunters, spawn_mix
from .play import ON_TIME
from .rig import Bench, Bots, Json, Server, measure, say, show

# `inspect` holds up a tick, so it comes at one tending in this many. That is too rare to set the p99.
LOOK_EVERY = 4
# Of ground that a monster can walk on.
VALLEY_HECTARES = 19.5


def endure(
    bench: Bench,
    server: Server,
    bots: int,
    *flags: object,
    warm_up: int,
    arrange: Callable[[], None] = lambda: None,
    tend: Callable[[], None],
) -> None:
    """A minute's play, after the situation has been arranged and has had time to come about."""
    with Bots.of(server, bots, bench.seconds(60), "--warm-up", warm_up, *ON_TIME, *flags) as flock:
        start = time.monotonic() + warm_up
        arrange()
        if time.monotonic() > start:
            bench.faults.append("setting a case up ran on into its measurement")
        time.sleep(max(0, start - time.monotonic()))
        show(measure(bench, server, flock, tend), server)


def now_and_then(look: Callable[[], None]) -> Callable[[], None]:
    calls = itertools.count()
    return lambda: look() if next(calls) % LOOK_EVERY == 0 else None


def verify(bench: Bench, counts: list[int], wanted: int, what: str) -> None:
    found = f"{min(counts, default=0):,} to {max(counts, default=0):,} {what}"
    bench.check("Situation", min(counts, default=0) >= wanted, f"{found}, of {wanted:,} wanted. Counts taken: {len(counts)}")


def gather(bench: Bench) -> None:
    """256 bots in one place, on a valley with 5,000 monsters"""
    bots, counts, neighbours = bench.count(256), [], []
    # With no match and no --monsters, players start and come back at the spawn.
    density = f"{bench.count(5000) / VALLEY_HECTARES:.1f}"
    valley = edited("levels/valley.ron", match=None, monsters_per_hectare=density, pickups_per_hectare=None)

    def look() -> None:
        places = [it["position"] for it in server.ask("inspect") if it["kind"] == "player"]
        middle = [fmean(axis) for axis in zip(*places)]
        counts.append(sum(math.dist(place, middle) <= 30 for place in places))
        neighbours.append(median_low(sum(math.dist(a, b) <= 20 for b in places) - 1 for a in places))

    with content(valley) as files, Server("--content", files) as server:
        # Their supplies are there too, or they would wander off for them.
        supplies = ["ammo", "health", "armor", "shotgun", "grenade_launcher"]
        server.ask(*(f"spawn {item} 0 0 0 --count {bots // 4 + 1} --radius 12" for item in supplies))
        endure(bench, server, bots, "--gather", "--min-near-updates", 18, warm_up=5, tend=now_and_then(look))
    # They keep running about, and turn back only at the end of a leg.
    verify(bench, counts, bots * 3 // 4, f"of the {bots} players within 30 m of their middle")
    verify(bench, neighbours, bots // 4, "others within 20 m of the median player")


def chase(bench: Bench) -> None:
    """2,000 monsters after one player, who cannot die"""
    wanted, counts = bench.count(2000), []

    def replenish() -> None:
        # With some to spare for those that the player shoots before the next time.
        lacking = wanted + wanted // 8 + 20 - server.status()["monsters"]
        place = " ".join(map(str, server.ask('inspect "bot 1"')[0]["position"]))
        server.ask(*spawn_mix("hunting_", lacking, place, 60))

    def arrange() -> None:
        server.ask('teleport "bot 1" 0 1 0')
        replenish()

    @now_and_then
    def look() -> None:
        counts.append(sum(it.get("state") in ("chase", "attack") for it in server.ask("inspect")))

    def tend() -> None:
        look()
        replenish()

    with content(hunters()) as files, Server("--content", files, "--monsters", 0) as server:
        endure(bench, server, 1, warm_up=5, arrange=arrange, tend=tend)
    verify(bench, counts, wanted, "monsters chasing or attacking the one player")


def heights(positions: bytes) -> list[float]:
    """Of every actor in `/positions`: in bincode, a tick, a count, and each one's id and point."""

    def past_number(at: int) -> int:
        return at + 1 + {251: 2, 252: 4, 253: 8}.get(positions[at], 0)

    at, found = past_number(past_number(0)), []
    while at < len(positions):
        at = past_number(at) + 12
        found.append(struct.unpack_from("<f", positions, at - 8)[0])
    return found


def grenades(bench: Bench) -> None:
    """500 grenades kept in the air, over 64 bots and into 200 monsters"""
    wanted, bots, counts = bench.count(500), bench.count(64), []
    lobs = 'bullet: "lobbed", attack_range: 60.0, sight_range: 80.0, attack_timeout: 1.0'
    files: dict[str, str | bytes] = {
        "bullets/lobbed.ron": '(extends: "grenade", socket: "left_hand")',
        "characters/grenadier.ron": f'(extends: "slinger", side: Humans, tags: ["human"], {TOUGH}, ai: ({lobs}))',
        "characters/post.ron": f'(extends: "dummy", side: Horde, tags: ["monster"], {TOUGH})',
    }

    def aloft() -> int:
        """The ground is flat and the monsters keep to it. Every bot is taken to be jumping."""
        return max(0, sum(height > 0.3 for height in heights(server.get("positions"))) - bots)

    def arrange() -> None:
        server.ask(*(f'teleport "bot {nth + 1}" {nth % 8 * 2 - 7} 0 {nth // 8 * 2 - 7}' for nth in range(bots)))
        server.ask(f"spawn post 0 0 -45 --count {bench.count(200)} --radius 10")
        # Each keeps about two in the air. They come a tenth at a time, so that they do not throw in volleys.
        for _ in range(10):
            server.ask(f"spawn grenadier 0 0 0 --count {math.ceil((wanted + bots) * 0.056)} --radius 8")
            time.sleep(0.11)

    with content(files) as root, Server("--content", root, "--level", "flat", "--monsters", 0) as server:
        endure(bench, server, bots, "--gather", warm_up=10, arrange=arrange, tend=lambda: counts.append(aloft()))
    verify(bench, counts, wanted, "grenades in the air")


def overload(bench: Bench) -> None:
    """32 bots, and ever more monsters after them until the server falls behind. Then those go"""
    stay, batch, rounds = bench.seconds(20), bench.count(4000), 25
    marks = []

    def pace() -> float:
        before, began = server.status()["tick"], time.monotonic()
        time.sleep(2)
        return float(server.status()["tick"] - before) / (time.monotonic() - began)

    def remain(name: str) -> None:
        began = time.monotonic() - flock.began
        time.sleep(stay)
        marks.append((name, began, began + stay, server.log.so_far()))

    with (
        content(hunters()) as files,
        Server("--content", files, "--monsters", bench.count(1000)) as server,
        Bots.of(server, bench.count(32), 3 * stay + rounds * 10) as flock,
    ):
        remain("Before")
        for _ in range(rounds):
            server.ask(*spawn_mix("hunting_", batch, "0 0 0", 200))
            if pace() < 50:
                break
        remain("Overloaded")
        # This removes all but the players, who stay connected.
        server.ask("match start")
        remain("After")
        flock.process.send_signal(signal.SIGINT)
        figures, _ = flock.finish()

    print(f"{'':13}{'monsters':>9}{'ticks/s':>9}{'tick ms':>9}{'snaps/s':>9}{'trip p99':>9}")
    phases: dict[str, list[Json]] = {}
    for name, began, ended, _ in marks:
        # A sample covers the second before it, and the bots' clock starts a little after their process.
        samples = phases[name] = [it for it in figures["series"] if began + 1 <= it["t"] <= ended - 0.5]
        keys = ["monsters", "ticks_per_second", "tick_ms_mean", "snapshots_per_second"]
        means = [fmean([it[key] for it in samples if it[key] is not None] or [math.nan]) for key in keys]
        trip = max((it["round_trip_ms"]["p99"] for it in samples if it["round_trip_ms"]), default=math.nan)
        say(name, f"{means[0]:9.0f}" + "".join(f"{it:9.1f}" for it in [*means[1:], trip]))

    slowed = fmean([it["ticks_per_second"] for it in phases["Overloaded"]] or [60])
    bench.check("Situation", slowed < 58, f"the overloaded server ran at {slowed:.1f} ticks a second")
    lost = figures["dropped"]
    bench.check("Players", lost == 0, f"{lost} of {figures['joined']} were dropped")
    # The log also has each command that was given.
    words = [line.strip() for *_, lines in marks[1:] for line in lines if "spawn " not in line and "match start" not in line]
    warnings = [line for line in words if " WARN " in line]
    bench.check("Its word", bool(warnings), f"warnings in the server's log while it was behind: {len(warnings)}")
    for line in words[:2] + words[2:][-2:]:
        say("", line)
    cleared = marks[-1][1]
    back = next((it["t"] - cleared for it in phases["After"] if it["ticks_per_second"] >= 58), None)
    finding = f"not on time again in {stay} s" if back is None else f"on time again within {back:.1f} s"
    bench.check("Recovery", back is not None, f"the server was {finding}")
