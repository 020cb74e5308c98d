"""A tiny program to supervise: `stand_in.py PORT [BEHAVIOUR...]`. It answers every request with 200."""

import os
import signal
import socket
import subprocess
import sys

port, behaviours = int(sys.argv[1]), sys.argv[2:]


def record(event):
    with open(os.environ["EVENTS"], "a") as events:  # noqa: PTH123
        events.write(f"{event} {os.environ['NAME']}\n")


def stop(*_):
    record("stop")
    os._exit(0)


signal.signal(signal.SIGTERM, signal.SIG_IGN if "stubborn" in behaviours else stop)
record("start")
if "forks" in behaviours:
    sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(120)"]
    subprocess.Popen(sleeper, start_new_session=True)
    subprocess.Popen(sleeper, env={"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")})

with socket.create_server(("127.0.0.1", port)) as server:
    record("ready")
    while True:
        with server.accept()[0] as connection:
            try:
                connection.recv(4096)
                connection.sendall(b"HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n")
            except OSError:
                continue
