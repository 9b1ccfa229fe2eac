/** Some 30,000 ordinary words. What is known of a word grows with its length. */
const MOST_CHARACTERS = 200_000;
const LONGEST_WORD = 64;
/** V8 keeps a slice of this length as a pointer into its text, which would then stay in memory. */
const SHARED_SLICE = 13;

/** Works a thing out once for each word, within a bound on memory. */
export function remembering<Fact>(workOut: (word: string) => Fact): (word: string) => Fact {
  const facts = new Map<string, Fact>();
  let characters = 0;
  const learn = (word: string): Fact => {
    if (word.length > LONGEST_WORD) return workOut(word);
    const copy = word.length < SHARED_SLICE ? word : [...word].join('');
    const fact = workOut(copy);
    characters += word.length;
    if (characters > MOST_CHARACTERS) {
      facts.clear();
      characters = word.length;
    }
    facts.set(copy, fact);
    return fact;
  };
  return (word) => {
    // `null` is a fact too.
    const fact = facts.get(word);
    return fact === undefined ? learn(word) : fact;
  };
}
