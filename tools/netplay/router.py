"""Machines in network namespaces, joined by a router that delays, drops and counts their packets."""

import fcntl
import heapq
import itertools
import os
import random
import select
import socket
import struct
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable

TUNSETIFF: int = 0x400454CA
BARE_TUN: int = 0x1001
UDP: int = 17


class Machine:
    """A namespace whose only way out is a tunnel to this process."""

    def __init__(self, number: int) -> None:
        self.address: str = f"10.77.0.{number}"
        self.holder: subprocess.Popen[bytes] = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo; read -r _"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.holder.stdout
        self.holder.stdout.readline()
        device = f"net{number}"
        self.tunnel: int = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
        fcntl.ioctl(self.tunnel, TUNSETIFF, struct.pack("16sH", device.encode(), BARE_TUN))
        subprocess.run(["ip", "link", "set", device, "netns", str(self.holder.pid)], check=True)
        steps = ["link set lo up", f"address add {self.address}/24 dev {device}", f"link set {device} up"]
        for step in [*steps, f"route add default dev {device}"]:
            subprocess.run(self.command("ip", *step.split()), check=True)

    def command(self, *words: str) -> list[str]:
        """A command line that runs there."""
        return ["nsenter", f"--net=/proc/{self.holder.pid}/ns/net", *words]


class Router(threading.Thread):
    """Passes IPv4 packets between Machines, and none anywhere else."""

    def __init__(self, machines: list[Machine], lag: float, loss: float) -> None:
        super().__init__(daemon=True)
        self.tunnels: dict[str, int] = {it.address: it.tunnel for it in machines}
        self.lag: float = lag
        self.loss: float = loss
        self.allows: Callable[[str, str], bool] = lambda _source, _target: True
        # The bytes of UDP packets, with their headers, by sender and receiver.
        self.traffic: Counter[tuple[str, str]] = Counter()
        # The addresses outside the network that were sent to, besides those for multicast.
        self.strangers: set[str] = set()

    def run(self) -> None:
        chance, order = random.Random(0), itertools.count()
        under_way: list[tuple[float, int, int, bytes]] = []
        while True:
            wait = max(under_way[0][0] - time.monotonic(), 0) if under_way else None
            for tunnel in select.select(list(self.tunnels.values()), [], [], wait)[0]:
                packet = os.read(tunnel, 65536)
                target = self.target(packet)
                if target is not None and chance.random() >= self.loss:
                    heapq.heappush(under_way, (time.monotonic() + self.lag, next(order), target, packet))
            while under_way and under_way[0][0] <= time.monotonic():
                _, _, tunnel, packet = heapq.heappop(under_way)
                os.write(tunnel, packet)

    def target(self, packet: bytes) -> int | None:
        if packet[0] >> 4 != 4 or packet[16] >= 224:
            return None
        source, target = socket.inet_ntoa(packet[12:16]), socket.inet_ntoa(packet[16:20])
        if target not in self.tunnels:
            self.strangers.add(target)
        elif packet[9] == UDP:
            self.traffic[source, target] += len(packet)
        return self.tunnels.get(target) if self.allows(source, target) else None
