import { createServer, Server } from "node:http";
import { Moto } from "./moto";

const OWN_TAGS = /<item><resourceType>launch-template<\/resourceType><tagSet>.*?<\/tagSet><\/item>/gs;

/** moto copies a launch template's own tags into its first version, which EC2 does not. This takes them out again. */
export function ec2Proxy(moto: Moto, onAction?: (action: string) => void): Server {
  return createServer(async (request, response) => {
    const { authorization = "", "content-type": type = "" } = request.headers;
    const body = Buffer.concat(await request.toArray());
    onAction?.(new URLSearchParams(body.toString()).get("Action")!);
    const reply = await fetch(moto.url, { method: "POST", headers: { authorization, "content-type": type }, body });
    response.writeHead(reply.status, { "content-type": "text/xml" }).end((await reply.text()).replace(OWN_TAGS, ""));
  });
}
