"""CPU quotas, read from folders that are laid out as the kernel's are."""

import os

import pytest

from botyard import cgroups
from botyard.processes import usable_cores

V1 = "cgroup cgroup rw,cpu,cpuacct"
V2 = "cgroup2 cgroup2 rw,nsdelegate"
UNIT = "system.slice/botyard.service"


def v1(quota, group=""):
    return {f"{group}/cpu.cfs_quota_us": quota, f"{group}/cpu.cfs_period_us": 100000}


@pytest.mark.parametrize(
    ("kind", "root", "membership", "files", "cores"),
    [
        (V2, "/", "0::/", {"cpu.max": "150000 100000"}, 1.5),
        (V2, "/", "0::/", {"cpu.max": "max 100000"}, None),
        (V2, "/", f"0::/{UNIT}", {f"{UNIT}/cpu.max": "300000 100000"}, 3),
        (V2, "/", f"0::/{UNIT}", {f"{UNIT}/cpu.max": "8000 1000", "system.slice/cpu.max": "2000 1000"}, 2),
        (V2, "/", f"0::/{UNIT}", {"user.slice/cpu.max": "100000 100000"}, None),
        (V1, "/", f"4:cpuset:/other\n3:cpu,cpuacct:/{UNIT}", v1(400000, UNIT) | v1(100000, "other"), 4),
        (V1, "/docker/abc", "3:cpu,cpuacct:/docker/abc\n0::/", v1(50000), 0.5),
        (V1, "/", "3:cpu,cpuacct:/", v1(-1), None),
    ],
)
def test_the_tightest_quota_above_a_process_is_found(tmp_path, kind, root, membership, files, cores):
    (tmp_path / "cgroup").write_text(f"{membership}\n")
    mounts = f"22 1 8:1 / / rw - ext4  rw\n37 22 0:33 {root} {tmp_path}/groups rw shared:9 - {kind}\n"
    (tmp_path / "mountinfo").write_text(mounts)
    for name, content in files.items():
        (path := tmp_path / f"groups/{name}").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{content}\n")
    assert cgroups.cpu_quota(tmp_path) == cores


def test_a_system_without_cgroups_has_no_quota(tmp_path):
    assert cgroups.cpu_quota(tmp_path) is None


@pytest.mark.parametrize(("quota", "cores"), [(None, 8), (0.5, 1), (2.5, 2), (32, 8)])
def test_only_the_whole_cores_within_the_quota_are_used(monkeypatch, quota, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setattr(cgroups, "cpu_quota", lambda: quota)
    assert usable_cores() == cores
