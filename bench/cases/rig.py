"""Runs the programs: the server on one core with its console at hand, and the bots on another."""

import json
import os
import queue
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
PREBUILT = os.environ.get("BENCH_PROGRAMS")
PROGRAMS = Path(PREBUILT).resolve() if PREBUILT else TARGET / "release"
SERVER, BOTS = PROGRAMS / "ravelin-server", PROGRAMS / "ravelin-bots"
CORES = sorted(os.sched_getaffinity(0))[:2]
SERVER_CORE, BOTS_CORE = CORES[:1], CORES[1:]
HOST = "127.0.0.1"
TICKS_PER_SECOND = 60
# No one thing that a case waits for takes longer, in seconds.
PATIENCE = 600

Json = dict[str, Any]


class Failure(Exception):
    """A case cannot go on."""


@dataclass
class Bench:
    """What was asked for, and what has gone wrong so far."""

    length: int | None
    scale: float
    plot: Path
    faults: list[str] = field(default_factory=list)

    def seconds(self, usual: int) -> int:
        return self.length or usual

    def count(self, usual: int) -> int:
        return usual and max(1, round(usual * self.scale))

    def check(self, heading: str, holds: bool, finding: str) -> None:
        say(heading, finding if holds else f"FAILED: {finding}")
        if not holds:
            self.faults.append(finding)


def say(heading: str, text: str) -> None:
    print(f"{heading:13}{text}", flush=True)


def build(*flags: str | Path) -> None:
    subprocess.run([ROOT / "scripts/build", *flags], cwd=ROOT, check=True)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as path:
        yield Path(path)


def launch(cores: list[int], command: Iterable[Any], **streams: Any) -> subprocess.Popen[str]:
    """The user's own settings stay out of it."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("RAVELIN_")}
    words = ["taskset", "--cpu-list", ",".join(map(str, cores)), *map(str, command)]
    return subprocess.Popen(words, env=variables, text=True, bufsize=1, **streams)


def timed(cores: list[int], command: list[Any], output: IO[str] | int = subprocess.PIPE) -> float:
    """The seconds that a program takes. It must succeed."""
    began = time.monotonic()
    with launch(cores, command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE) as process:
        try:
            said = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    if process.returncode != 0:
        raise Failure(f"{' '.join(map(str, command))} has failed:\n{said[0] or ''}{said[1]}")
    return time.monotonic() - began


def cpu_seconds(process: subprocess.Popen[Any]) -> float:
    """Of all its threads, in the kernel too."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Lines:
    """What a program writes to one stream. A thread reads it, so that the pipe never fills."""

    def __init__(self, stream: IO[str] | None, echoes: Callable[[str], bool] = lambda _: False) -> None:
        self.waiting: queue.SimpleQueue[str | None] = queue.SimpleQueue()

        def read() -> None:
            for line in stream or []:
                self.waiting.put(line)
                if echoes(line):
                    print(line, end="", file=sys.stderr)
            self.waiting.put(None)

        threading.Thread(target=read, daemon=True).start()

    def until(self, is_last: Callable[[str], bool] | None, seconds: float = PATIENCE) -> list[str]:
        """Up to and with such a line, or without a test up to the end of the stream."""
        lines, end = [], time.monotonic() + seconds
        try:
            while (line := self.waiting.get(timeout=max(0, end - time.monotonic()))) is not None:
                lines.append(line)
                if is_last and is_last(line):
                    return lines
        except queue.Empty:
            raise Failure(f"a program has kept silent for too long, after:\n{''.join(lines[-20:])}") from None
        if is_last:
            raise Failure(f"a program has ended too soon, after:\n{''.join(lines[-20:])}")
        return lines

    def so_far(self) -> list[str]:
        return [line for _ in range(self.waiting.qsize()) if (line := self.waiting.get())]


class Program:
    """It lasts no longer than its `with` block."""

    def __init__(self, cores: list[int], command: list[Any], **streams: Any) -> None:
        self.began = time.monotonic()
        self.process = launch(cores, command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **streams)
        self.output = Lines(self.process.stdout)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def wait_for(self, lines: Lines, is_sign: Callable[[str], bool]) -> float:
        """The seconds from its start to such a line."""
        try:
            lines.until(is_sign)
        except BaseException:
            self.process.kill()
            raise
        return time.monotonic() - self.began

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def is_help(line: str) -> bool:
    return '"event":"help"' in line


