"""Fresh environments outside the checkout."""

import os
import subprocess
import sys

from support import ROOT


def environment(folder, *packages):
    """A fresh environment with these packages, as a function that runs one of its commands."""
    assert not folder.is_relative_to(ROOT), "the temporary folder must lie outside the checkout"
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)

    def run(program, *arguments, status=0, **variables):
        command = [folder / "env" / ("Scripts" if os.name == "nt" else "bin") / program, *arguments]
        done = subprocess.run(
            command, cwd=folder, env={**os.environ, **variables}, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr * bool(status)

    run("pip", "install", *packages)
    return run
