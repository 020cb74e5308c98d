"""Gives the demo a stack of its own, and leaves nothing behind."""

import os
import shlex
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from infra.local.stack import LocalStack
from infra.logs import configure_logs
from infra.settings import env_var, load_settings
from privity.client import sign_in_link
from privity.demo.story import DemoStory
from privity.processes import local_stack
from privity.publishing.files import find_files
from privity.terminal.output import say, show, warn
from privity.wiring.local_tokens import local_token
from schemas.errors import PrivityError
from schemas.names import DEFAULT_TENANT

_KEPT_SETTINGS = ("cache", "device", "embedder", "reranker")


def run_demo(
    folder: Path | None, question: str | None, tenant: str | None, keep: bool, as_json: bool
) -> None:
    if folder and not find_files([folder], None).files:
        raise PrivityError(f"{folder} holds no file that Privity reads, such as .pdf, .docx, .md or .txt.")
    yours = load_settings()
    home = Path(tempfile.mkdtemp(prefix="privity-demo-"))
    # The stack's processes inherit the environment, and must never reach your clusters or your blob store.
    for name in [name for name in os.environ if name.startswith(env_var(""))]:
        del os.environ[name]
    os.environ.update({env_var(name): str(getattr(yours, name)) for name in _KEPT_SETTINGS})
    os.environ[env_var("home")] = str(home)
    settings, kept = load_settings(), False
    configure_logs("error", "demo")
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(1))
    stack, spared = LocalStack(home, settings.cache), set[str]()
    try:
        local_stack.up(settings, warn)
        told = DemoStory(settings, tenant, warn if as_json else say).tell(folder, question)
        kept = keep
    except PrivityError:
        # The message may name a log.
        spared = {"logs"}
        raise
    finally:
        if not kept:
            stack.down()
            for path in [path for path in home.iterdir() if path.name not in spared] if spared else [home]:
                shutil.rmtree(path, ignore_errors=True)
    api = getattr(stack.addresses(), "api", None)
    people = {"ana": (), "ben": (), "auditor": ("auditor",)} if kept else {}
    links = {
        name: sign_in_link(settings, local_token(home, name, tenant or DEFAULT_TENANT, roles))
        for name, roles in people.items()
    }
    closing = [
        f"\nThe stack runs on at {api}. Open the page as:",
        *(f"  {name}: {link}" for name, link in links.items()),
        "To use the commands with it, and to stop it with `privity down`:",
        f"  export {env_var('home')}={shlex.quote(str(home))}",
    ]
    show(
        as_json,
        told | {"home": str(home) if kept else None, "api": api, "links": links},
        closing if kept else [],
    )
