import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { endianness } from 'node:os';
import { promisify } from 'node:util';
import ipaddr from 'ipaddr.js';

const LISTEN = '0A';

/** The addresses at which this machine listens on a TCP port. It reads the socket table and sends nothing. */
export async function listeningAddresses(port: number): Promise<string[]> {
  if (process.platform !== 'linux') {
    const { stdout } = await promisify(execFile)('netstat', ['-an'], {
      timeout: 5000,
      maxBuffer: 64 * 1024 * 1024,
    });
    return parseNetstat(stdout, port);
  }
  // The second table is missing where IPv6 is switched off.
  const tables = await Promise.all([
    readFile('/proc/net/tcp', 'utf8'),
    readFile('/proc/net/tcp6', 'utf8').catch(() => ''),
  ]);
  return parseProcNet(tables.join(''), port);
}

/** Linux writes each 32-bit word of an address in the machine's byte order. */
export function parseProcNet(table: string, port: number): string[] {
  return [...table.matchAll(/^ *\d+: ([\dA-F]{8}|[\dA-F]{32}):([\dA-F]{4}) \S+ (\w\w) /gm)]
    .filter(([, , hexPort = '', state]) => state === LISTEN && Number.parseInt(hexPort, 16) === port)
    .map(([, hex = '']) => {
      const bytes = Buffer.from(hex, 'hex');
      return ipaddr.fromByteArray([...(endianness() === 'LE' ? bytes.swap32() : bytes)]).toString();
    });
}

/** A listener is a TCP row with no peer: `*.*` on macOS and the BSDs, port 0 on Windows, which translates the state. */
export function parseNetstat(output: string, port: number): string[] {
  return [...output.matchAll(/^ *tcp\d* +(?:\d+ +\d+ +)?\[?(\S+?)\]?[.:](\d+) +\S+(?:\.\*|:0)\s/gim)]
    .filter((row) => Number(row[2]) === port)
    .map(([, address = '']) => (address === '*' ? '0.0.0.0' : address.replace(/%.*/, '')));
}