class Server(Program):
    """It is ready once made, and has a data folder of its own."""

    def __init__(self, *flags: Any) -> None:
        self.data = tempfile.TemporaryDirectory()
        self.endpoint = (HOST, free_port())
        self.address, self.admin = f"{HOST}:{self.endpoint[1]}", f"{HOST}:{free_port()}"
        places = ["--bind", self.address, "--admin", self.admin, "--data", self.data.name]
        super().__init__(SERVER_CORE, [SERVER, *places, "--seed", 1, *flags], stderr=subprocess.PIPE)
        # A command that fails says so only in the log.
        self.log = Lines(self.process.stderr, echoes=lambda line: " ERROR " in line)
        self.ready_seconds = self.wait_for(self.log, lambda line: "Ready on" in line)

    def __exit__(self, *details: object) -> None:
        super().__exit__(*details)
        self.data.cleanup()

    def tell(self, *commands: str) -> None:
        """A last `help` marks the end of their events."""
        assert self.process.stdin
        print(*commands, "help", sep="\n", file=self.process.stdin, flush=True)

    def ask(self, *commands: str) -> list[Json]:
        """Their events, once all have run."""
        self.tell(*commands)
        return [json.loads(line) for line in self.output.until(is_help)[:-1]]

    def answer_seconds(self, command: str) -> float:
        """For a command that prints something. Its events all come at once."""
        began = time.monotonic()
        self.tell(command)
        if is_help(self.output.until(lambda _: True)[0]):
            raise Failure(f"the console has refused `{command}`")
        seconds = time.monotonic() - began
        self.output.until(is_help)
        return seconds

    def get(self, path: str) -> bytes:
        directly = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with directly.open(f"http://{self.admin}/{path}", timeout=10) as answer:
            return bytes(answer.read())

    def metrics(self) -> dict[str, float]:
        pairs = (line.rsplit(" ", 1) for line in self.get("metrics").decode().splitlines() if not line.startswith("#"))
        return {name.removeprefix("ravelin_"): float(value) for name, value in pairs}

    def status(self) -> Json:
        return self.ask("status")[0]


class Bots(Program):
    """All of them play once it is made."""

    def __init__(self, command: list[Any], seconds: int) -> None:
        self.json = tempfile.NamedTemporaryFile("r")
        super().__init__(BOTS_CORE, [*command, "--seconds", seconds, "--json", self.json.name], stderr=subprocess.STDOUT)
        self.joined_seconds = self.wait_for(self.output, lambda line: line.endswith("playing\n"))
        self.seconds = seconds

    @staticmethod
    def of(server: Server, count: int, seconds: int, *flags: Any) -> "Bots":
        return Bots([BOTS, server.address, "--admin", server.admin, "--quiet", "--count", count, *flags], seconds)

    def finish(self) -> tuple[Json, str]:
        """What they report, as figures and in words."""
        words = "".join(self.output.until(None, self.seconds + PATIENCE))
        self.process.wait()
        with self.json:
            figures = self.json.read()
        if not figures:
            raise Failure(f"the bots have not reported:\n{words}")
        return json.loads(figures), words


@dataclass
class Run:
    """What a server and its bots used while they played, and what the bots reported."""

    cpu_ms_per_tick: float
    peak_megabytes: float
    bots_cpu_share: float
    bots: Json
    summary: str

    @property
    def kilobytes_per_second(self) -> float:
        return float(self.bots["down_bytes_per_second_mean"]) / 1000


def measure(bench: Bench, server: Program, bots: Bots, tend: Callable[[], None] = lambda: None) -> Run:
    """From now until the bots end. `tend` is called soon, and then every five seconds."""
    programs, began = (server, bots), time.monotonic()
    before, end = [cpu_seconds(it.process) for it in programs], began + bots.seconds - 1
    for due in range(1, bots.seconds - 1, 5):
        time.sleep(max(0, began + due - time.monotonic()))
        if bots.process.poll() is None and time.monotonic() < end:
            tend()
    time.sleep(max(0, end - time.monotonic()))
    if any(it.process.poll() is not None for it in programs):
        raise Failure(f"a program has ended before its time:\n{bots.finish()[1]}")
    shares = [(cpu_seconds(it.process) - cpu) / (time.monotonic() - began) for it, cpu in zip(programs, before)]
    figures, words = bots.finish()
    if figures["saturated"]:
        bench.faults.append("a run fell behind, so its figures do not count. Try again on an idle machine")
    if bots.process.returncode != 0:
        bench.faults += [it.rstrip(".") for it in figures.get("failures", [words])]
    return Run(shares[0] * 1000 / TICKS_PER_SECOND, server.peak_megabytes(), shares[1], figures, words)


def show(run: Run, server: Server) -> None:
    print(run.summary)
    memory = f"{run.peak_megabytes:.0f} MB at most"
    say("Process", f"{run.cpu_ms_per_tick:.2f} ms of CPU a tick, {memory}, ready in {server.ready_seconds:.2f} s")
    say("The bots'", f"{run.bots_cpu_share:.0%} of their core")
