import subprocess
import sys
import zipfile

from tests.support import ROOT


def test_the_wheel_has_every_file_and_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    sources = {str(path.relative_to(ROOT)) for path in (ROOT / "boardctl").rglob("*.*") if path.suffix != ".pyc"}
    assert sources <= packed
    code = "import boardctl.cli; print(boardctl.__file__); boardctl.cli.main()"
    command = [sys.executable, "-c", code, "demo", "--headless", "--speed", "max", "--data", "data"]
    printed = subprocess.run(command, cwd=tmp_path / "site", check=True, capture_output=True, text=True).stdout
    assert printed.startswith(str(tmp_path))
    assert "17. Rd8#" in printed
