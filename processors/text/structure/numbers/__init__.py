"""Chooses the numbers that head clauses from all that look like them. Start with `main_clauses`."""
