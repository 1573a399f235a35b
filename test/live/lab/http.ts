import { IncomingHttpHeaders, IncomingMessage, RequestListener, Server } from "node:http";
import { AddressInfo } from "node:net";

export interface Call {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: any;
}
export type Reply = [status: number, body?: unknown, headers?: Record<string, string>];

/** A listener for a JSON API. A fault in the handler is a 400, which clients do not retry. */
export function jsonListener(handle: (call: Call) => Reply | Promise<Reply>): RequestListener {
  return async (request, response) => {
    const reply = await readCall(request)
      .then(handle)
      .catch((error): Reply => [400, { message: `the stand-in failed: ${error.stack}` }]);
    const [status, body, headers] = reply;
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  };
}

async function readCall(request: IncomingMessage): Promise<Call> {
  const text = Buffer.concat(await request.toArray()).toString();
  const body = request.headers["content-type"]?.includes("json") && text ? JSON.parse(text) : undefined;
  return { method: request.method!, url: new URL(request.url!, "http://127.0.0.1"), headers: request.headers, body };
}

export function listenOnLoopback(server: Server): Promise<number> {
  return new Promise((done) => server.listen(0, "127.0.0.1", () => done((server.address() as AddressInfo).port)));
}

export function close(server: Server): Promise<unknown> {
  server.closeAllConnections();
  return new Promise((done) => server.close(done));
}
