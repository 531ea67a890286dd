"""Plays Derby between real processes, and checks what it costs. `scripts/netplay` starts it."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path

from router import Machine, Router

REPOSITORY: Path = Path(__file__).resolve().parents[2]
ASSETS: str = str(REPOSITORY / "games/derby/assets")
PORT: int = 3536

MOST_WAITS: float = 0.01
MOST_TRAFFIC: int = 16 * 1024
MOST_GROWTH_MIB: float = 4.0


def script(name: str, seconds: float) -> str:
    """Drives at random, and asks for the next race whenever one is over."""
    chance, lines = random.Random(name), ["version 1"]
    while seconds > 0:
        steps, keys = chance.randint(6, 60), chance.choice(["W", "W", "W A", "W D", "S", "S A"])
        lines += [f"hold {keys} for {steps}", "tap Enter"]
        seconds -= (steps + 1) / 60
    return "\n".join(lines)


class Player:
    """One process in the room, with its files named after it."""

    def __init__(self, label: str, name: str, machine: Machine, work: Path, seconds: float) -> None:
        self.label: str = label
        self.name: str = name
        self.machine: Machine = machine
        self.work: Path = work
        self.memory: list[float] = []
        self.process: subprocess.Popen[bytes]
        (work / f"{label}.txt").write_text(script(label, seconds))

    def start(self, *words: str) -> None:
        with open(self.work / f"{self.label}.log", "wb") as log:
            environment = {**os.environ, "TMPDIR": str(self.work), "PATIENCE": "86400"}
            self.process = subprocess.Popen(self.machine.command(*words), cwd=self.work, env=environment, stdout=log, stderr=log)

    def natively(self, game: str, server: str) -> "Player":
        files = [("--input", "txt"), ("--record", "replay"), ("--dump-model", "json")]
        flags = [word for flag, ending in files for word in (flag, f"{self.label}.{ending}")]
        self.start(game, "--headless", "--stats", "--assets", ASSETS, "--server", server, *flags, "--", "netplay", self.name)
        return self

    def in_chromium(self) -> "Player":
        files = f"input={self.label}.txt&record={self.label}.replay&dump-model={self.label}.json"
        query = f"headless&stats&{files}&server=ws://127.0.0.1:{PORT}&arg=netplay&arg={self.name}"
        self.start("node", str(REPOSITORY / "tools/browser/play.js"), "derby", query, f"{self.label}.txt")
        return self

    def note_memory(self) -> None:
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        self.memory.append(int(pages) * os.sysconf("SC_PAGE_SIZE") / 2**20)

    def faults(self, game: str) -> list[str]:
        log = (self.work / f"{self.label}.log").read_text()
        faults = [line for line in log.splitlines() if line.startswith(("warning", "error"))]
        tally = re.search(r"Online: (\d+) steps with others, (\d+) waits.*", log)
        if self.process.returncode or not tally:
            return [*faults, f"it did not play to the end; see {self.work / self.label}.log"]
        print(f"{self.label}: {tally[0]} ({int(tally[2]) / int(tally[1]):.2%} waits)")
        if int(tally[2]) >= MOST_WAITS * int(tally[1]):
            faults.append("it waited too often")
        replay = [game, "--headless", "--assets", ASSETS, "--replay", f"{self.label}.replay"]
        if subprocess.run(replay, cwd=self.work, check=False).returncode:
            faults.append("its replay does not play alike with no network")
        return faults

    def model(self) -> dict:
        return json.loads((self.work / f"{self.label}.json").read_text())


def play(arguments: argparse.Namespace, started: list[subprocess.Popen[bytes]]) -> list[str]:
    seconds, work, game = arguments.minutes * 60, arguments.work, arguments.game
    machines = [Machine(number) for number in range(1, 5)]
    router = Router(machines, arguments.lag, arguments.loss)
    router.start()
    # The page shares the server's machine, since a link can name no other host.
    server = machines[0].command(arguments.kineo, "server", "--listen", f"0.0.0.0:{PORT}")
    started.append(subprocess.Popen(server, stdout=subprocess.PIPE))
    assert started[0].stdout and started[0].stdout.readline()
    url, began = f"ws://{machines[0].address}:{PORT}", time.monotonic()

    def start(label: str, name: str, machine: int, ends: float) -> Player:
        player = Player(label, name, machines[machine], work, began + ends - time.monotonic())
        started.append((player.natively(game, url) if machine else player.in_chromium()).process)
        return player

    def wait_until(share: float) -> None:
        time.sleep(max(began + 20 + share * seconds - time.monotonic(), 0))

    # Ann comes first, so the one who is killed is the leader. Bo ends first, and so sees all four.
    killed = start("ann-killed", "Ann", 1, seconds)
    time.sleep(2)
    players = [start("bo", "Bo", 2, seconds + 22), start("cy", "Cy", 3, seconds + 26), start("di", "Di", 0, seconds + 26)]
    wait_until(0.3)
    killed.process.kill()
    time.sleep(5)
    players.append(start("ann", "Ann", 1, seconds + 26))
    wait_until(0.5)
    before = router.traffic.copy()
    for share in range(5, 11):
        wait_until(share / 10)
        for player in players[:2]:
            player.note_memory()
    rates = {pair: count / (seconds / 2) for pair, count in (router.traffic - before).items()}
    for player in players:
        player.process.wait(120)

    faults = [f"{it.label}: {fault}" for it in players for fault in it.faults(game)]
    faults += [f"ann-killed: {line}" for line in (work / "ann-killed.log").read_text().splitlines()]
    print(f"Traffic between two, each way, in KiB a second: {min(rates.values()) / 1024:.1f} to {max(rates.values()) / 1024:.1f}")
    if len(rates) != 12 or max(rates.values()) >= MOST_TRAFFIC:
        faults.append(f"the traffic is {rates}")
    for player in players[:2]:
        print(f"{player.label}: resident MiB through the second half:", *(f"{it:.1f}" for it in player.memory))
        if player.memory[-1] - player.memory[0] > MOST_GROWTH_MIB:
            faults.append(f"{player.label}: its memory grows")
    seats = players[0].model()["meeting"]["history"]["ends"][0]["players"]["seats"]
    if sorted(it["name"] for it in seats if it["presence"] == "Stays") != ["Ann", "Bo", "Cy", "Di"]:
        faults.append(f"the four did not end in one race: {seats}")
    return faults + [f"a packet was sent to {it}" for it in router.strangers]


def main() -> int:
    parser = argparse.ArgumentParser()
    for name, kind, default in [("minutes", float, 10), ("lag", float, 0.05), ("loss", float, 0.05)]:
        parser.add_argument(f"--{name}", type=kind, default=default)
    for name, required_kind in [("kineo", str), ("game", str), ("work", Path)]:
        parser.add_argument(f"--{name}", type=required_kind, required=True)
    started: list[subprocess.Popen[bytes]] = []
    try:
        faults = play(parser.parse_args(), started)
    finally:
        for process in started:
            process.terminate()
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
