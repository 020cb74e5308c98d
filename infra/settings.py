"""Reads the settings from `PRIVITY_*` variables and a TOML file."""

import codecs
import difflib
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr, ValidationError

from infra.models.source import DEFAULT_EMBEDDER, DEFAULT_RERANKER, Device
from schemas.errors import PrivityError, describe_invalid
from schemas.names import Tenant

_PREFIX = "PRIVITY_"

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Url = Annotated[str, Field(pattern=r"^https?://[^/\s]+"), AfterValidator(lambda url: url.rstrip("/"))]
UrlOrSocket = Annotated[
    str, Field(pattern=r"^(https?://[^/\s]+|unix:/)"), AfterValidator(lambda url: url.rstrip("/"))
]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


def _known_encoding(name: str) -> str:
    try:
        codecs.lookup(name)
    except LookupError:
        raise ValueError(f"{name} is not an encoding that Python knows") from None
    return name


def _split(names: object) -> object:
    return names.replace(",", " ").split() if isinstance(names, str) else names


Encoding = Annotated[str, AfterValidator(_known_encoding)]


class Settings(BaseModel, frozen=True, extra="forbid", validate_default=True):
    home: Folder = Field(Path("~/.local/share/privity"), description="The local stack's data, logs and keys.")
    cache: Folder = Field(Path("~/.cache/privity"), description="Downloaded servers and models.")
    config: Folder | None = Field(None, description="A TOML file of settings; `privity.toml` in the home.")
    namespace: str = Field(
        "privity",
        pattern=r"^[a-z][a-z0-9_-]{0,63}$",
        description="Prefix of topics, consumer groups, indexes and collections.",
    )
    url: Url | None = Field(None, description="The API that commands talk to; the local stack's.")
    token: SecretStr | None = Field(None, description="The bearer token that commands send.")
    log_level: Literal["debug", "info", "warning", "error"] = Field("info", description="For servers' logs.")

    kafka: str | None = Field(None, description="Your own brokers, as `host:port,host:port`.")
    kafka_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = Field(
        "PLAINTEXT", description="Kafka's security protocol."
    )
    kafka_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = Field(
        "PLAIN", description="The SASL mechanism."
    )
    kafka_username: str | None = Field(None, description="The SASL user.")
    kafka_password: SecretStr | None = Field(None, description="The SASL password.")
    kafka_ca_file: Folder | None = Field(None, description="Certificates to trust for Kafka.")
    schema_registry: Url | None = Field(
        None, description="A schema registry, for Avro in its framing on the two source topics."
    )
    schema_registry_username: str | None = Field(None, description="Its user or API key, for basic auth.")
    schema_registry_password: SecretStr | None = Field(None, description="That user's password.")
    schema_registry_ca_file: Folder | None = Field(None, description="Certificates to trust for it.")
    partitions: int = Field(
        4, ge=1, description="Partitions of a new topic: the most workers a stage can use."
    )
    replication: int = Field(1, ge=1, description="Copies of a new topic or index.")
    elasticsearch: Url | None = Field(None, description="Your own Elasticsearch or OpenSearch.")
    elasticsearch_key: SecretStr | None = Field(None, description="Its API key.")
    elasticsearch_username: str | None = Field(None, description="Its user, where there is no API key.")
    elasticsearch_password: SecretStr | None = Field(None, description="That user's password.")
    elasticsearch_ca_file: Folder | None = Field(None, description="Certificates to trust for it.")
    shards: int = Field(1, ge=1, description="Shards of a new Elasticsearch index.")
    milvus: UrlOrSocket | None = Field(None, description="Your own Milvus, as a URL or `unix:PATH`.")
    milvus_token: SecretStr | None = Field(None, description="Its API key, or `user:password`.")
    milvus_ca_file: Folder | None = Field(None, description="Certificates to trust for it.")
    blobs: str | None = Field(
        None, description="A folder or `s3://bucket/prefix`. With the local Kafka it is `blobs` in the home."
    )

    signing_secret: SecretStr | None = Field(
        None, description="What the deployment's key follows from, in place of the home's `token.key`."
    )

    embedder: str = Field(DEFAULT_EMBEDDER, description="A hub id or a folder. A change needs `rebuild`.")
    reranker: str = Field(DEFAULT_RERANKER, description="The cross-encoder: a hub id or a folder.")
    device: Device = Field("auto", description="Where models run: `auto`, `cpu` or `cuda`.")

    models_url: Url | None = Field(
        None, description="A `privity models` service, to embed and rerank queries."
    )
    models_key: SecretStr | None = Field(None, description="The secret that it and its callers share.")
    llm_url: Url | None = Field(
        None,
        description="An OpenAI-compatible server's `/v1`, or an Azure deployment's URL. Turns on written answers.",
    )
    llm_model: str = Field("default", description="The model to ask it for.")
    llm_key: SecretStr | None = Field(None, description="Its API key.")
    llm_timeout: Seconds = Field(90, description="Seconds of silence before an answer falls back to quotes.")
    conversation_seconds: Seconds = Field(
        86_400, description="How long a conversation outlives its last turn."
    )
    quality_sample: float = Field(
        0.05, ge=0, le=1, description="The share of answers that are scored for metrics."
    )

    ranker: Path | None = Field(
        None, description="A file of the ranker's weights, in place of those that ship."
    )
    tagger: Path | None = Field(
        None,
        description="A file of the tagger's weights, in place of those that ship. A change needs `rebuild`.",
    )
    rerank_depth: int | None = Field(
        None, ge=1, description="The most candidates reranked: 24, or 50 on a GPU."
    )
    rerank_timeout: Seconds = Field(5, description="Seconds before a query does without the reranker.")
    vectors_timeout: Seconds = Field(1, description="Seconds before a query does without vectors.")
    most_queries: int = Field(
        128, ge=8, description="Queries in progress on a replica before it answers 429."
    )
    store_timeout: Seconds = Field(4, description="Seconds that a request waits for Elasticsearch or Kafka.")

    parse_seconds: Seconds = Field(600, description="The longest parse, with a minute more a scanned page.")
    parse_megabytes: int = Field(4096, ge=256, description="The most memory that one parse may take.")
    encodings: Annotated[tuple[Encoding, ...], BeforeValidator(_split)] = Field(
        ("utf_8", "utf_16", "cp1252", "cp932"), min_length=1, description="What a text file may be saved in."
    )

    oidc_issuer: str | None = Field(None, description="The `iss` that tokens must carry. Turns on sign-in.")
    oidc_audience: str | None = Field(None, description="The `aud` that tokens must carry.")
    oidc_jwks_url: Url | None = Field(None, description="The issuer's keys; found by OIDC discovery.")
    oidc_user_claim: str | None = Field(
        None, description="The claim that names the user as permissions do. Sign-in needs it."
    )
    oidc_tenant_claim: str | None = Field(
        None, description="The claim that names the tenant. Sign-in needs it or the next."
    )
    oidc_tenant: Tenant | None = Field(None, description="The tenant of every token, such as `default`.")
    oidc_roles_claim: str = Field("roles", description="The claim with the roles; dots reach nested ones.")
    oidc_client_id: str | None = Field(
        None, description="The page's client at the issuer. Turns on its sign-in."
    )
    oidc_client_secret: SecretStr | None = Field(None, description="That client's secret, if it has one.")
    oidc_scopes: str = Field("openid", description="The scopes that the page asks for.")
    stall_seconds: float = Field(
        300, ge=30, description="How long a worker may make no progress before it is replaced."
    )
    rate_limit: int = Field(12_000, ge=1, description="Requests a minute, for each user on each replica.")
    barrier_timeout: Seconds = Field(3, description="Seconds that a request waits for current permissions.")


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    """Returns the settings. Variables beat the file, and an empty variable counts as unset."""
    variables = {
        name.removeprefix(_PREFIX).lower(): value
        for name, value in environment.items()
        if name.startswith(_PREFIX) and value
    }
    first = _validated(variables, None)
    file = first.config or first.home / "privity.toml"
    if first.config is None and not file.exists():
        return first
    try:
        return _validated(tomllib.loads(file.read_text(encoding="utf-8-sig")) | variables, file)
    except (OSError, ValueError) as error:
        raise PrivityError(f"The settings in {file} cannot be read: {error}") from None


def env_var(name: str) -> str:
    return _PREFIX + name.upper()


def _validated(values: dict[str, Any], file: Path | None) -> Settings:
    def spelt(name: str) -> str:
        return f"{name} in {file}" if file else env_var(name)

    for name in values.keys() - Settings.model_fields.keys():
        close = difflib.get_close_matches(name, Settings.model_fields, n=1)
        hint = f" Did you mean {close[0] if file else env_var(close[0])}?" if close else ""
        raise PrivityError(f"{spelt(name)} is not a setting.{hint}")
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        name, _, problem = describe_invalid(error).partition(": ")
        raise PrivityError(f"{spelt(name)} is invalid: {problem}") from None
