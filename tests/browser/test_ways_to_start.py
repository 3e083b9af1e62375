"""The app from a wheel, from `streamlit run`, and where it listens."""

import os
import socket
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

from driving import COMMAND, at_step, press, serving

from perceptron_lab.server.launch import class_address

ROOT = Path(__file__).parents[2]


def build(kind, source, into):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", into], cwd=source, check=True)
    return next(into.iterdir())


def test_a_wheel_made_from_the_sdist_serves_the_app_outside_the_checkout(visit, tmp_path, monkeypatch):
    with tarfile.open(build("sdist", ROOT, tmp_path / "sdist")) as sdist:
        sdist.extractall(tmp_path / "source", filter="data")
    site = tmp_path / "site"
    with zipfile.ZipFile(build("wheel", next((tmp_path / "source").iterdir()), tmp_path / "wheel")) as wheel:
        wheel.extractall(site)
    assert {path.name for path in site.iterdir() if not path.name.endswith("-info")} == {
        "perceptron_core",
        "perceptron_lab",
    }
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    where = subprocess.check_output(
        [sys.executable, "-c", "import perceptron_lab as p; print(p.APP_ROOT)"], cwd=tmp_path, text=True
    )
    assert Path(where.strip()) == site / "perceptron_lab" / "_app"
    with serving() as url:
        page = visit(url + "lab?data=iris&lang=zh")
        press(page, "ArrowRight")
        at_step(page, 1)
        assert page.get_by_test_id("stAppDeployButton").count() == 0  # so the packaged configuration was found
        page.close()


def test_streamlit_run_works_too(visit):
    def command(port):
        return [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}", "--server.headless=true"]

    with serving(command=command, cwd=ROOT) as url:
        page = visit(url + "xor")
        press(page, "End")
        at_step(page, 4)
        page.close()


def test_a_port_in_use_gets_one_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([*COMMAND, "--no-browser", "--port", port], capture_output=True, text=True)
    assert done.returncode == 2
    assert port in done.stderr
    assert "Traceback" not in done.stderr


def test_students_get_an_address_only_with_a_host():
    assert class_address("127.0.0.1") is None
    assert class_address("192.168.1.20") == "192.168.1.20"
    assert not class_address("0.0.0.0").startswith(("0.", "127."))
