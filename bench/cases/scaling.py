"""How cost grows with players and monsters, and how it falls with threads."""

import hashlib
import json
import math
from pathlib import Path

from .inputs import TOUGH, content, spawn_mix
from .play import roam
from .rig import CORES, SERVER, Bench, Failure, folder, say, timed

BOT_COUNTS, MONSTER_COUNTS = [50, 200, 350, 500], [2000, 10_000, 20_000]
COLOURS = ["#009e73", "#0072b2", "#d55e00"]
BUDGET_MS = 16.7

# For each count of monsters, each count of bots with its mean and p99 tick.
Curves = dict[int, list[tuple[int, float, float]]]


def scaling(bench: Bench) -> None:
    """50 to 500 bots by 2,000 to 20,000 monsters, and a plot of tick time against that load"""
    costs, curves = {}, Curves()
    print(f"{'bots':>6}{'monsters':>10}{'CPU ms/tick':>13}{'mean ms':>9}{'p99 ms':>8}{'ticks/s':>9}{'kB/s':>7}{'MB':>6}")
    for monsters in MONSTER_COUNTS:
        for bots in BOT_COUNTS:
            run = roam(bench, bots, monsters, 20, shows=False)
            server, size = run.bots["server"], (bench.count(bots), bench.count(monsters))
            mean, p99, rate = server["tick_ms_mean"], server["tick_ms"]["p99"], server["ticks_per_second"]
            # A server that falls behind spends its core on fewer ticks.
            cost = costs[bots, monsters] = run.cpu_ms_per_tick * 60 / rate
            curves.setdefault(size[1], []).append((size[0], mean, p99))
            rest = f"{rate:9.1f}{run.kilobytes_per_second:7.1f}{run.peak_megabytes:6.0f}"
            print(f"{size[0]:6}{size[1]:10}{cost:13.2f}{mean:9.2f}{p99:8.1f}{rest}", flush=True)

    (few, *_, many), (thin, *_, thick) = BOT_COUNTS, MONSTER_COUNTS
    pairs = [(f"players, at {bench.count(it):,} monsters,", (few, it), (many, it)) for it in (thin, thick)]
    pairs += [(f"monsters, at {bench.count(it)} bots,", (it, thin), (it, thick)) for it in (few, many)]
    for what, less, more in pairs:
        ratio = costs[more] / costs[less]
        bench.check("Growth", ratio <= 12, f"ten times the {what} cost {ratio:.1f} times as much, of 12 allowed")
    bench.plot.parent.mkdir(parents=True, exist_ok=True)
    bench.plot.write_text(plot(curves))
    say("Plot", str(bench.plot))


def marks(most: float) -> list[float]:
    """Round numbers from 0 to `most` or just past it, six at most after the first."""
    power = 10 ** math.floor(math.log10(most / 6))
    step = next(power * it for it in (1, 2, 5, 10) if most / (power * it) <= 6)
    return [step * nth for nth in range(math.ceil(most / step) + 1)]


def plot(curves: Curves) -> str:
    points = [point for curve in curves.values() for point in curve]
    across, up = marks(max(it[0] for it in points)), marks(max(BUDGET_MS, *(max(it[1:]) for it in points)))
    left, right, top, bottom = 50, 620, 50, 300

    def x(bots: float) -> int:
        return round(left + (right - left) * bots / across[-1])

    def y(milliseconds: float) -> int:
        return round(bottom - (bottom - top) * milliseconds / up[-1])

    def text(at: tuple[int, int], words: str, anchor: str = "start", colour: str = "#333") -> str:
        return f'<text x="{at[0]}" y="{at[1]}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    def line(path: list[tuple[int, int]], colour: str, style: str = "") -> str:
        return f'<polyline points="{" ".join(f"{a},{b}" for a, b in path)}" fill="none" stroke="{colour}" {style}/>'

    parts = ['<rect width="640" height="345" fill="#fff"/>', text((10, 20), "Tick time in ms: mean, and p99 dashed")]
    for mark in up:
        parts += [line([(left, y(mark)), (right, y(mark))], "#ddd"), text((left - 8, y(mark) + 4), f"{mark:g}", "end")]
    parts += [text((x(mark), bottom + 18), f"{mark:g}", "middle") for mark in across]
    parts += [text(((left + right) // 2, bottom + 37), "Bots", "middle")]
    parts += [line([(left, y(BUDGET_MS)), (right, y(BUDGET_MS))], "#333"), text((left + 4, y(BUDGET_MS) - 5), "60 ticks a second")]
    for nth, ((monsters, curve), colour) in enumerate(zip(curves.items(), COLOURS)):
        parts += [
            line([(x(bots), y(mean)) for bots, mean, _ in curve], colour, 'stroke-width="2.5"'),
            line([(x(bots), y(p99)) for bots, _, p99 in curve], colour, 'stroke-dasharray="5 4"'),
            *(f'<circle cx="{x(bots)}" cy="{y(mean)}" r="3" fill="{colour}"/>' for bots, mean, _ in curve),
            text((right - 240 + nth * 120, 20), f"{monsters:,} monsters", "end", colour),
        ]
    head = '<svg xmlns="http://www.w3.org/2000/svg" width="640" viewBox="0 0 640 345" font-family="sans-serif" font-size="12">'
    return "\n".join([head, *parts, "</svg>\n"])


def threads(bench: Bench) -> None:
    """`simulate` with 20,000 monsters in a fight, on one thread and on two"""
    monsters, seconds = bench.count(20_000), bench.seconds(30)
    # A target to twenty monsters, so thick on the ground that each of those has one in sight.
    radius = round(math.sqrt(monsters))
    cast = [f"spawn post 0 0 0 --count {monsters // 20 + 1} --radius {radius}", *spawn_mix("", monsters, "0 0 0", radius)]

    with content({"characters/post.ron": f'(extends: "dummy", {TOUGH})'}) as files, folder() as scratch:

        def simulate(count: int, wait: int) -> tuple[float, Path]:
            script, events = scratch / "script", scratch / f"events-{count}"
            script.write_text("\n".join([*cast, f"wait {wait}", "inspect\n"]))
            flags = ["--data", scratch, "--content", files, "--level", "valley", "--seed", 1, "--threads", count]
            with events.open("w") as output:
                return timed(CORES[:count], [SERVER, *flags, "simulate", script], output), events

        times, digests = [], set()
        for count in (1, 2):
            (around, _), (whole, events) = simulate(count, 0), simulate(count, seconds)
            if whole < around * 1.5:
                raise Failure("the play was too short to tell from start-up. Raise --seconds or --scale")
            times.append(whole - around)
            digests.add(hashlib.sha256(events.read_bytes()).digest())
            each = f"{times[-1] * 1000 / (seconds * 60):.2f} ms a tick"
            say(f"Threads: {count}", f"{times[-1]:.2f} s for {seconds} s of play, {each}, and {around:.2f} s to start and end")
        lines = events.read_text().splitlines()

    active = sum(json.loads(line).get("state") in ("chase", "attack") for line in lines if '"event":"actor"' in line)
    bench.check("Situation", active >= monsters * 0.95, f"{active:,} of {monsters:,} monsters chase or attack at the end")
    likeness = "are the same" if len(digests) == 1 else "differ"
    bench.check("Output", len(digests) == 1, f"the {len(lines):,} events {likeness} on one thread and on two")
    gain = times[0] / times[1]
    bench.check("Gain", gain >= 1.6, f"two threads are {gain:.2f} times as fast as one, of 1.6 wanted")
