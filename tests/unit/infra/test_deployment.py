"""The deployment files agree with Kubernetes' schemas, and with the code."""

import re
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from infra.local.servers.downloads import Downloads
from infra.settings import Settings, env_var, load_settings

ROOT = Path(__file__).parents[3]
DEPLOY = ROOT / "infra" / "deploy"


def tool(package, program):
    downloads = Downloads(load_settings().cache, print)
    return (
        downloads.ensure(package, package, 30, lambda workshop: workshop.from_conda(package))
        / "bin"
        / program
    )


def test_the_manifests_build_and_are_valid_and_their_settings_load():
    built = subprocess.run(
        [tool("kustomize", "kustomize"), "build", DEPLOY / "kubernetes"], check=True, capture_output=True
    )
    resources = list(yaml.safe_load_all(built.stdout))
    for resource in (each for each in resources if each["kind"] != "ScaledObject"):
        kubernetes_validate.validate(resource, "1.33", strict=True)
    pods = [each["spec"]["template"]["spec"] for each in resources if each["kind"] == "Deployment"]
    assert len(pods) == 6 and all(
        len(pod["containers"]) == 1 and "readinessProbe" in pod["containers"][0] for pod in pods
    )
    (settings,) = (each["data"] for each in resources if each["kind"] == "ConfigMap")
    assert load_settings(settings).replication == 3


@pytest.mark.parametrize("path", [p for p in DEPLOY.rglob("*") if p.is_file()], ids=lambda path: path.name)
def test_every_setting_and_metric_that_a_file_names_exists(path):
    source = "".join(
        each.read_text()
        for folder in ("query_api", "streams", "processors")
        for each in (ROOT / folder).rglob("*.py")
    )
    metrics = set(re.findall(r'"(privity_\w+)"', source))
    text = path.read_text()
    assert {
        re.sub("_(bucket|count|sum|total)$", "", name) for name in re.findall(r"privity_\w+", text)
    } <= metrics
    assert set(re.findall(r"PRIVITY_[A-Z_]*[A-Z]\b", text)) <= set(map(env_var, Settings.model_fields))


def test_every_alert_has_an_entry_in_the_runbook():
    alerts = [
        rule["alert"]
        for rule in yaml.safe_load((DEPLOY / "monitoring/alerts.yaml").read_text())["groups"][0]["rules"]
    ]
    assert re.findall(r"(?m)^### (Privity\w+)", (ROOT / "docs/operations.md").read_text()) == alerts
