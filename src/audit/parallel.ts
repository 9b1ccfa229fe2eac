/** Runs `step` in this many loops at once. A loop ends when its step gives `false`. */
export async function inParallel(workers: number, step: () => Promise<boolean>): Promise<void> {
  const loop = async (): Promise<void> => {
    while (await step());
  };
  await Promise.all(Array.from({ length: workers }, loop));
}
