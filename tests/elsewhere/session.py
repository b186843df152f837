"""One derivation in another host. Started by `__main__.py`, in a network that has only loopback."""

import socket
import sys
from pathlib import Path

from tests.elsewhere.hosts import HOSTS
from tests.elsewhere.players import Players
from tests.support.user import User


def main(name, tools, folder):
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes, f"this network is not closed: {socket.if_nameindex()}"
    kind, user = HOSTS[name], User(Path(folder))
    user.variables["PATH"] = f"{tools}/node/bin:/usr/bin:/bin"
    user.helper("install", "--host", kind.name)
    host = kind(user, f"{tools}/{kind.name}/node_modules/.bin/{kind.name}")
    players = Players(host)
    with kind.api(players) as api:
        host.run(api.address, players.finished)

    assert players.last_step, "the session did not end"
    result = players.last_step["result"]
    assert result["status"] == "solved", result
    assert Path(result["page"]).is_file()
    assert players.script_outputs
    assert all("sum 45" in output for output in players.script_outputs), players.script_outputs
    print(f"{name}: SOLVED, by {len(players.conversations) - 1} sub-agents")


if __name__ == "__main__":
    main(*sys.argv[1:])
