"""Word documents, read as Word shows them with all changes accepted."""
