"""The Linux calls that give one forked kernel a world of its own, inside the sandbox."""

import ctypes
import os
from contextlib import suppress
from pathlib import Path

_libc = ctypes.CDLL(None, use_errno=True)

_NEW_MOUNT, _NEW_IPC, _NEW_USER = 0x0002_0000, 0x0800_0000, 0x1000_0000
_NEW_PID, _NEW_NET = 0x2000_0000, 0x4000_0000
_NO_SUID, _NO_DEVICES, _NO_EXEC = 2, 4, 8
_SET_DUMPABLE = 4
_CAPABILITY_VERSION = 0x2008_0522


def _checked(result: int, what: str) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), f"{what}: {os.strerror(ctypes.get_errno())}")


def enter_new() -> None:
    """Leave the shared namespaces. The next child is process 1 of a new tree of processes."""
    user, group = os.getuid(), os.getgid()
    # A process that has given up root must be dumpable again to write its own maps.
    _checked(_libc.prctl(_SET_DUMPABLE, 1, 0, 0, 0), "prctl")
    _checked(_libc.unshare(_NEW_USER | _NEW_MOUNT | _NEW_PID | _NEW_NET | _NEW_IPC), "unshare")
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text, encoding="ascii")
    with suppress(OSError):
        Path("/proc/sys/user/max_user_namespaces").write_text("0", encoding="ascii")


def _mount(source: str, target: str, kind: str, flags: int, options: str = "") -> None:
    arguments = (source.encode(), target.encode(), kind.encode(), ctypes.c_ulong(flags))
    _checked(_libc.mount(*arguments, options.encode()), f"mount {target}")


def mount_empty(target: str, megabytes: int) -> None:
    _mount("tmpfs", target, "tmpfs", _NO_SUID | _NO_DEVICES, f"size={megabytes}m,nr_inodes=10000")


def hide_other_processes() -> None:
    try:
        _mount("proc", "/proc", "proc", _NO_SUID | _NO_DEVICES | _NO_EXEC)
    except PermissionError:
        # Linux refuses a new /proc where part of the old one is covered, as in containers.
        mount_empty("/proc", 1)


def drop_capabilities() -> None:
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
    _checked(_libc.capset(header, (ctypes.c_uint32 * 6)()), "capset")
