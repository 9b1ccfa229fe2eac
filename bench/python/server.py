"""A FastMCP server that uses each way of talking back to a client. Usage: server.py TRANSPORT [SETTING]"""

import sys

import anyio
from mcp.server.fastmcp import Context, FastMCP
from mcp.types import SamplingMessage, TextContent
from pydantic import BaseModel

transport, *settings = sys.argv[1:]
server = FastMCP("python", port=3000, sse_path="/mcp", **dict.fromkeys(settings, True))
cancelled = set()


class Person(BaseModel):
    name: str
    age: int | None = None


class Answer(BaseModel):
    name: str


@server.tool()
def echo(text: str) -> str:
    """Returns the text that it is given."""
    return text


@server.tool()
def older(person: Person, years: int = 1) -> Person:
    """Adds years to a person's age."""
    return Person(name=person.name, age=(person.age or 0) + years)


@server.tool()
def fail() -> str:
    """Always fails."""
    raise ValueError("as promised")


@server.tool()
async def log(ctx: Context) -> None:
    """Sends a log message."""
    await ctx.info("logged")


@server.tool()
async def count(ctx: Context) -> str:
    """Counts to three, with progress."""
    for step in (1, 2, 3):
        await ctx.report_progress(step, 3)
    # Clients drop progress that they read together with the result.
    await anyio.sleep(0.5)
    return "done"


@server.tool()
async def wait(key: str, ctx: Context) -> str:
    """Reports progress, then waits to be cancelled."""
    try:
        await ctx.report_progress(0)
        await anyio.sleep_forever()
    finally:
        cancelled.add(key)


@server.tool()
def was_cancelled(key: str) -> bool:
    """Whether the wait with this key has ended."""
    return key in cancelled


@server.tool()
async def ask(ctx: Context) -> str:
    """Asks the user for a name."""
    return (await ctx.elicit("Who are you?", Answer)).data.name


@server.tool()
async def sample(ctx: Context) -> str:
    """Asks the client's model for a greeting."""
    message = SamplingMessage(role="user", content=TextContent(type="text", text="Greet me"))
    return (await ctx.session.create_message([message], max_tokens=10)).content.text


@server.tool()
async def roots(ctx: Context) -> str:
    """Names the client's first root."""
    return str((await ctx.session.list_roots()).roots[0].uri)


@server.tool()
async def add_tool(name: str, ctx: Context) -> None:
    """Offers echo under another name, and announces it."""
    server.add_tool(echo, name=name)
    await ctx.session.send_tool_list_changed()


@server.resource("greeting://{name}")
def greeting(name: str) -> str:
    return f"Hello, {name}"


@server.prompt()
def review(code: str) -> str:
    return f"Review {code}"


server.run(transport)
