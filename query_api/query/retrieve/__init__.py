"""Takes the third step, which finds candidates by keywords and by vectors. Start with `retriever.py`."""
