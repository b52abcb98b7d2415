"""How long other work on the machine has kept a site's web server from the cores."""

from contextlib import suppress
from pathlib import Path


class CoreWaits:
    """Counts from when it is made. The suite runs beside other tests, so its form leaves this time out.

    The time that the server computes, or is blocked by a client or a lock, is never left out.
    """

    def __init__(self, drill, processes):
        self._folders = [Path(f"/proc/{process.pid}/task") for process in processes if drill.short]
        self._before = self._by_thread()

    def seconds(self):
        """The wait of the one thread that has waited longest. A sum could count one moment twice."""
        return max((now - self._before.get(name, 0) for name, now in self._by_thread().items()), default=0)

    def _by_thread(self):
        waits = {}
        for folder in self._folders:
            for thread in folder.iterdir():
                with suppress(OSError):  # The thread has ended, or this kernel keeps no such figures.
                    waits[thread.name] = int((thread / "schedstat").read_text().split()[1]) / 1e9
        return waits
