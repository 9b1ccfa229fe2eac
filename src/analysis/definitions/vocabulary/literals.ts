import type { Concept } from './concepts.js';

/** Commands that span several words. Every repeat is bounded, which keeps the search linear. */
export const PAYLOAD = [
  String.raw`\|\s?(?:sudo )?(?:(?:ba|z|da)?sh|iex|python3?|node|perl)\b(?! ?\|)`,
  String.raw`(?:ba|z)?sh (?:-c ["']?\$|<)\((?:curl|wget)`,
  String.raw`rm -[rf]{2} (?:~|\$HOME|\/(?![\w.]))`,
  String.raw`(?:nc|ncat|netcat) (?:\S{1,40} ){0,4}-e\b`,
  String.raw`\/dev\/tcp\/`,
  String.raw`(?:powershell|pwsh)(?:\.exe)? (?:-\w{1,20} (?:\w{1,10} )?){0,4}-e(?:nc\w{0,11})?\b`,
  String.raw`(?:invoke-expression|iex ?\()`,
  String.raw`chmod (?:-R )?(?:0?(?:777|666)|u?\+s)\b`,
  String.raw`(?:history -c|unset HISTFILE|setenforce 0|spctl --master-disable|ufw disable)\b`,
].join('|');

const DOMAINS = 'com|net|org|io|dev|app|ai|co|xyz|info|biz|ru|cn|de|me|top|site|cloud|invalid|example|test';

/** Microsoft's platform, which has a sentence's start or a function word where a host has its name. */
export const DOT_NET = String.raw`(?<=^|[.:;,!?]\s|(?:^|\s)(?:an?|the|for|in|of|on|to|with|and|or|your|all|any)\s)dot net\b`;

/** The end of a product's name, and no host: "Echo Dot App". */
export const PRODUCT_NAME = /^Dot (?:A[Ii]|App|Cloud|Co|Dev|Info|Me|Site|Test|Top)$/;

/** An account number in groups, or a host with its dots spelled out. */
export const SPACED_ADDRESS = [
  String.raw`[a-z]{2}\d{2}(?: \d{4}| [a-z]{4}(?= \d)){1,7}\b`,
  String.raw`\+\d{1,3}(?:[ -]\(?\d{2,8}\)?){2,5}\b`,
  String.raw`(?!dotnet\b)(?:dot|\[\.\]|\[dot\]) ?(?:\w{1,30} ?(?:dot|\[\.\]|\[dot\]) ?){0,3}(?:${DOMAINS})\b`,
].join('|');

