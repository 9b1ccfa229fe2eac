import type { AdvisoryRow, Ecosystem } from './advisory.js';
import { GO } from './rows/go.js';
import { NPM_SDK } from './rows/npm-sdk.js';
import { NPM_SERVERS } from './rows/npm-servers.js';
import { NUGET } from './rows/nuget.js';
import { PYPI_SDK } from './rows/pypi-sdk.js';
import { PYPI_SERVERS } from './rows/pypi-servers.js';
import { RUBYGEMS } from './rows/rubygems.js';

/** The official SDKs and some widely used servers and bridges. It is no full vulnerability database. */
export const ADVISORIES: Record<Ecosystem, readonly AdvisoryRow[]> = {
  npm: [...NPM_SDK, ...NPM_SERVERS],
  pypi: [...PYPI_SDK, ...PYPI_SERVERS],
  go: GO,
  rubygems: RUBYGEMS,
  nuget: NUGET,
};

export const hasTable = (ecosystem: string): ecosystem is Ecosystem => Object.hasOwn(ADVISORIES, ecosystem);
