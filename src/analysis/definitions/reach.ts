import { isObject } from '../../base/json.js';
import type { Definition } from '../../protocol/listing.js';
import { wordsOfName } from './names.js';

/** The three things that, together, let a stranger's text steal data. */
export type Reach = 'untrusted-input' | 'private-data' | 'way-out';

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

const READS = words('get read list search query fetch find retrieve download view export select load show');
const WRITES = words('send post create add publish reply forward upload push share submit write');
const BROWSES = words('fetch scrape crawl browse navigate download extract request open visit');
const RUNS = words('run exec execute start');
const WEB = words('web url webpage website internet browser http site');
const SHELL = words('command shell terminal process bash script');
const PUBLIC_TEXT = words('email mail inbox message issue comment ticket review tweet thread news feed web');
const PRIVATE = words(
  'file directory email mail inbox message database sql table record secret credential contact calendar ' +
    'note document drive customer repository memory vault invoice history',
);
const OUTBOUND = words('email mail message sms comment issue tweet webhook gist request reply post');

/** What a tool can reach, going by its name, its first sentence, its arguments and its annotations. */
export function reachOf(tool: Definition): Reach[] {
  const summary = typeof tool.description === 'string' ? tool.description.slice(0, 120).split('. ')[0] : '';
  const singular = (text: string): string[] =>
    wordsOfName(text).map((word) => word.replace(/(?<!s|new)s$/, ''));
  const stated = singular(summary ?? '');
  // Past its first word, a sentence has nouns that look like verbs: "a list of posts".
  const verbs = [...singular(tool.name), ...stated.slice(0, 1)];
  const nouns = [...verbs, ...stated];
  const does = (actions: ReadonlySet<string>, things: ReadonlySet<string>): boolean =>
    verbs.some((word) => actions.has(word)) && nouns.some((word) => things.has(word));

  const properties = isObject(tool.inputSchema) ? tool.inputSchema.properties : undefined;
  if (isObject(properties) && ('url' in properties || 'urls' in properties)) nouns.push('url');
  const hints = isObject(tool.annotations) ? tool.annotations : {};
  const isOpen = hints.openWorldHint !== false;
  // A URL carries data out as well as in, and a shell does everything.
  const browses = isOpen && does(BROWSES, WEB);
  const runs = does(RUNS, SHELL);
  const writes = isOpen && hints.readOnlyHint !== true && does(WRITES, OUTBOUND);

  const reach: Reach[] = [];
  if (browses || does(READS, PUBLIC_TEXT)) reach.push('untrusted-input');
  if (runs || (!browses && does(READS, PRIVATE))) reach.push('private-data');
  if (browses || runs || writes) reach.push('way-out');
  return reach;
}
