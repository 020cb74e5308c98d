"""Settings come from variables and a file, and a wrong one is named."""

import pytest

from infra.settings import load_settings
from schemas.errors import PrivityError


def test_a_variable_beats_the_file(tmp_path):
    (tmp_path / "privity.toml").write_text('namespace = "file"\r\nshards = 3\r\n', "utf-8-sig")
    settings = load_settings({"PRIVITY_HOME": str(tmp_path), "PRIVITY_NAMESPACE": "variable"})
    assert (settings.namespace, settings.shards) == ("variable", 3)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"PRIVITY_KAFAK": "x"}, "PRIVITY_KAFAK is not a setting. Did you mean PRIVITY_KAFKA"),
        ({"PRIVITY_SHARDS": "0"}, "PRIVITY_SHARDS is invalid"),
        ({"PRIVITY_MILVUS": "milvus:19530"}, "PRIVITY_MILVUS is invalid"),
        ({"PRIVITY_CONFIG": "absent.toml"}, "absent.toml cannot be read"),
    ],
)
def test_a_wrong_setting_is_named(variables, message):
    with pytest.raises(PrivityError, match=message):
        load_settings(variables)
