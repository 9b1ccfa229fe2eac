import type { DocumentPath, ParsedDocument } from '../../analysis/documents/index.js';
import type { Transport } from '../../findings/report.js';
import type { Location } from '../../findings/result.js';
import type { Launch } from '../launch/launch.js';
import type { Setting, Word } from '../launch/word.js';
import type { Problem } from '../problem.js';
import type { ClientId } from './clients.js';

/** One server in a client's config. Its values are as written, so they may hold secrets. */
export interface ConfigEntry {
  name: string;
  client: ClientId;
  /** Of the entry in its document. */
  path: DocumentPath;
  locate: ParsedDocument['locate'];
  /** The project under which `~/.claude.json` keeps the entry. */
  project?: string;
  /** The folder in which the entry is in force. Everywhere, if absent. */
  scope?: string;
  disabled: boolean;
  transport: Transport;
  /** The program and its arguments. Empty for a remote server. */
  command: Word[];
  launch: Launch;
  url?: Word;
  cwd?: Word;
  env: Setting[];
  envFile?: Word;
  headers: Setting[];
  /** Variables that the client passes on by name: to the process, or in a header after `prefix`. */
  forwarded: { variable: string; header?: string; prefix?: string }[];
  /** Every value of the entry, under the name of its field or flag. */
  settings: Setting[];
}

/** A setting that lets something happen without a question to the user. */
export interface Approval {
  client: ClientId;
  scope?: string;
  /** The one entry that holds the setting, or the name of the servers that it covers. All, if absent. */
  server?: ConfigEntry | string;
  /** A name, or a pattern with `*`. Absent where servers are approved, not their tools. */
  tool?: string;
  /** The file does not say so: it is what the client does unless told otherwise. */
  byDefault?: boolean;
  /** Names the setting: "trust: true". */
  label: string;
  location: Location;
}

export interface ConfigFile {
  file: string;
  client: ClientId;
  document: ParsedDocument;
  entries: ConfigEntry[];
  approvals: Approval[];
}

export interface ConfigFacts {
  configs: readonly ConfigFile[];
  problems: readonly Problem[];
  /** How many configs and listings were read. */
  filesRead: number;
}
