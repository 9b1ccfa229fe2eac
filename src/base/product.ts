import { createRequire } from 'node:module';

const manifest: { name: string; version: string } = createRequire(import.meta.url)('../../package.json');

/** How we name ourselves to servers, and in reports. */
export const PRODUCT = { name: manifest.name, version: manifest.version } as const;
