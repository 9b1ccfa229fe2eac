import type { Severity } from '../../findings/result.js';

export type Ecosystem = 'npm' | 'pypi' | 'go' | 'rubygems' | 'nuget';

interface Flaw {
  /** The GHSA id, or the CVE id. */
  id: string;
  cve?: string;
  severity: Severity;
  summary: string;
  /** Where the advisory is published. */
  url: string;
}

/** An advisory as the table writes it. Names are in the canonical form of their registry. */
export interface AdvisoryRow extends Flaw {
  affects: readonly (readonly [name: string, introduced: string, fixed: string])[];
}

/** A published flaw in one range of releases of one package. */
export interface Advisory extends Flaw {
  /** The first affected release. */
  introduced: string;
  /** The first release without the flaw. */
  fixed: string;
}

export interface PackageVersion {
  ecosystem: Ecosystem;
  name: string;
  /** One exact release, as its ecosystem writes it. */
  version: string;
}
