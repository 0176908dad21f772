"""pip installs the package. It builds with this environment's tools, so that the tests need no network."""

import shutil
import sys

import pytest
from harness import ROOT, run

PROGRAM = """
import sys
sys.executable = None  # An installed package runs no compiler.
import mcpi
print(mcpi.__file__, mcpi.estimate(samples=1e5, seed=1).hits)
"""


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def pip(command, *arguments):
    offline = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]
    succeed(sys.executable, "-m", "pip", command, *offline, *arguments)


def wheel(folder):
    pip("wheel", "--wheel-dir", folder, ROOT / "client/python")
    return next(folder.glob("mcpi_montecarlo-*-py3-none-any.whl"))


def source_archive(folder):
    succeed(
        sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=ROOT / "client/python"
    )
    return next(folder.glob("mcpi_montecarlo-*.tar.gz"))


def git_url(folder):
    """Of a copy, which has the working tree's edits, and needs the checkout to be no repository."""
    for part in ("client/python", "proto"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in ("init", "add .", "commit --no-gpg-sign --no-verify -m copy"):
        succeed(*git, *command.split())
    return f"git+file://{folder}#subdirectory=client/python"


@pytest.mark.parametrize("source", [wheel, source_archive, git_url])
def test_install(source, tmp_path, python, client):
    site = tmp_path / "site"
    pip("install", "--target", site, source(tmp_path / "source"))
    assert (site / "mcpi/py.typed").exists()
    hits = client.estimate(samples=1e5, seed=1).hits
    assert python(PROGRAM, PYTHONPATH=str(site)) == f"{site}/mcpi/__init__.py {hits}\n"
