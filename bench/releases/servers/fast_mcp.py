"""A FastMCP server with a token verifier. It leaves session ownership to the SDK."""

import json
import os

from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.fastmcp import FastMCP

BENCH = json.loads(os.environ["BENCH"])


class Verifier:
    async def verify_token(self, token: str) -> AccessToken | None:
        claims = BENCH["claims"].get(token)
        if claims is None or claims["aud"] != BENCH["url"]:
            return None
        # Releases that have no `subject` ignore it.
        return AccessToken(
            token=token,
            client_id=claims["client_id"],
            subject=claims["sub"],
            scopes=claims["scope"].split(),
            expires_at=claims["exp"],
        )


server = FastMCP(
    "python",
    port=BENCH["port"],
    token_verifier=Verifier(),
    auth=AuthSettings(issuer_url=BENCH["issuer"], resource_server_url=BENCH["url"]),
)


@server.tool()
def echo(text: str) -> str:
    """Returns the text that it is given."""
    return text


server.run("streamable-http")
