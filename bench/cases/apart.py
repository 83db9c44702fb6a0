"""The cases that run no server process, and so build for themselves."""

import json
import os
import subprocess
import sys

from .rig import ROOT, TARGET, Bench, folder


def in_process(name: str, *arguments: int) -> None:
    packages = ["-p", "ravelin-server", "-p", "ravelin-bots", "-p", "ravelin-simulation"]
    command = [ROOT / "scripts/build", *packages, "--bench", name, "--message-format", "json-render-diagnostics"]
    built = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    program = next(it["executable"] for it in map(json.loads, built) if it.get("target", {}).get("name") == name)
    subprocess.run([program, *map(str, arguments)], cwd=ROOT, check=True)


def agents(_: Bench) -> None:
    """What each kind of AI costs, at 100 and at 10,000"""
    in_process("agents")


def ticks(bench: Bench) -> None:
    """Each step of the tick at full load, on virtual time"""
    in_process("ticks", bench.count(512), bench.count(20_000), bench.seconds(10))


def sieges(_: Bench) -> None:
    """1, 4 and 32 bots play ten matches each, on virtual time. It is slow, and runs only if named"""
    in_process("sieges")


def crowd(flags: list[str]) -> None:
    """The client's frame with 2,000 monsters in view, beside stock Bevy skinning. It runs only if
           named, and hands on any more flags to the game, such as --height 720 or --frames 20"""
    subprocess.run([ROOT / "scripts/setup", "game"], check=True)
    # The build that players get from scripts/play.
    subprocess.run(["cargo", "build", "--locked", "--workspace", "--bin", "ravelin"], cwd=ROOT, check=True)
    has_display = "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    screen = [] if has_display else ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
    with folder() as data:
        game = [str(TARGET / "debug/ravelin"), "--data", str(data), "--benchmark", "2000", *flags]
        core = str(max(os.sched_getaffinity(0)))
        sys.exit(subprocess.run([*screen, "taskset", "--cpu-list", core, *game], check=False).returncode)
