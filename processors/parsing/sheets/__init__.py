"""Reads spreadsheets and CSV as tables of the values that a person sees. Start with `workbook`."""
