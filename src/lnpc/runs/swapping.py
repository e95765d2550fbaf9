"""Replace several files of a folder in one step, without moving the folder or its other files.

Each name first becomes a symbolic link through `current`, which leads to the earlier files. One rename
turns `current` to the new files, and the links then give way to the files themselves. So wherever the
process is killed, every name shows the same run.
"""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path


def swap(folder: Path, workspace: Path, earlier: Sequence[str], names: Sequence[str]) -> None:
    """Show the files `names` of `workspace/new` instead of the `earlier` ones. `settle` must follow."""
    for name in earlier:
        (workspace / "old" / name).parent.mkdir(parents=True, exist_ok=True)
    try:
        (workspace / "current").symlink_to("old", target_is_directory=True)
        for name in earlier:
            (workspace / "old" / name).hardlink_to(folder / name)
    except OSError:  # as on FAT, some network drives, and Windows without the privilege
        (workspace / "current").unlink(missing_ok=True)
        return _move_one_by_one(folder, workspace, earlier, names)
    for name in dict.fromkeys([*earlier, *names]):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        _link(folder / name, _through_current(workspace, name), workspace)
    _link(workspace / "current", Path("new"), workspace)


def settle(folder: Path, workspace: Path) -> None:
    """Turn the links into the files that they show. That ends a swap, or undoes one that was cut short."""
    if not (workspace / "current").is_symlink():
        return
    shown = workspace / ("new" if (workspace / "current").readlink().name == "new" else "old")
    sides = workspace / "old", workspace / "new"
    names = {file.relative_to(side) for side in sides for file in side.rglob("*") if file.is_file()}
    for name in sorted(names):
        if (folder / name).is_symlink() and (folder / name).readlink() == _through_current(workspace, name):
            if (shown / name).exists():
                (shown / name).replace(folder / name)
            else:
                (folder / name).unlink()
    remove_if_empty({folder / name.parent for name in names} - {folder})


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def _through_current(workspace: Path, name: str | Path) -> Path:
    """Relative, so that a folder can be moved or copied even in this state."""
    return Path(*[os.pardir] * len(Path(name).parent.parts), workspace.name, "current", name)


def _link(path: Path, target: Path, workspace: Path) -> None:
    (workspace / "link").symlink_to(target, target_is_directory=path.name == "current")
    (workspace / "link").replace(path)


def _move_one_by_one(folder: Path, workspace: Path, earlier: Sequence[str], names: Sequence[str]) -> None:
    """All the earlier files leave before a new one comes, and an error puts them back."""
    moves = [(folder / name, workspace / "old" / name) for name in earlier]
    moves += [(workspace / "new" / name, folder / name) for name in names]
    done = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)  # a rename onto a hard link of the same file would do nothing
            source.replace(target)
            done.append((source, target))
    except OSError:
        for source, target in reversed(done):
            target.replace(source)
        raise
    finally:
        remove_if_empty({(folder / name).parent for name in (*earlier, *names)} - {folder})
