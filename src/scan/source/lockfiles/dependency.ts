import type { Location } from '../../../findings/result.js';
import type { PackageVersion } from '../../advisories/advisory.js';

/** A package in a lock file. Its `version` may be a range, where the file pins none. */
export interface Dependency extends PackageVersion {
  location: Location;
}

/** A reader's find: where it stands is an offset in the text, or a path in the document. */
export interface Entry<Place> {
  name: string;
  version: string;
  at: Place;
}
