"""hosts.py COUNT MBITS COMMAND...: runs a command with one rank on each of several hosts, and reports their traffic.

The hosts are network namespaces with names of their own, joined by a bridge that nothing else can reach. They need
OpenMPI, iproute2, util-linux and user namespaces, but no privileges. All that runs on them ends when this process does.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

NETWORK = "10.0.0"

# It is the first process of a new process namespace, and holds that open until its input closes.
BUILD = f"""set -e
mount -t tmpfs none /run
mount -t tmpfs none /dev/shm
ip link add name switch up type bridge
for n in $(seq 0 $(($1 - 1))); do
  touch /run/host$n.net /run/host$n.uts
  unshare --net=/run/host$n.net --uts=/run/host$n.uts hostname host$n
  ip link add name port$n up master switch type veth peer name eth0 netns /run/host$n.net
  limit="root tbf rate $2mbit burst 128kb latency 50ms"
  on="nsenter --net=/run/host$n.net"
  $on sh -ec "ip link set lo up; ip address add {NETWORK}.$((n + 1))/24 dev eth0; ip link set eth0 up"
  if [ $2 != 0 ]; then tc qdisc add dev port$n $limit; $on tc qdisc add dev eth0 $limit; fi
done
echo ready
read -r _
"""

# It stands in for ssh.
AGENT = """#!/bin/sh
host=$1; shift
exec nsenter --net=/run/$host.net --uts=/run/$host.uts sh -c "$*"
"""


class NoHosts(Exception):
    """This system cannot make them."""


class Hosts:
    """`with Hosts(4) as hosts` gives host0 to host3. Each link carries `mbits` Mbit/s each way, or any rate for 0."""

    def __init__(self, count: int, mbits: int = 0) -> None:
        self.count = count
        self.path = os.environ["PATH"] + ":/usr/sbin:/sbin"
        for program in ("unshare", "nsenter", "ip", "tc", "mpirun"):
            if shutil.which(program, path=self.path) is None:
                raise NoHosts(f"{program} is missing")
        if "Open MPI) 4" not in subprocess.run(["mpirun", "--version"], capture_output=True, text=True).stdout:
            raise NoHosts("the launcher is not OpenMPI 4's")
        spaces = ["--user", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
        self.holder = subprocess.Popen(
            ["unshare", *spaces, "sh", "-c", BUILD, "sh", str(count), str(mbits)],
            env=os.environ | {"PATH": self.path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert self.holder.stdout is not None
        if (said := self.holder.stdout.readline().strip()) != "ready":
            self.holder.communicate()
            raise NoHosts(said)
        self.folder = tempfile.TemporaryDirectory(prefix="hosts-")
        self.agent = Path(self.folder.name, "agent")
        self.agent.write_text(AGENT)
        self.agent.chmod(0o755)

    def __enter__(self) -> "Hosts":
        return self

    def __exit__(self, *_: object) -> None:
        self.holder.communicate()
        self.folder.cleanup()

    def at_switch(self, folder: Path = Path()) -> list[str]:
        """The words that start a command among the hosts' processes, where the bridge and its ports are."""
        spaces = f"/proc/{self.holder.pid}/ns"
        names = {"user": "user", "net": "net", "mount": "mnt", "pid": "pid_for_children"}
        enter = [f"--{flag}={spaces}/{name}" for flag, name in names.items()]
        place = [f"--chdir={folder.resolve()}", f"PATH={self.path}", f"TMPDIR={self.folder.name}"]
        return ["nsenter", "--preserve-credentials", *enter, "env", *place]

    def launcher(self, folder: Path = Path(), ranks_a_host: int = 1, **parameters: object) -> list[str]:
        """The words that start a program on all the hosts, from the first."""
        parameters = {
            "plm": "rsh",
            "plm_rsh_agent": self.agent,
            "plm_rsh_no_tree_spawn": 1,
            "rtc": "^hwloc",  # Each daemon would claim the same address to share the topology.
            "pml": "ob1",
            "btl": "self,vader,tcp",
            "mpi_yield_when_idle": 1,
            "odls_base_sigkill_timeout": 0,
        } | parameters
        hosts = ",".join(f"host{n}:{ranks_a_host}" for n in range(self.count))
        words = ["mpirun", "--allow-run-as-root", "--bind-to", "none", "--host", hosts]
        words += [word for name, value in parameters.items() for word in ("--mca", name, str(value))]
        return [*self.at_switch(folder), "nsenter", "--net=/run/host0.net", "--uts=/run/host0.uts", *words]

    def run(self, *command: object) -> str:
        return subprocess.check_output([*self.at_switch(), *map(str, command)], text=True)

    def received(self) -> list[int]:
        """The bytes that have reached each host so far, with the packets' headers."""
        ports: dict[str, Any] = {link["ifname"]: link for link in json.loads(self.run("ip", "-s", "-j", "link"))}
        return [ports[f"port{n}"]["stats64"]["tx"]["bytes"] for n in range(self.count)]


def main() -> None:
    try:
        with Hosts(int(sys.argv[1]), int(sys.argv[2])) as hosts:
            launcher = hosts.launcher(orte_leave_session_attached=1)  # All hosts then have the same claim on the cores.
            output = subprocess.check_output([*launcher, *sys.argv[3:]], stdin=subprocess.DEVNULL, text=True)
            print(json.dumps({"output": output, "received": hosts.received()}))
    except NoHosts as why:
        print(json.dumps({"why_not": str(why)}))


if __name__ == "__main__":
    main()
