import { generateRandomCodeVerifier } from 'oauth4webapi';
import { type Ask, accessTokenIn, codeRequest } from '../../../auth/login/requests.js';
import type { Evidence } from '../../../findings/evidence.js';
import { type Journey, travel } from './journey.js';
import type { Peer } from './peer.js';

export interface PkceFacts {
  /**
   * `token`: a token was issued `how`. `sign-in`: a request with no challenge goes as far as a proper one,
   * though the server does check requests that early. `late`: it checks nothing before sign-in.
   */
  finding: 'token' | 'sign-in' | 'late' | 'enforced';
  how?: string;
  /** The token endpoint was tried too, which needs a code, and so a server that asks the user nothing. */
  redeemed: boolean;
  evidence: Evidence[];
}

export const UNSUPPORTED_TYPE = { response_type: 'bulwark_probe' };

export async function tryPkce(peer: Peer, ask: Ask, control: Journey): Promise<PkceFacts> {
  const bare = await travel(peer, ask, 'A client asks for a code with no challenge', {
    code_challenge: undefined,
    code_challenge_method: undefined,
  });
  if (control.code) return redeemWrongly(peer, ask, control, bare);
  const facts = { redeemed: false, evidence: [...bare.evidence, ...control.evidence] };
  if (bare.shape !== control.shape) return { ...facts, finding: 'enforced' };
  const malformed = await travel(
    peer,
    ask,
    'A client asks for a response type that does not exist',
    UNSUPPORTED_TYPE,
  );
  if (malformed.shape === control.shape) return { ...facts, finding: 'late' };
  return { ...facts, finding: 'sign-in', evidence: [...bare.evidence, ...malformed.evidence] };
}

async function redeemWrongly(peer: Peer, ask: Ask, control: Journey, bare: Journey): Promise<PkceFacts> {
  const proper = (): Promise<Journey> => travel(peer, ask, 'A client asks for a code with a challenge');
  const tries: [string, Journey, string?][] = [
    ['with no challenge and no verifier', bare],
    ['for a wrong verifier', await proper(), generateRandomCodeVerifier()],
    ['for a challenge with no verifier', await proper()],
  ];
  const evidence = [...bare.evidence];
  for (const [how, journey, verifier] of tries) {
    if (!journey.code) continue;
    const answer = await peer.ask(`It asks for a token ${how}`, codeRequest(ask, journey.code, verifier));
    if (accessTokenIn(answer.reply))
      return { finding: 'token', how, redeemed: true, evidence: [...journey.evidence, answer.evidence] };
    evidence.push(answer.evidence);
  }
  const right = await peer.ask(
    'It asks for a token with the right verifier',
    codeRequest(ask, control.code ?? '', control.verifier),
  );
  const redeemed = accessTokenIn(right.reply) !== undefined;
  return {
    finding: redeemed || !bare.code ? 'enforced' : 'late',
    redeemed,
    evidence: [...evidence, right.evidence],
  };
}
