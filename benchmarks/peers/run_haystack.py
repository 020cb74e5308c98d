"""Runs the Haystack peer, on an OpenSearch of its own.

python -m benchmarks.peers.run_haystack FOLDER PEERS_PYTHON
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import opensearch

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, opensearch.running(Path(home)) as url:
        script = Path(__file__).with_name("haystack_hybrid.py")
        subprocess.run([sys.argv[2], script, sys.argv[1], url], check=True)
