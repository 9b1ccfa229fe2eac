# Copy to .github/workflows/mcp-security.yml, and add mcp-bulwark to your devDependencies.
# It expects `node server.js` to serve http://127.0.0.1:3000/mcp.
name: MCP security

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    # Waivers run out even when nothing is pushed.
    - cron: "17 6 * * 1"

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      actions: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        command: [scan, audit]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - run: mkdir "$RUNNER_TEMP/out"

      - name: Scan the source and the configs
        if: matrix.command == 'scan'
        run: >-
          npx --no -- mcp-bulwark scan .
          --waivers bulwark.waivers.yaml
          --output "$RUNNER_TEMP/out/report.sarif"
          --output "$RUNNER_TEMP/out/report.md"
          --bundle "$RUNNER_TEMP/out/evidence" --bundle-source .

      - name: Start the server
        if: matrix.command == 'audit'
        run: |
          node server.js > "$RUNNER_TEMP/server.log" 2>&1 &
          timeout 60 bash -c 'until : < /dev/tcp/127.0.0.1/3000; do sleep 1; done' 2> /dev/null ||
            { cat "$RUNNER_TEMP/server.log"; exit 1; }

      - name: Audit the server
        if: matrix.command == 'audit'
        env:
          MCP_BULWARK_TOKEN: ${{ secrets.MCP_BULWARK_TOKEN }}
          MCP_BULWARK_OTHER_TOKEN: ${{ secrets.MCP_BULWARK_OTHER_TOKEN }}
        run: >-
          npx --no -- mcp-bulwark audit http://127.0.0.1:3000/mcp --load
          --waivers bulwark.waivers.yaml
          --output "$RUNNER_TEMP/out/report.sarif" --sarif-anchor server.js
          --output "$RUNNER_TEMP/out/report.md"
          --bundle "$RUNNER_TEMP/out/evidence" --bundle-source .

      # The steps below run after a failed check too, unless it could not start and wrote nothing.
      - name: Write the job summary
        id: summary
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/out/report.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.summary.outcome == 'success' }}
        with:
          name: mcp-bulwark-${{ matrix.command }}
          path: ${{ runner.temp }}/out/evidence
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.summary.outcome == 'success' }}
        with:
          sarif_file: ${{ runner.temp }}/out/report.sarif
          category: mcp-bulwark-${{ matrix.command }}
