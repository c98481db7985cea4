"""Records what a release did and stored, in a folder for its version. Run `nox -s pin -- VERSION COMMIT`.

It takes the commit from git, and runs this file again with that commit's code first on the path.
test_release.py holds every later commit to each such folder.
"""

import gzip
import json
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path

from babel.messages.pofile import read_po

HERE = Path(__file__).parent


def pin(version, commit):
    archive = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        paths = os.pathsep.join(map(str, ["src", *Path(folder, "plugins").iterdir()]))
        environment = {**os.environ, "PYTHONPATH": paths}
        command = [sys.executable, Path(__file__).absolute(), version]
        subprocess.run(command, cwd=folder, env=environment, check=True)


def record(version, checkout):
    import observe
    import sapiens_rules
    import stored
    import surface

    assert Path(sapiens_rules.__file__).is_relative_to(checkout), "another copy of the library was imported"
    vocabulary = observe.vocabulary(checkout / "docs" / "examples")
    release = observe.Release(version, **vocabulary, folder=checkout)
    games = {name: name.split() for name in release.games()}
    contents = {
        "vocabulary": vocabulary,
        "behaviour": {game: observe.behaviour(release, name, int(n)) for game, (name, n) in games.items()},
        "within": {name: observe.within_actions(release, name) for name in observe.spied_games(release)},
        "pettingzoo": {n: observe.pettingzoo(release, n) for n in release.rulesets() if n != "summer"},
        "texts": {name: stored.texts(release, name) for name in release.rulesets()},
        "surface": {"names": surface.names(), "flags": surface.flags()},
    }
    if not release.is_first:
        contents["files"] = stored.later_files(release)
        catalogues = [read_po(BytesIO(file.read_bytes())) for file in sorted(checkout.rglob("locale/ja.po"))]
        contents["sentences"] = [
            message.id for catalogue in catalogues for message in catalogue if message.id
        ]
    if release.stores_records:
        contents["server"] = stored.server_files(release)
    (folder := HERE / release.version).mkdir(exist_ok=True)
    for name, content in contents.items():
        (folder / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(content).encode(), mtime=0))
    pickles = {name: pickle.dumps(thing, 4) for name, thing in stored.objects(release).items()}
    (folder / "objects.pickle.gz").write_bytes(gzip.compress(pickle.dumps(pickles, 4), mtime=0))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [version, commit]:
            pin(version, commit)
        case [version] if Path.cwd() != HERE.parents[1]:
            record(version, Path.cwd())
        case _:
            sys.exit("give a version and its commit")
