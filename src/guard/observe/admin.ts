import { createServer, type Server } from 'node:http';
import type { Service } from '../service.js';
import type { Metrics } from './metrics.js';

/** Metrics and health, for a port that users cannot reach. */
export function adminServer(service: Service, metrics: Metrics): Server {
  const answer = async (path: string | undefined): Promise<[status: number, text: string, type?: string]> => {
    if (path === '/metrics') return [200, await metrics.render(service.pipeline), metrics.contentType];
    if (path === '/healthz') return [200, 'ok\n'];
    if (path !== '/readyz') return [404, 'not found\n'];
    const ready =
      !service.front.closing &&
      (await service.ready().then(
        () => true,
        () => false,
      ));
    return ready ? [200, 'ready\n'] : [503, 'not ready\n'];
  };
  return createServer(async (request, response) => {
    const [status, text, type = 'text/plain'] = await answer(request.url?.split('?', 1)[0]);
    response.writeHead(status, { 'content-type': type }).end(text);
  });
}
