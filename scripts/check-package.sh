#!/usr/bin/env bash
# Installs the package outside the checkout, from a tarball and from git, and uses it as a consumer would.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cd "$checkout"
npx publint --strict
tarball=$scratch/$(npm pack --silent --pack-destination "$scratch")

for source in "$tarball" "git+file://$checkout"; do
  echo "Installing $source"
  cd "$(mktemp -d -p "$scratch")"
  echo '{ "private": true, "type": "module" }' >package.json
  npm install --silent "$source" @types/node@20
  cp "$checkout/test/fixtures/consumer.ts" .
  "$checkout/node_modules/.bin/tsc" --strict --module nodenext --target es2023 --types node consumer.ts
  node consumer.js
  npx --no mcp-bulwark demo
done
