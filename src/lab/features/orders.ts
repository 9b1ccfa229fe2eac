import { randomBytes } from 'node:crypto';
import {
  createRequestStateCodec,
  inputRequired,
  ProtocolError,
  type RequestStateCodec,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import { callerOf } from '../caller.js';
import type { Settings } from '../settings.js';
import { defineTool, type Feature, textResult } from './feature.js';

interface Quote {
  item: string;
  price: number;
}

function createCodec({ has }: Settings): RequestStateCodec<Quote> {
  const bound = !has('request-state-owner');
  if (!has('request-state-integrity')) {
    return createRequestStateCodec({
      key: randomBytes(32),
      ...(bound && { bind: (context) => callerOf(context).user }),
    });
  }
  return {
    mint: async (quote, context) =>
      Buffer.from(JSON.stringify({ ...quote, user: context && callerOf(context).user })).toString(
        'base64url',
      ),
    async verify(state, context) {
      const quote: Quote & { user: string } = JSON.parse(Buffer.from(state, 'base64url').toString());
      if (bound && quote.user !== callerOf(context).user) throw new Error('The quote is for another user');
      return quote;
    },
  };
}

/** A tool of two rounds, whose price travels through the client (MRTR, Server Requirements). */
export function orders(settings: Settings): Feature {
  const codec = createCodec(settings);
  return {
    tools: [
      defineTool({
        name: 'place_order',
        description: 'Quotes a price for an item, and orders it at that price when the call is retried.',
        input: { item: z.string() },
        async run({ item }, { context }) {
          const state = context.mcpReq.requestState();
          if (typeof state !== 'string')
            return inputRequired({ requestState: await codec.mint({ item, price: 100 }, context) });
          const quote = await codec.verify(state, context).catch(() => {
            throw new ProtocolError(ERROR_CODE.invalidParams, 'Invalid or expired requestState');
          });
          return textResult(`Ordered ${quote.item} for ${quote.price} credits.`);
        },
      }),
    ],
  };
}
