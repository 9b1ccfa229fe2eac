import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { listeningAddresses, parseNetstat, parseProcNet } from './listeners.js';

test('finds a real listener', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  expect(await listeningAddresses(server.address().port)).toEqual(['127.0.0.1']);
  server.close();
});

test('reads the Linux tables, and leaves out connections and other ports', () => {
  const table = `  sl  local_address rem_address   st tx_queue rx_queue
   0: 00000000:0BB8 00000000:0000 0A 00000000:00000000
   1: 0100007F:0BB8 0100007F:D431 01 00000000:00000000
   2: 0100007F:0BB9 00000000:0000 0A 00000000:00000000
   0: 00000000000000000000000001000000:0BB8 00000000000000000000000000000000:0000 0A 00000000:00000000
`;
  expect(parseProcNet(table, 3000)).toEqual(['0.0.0.0', '::1']);
});

test('reads netstat on macOS and on Windows in any language', () => {
  const mac = `tcp46      0      0  *.3000                 *.*                    LISTEN
tcp4       0      0  127.0.0.1.3000         127.0.0.1.52001        ESTABLISHED
tcp6       0      0  ::1.3000               *.*                    LISTEN
udp4       0      0  *.3000                 *.*
`;
  const windows =
    '  TCP    127.0.0.1:3000    0.0.0.0:0    ABHÖREN\r\n  TCP    [::]:3000    [::]:0    ABHÖREN\r\n  TCP    0.0.0.0:30000    0.0.0.0:0    ABHÖREN\r\n';
  expect(parseNetstat(mac, 3000)).toEqual(['0.0.0.0', '::1']);
  expect(parseNetstat(windows, 3000)).toEqual(['127.0.0.1', '::']);
});
