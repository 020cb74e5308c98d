"""Runs and reads saved reviews."""

from tests.support.deployment import until


def read_review(firm, id_, user="ana"):
    """Waits for its rows, and only then reads them."""

    def is_finished():
        state = firm.call("GET", f"/v1/reviews/{id_}", user, params={"limit": 0})
        return state["done"] == state["total"]

    until(is_finished)
    return firm.call("GET", f"/v1/reviews/{id_}", user)


def finished_review(firm, questions, user="ana", **fields):
    return read_review(
        firm, firm.call("POST", "/v1/reviews", user, json={"questions": questions} | fields)["id"], user
    )


def correction(document, value, column=0):
    return {"document": document, "column": column, "state": "corrected", "value": value}
