/** One row of the checklist. It has `checks`, or `person`, or both. */
export interface Question {
  id: string;
  /** What the specification demands, and of which revisions. Absent for common review practice. */
  rule?: string;
  /** Worded so that "yes" is the good answer. */
  ask: string;
  /** Together these answer it, unless `person` is set. */
  checks?: readonly string[];
  /** A failure of one of these proves a "no", but a pass proves too little: reading source, for one. */
  clues?: readonly string[];
  /** What no check can see, and how to find it out. */
  person?: string;
}

export interface Section {
  title: string;
  questions: readonly Question[];
}