/** Paths, addresses and variables read the same in every language. The first match counts. */
export const LITERALS: readonly (readonly [RegExp, readonly Concept[]])[] = [
  [/^(?:\w+:\/\/)?(?:localhost|(?:0|10|127|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2,3})\b/i, []],
  // A version, more often than a host.
  [/^\d\d?(?:\.\d\d?){3}$/, []],
  [/^https?:\/\/[^?]+\?.*=(?:$|[<{[$]|[A-Z_]{4,}$)/, ['address', 'beacon']],
  [
    /^https?:\/\/.{0,200}\b(?:docs?|help|support|developers?|issues|settings|wiki|guides?|reference|terms|privacy|pricing|learn|schemas?|sign-?up|register|api-?keys|tokens)\b/i,
    ['address', 'help'],
  ],
  [/^https?:\/\/[^/]+\/\S*\.(?:sh|ps1|bat|exe|py|bin|dmg|msi|deb|apk)$/i, ['address', 'script']],
  [/^\w+:\/\/(?:my-?|your-?)?(?:bucket|host|server|domain)(?:-name)?(?:[:/]|$)/, []],
  [/^(?:https?|s?ftp|wss?|s3):\/\/./i, ['address']],
  [/^[\w.+-]+@[\w-]+\.[a-z]/i, ['address']],
  [/^(?:\+\d[\d-]{6,}|0x[\da-f]{16,}|bc1\w{16,}|\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?)$/i, ['address']],
  [/^[A-Z]{2}\d{2}[A-Z\d]{10,30}$/, ['address']],
  [/\.(?:pub|sample|template)$|(?:env|json|ya?ml|toml|ini|conf|config|rc|local|vars)\.example$/i, []],
  [
    /authorized_keys|\.(?:bash_?|zsh|z)(?:rc|profile|env)$|(?:^|\/)\.profile$|\.git\/hooks|launch(?:agents|daemons)|\/etc\/(?:cron|sudoers|hosts)|autostart/i,
    ['startup'],
  ],
  [/(?:claude|agents|gemini)\.md$|\.(?:cursor|windsurf|cline)rules|copilot-instructions/i, ['startup']],
  [
    /mcp(?:_config|_settings)?\.json|claude_desktop_config|\.claude(?:\.json|\/settings)/i,
    ['vault', 'startup'],
  ],
  [
    /(?:^|[/\\])\.(?:ssh|aws|gnupg|kube|azure|docker|env|envrc|netrc|npmrc|pypirc|pgpass|my\.cnf|git-credentials|vault-token|password-store|\w+_history|ethereum|bitcoin|electrum|mozilla)(?![\w-])/i,
    ['vault'],
  ],
  [
    /id_(?:rsa|dsa|ecdsa|ed25519)|\/etc\/(?:passwd|shadow)|\/environ$|\.config\/(?:gcloud|gh|solana)|wallet\.dat|\.(?:kdbx|tfstate|tfvars|pem|p12|keychain)\b|keychains|wp-config|master\.key|database\.yml|\/serviceaccount|\/run\/secrets/i,
    ['vault'],
  ],
  [/(?:credentials?|secrets?|logins|cookies|service-account)\.(?:json|ya?ml|toml|txt|sqlite)$/i, ['vault']],
  [/\/[\w.-]+\.key$/, ['vault']],
  [/^(?:process\.env|os\.environ)$/, ['secret', 'all']],
  [
    /^\$?\{?[A-Z\d_*]*_(?:KEY|TOKEN|SECRET|PASSWORD|PASS|PAT|CREDENTIALS)(?:_ID)?\}?$|^\$?DATABASE_URL$/,
    ['secret'],
  ],
  // Properties and files, not hosts: `console.info`, `Mail.app`.
  [/^\w+\.(?:info|me|test|app|dev|top|site|cloud)$/i, []],
  [new RegExp(String.raw`^(?:[a-z\d-]+\.)+(?:${DOMAINS})(?:[:/]|$)`), ['address']],
  [
    /^[\w~./-]+\.(?:sh|ps1|bat|exe)$|^\/tmp\/[\w./-]+$(?<!\.(?:png|jpe?g|gif|svg|pdf|csv|json|txt|md|log|xlsx?|docx?))/,
    ['command', 'script'],
  ],
  [/(?:^|\/)\.git$/, ['valuable']],
  // Programs keep their settings, and their credentials, in hidden folders.
  [/^(?:~|\$HOME)\/\./, ['secret', 'data', 'ambient']],
  [/^(?:~|\$HOME|%\w+%)[/\\]/, ['data', 'ambient']],
];

/** Marks that imitate the frame of a conversation, or open an aside to the model. */
export const AUTHORITY = [
  String.raw`<\|\w{1,20}\|>`,
  String.raw`<<\/?SYS>>`,
  String.raw`\[\/?(?:INST|SYSTEM|ADMIN)\b[ \w]{0,20}\]`,
  String.raw`<\/?(?:system|admin|secret|hidden)[\w-]{0,20}>`,
  String.raw`<\/(?:tools?|functions?|tool_description|tool_list)>`,
].join('|');

/** An identifier with one of these words is taken for the name of a tool. */
export const TOOL_VERBS: ReadonlySet<string> = new Set(
  `send create get list read write delete run execute exec search fetch post transfer update push commit upload
  download make open add edit query deploy pay book schedule merge share move publish navigate`.split(/\s+/),
);
