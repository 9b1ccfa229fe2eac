# Copy to the root of the repository. `mcp-bulwark report waive` adds entries.
version: 1
waivers: []
