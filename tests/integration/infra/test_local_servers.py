"""Another user of the machine can reach the local servers' ports, and gets nothing from them."""

import socket
import ssl
import stat
from pathlib import Path

import httpx
import psutil
import pytest
from confluent_kafka import KafkaException
from confluent_kafka.admin import AdminClient


def listening(servers, name):
    part = psutil.Process(servers.local.processes()[name])
    connections = (
        each for process in (part, *part.children(True)) for each in process.net_connections("inet")
    )
    return {each.laddr.port for each in connections if each.status == psutil.CONN_LISTEN}


def test_the_keyword_store_is_elasticsearch_and_wants_its_password(breakable_servers):
    url = breakable_servers.local.addresses().elasticsearch
    for login in (None, ("privity", "guess"), ("elastic", "changeme")):
        assert httpx.get(f"{url}/_search", auth=login, verify=False).status_code == 401
    with breakable_servers.elasticsearch() as http:
        assert http.get("/_search").headers["x-elastic-product"] == "Elasticsearch"


def test_its_transport_port_wants_a_certificate(breakable_servers):
    stranger = ssl.create_default_context(cafile=breakable_servers.local.credentials.certificate)
    with (
        socket.create_connection(
            ("127.0.0.1", breakable_servers.local.port("lexical-transport")), 30
        ) as plain,
        pytest.raises((ssl.SSLError, ConnectionError)),
        stranger.wrap_socket(plain, server_hostname="localhost") as tls,
    ):
        tls.recv(1)


def test_neither_of_kafkas_ports_answers_without_the_password(breakable_servers):
    true = breakable_servers.kafka_config()
    assert AdminClient(true).list_topics(timeout=30).brokers
    controller = f"127.0.0.1:{breakable_servers.local.port('kafka-controller')}"
    for config in (true | {"sasl.password": "guess"}, true | {"security.protocol": "SSL"}):
        with pytest.raises(KafkaException):
            AdminClient(config).list_topics(timeout=1)
    # DescribeAcls, which a controller answers when it asks for no password.
    with socket.create_connection(controller.split(":"), 30) as connection:
        request = bytes.fromhex("001d000100000001ffff" + "01ffff01ffffffff0101")
        connection.sendall(len(request).to_bytes(4) + request)
        assert connection.recv(100) == b""


def test_milvus_has_no_port_and_the_secrets_are_the_owners_alone(breakable_servers):
    assert [len(listening(breakable_servers, name)) for name in ("kafka", "lexical", "vectors")] == [2, 2, 0]
    settings = Path(breakable_servers.json("status", code=1)["kafka_settings"])
    assert {stat.S_IMODE(path.stat().st_mode) for path in settings.parent.iterdir()} == {0o600}
    config = dict(line.split("=", 1) for line in settings.read_text().splitlines())
    assert AdminClient(config).list_topics(timeout=30).brokers
    commands = [psutil.Process(pid).cmdline() for pid in breakable_servers.local.processes().values()]
    assert config["sasl.password"] not in str(commands)
