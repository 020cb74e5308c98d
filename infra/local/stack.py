"""Starts and stops the local stack of one home: real servers and our own programs, under one supervisor."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from infra.local import ports
from infra.local.home import Home
from infra.local.servers import elasticsearch, kafka, milvus
from infra.local.servers.credentials import USER, Credentials
from infra.local.servers.downloads import Downloads
from infra.local.supervision import control, holds, starting
from infra.local.supervision.plan import Part
from infra.local.supervision.process_identity import find_process
from infra.local.supervision.state import read_state
from infra.loopback import LOOPBACK
from schemas.errors import PrivityError

Server = Literal["kafka", "elasticsearch", "milvus"]
SERVERS = ("kafka", "lexical", "vectors")
_INSTALL = {"kafka": kafka.install, "lexical": elasticsearch.install, "vectors": milvus.install}
_PREPARE = {"kafka": kafka.prepare, "lexical": elasticsearch.prepare, "vectors": milvus.prepare}
_ADDRESSED = ("kafka", "lexical", "api")


@dataclass(frozen=True)
class Program:
    """Describes one of our own processes. It starts once the servers are ready."""

    name: str
    argv: tuple[str, ...]
    env: dict[str, str]
    ready_url: str
    nice: int = 0
    hang_seconds: float = 60


@dataclass(frozen=True)
class Addresses:
    kafka: str
    elasticsearch: str
    milvus: str
    api: str


class LocalStack:
    def __init__(self, home: Path, cache: Path) -> None:
        self._home = Home(home.expanduser().resolve())
        self._cache = cache.expanduser().resolve()
        self.credentials = Credentials(self._home)

    def addresses(self) -> Addresses | None:
        """Returns the addresses, or None when this home has no ports yet."""
        known = ports.remembered(self._home)
        if not known.keys() >= set(_ADDRESSED):
            return None
        broker, lexical, api = (f"{LOOPBACK}:{known[name]}" for name in _ADDRESSED)
        return Addresses(broker, f"https://{lexical}", f"unix:{self._home.milvus_socket}", f"http://{api}")

    def client_settings(self, server: Server) -> dict[str, str]:
        """Returns the settings, by name, that reach one of this home's servers. Before an `up` there are none."""
        addresses, credentials = self.addresses(), self.credentials
        if addresses is None or not credentials.folder.exists():
            return {}
        found: dict[str, str] = {server: getattr(addresses, server)}
        if server != "milvus":
            found[f"{server}_username"] = USER
            found[f"{server}_password"] = credentials.password(server)
            found[f"{server}_ca_file"] = str(credentials.certificate)
        return found | (
            {"kafka_protocol": "SASL_SSL", "kafka_mechanism": "PLAIN"} if server == "kafka" else {}
        )

    def port(self, name: str) -> int:
        """Returns the port of that name. The first call allocates it, together with those of `addresses`."""
        return ports.allocate(self._home, self._cache, (*_ADDRESSED, name))[name]

    def install(self, servers: Collection[str], progress: Callable[[str], None]) -> None:
        if unknown := set(servers) - set(SERVERS):
            raise PrivityError(f"There is no server {min(unknown)}. Choose from {', '.join(SERVERS)}.")
        for name in servers:
            _INSTALL[name](Downloads(self._cache, progress))

    def up(
        self,
        servers: Collection[str],
        programs: Sequence[Program],
        progress: Callable[[str], None],
        unawaited: Collection[str] = (),
    ) -> None:
        """Starts the stack, and returns when all but the `unawaited` are ready.

        A running stack gains the parts that it lacks, and keeps the rest.
        """
        self.port("api")
        self.install(servers, progress)
        home, downloads = self._home, Downloads(self._cache, progress)
        recipes = {name: partial(_PREPARE[name], home, downloads, self.port) for name in servers}
        recipes |= {program.name: partial(_part, program) for program in programs}
        try:
            with self._locked():
                if servers:
                    self.credentials.create()
                starting.bring_up(home, recipes, progress, unawaited)
        except OSError as error:
            raise PrivityError(f"Cannot start the local stack in {home.path}: {error}.") from error

    def down(self) -> bool:
        """Stops the stack, and returns whether anything ran."""
        if not self._home.run.exists():
            return False
        with self._locked():
            return control.stop_everything(self._home)

    def running(self) -> bool:
        return read_state(self._home).supervised()

    def processes(self) -> dict[str, int | None]:
        """Returns the pid of each part of the latest `up`, or None where it is dead."""
        found = {name: find_process(part.process) for name, part in read_state(self._home).parts.items()}
        return {name: process.pid if process else None for name, process in found.items()}

    def log(self, name: str) -> Path:
        return self._home.log(name)

    @contextmanager
    def stopped(self, names: Collection[str]) -> Iterator[None]:
        """Keeps those parts stopped until the block ends, or the caller dies."""
        home, state = self._home, read_state(self._home)
        if not state.supervised():
            raise PrivityError("The local stack is not running. Start it with `privity up`.")
        if unknown := set(names) - state.parts.keys():
            raise PrivityError(f"The local stack does not run {min(unknown)}.")
        hold = holds.place(home, names)
        try:
            control.wait_for(home, lambda state: hold in state.holds)
            yield
        finally:
            before = read_state(home)
            holds.lift(home, hold)
            parts = control.wait_for(home, lambda state: hold not in state.holds).parts
            freed = [name for name in names if name in parts and not parts[name].held]
            control.wait_until_ready(home, freed, before, lambda _: None)

    def _locked(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        self._home.create()
        return FileLock(self._home.run / "control.lock")


def _part(program: Program) -> Part:
    port = urlsplit(program.ready_url).port
    return Part(
        program.name,
        list(program.argv),
        program.env,
        probe="http",
        url=program.ready_url,
        ports=[port] if port else [],
        nice=program.nice,
        hang_seconds=program.hang_seconds,
    )
