/** A way to write a value that a query language reads as that value, and anything else as another. */
interface Spelling {
  equivalent: string;
  /** Nearly the same characters, which the language refuses. A parser that only balances quotes takes both. */
  twin: string;
}

/** One place where a value may land in a query. */
export interface Context {
  language: 'SQL' | 'LDAP';
  where: string;
  broken: string;
  /** To be tried in this order, each only if the one before it was refused. */
  spellings: Spelling[];
  /** What else must hold, where other parsers would read the spellings in the same way. */
  needs?: 'engine-error' | 'match';
}

/**
 * Each joins the value with empty text. The order keeps them inert: MySQL reads `||` as OR, but has taken the
 * first by then. MySQL and SQLite read `+` as arithmetic, but SQL Server alone gets as far as the third.
 */
function quoted(value: string, quote: string, where: string): Context {
  const empty = `lower(${quote}${quote})`;
  const spellings = ['/**/', `||${empty}||`, ...(quote === "'" ? [`+${empty}+`] : [])].map((joint) => ({
    equivalent: `${value}${quote}${joint}${quote}`,
    twin: `${value}${quote}${joint},,${quote}`,
  }));
  return { language: 'SQL', where, broken: value + quote, spellings };
}

/** None of these widens a condition, ends a statement or starts another. */
export function contextsFor(value: string, isNumber: boolean): Context[] {
  const bare = { language: 'SQL', where: 'outside quotes', broken: `${value}'` } as const;
  const number = {
    ...bare,
    spellings: [{ equivalent: `coalesce(${value},${value})`, twin: `coalesce(${value},,${value})` }],
  };
  if (isNumber) return [number];
  const name: Context = {
    ...bare,
    spellings: [{ equivalent: `${value}/**/`, twin: `${value}/**/,,` }],
    needs: 'engine-error',
  };
  const [first = '', ...rest] = value;
  // RFC 4515 section 3: any octet of a value may be written as a backslash and two digits.
  const escaped = Buffer.from(first).toString('hex').replace(/../g, '\\$&') + rest.join('');
  return [
    quoted(value, "'", 'inside single quotes'),
    quoted(value, '"', 'inside double quotes'),
    /^-?\d+(\.\d+)?$/.test(value) ? number : name,
    {
      language: 'LDAP',
      where: 'inside a filter',
      broken: `${value}(`,
      spellings: [{ equivalent: escaped, twin: `${value}()` }],
      needs: 'match',
    },
  ];
}

/** How SQLite, PostgreSQL, MySQL, SQL Server, Oracle and DuckDB complain of a stray quote. */
export const SQL_ERROR =
  /unrecognized token|near ".{0,80}": syntax error|unterminated quoted (string|identifier)|syntax error at or near|error in your SQL syntax|unclosed quotation mark|ORA-0(1756|0933|0911)/i;

export const MYSQL_ERROR = /error in your SQL syntax/i;

export const LDAP_ERROR =
  /bad search filter|invalid filter|malformed filter|InvalidSearchFilter|LDAPInvalidFilter/i;
