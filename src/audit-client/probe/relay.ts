// The program that a client starts as its stdio server. It joins its stdin and stdout to the auditor's socket.
import { connect } from 'node:net';

const socket = connect(process.argv[2] ?? '');
socket.on('error', () => {
  process.stderr.write('The run of mcp-bulwark audit-client that this server belongs to has ended.\n');
  process.exitCode = 1;
});
socket.on('close', () => process.stdin.destroy());
process.stdin.pipe(socket).pipe(process.stdout);
