"""Serves searches, answers, documents and changes. Start with `query/service.py` and `permitted_index.py`.

`http/`, `mcp/`, `page/` and `auth/` are the ways in. They call `query/`, `documents/`, `register/`, `review/` and
`changes/`.
"""
