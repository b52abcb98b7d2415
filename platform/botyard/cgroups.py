"""The CPU quota that a container or a systemd unit sets through Linux's control groups."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def cpu_quota(process: Path = Path("/proc/self")) -> float | None:
    """The tightest quota on this process's group or any above it, in cores. None if there is none."""
    try:
        return min((quota for group in _groups(process) if (quota := _quota_of(group))), default=None)
    except OSError:  # The system has no /proc.
        return None


def _groups(process: Path) -> Iterator[Path]:
    """The folders of those groups, as far up as they are mounted."""
    memberships = [line.split(":", 2) for line in (process / "cgroup").read_text().splitlines()]
    for mount in (process / "mountinfo").read_text(errors="replace").splitlines():
        _, _, _, root, folder, *_, kind, _, options = mount.split(" ")
        # Version 1 has a hierarchy for each controller. Version 2 has just one, and names no controller.
        if kind == "cgroup2" or (kind == "cgroup" and "cpu" in options.split(",")):
            controller = "cpu" if kind == "cgroup" else ""
            for _, controllers, path in memberships:
                if controller in controllers.split(",") and PurePosixPath(path).is_relative_to(root):
                    group = PurePosixPath(path).relative_to(root)
                    yield from (Path(folder, each) for each in (group, *group.parents))


def _quota_of(group: Path) -> float | None:
    """With no quota, version 2 says "max" and version 1 says -1."""
    for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with suppress(OSError):
            quota, period = " ".join((group / name).read_text() for name in files).split()
            return int(quota) / int(period) if quota.isdecimal() else None
    return None
