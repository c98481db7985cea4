"""Running the examples of a page of the manual.

A `python` block is run and a `pycon` block is a doctest. A block with a title is saved under that name. In a
`console` block each command is run, and must print what follows it, where `...` is anything.
"""

import doctest
import os
import re
import site
import subprocess
import sys
import types
from pathlib import Path

BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.M | re.S)


def shell_environment(folder):
    """An environment that has all that this one has, so that a page may install into it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "outer.pth").write_text(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")
    for command, module in {"sapiens-rules": "sapiens_rules", "pytest": "pytest", "pip": "pip"}.items():
        (script := folder / "bin" / command).write_text(
            f'#!/bin/sh\nexec "{folder}/bin/python" -m {module} "$@"'
        )
        script.chmod(0o755)
    return {**os.environ, "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def run_console(text, environment, compares):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        shown = subprocess.run(command, shell=True, env=environment, text=True, **pipes).stdout
        pattern = re.escape(expected).replace(re.escape("...\n"), ".*?").replace(re.escape("..."), ".*?")
        assert re.fullmatch(pattern, shown, re.S) or not compares, f"$ {command}\n{shown}"


def run_page(page, tmp_path_factory, monkeypatch, compares_console=True):
    monkeypatch.chdir(folder := tmp_path_factory.mktemp("page"))
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setitem(sys.modules, "page", module := types.ModuleType("page"))
    names, environment = vars(module), shell_environment(tmp_path_factory.mktemp("environment"))
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
            test.globs = names
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
        elif language == "console":
            run_console(text, environment, compares_console)
        else:
            assert (page.name, language) == ("README.md", "sh")  # run by .ci/run and the packaging tests
    for name in [name for name in names if name.startswith("test_")]:
        names[name]()
