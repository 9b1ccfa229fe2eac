import type { Severity } from '../../findings/result.js';

export type Ecosystem = 'npm' | 'pypi' | 'go' | 'rubygems' | 'nuget';

/** A published flaw in a range of releases of one package. */
export interface Advisory {
  /** The GHSA id, or the CVE id where there is none. */
  id: string;
  cve?: string;
  severity: Severity;
  summary: string;
  /** The first affected release. Without it, every release before `fixed` is affected. */
  introduced?: string;
  /** The first release without the flaw. */
  fixed: string;
  /** Where the row's facts are published. */
  url: string;
}

export interface PackageVersion {
  ecosystem: Ecosystem;
  name: string;
  /** One exact release, as its ecosystem writes it. */
  version: string;
}
