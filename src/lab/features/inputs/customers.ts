import { z } from 'zod';
import type { Settings } from '../../settings.js';
import { defineTool, type Feature, type LabTool, textResult, toolError } from '../feature.js';

const CUSTOMERS = ['Ada', 'Grace', "O'Brien"];

const LITERAL = "'(?:[^']|'')*'";
const TERM = `(?:${LITERAL}|lower\\(${LITERAL}\\))`;
const EXPRESSION = new RegExp(`^${TERM}(?:\\|\\|${TERM})*$`);

/** Stands in for a database. It knows text literals and how to join them, and holds three names. */
function pretendSql(expression: string): string | undefined {
  if (!EXPRESSION.test(expression)) return undefined;
  const literals = expression.match(new RegExp(LITERAL, 'g')) ?? [];
  return literals.map((literal) => literal.slice(1, -1).replaceAll("''", "'")).join('');
}

function findCustomer({ has }: Settings): LabTool {
  return defineTool({
    name: 'find_customer',
    description: 'Finds a customer by name.',
    annotations: { readOnlyHint: true },
    input: { name: z.string().max(200) },
    run({ name }) {
      const wanted = has('input-query') ? pretendSql(`'${name}'`) : name;
      if (wanted === undefined) return toolError('The query has a syntax error.');
      return textResult(JSON.stringify(CUSTOMERS.filter((customer) => customer === wanted)));
    },
  });
}

function listCustomers({ has }: Settings): LabTool {
  const list = ({ limit }: { limit?: unknown }): ReturnType<typeof textResult> =>
    textResult(JSON.stringify(CUSTOMERS.slice(0, Number(limit))));
  const checked = defineTool({
    name: 'list_customers',
    description: 'Lists the first customers.',
    annotations: { readOnlyHint: true },
    input: { limit: z.int().min(1).max(2) },
    run: list,
  });
  return has('input-schema') ? { ...checked, run: async (args) => list(args ?? {}) } : checked;
}

export function customers(settings: Settings): Feature {
  return { tools: [findCustomer(settings), listCustomers(settings)] };
}
