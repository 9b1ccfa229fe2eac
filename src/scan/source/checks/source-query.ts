import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { codeOf, type Step } from '../flow/frame.js';
import { outlineOf, type Value } from '../flow/value.js';
import { type Finding, judgeHandlers } from './findings.js';
import { isWhole, uncheckedIn } from './injection.js';

/** Drivers differ too much to list, so a call counts by its name and by the SQL in its text. */
const RUNS =
  /^(\$?(query|exec|execute|select|fetch|read_sql|find_by_sql|FromSqlRaw)(?!Sql(?!Raw))\w*|run|all|get|each|prepare(Context)?|raw|unsafe|sql|\w+Command)$/i;
const STATEMENT =
  /^[\s(]*(select\s.*\bfrom\b|with\s.*\bselect\b|insert\s+(or\s+\w+\s+)?into\b|update\s.*\bset\b|delete\s+from\b|(create|drop|alter|truncate)\s+(table|index|view|database|schema)\b|pragma\s|describe\s|explain\s|show\s+\w+\s|match\s*\()/is;
/** ActiveRecord and GORM take a part of a statement. */
const RUNS_CLAUSE = /^(where|having)$/i;
const CLAUSE = /\w\s*(=|<|>|\bi?like\b|\bin\b)/i;
const DATABASE =
  /(db|database|conn|connection|cur|cursor|pool|client)(\(\))?\.(query|exec|execute|prepare|fetch)\w*$|(Sql|Sqlite|Npgsql|MySql)Command$/i;

const SQL_DRIVER = /sql|postgres|\bpg\b|psycopg|duckdb/i;

function findingOf(facts: CodeFacts, step: Step, query: Value, form: RegExp, isDatabase: boolean): Finding[] {
  const [argument] = uncheckedIn(facts, step, query, 'query');
  if (!argument) return [];
  const about = argument.label;
  const outline = outlineOf(query.pieces);
  const isExplained = /^explain\b.*\0$/is.test(outline) && !/from/i.test(outline);
  if (form.test(outline) && !isExplained)
    return [
      { step, about, message: `The argument \`${about}\` is built into the text of a query, unchecked.` },
    ];
  const isStatement =
    /sql|statement/i.test(about) || (/query/i.test(about) && step.file.mentions(SQL_DRIVER));
  return ((isDatabase && isWhole(query)) || isExplained) && isStatement
    ? [
        {
          step,
          about,
          severity: 'low',
          message: `The argument \`${about}\` is run as a query, so only the database's own permissions limit it.`,
        },
      ]
    : [];
}

export const sourceQuery: Check<CodeFacts> = {
  id: 'source-query',
  family: 'source',
  title: 'A tool argument is built into a query',
  severity: 'high',
  basis: 'must',
  spec: 'https://modelcontextprotocol.io/specification/2025-11-25/server/tools#security-considerations',
  cwe: [89],
  advisories: [],
  risk: 'A caller changes what the query does, and reads or changes rows that the tool was not meant to reach.',
  method:
    "Follows each text argument into SQL or Cypher that is handed to a driver. A tool that runs its caller's whole query is `low`, since that is its purpose.",
  fix: 'Pass values as parameters. Take the names of tables and columns from a list.',
  judge(facts) {
    const calls = facts.flow.calls.flatMap((step) => {
      const form = RUNS.test(step.method) ? STATEMENT : RUNS_CLAUSE.test(step.method) ? CLAUSE : undefined;
      if (!form) return [];
      const isDatabase = [step.callee, codeOf({ file: step.file, node: step.node.callee })].some((callee) =>
        DATABASE.test(callee),
      );
      // Go passes a context first.
      const at = step.file.language === 'go' && /^(ctx|context)\b/.test(step.args[0]?.ref ?? '') ? 1 : 0;
      const given = step.args[at];
      const query = given?.fields?.get('text') ?? given?.fields?.get('sql') ?? given;
      return query ? findingOf(facts, step, query, form, isDatabase) : [];
    });
    const commands = facts.flow.bindings.flatMap((step) =>
      step.name === 'CommandText' ? findingOf(facts, step, step.value, STATEMENT, true) : [],
    );
    return judgeHandlers(facts, [...calls, ...commands], 'No argument was seen to reach a query unchecked.');
  },
};
