"""Privity on servers of the user's own."""

from tests.support import opensearch
from tests.support.deployment import Deployment, files_with


def test_an_opensearch_cluster_indexes_searches_and_purges(servers, tmp_path):
    others = {name: value for name, value in servers.items() if "ELASTICSEARCH" not in name}
    with opensearch.running(tmp_path / "cluster") as url:
        deployment = Deployment(tmp_path / "home", others | {"PRIVITY_ELASTICSEARCH": url})
        try:
            deployment.run("up")
            firm = deployment.firm()
            firm.publish(
                {"a": "The café's leases were terminated.", "b": "A xylophonic lease.", "c": "個人情報の保護"}
            )
            assert firm.found("ana", "cafe terminating", alpha=0) == {"a"}
            assert firm.found("ana", "個人情報", alpha=0) == {"c"}
            assert files_with(tmp_path / "cluster", "xylophon")
            firm.run("purge", "b")
            assert firm.found("ana", "lease", alpha=0) == {"a"}
            assert not files_with(tmp_path / "cluster", "xylophon")
        finally:
            deployment.local.down()


def test_nothing_starts_on_a_cluster_without_a_blob_store(namespace):
    for command in (["up"], ["serve", "--port", namespace.local.port("refused")], ["worker", "chunker"]):
        assert (
            "PRIVITY_BLOBS is not" in namespace.run(*command, code=1, variables={"PRIVITY_BLOBS": ""}).stderr
        )


def test_a_machine_with_another_blob_store_than_the_rest_does_not_start(stack, tmp_path):
    refused = stack.run("worker", "chunker", code=1, variables={"PRIVITY_BLOBS": str(tmp_path)})
    assert "not this deployment's blob store" in refused.stderr


def test_a_wrong_kafka_password_shows_in_the_status(stack, breakable_servers):
    wrong = stack.run("status", "--json", code=1, variables={"PRIVITY_KAFKA_PASSWORD": "wrong"})
    assert '"pending": null' in wrong.stdout
