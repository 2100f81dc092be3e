import os
import subprocess
import sys

import pytest
from hypothesis import settings

from grazer import KnowledgeBase

# Results must not depend on whether the extra is installed; its own tests switch it on.
os.environ.setdefault("GRAZER_ENCODER", "off")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture
def kb(tmp_path):
    """A knowledge base that does not exist yet."""
    return KnowledgeBase(tmp_path / "kb")


@pytest.fixture
def write_files(tmp_path):
    """Write {"host.example/page.html": text or bytes} under a folder, and return the folder."""

    def write(files, folder="pages"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / folder

    return write


@pytest.fixture(scope="session")
def command():
    """Run the real command, and fail unless it ends with `status`."""

    def run(*arguments, status=0, **options):
        # Under a limit on the size of files, Python would leave its compiled modules cut short.
        line = [sys.executable, *["-B"] * ("preexec_fn" in options), "-m", "grazer", *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
