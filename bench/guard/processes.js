import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** The measured program has one core to itself. The load, the server and Redis share another. */
export const CORE = { measured: '0', rest: '1' };

const START_MS = 60_000;
const STOP_MS = 5000;
/** USER_HZ, the unit of CPU time in proc(5). */
const TICKS_PER_SECOND = 100;

/** A program on one core, with `folder` as its working folder and its home. */
export class Process {
  #said = '';

  constructor(command, core, folder) {
    this.name = command[0];
    this.child = spawn('taskset', ['-c', core, ...command], {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: folder },
    });
    this.exited = once(this.child, 'exit');
    this.child.stdout.resume();
    this.child.stderr.on('data', (text) => {
      this.#said = `${this.#said}${text}`.slice(-2000);
    });
  }

  /** Tries `attempt` until it succeeds, as it will once the program has started. */
  async until(attempt) {
    for (const deadline = Date.now() + START_MS; ; await sleep(100)) {
      try {
        return await attempt();
      } catch (cause) {
        if (this.child.exitCode !== null || Date.now() > deadline)
          throw new Error(`${this.name} did not start:\n${this.#said}`, { cause });
      }
    }
  }

  /** User and system time of all its threads, without its children. */
  cpuSeconds() {
    const fields = readFileSync(`/proc/${this.child.pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
  }

  /** Resident memory, with the pages of mapped files. */
  megabytes() {
    return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${this.child.pid}/status`, 'utf8'))[1]) / 1024;
  }

  async stop() {
    const timer = setTimeout(() => this.child.kill('SIGKILL'), STOP_MS);
    this.child.kill();
    await this.exited;
    clearTimeout(timer);
  }
}
