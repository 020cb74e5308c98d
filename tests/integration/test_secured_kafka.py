"""The whole path over a broker that demands TLS and SASL."""

import subprocess

from infra.local import kafka
from tests.support.deployment import Deployment

_LISTENER = """
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SECURED:SASL_SSL
listeners=PLAINTEXT://{{broker}},CONTROLLER://{{controller}},SECURED://127.0.0.1:{port}
advertised.listeners=PLAINTEXT://{{broker}},SECURED://localhost:{port}
inter.broker.listener.name=PLAINTEXT
sasl.enabled.mechanisms=PLAIN
listener.name.secured.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \\
    user_privity="for-tests-only";
ssl.keystore.type=PEM
ssl.keystore.location={keystore}
"""


def test_every_client_reaches_kafka_over_tls_and_sasl(servers, tmp_path, monkeypatch):
    key, certificate, keystore = (tmp_path / f"{name}.pem" for name in ("key", "certificate", "keystore"))
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    request += ["-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate]
    subprocess.run(request, check=True, capture_output=True)
    keystore.write_text(key.read_text() + certificate.read_text())
    broker = Deployment(tmp_path / "broker", {}).local
    port = broker.port("secured")
    monkeypatch.setattr(kafka, "_SETTINGS", kafka._SETTINGS + _LISTENER.format(port=port, keystore=keystore))
    security = {
        "PRIVITY_KAFKA": f"localhost:{port}",
        "PRIVITY_KAFKA_PROTOCOL": "SASL_SSL",
        "PRIVITY_KAFKA_USERNAME": "privity",
        "PRIVITY_KAFKA_PASSWORD": "for-tests-only",
        "PRIVITY_KAFKA_CA_FILE": str(certificate),
    }
    deployment = Deployment(tmp_path / "home", servers | security)
    try:
        broker.up(["kafka"], [], print)
        deployment.run("up")
        firm = deployment.firm()
        firm.publish({"memo": "The rent is due."})
        assert firm.found("ana", "rent") == {"memo"}
        wrong = deployment.run("status", "--json", code=1, variables={"PRIVITY_KAFKA_PASSWORD": "wrong"})
        assert '"pending": null' in wrong.stdout
    finally:
        deployment.local.down()
        broker.down()
