"""What a question asks about, and of which documents."""
