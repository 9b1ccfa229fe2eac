import type { Section } from './question.js';

export const FEATURE_SECTIONS: readonly Section[] = [
  {
    title: 'Server: tools, resources and prompts',
    questions: [
      {
        id: 'F1',
        rule: 'MUST',
        ask: 'Do tools validate their input, limit their rate, check access and clean their output?',
        checks: ['input-schema', 'http-rate-limit', 'output-unsafe'],
        person: 'For each tool, find where it decides that this caller may touch this record.',
      },
      {
        id: 'F2',
        rule: 'MUST',
        ask: 'Are resource URIs, prompt arguments and completions validated?',
        checks: ['input-path', 'input-schema'],
        clues: ['source-path'],
        person: 'Read each completion handler: it must not suggest values that the caller may not see.',
      },
      {
        id: 'F3',
        rule: 'MUST',
        ask: 'Are log messages free of secrets and personal data?',
        person:
          'Set the log level to `debug`, use each tool, and read the `notifications/message` that arrive.',
      },
      {
        id: 'F4',
        rule: 'SHOULD',
        ask: 'Are changes to the tool list announced?',
        person:
          'If it declares `listChanged`, change a tool while a client is listening, and wait for the notification.',
      },
      {
        id: 'F5',
        rule: 'MUST, 2026-07-28',
        ask: 'Is the tool list the same on every connection with the same credentials, and as it was pinned?',
        checks: ['tool-changed'],
      },
      {
        id: 'F6',
        rule: 'SHOULD, 2026-07-28',
        ask: 'Are secrets kept out of arguments that are mirrored into headers?',
        person:
          'Search the output of `mcp-bulwark inspect --format json` for `x-mcp-header`. Proxies log these arguments.',
      },
      {
        id: 'F7',
        rule: 'MUST, 2026-07-28',
        ask: 'Is nothing that differs by user marked `cacheScope: public`?',
        checks: ['cache-scope'],
      },
      {
        id: 'F8',
        rule: 'MUST, 2026-07-28',
        ask: 'Does it send only the notifications and input requests that the client asked for?',
        person:
          'Call `subscriptions/listen` for one kind of notification, cause another kind, and see that it does not arrive. For input requests, see E4.',
      },
      {
        id: 'F9',
        rule: 'MUST and SHOULD, 2026-07-28',
        ask: 'Does schema validation leave remote `$ref`s alone, and is its cost bounded?',
        person: "Read the validator's settings: no loader for remote schemas, and limits on depth and size.",
      },
      {
        id: 'F10',
        ask: 'Are its descriptions free of hidden text and of instructions against the user?',
        checks: ['tool-poisoning', 'tool-hidden-text', 'tool-shadowing'],
      },
      {
        id: 'F11',
        ask: 'Can its tools be told apart by name, and can no mix of them carry private data out?',
        checks: ['tool-name-collision', 'tool-toxic-flow'],
      },
    ],
  },
  {
    title: 'Server: operations on client data',
    questions: [
      {
        id: 'O1',
        ask: 'Do file paths from a client stay inside the allowed folders?',
        checks: ['input-path'],
        clues: ['source-path'],
      },
      {
        id: 'O2',
        ask: 'Is client data kept from being run by a shell, or taken as a flag?',
        checks: ['input-shell'],
        clues: ['source-shell'],
      },
      {
        id: 'O3',
        ask: 'Is a client kept from choosing the hosts that it reaches over HTTP or FTP?',
        checks: ['input-url'],
        clues: ['source-url'],
      },
      {
        id: 'O4',
        ask: 'Is client data kept from changing SQL and LDAP queries?',
        checks: ['input-query'],
        clues: ['source-query'],
      },
    ],
  },
  {
    title: 'Server: what it asks of the client',
    questions: [
      {
        id: 'E1',
        rule: 'MUST, from 2025-06-18',
        ask: 'Does it avoid asking for secrets in an elicitation form?',
        checks: ['elicitation-secret'],
      },
      {
        id: 'E2',
        rule: 'MUST, from 2025-11-25',
        ask: 'Are elicitation URLs free of credentials, and finished only by the user who started them?',
        person:
          "Start a URL elicitation as one user, read the URL, and open it in another user's browser. It must be refused.",
      },
      {
        id: 'E3',
        ask: 'Does it use sampling, elicitation and roots only where its job needs them?',
        person:
          'Search the source for `sampling/createMessage`, `elicitation/create` and `roots/list`, or their SDK calls, and note the reason for each.',
      },
      {
        id: 'E4',
        ask: 'Does it use only capabilities that it, or the client, has declared?',
        checks: ['capability-undeclared'],
      },
      {
        id: 'E5',
        ask: "Does its sampling keep away from other servers' context?",
        checks: ['sampling-context'],
      },
      {
        id: 'E6',
        ask: 'Does the user agree before their data goes to a model or to a third party?',
        person:
          'List the hosts that it contacts and the data in each sampling request. Compare them with what its descriptions tell the user.',
      },
    ],
  },
];
