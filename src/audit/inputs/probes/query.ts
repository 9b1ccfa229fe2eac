import { notApplicable, skipped } from '../../../findings/check.js';
import type { Observation } from '../../observation.js';
import { Inconclusive } from '../../probe.js';
import { gistOf, shapeOf, textOf } from '../answer.js';
import type { Attempts } from '../attempts.js';
import type { Field } from '../fields.js';
import { type Breach, probeInputs, type Trial, tryFields } from '../trials.js';
import { type Context, contextsFor, LDAP_ERROR, MYSQL_ERROR, SQL_ERROR } from './query-spellings.js';

interface Reading {
  answer: Observation;
  gist: string;
}

/** Ways to compare answers, finest first. The first under which the plain value always gets the same one is used. */
const VIEWS: ((reading: Reading) => string)[] = [
  ({ gist }) => gist,
  ({ gist }) => shapeOf(gist),
  ({ answer }) => answer.outcome,
];

const takesStatements = ({ name, given }: Field): boolean =>
  /(^|[._])(sql|statement)$/i.test(name) ||
  /^\s*(select|with|insert|update|delete|explain|pragma)\s/i.test(String(given));

async function tryField(attempts: Attempts, trial: Trial, field: Field): Promise<Breach | undefined> {
  const value = attempts.valueOf(field);
  const isNumber = field.takes === 'number';
  const read = async (text: string, what: string): Promise<Reading> => {
    const sent = isNumber && text === value ? Number(text) : text;
    const answer = await attempts.vary(field.path, sent, `The owner sends ${field.name} ${what}`);
    return { answer, gist: gistOf(answer, text, value) };
  };
  const plain = await read(value, 'as it is');
  const again = await read(value, 'as it is');
  const view = VIEWS.find((seen) => seen(plain) === seen(again));
  if (!view) {
    const message =
      'The same request is served one time and refused the next, so answers cannot be compared.';
    throw new Inconclusive(skipped(message, 'Give --call arguments that can be sent more than once.'));
  }
  const isPlain = (reading: Reading): boolean => view(reading) === view(plain);
  const findsSomething = async (): Promise<boolean> =>
    plain.answer.served && !isPlain(await read(attempts.unknownWord(), 'as a value that matches nothing'));

  const breakings = new Map<string, Reading>();
  const tryContext = async ({ broken, spellings, needs }: Context): Promise<Reading[] | undefined> => {
    const breaking = breakings.get(broken) ?? (await read(broken, 'with broken syntax'));
    breakings.set(broken, breaking);
    if (isPlain(breaking)) return undefined;
    if (needs === 'engine-error' && !SQL_ERROR.test(textOf(breaking.answer))) return undefined;
    if (needs === 'match' && !LDAP_ERROR.test(textOf(breaking.answer)) && !(await findsSomething()))
      return undefined;
    for (const { equivalent, twin } of spellings) {
      const same = await read(equivalent, 'in an equivalent spelling');
      if (isPlain(same)) {
        const refused = await read(twin, 'in that spelling, but broken');
        // Once more, since a server that fails now and then could show this by chance.
        const holds =
          !isPlain(refused) &&
          isPlain(await read(equivalent, 'in that spelling again')) &&
          !isPlain(await read(broken, 'with broken syntax again'));
        return holds ? [plain, breaking, same, refused] : undefined;
      }
      // An engine that took this spelling might read the next one as a wider condition.
      const isMysql = MYSQL_ERROR.test(textOf(breaking.answer));
      if (isMysql || same.answer.outcome !== breaking.answer.outcome) return undefined;
    }
    return undefined;
  };

  for (const context of contextsFor(value, isNumber)) {
    const steps = (await tryContext(context))?.map(({ answer }) => answer);
    if (!steps) continue;
    const { language, where } = context;
    return {
      did: `is read as ${language}, ${where}: broken syntax changes the answer, and an equivalent spelling of the value does not`,
      steps,
    };
  }
  if (field.given === undefined && !isNumber)
    trial.limits.add(
      'A server that hides its errors shows more with a value that finds something: give one as JSON.',
    );
  return undefined;
}

export const querySyntax = probeInputs(async (attempts, trial) => {
  const values = attempts.fields.filter(({ takes }) => takes !== 'other');
  const fields = values.filter((field) => !takesStatements(field));
  if (fields.length < values.length && fields.length === 0)
    trial.doubt = notApplicable(
      "It takes whole statements by design, so only the database's own rights limit it.",
    );
  await tryFields(attempts, trial, fields, (field) => tryField(attempts, trial, field));
});
