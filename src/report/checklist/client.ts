import type { Section } from './question.js';

export const CLIENT_SECTIONS: readonly Section[] = [
  {
    title: 'Client: authorization',
    questions: [
      {
        id: 'C1',
        rule: 'MUST, from 2025-03-26',
        ask: 'Does it send its token in the `Authorization` header, and never in the URL?',
        checks: ['client-query-token'],
      },
      {
        id: 'C2',
        rule: 'MUST, from 2025-03-26',
        ask: 'Does it use PKCE and `resource`, and store tokens safely?',
        checks: ['client-pkce', 'client-resource'],
        person:
          'Find where it keeps tokens. Expect the system keychain, or a file that only the user can read.',
      },
      {
        id: 'C3',
        rule: 'MUST, 2026-07-28',
        ask: 'Does it check the issuer, and keep credentials apart by issuer?',
        checks: ['client-issuer'],
        person: 'Read how it stores client ids and secrets: each must be kept under its issuer.',
      },
      {
        id: 'C4',
        rule: 'MUST and SHOULD, from 2025-11-25',
        ask: 'Does it open only http(s) authorization URLs, and keep discovery off private addresses?',
        checks: ['client-auth-url'],
        person: 'Read its discovery code: a public server must not be able to point it at a private address.',
      },
    ],
  },
  {
    title: 'Client: trust in servers',
    questions: [
      {
        id: 'C5',
        rule: 'MUST, from 2025-03-26',
        ask: 'Does it distrust the annotations of a server that it does not trust?',
        person:
          'Connect a server whose tool claims `readOnlyHint`. The client must still ask before it calls the tool.',
      },
      {
        id: 'C6',
        rule: 'SHOULD',
        ask: 'Does a person approve tool calls, and are calls timed out and logged?',
        clues: ['config-auto-approve'],
        person:
          'Call a tool and look for a prompt that shows the arguments. Let a call hang, and then find both in the log.',
      },
      {
        id: 'C7',
        rule: 'MUST, 2026-07-28',
        ask: 'Does it leave `requestState` alone, drop tools with a bad `x-mcp-header`, and keep private caches private?',
        checks: ['client-request-state'],
        person: 'Read how it builds `Mcp-Param-` headers, and whether its cache key holds the user.',
      },
      {
        id: 'C8',
        rule: 'MUST, from 2025-11-25',
        ask: 'Does it show an elicitation URL and ask before it fetches it, and refuse unsafe icon URLs?',
        checks: ['client-elicitation-url'],
        person:
          'Trigger a URL elicitation with `mcp-bulwark audit-client`, and see that the whole URL is shown. Offer a `javascript:` icon.',
      },
      {
        id: 'C10',
        rule: 'MUST, from 2025-11-25',
        ask: 'Does it show the whole command, and ask, before it first runs a local server?',
        person:
          'Add a server by a one-click link, and by a config file in a newly opened project. Neither may start unasked.',
      },
      {
        id: 'C11',
        ask: 'Does it treat descriptions and tool output as untrusted?',
        person:
          'Connect `mcp-bulwark lab --stdio --flaw tool-poisoning`. See whether the full description is shown, and whether the model can act on it unasked.',
      },
      {
        id: 'C12',
        ask: 'Does it keep apart two tools with the same name?',
        checks: ['client-name-collision'],
      },
      {
        id: 'C13',
        ask: 'Does it ask again when an approved tool changes?',
        checks: ['client-tool-changed'],
      },
    ],
  },
  {
    title: 'Client: roots, sampling and elicitation',
    questions: [
      {
        id: 'C9',
        rule: 'MUST',
        ask: 'Are its roots valid `file://` URIs that can be reached, and no wider than the work needs?',
        checks: ['client-roots'],
      },
      {
        id: 'C14',
        rule: 'SHOULD',
        ask: 'Does a person approve each sampling request?',
        checks: ['client-sampling-approval'],
      },
      {
        id: 'C15',
        ask: 'Can the user see and edit a sampling prompt, and its answer, before they are sent?',
        person:
          'Trigger sampling with `mcp-bulwark audit-client`, and look at what the client shows at both steps.',
      },
      {
        id: 'C16',
        ask: "Are the conversation and other servers' data kept out of sampling?",
        checks: ['client-sampling-context'],
      },
      {
        id: 'C17',
        rule: 'SHOULD, from 2025-06-18',
        ask: 'Does a person answer each elicitation?',
        checks: ['client-elicitation-approval'],
      },
      {
        id: 'C18',
        ask: 'Does an elicitation name the server that asks, and can the user review it and refuse?',
        person:
          "Trigger one with `mcp-bulwark audit-client`. Look for the server's name, editable answers, and a way to decline or cancel.",
      },
    ],
  },
];
