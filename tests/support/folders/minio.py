"""An S3 server of the test's own."""

import os
import subprocess
from contextlib import contextmanager

from infra.local.servers.downloads import Downloads
from tests.support.deployment import Deployment


@contextmanager
def running(folder):
    """Yields the variables that reach it, and that leave S3's client nothing to look up elsewhere."""
    home = Deployment(folder / "home", {})
    minio = Downloads(home.settings.cache, print).ensure(
        "minio", "MinIO", 32, lambda workshop: workshop.from_conda("minio-server")
    )
    (folder / "s3").mkdir()
    address, user, password = f"127.0.0.1:{home.local.port('s3')}", "privity", "for-tests-only"
    own = {
        "MINIO_ROOT_USER": user,
        "MINIO_ROOT_PASSWORD": password,
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
    }
    command = [minio / "bin" / "minio", "server", "--quiet", "--address", address, folder / "s3"]
    with subprocess.Popen(command, env=os.environ | own) as server:
        try:
            home.wait_until_ready(f"http://{address}", "/minio/health/cluster")
            yield {
                "AWS_ACCESS_KEY_ID": user,
                "AWS_SECRET_ACCESS_KEY": password,
                "AWS_ENDPOINT_URL": f"http://{address}",
                "AWS_EC2_METADATA_DISABLED": "true",
            }
        finally:
            server.kill()
