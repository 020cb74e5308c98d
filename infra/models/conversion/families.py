"""Lists the encoders that are BERT in all but their names for things."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    """Names the weights. Those from `query` to `output_norm` follow `layer` and the layer's number."""

    layer: str = "encoder.layer"
    query: str = "attention.self.query"
    key: str = "attention.self.key"
    value: str = "attention.self.value"
    attention_output: str = "attention.output.dense"
    attention_norm: str = "attention.output.LayerNorm"
    expand: str = "intermediate.dense"
    contract: str = "output.dense"
    output_norm: str = "output.LayerNorm"
    # The scoring head: a dense layer, its activation, and the projection to one logit.
    head: tuple[str, str, str] = ("pooler.dense", "Tanh", "classifier")
    # RoBERTa and MPNet count positions from after their padding id.
    first_position: int = 0


_ROBERTA = Family(head=("classifier.dense", "Tanh", "classifier.out_proj"), first_position=2)

FAMILIES = {
    "bert": Family(),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
    "mpnet": Family(
        query="attention.attn.q",
        key="attention.attn.k",
        value="attention.attn.v",
        attention_output="attention.attn.o",
        attention_norm="attention.LayerNorm",
        head=_ROBERTA.head,
        first_position=2,
    ),
    "distilbert": Family(
        layer="transformer.layer",
        query="attention.q_lin",
        key="attention.k_lin",
        value="attention.v_lin",
        attention_output="attention.out_lin",
        attention_norm="sa_layer_norm",
        expand="ffn.lin1",
        contract="ffn.lin2",
        output_norm="output_layer_norm",
        head=("pre_classifier", "Relu", "classifier"),
    ),
}
