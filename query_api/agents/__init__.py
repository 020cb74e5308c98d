"""The MCP server. It is a client of the HTTP API, so it can reach nothing that the token cannot."""
