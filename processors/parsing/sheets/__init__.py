"""Spreadsheets and delimited text, as tables of the values that a person sees."""
