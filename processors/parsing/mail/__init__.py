"""Email, with its headers and attachments, as one document."""
