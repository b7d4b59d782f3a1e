"""Installs the project from a wheel and from a git URL, away from this folder, and uses it.

The dependencies are borrowed from the running environment, which saves installing them twice more.
"""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import urllib.request
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = ("assets", "cli", "components", "core", "docs", "reference_data")
TABLE = "x,y,label\n0,1,a\n1,3,a\n2,2,a\n10,2,b\n11,1,b\n12,3,b\n"

sys.path.insert(0, str(ROOT / "tests"))
from serving import running_server  # noqa: E402


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **options).stdout


def pip(*arguments):
    run(sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments)


def install(what, folder):
    venv.create(folder)
    python = folder / "bin" / "python"
    pip("--python", python, "install", "--no-deps", "--no-compile", what)
    # A path in a .pth file does not run that folder's own .pth files, so the editable install stays out.
    packages = next(folder.glob("lib/*/site-packages"))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    home = run(python, "-c", "import separatrix; print(separatrix.__file__)", cwd=folder)
    assert Path(home.strip()).is_relative_to(folder), home


def installed(folder):
    package = next(folder.glob("lib/*/site-packages/separatrix"))
    files = [file for file in package.rglob("*") if file.is_file() and file.suffix != ".pyc"]
    return {file.relative_to(package): file.read_bytes() for file in files}


def lend_kernels(folder):
    """They were compiled from the same source a moment ago. numba goes by the source's time of change."""
    package = next(folder.glob("lib/*/site-packages/separatrix"))
    for source in (ROOT / "core").rglob("*.py"):
        copy = package / source.relative_to(ROOT)
        if copy.is_file() and copy.read_bytes() == source.read_bytes():
            shutil.copystat(source, copy)
            (kept := copy.parent / "__pycache__").mkdir(exist_ok=True)
            for compiled in source.parent.glob(f"__pycache__/{source.stem}.*.nb?"):
                shutil.copy(compiled, kept)


def check_contents(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    strays = {name for name in names if not re.match(r"separatrix(/|-[^/]+\.dist-info/)", name)}
    assert not strays, strays
    absent = {f"separatrix/{name}" for name in run("git", "ls-files", *SHIPPED, cwd=ROOT).split()} - names
    assert not absent, f"left out of the wheel: {sorted(absent)}"


def check_use(commands, folder):
    (folder / "table.csv").write_text(TABLE, "utf-8")
    printed = run(commands / "separatrix", "measure", "table.csv", "--format", "json", cwd=folder)
    assert json.loads(printed)["files"][0]["pairs"][0]["separable"] is True
    with running_server(folder, program=commands / "separatrix") as server:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        page = direct.open(server.url).read().decode()
        assets = re.findall(r'"/((?:assets|scripts)/[^"]+)"', page)
        assert any(".css" in asset for asset in assets)
        for path in [*assets, "docs/README.md", "_dash-layout"]:
            assert direct.open(server.url + path).read()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        run("git", "clone", "--quiet", ROOT, folder / "clone")
        pip("wheel", "--no-deps", "--wheel-dir", folder, folder / "clone")
        wheel = next(folder.glob("separatrix-*.whl"))
        check_contents(wheel)
        install(wheel, folder / "wheel")
        install(f"git+{ROOT.as_uri()}", folder / "git")
        assert installed(folder / "git") == installed(folder / "wheel")
        lend_kernels(folder / "wheel")
        check_use(folder / "wheel" / "bin", folder / "wheel")
        print("The wheel and the git URL install the same files, and their command and app work.")


if __name__ == "__main__":
    main()
