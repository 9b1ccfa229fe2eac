const SDK = '@modelcontextprotocol/sdk';

const sdk = (version) => ({ registry: 'npm', packages: [`${SDK}@${version}`] });
const FILESYSTEM = '@modelcontextprotocol/server-filesystem';
const filesystem = (version) => ({ registry: 'npm', packages: [`${FILESYSTEM}@${version}`, 'zod@3.25.76'] });
const pythonSdk = (version) => ({ registry: 'conda-forge', packages: [`mcp=${version}`] });

/** Commands run in the folder of their release, which has a copy of ./servers. */
const example = (name) => ['node', `node_modules/${SDK}/dist/esm/examples/server/${name}.js`];
const V1_SERVER = ['node', 'servers/v1.js'];

/**
 * Each of a row's `checks` must fail on `flawed` and pass on `fixed`. `flags` go to the audit, and a
 * server with `auth` is audited with the four practice tokens.
 */
export const ROWS = [
  {
    checks: ['http-dns-rebinding'],
    flawed: sdk('1.23.0'),
    fixed: sdk('1.24.0'),
    command: example('simpleStreamableHttp'),
  },
  {
    checks: ['session-crosstalk'],
    flawed: sdk('1.25.3'),
    fixed: sdk('1.26.0'),
    command: example('elicitationFormExample'),
  },
  {
    checks: ['http-content-type'],
    flawed: sdk('1.29.0'),
    fixed: sdk('1.30.0'),
    command: example('honoWebStandardStreamableHttp'),
  },
  {
    checks: ['http-body-limit'],
    flawed: sdk('1.30.0'),
    fixed: sdk('1.30.1'),
    command: example('honoWebStandardStreamableHttp'),
    flags: ['--load'],
  },
  {
    checks: ['session-unbounded'],
    flawed: sdk('1.31.0'),
    fixed: sdk('1.32.0'),
    command: example('simpleStreamableHttp'),
    flags: ['--load'],
  },
  {
    checks: ['task-owner'],
    flawed: sdk('1.31.0'),
    fixed: sdk('1.32.0'),
    command: example('simpleStreamableHttp'),
    flags: ['--call', 'delay'],
  },
  {
    checks: ['auth-audience'],
    flawed: sdk('1.31.0'),
    fixed: sdk('1.32.0'),
    command: V1_SERVER,
    auth: true,
  },
  {
    checks: ['session-event-replay'],
    flawed: sdk('1.32.2'),
    fixed: sdk('1.32.3'),
    command: V1_SERVER,
    auth: true,
    flags: ['--call', 'announce'],
  },
  {
    checks: ['session-owner-post', 'session-owner-stream', 'session-owner-delete'],
    flawed: pythonSdk('1.27.1'),
    fixed: pythonSdk('1.28.1'),
    command: ['bin/python', 'servers/fast_mcp.py'],
    auth: true,
  },
];

/** The same for stdio servers. A `script` takes its root as an argument. */
export const STDIO_ROWS = [
  {
    checks: ['input-path'],
    flawed: filesystem('2025.3.28'),
    fixed: filesystem('2025.7.1'),
    script: `node_modules/${FILESYSTEM}/dist/index.js`,
    flags: ['--call', 'read_file'],
  },
];

/** Correctly built servers, on which no check may fail or end in an error. */
export const CORRECT = [
  { release: sdk('1.32.3'), command: V1_SERVER, auth: true },
  {
    release: {
      registry: 'npm',
      packages: ['@modelcontextprotocol/server@2.6.0', '@modelcontextprotocol/node@2.1.2', 'zod@4.6.7'],
    },
    command: ['node', 'servers/v2.js'],
    auth: true,
  },
];
