"""Takes the first step, which reads a question's words. Start with `question.py`."""
