"""Check that bnsite installs from wheels on each system that the README names.

pip resolves `pip install` and `make run` for each. It reads only the metadata of each wheel, so
the gigabytes of CUDA are not downloaded.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
PIP = "pip==26.3.1"
PYTHON = (CHECKOUT / ".python-version").read_text().strip()
# The first two are all Python. pocketsphinx is the one package that needs a C compiler.
FROM_SOURCE = {"antlr4-python3-runtime", "segeval", "pocketsphinx"}


@dataclass(frozen=True)
class System:
    name: str
    wheel_tags: tuple[str, ...]
    markers: dict[str, str]


def linux(machine: str, glibc_minor: int) -> System:
    tags = [f"manylinux_2_{minor}_{machine}" for minor in range(glibc_minor, 4, -1)]
    return System(
        f"Linux {machine}, glibc 2.{glibc_minor}",
        (*tags, f"manylinux2014_{machine}"),
        {"sys_platform": "linux", "platform_system": "Linux", "platform_machine": machine},
    )


SYSTEMS = (
    linux("x86_64", 28),
    linux("aarch64", 35),
    System(
        "macOS 14, Apple silicon",
        ("macosx_14_0_arm64",),
        {"sys_platform": "darwin", "platform_system": "Darwin", "platform_machine": "arm64"},
    ),
)


def find_fault(system: System, request: list[str], pip_folder: Path) -> str | None:
    """Return why `pip install` of the request would fail or compile, or None if it would not."""
    markers = system.markers | {"python_version": PYTHON, "python_full_version": f"{PYTHON}.0"}
    command = [
        *(sys.executable, str(CHECKOUT / "tools/pip_as.py"), json.dumps(markers)),
        *("install", "--dry-run", "--ignore-installed", "--use-feature=fast-deps"),
        *("--quiet", "--report=-", f"--python-version={PYTHON}"),
        *(f"--platform={tag}" for tag in system.wheel_tags),
        *request,
    ]
    environment = os.environ | {"PYTHONPATH": str(pip_folder)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        return f"does not resolve\n{done.stderr[-2000:]}"
    from_source = {
        package["metadata"]["name"]
        for package in json.loads(done.stdout)["install"]
        if not package["download_info"]["url"].endswith(".whl")
    }
    if compiled := from_source - FROM_SOURCE:
        return f"no wheel for {', '.join(sorted(compiled))}"
    return None


def check_all(folder: Path) -> bool:
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "install", "--target", folder / "pip", PIP], check=True)
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT], check=True)
    (wheel,) = folder.glob("*.whl")
    requests = {
        "pip install": [str(wheel)],
        "make run": [f"--constraint={CHECKOUT / 'requirements.lock'}", f"{wheel}[dev]"],
    }
    # Half of each resolution is spent waiting for the network.
    with ThreadPoolExecutor(4) as pool:
        faults = {
            f"{system.name}, {way}": pool.submit(find_fault, system, request, folder / "pip")
            for system in SYSTEMS
            for way, request in requests.items()
        }
        for case, fault in faults.items():
            print(f"{case}: {fault.result() or 'ok'}", flush=True)
    return not any(fault.result() for fault in faults.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(0 if check_all(Path(temporary)) else 1)
