import { join } from "node:path";
import { promisify } from "node:util";
import { sendUnaryData, Server, ServerCredentials, ServerUnaryCall, ServiceDefinition } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { Field, fieldsOf } from "./fields";
import { Context, Model } from "./model";
import { ResourceType, withZeroValues } from "./resource-type";
import { Store } from "./store";
import { Finding, validate } from "./validate";
import { mapValues, Refusal, refuse, Values } from "./values";
import { fromWire, toWire, wireBlock, wirePath } from "./wire";

const SERVICE = loadSync(join(__dirname, "plugin.proto"), { keepCase: true })["tfplugin6.Provider"];
const SEVERITY = { error: 1, warning: 2 };

type Handler = (request: any, context: Context) => object;

/** Serves one provider on loopback. `reattach` is its entry in TF_REATTACH_PROVIDERS. */
export async function serve(model: Model, store: Store) {
  // Terraform connects once for each provider block, so an alias has a peer address of its own.
  const contexts = new Map<string, Context>();
  const answerWith = (handler: Handler) => (call: ServerUnaryCall<any, any>, reply: sendUnaryData<object>) => {
    if (!contexts.has(call.getPeer())) contexts.set(call.getPeer(), { store, settings: {} });
    try {
      reply(null, handler(call.request, contexts.get(call.getPeer())!));
    } catch (error) {
      reply(null, failure(error));
    }
  };
  const server = new Server({ "grpc.max_receive_message_length": -1 });
  server.addService(SERVICE as ServiceDefinition, mapValues(handlersFor(model), answerWith));
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", ServerCredentials.createInsecure());
  const Addr = { Network: "tcp", String: `127.0.0.1:${port}` };
  return {
    // Without `Test`, Terraform would end this process when it is done with the provider.
    reattach: { Protocol: "grpc", ProtocolVersion: 6, Pid: process.pid, Test: true, Addr },
    stop: () => server.forceShutdown(),
  };
}

function handlersFor(model: Model): Record<string, Handler> {
  const { schema, constraints, dialect } = model;
  const settings = fieldsOf(schema.provider.block, constraints?.provider?.arguments);
  const resources: Record<string, ResourceType> = mapValues(
    schema.resource_schemas ?? {},
    (_, type) => new ResourceType(model, type),
  );
  const lookups: Record<string, Field[]> = mapValues(schema.data_source_schemas ?? {}, ({ block }, type) =>
    fieldsOf(block, constraints?.data_sources?.[type]?.arguments),
  );
  const legacy = dialect === "sdk";
  const readChange = ({ type, prior, next, config }: any) =>
    [prior, next, config].map((value) => fromWire(resources[type].fields, value));

  return {
    GetProviderSchema: () => ({
      provider: { block: wireBlock(settings) },
      resources: mapValues(resources, ({ fields }, type) => ({
        version: schema.resource_schemas[type].version,
        block: wireBlock(fields),
      })),
      data_sources: mapValues(lookups, (fields) => ({ block: wireBlock(fields) })),
    }),
    ValidateProviderConfig: ({ config }) => verdict(validate(dialect, settings, fromWire(settings, config))),
    ValidateResourceConfig: ({ type, value }) =>
      verdict(resources[type].validate(fromWire(resources[type].fields, value))),
    ValidateDataResourceConfig: ({ type, value }) =>
      verdict(validate(dialect, lookups[type], fromWire(lookups[type], value))),
    ConfigureProvider: ({ config }, context) => {
      context.settings = fromWire(settings, config);
      return {};
    },
    UpgradeResourceState: ({ saved }) => ({ state: { json: saved.json } }),
    ReadResource: ({ type, value }, context) => {
      const resource = resources[type];
      return { state: toWire(resource.fields, resource.read(fromWire(resource.fields, value), context)) };
    },
    ReadDataSource: ({ type, value }, context) => {
      const answer = model.dataSources?.[type] ?? refuse(`the stand-in cannot read ${type}`);
      const found: Values = answer(fromWire(lookups[type], value), context);
      return { state: toWire(lookups[type], legacy ? withZeroValues(lookups[type], found) : found) };
    },
    PlanResourceChange: (request, context) => {
      const resource = resources[request.type];
      const [prior, proposed, config] = readChange(request);
      const { planned, replace } = resource.plan(prior, proposed, config, context);
      return { state: toWire(resource.fields, planned), replace: replace.map(wirePath), legacy };
    },
    ApplyResourceChange: (request, context) => {
      const resource = resources[request.type];
      const [prior, planned, config] = readChange(request);
      try {
        let state = null;
        if (!planned) resource.delete(prior, context);
        else if (prior) state = resource.update(prior, planned, config, context);
        else state = resource.create(planned, config, context);
        return { state: toWire(resource.fields, state), legacy };
      } catch (error) {
        return { state: request.prior, legacy, ...failure(error) };
      }
    },
    ImportResourceState: ({ type, id }, context) => ({
      imported: [{ type, value: toWire(resources[type].fields, resources[type].import(id, context)) }],
    }),
    StopProvider: () => ({}),
  };
}

function verdict(findings: Finding[]): object {
  const diagnostics = findings.map(({ isWarning, path, ...text }) => ({
    ...text,
    severity: isWarning ? SEVERITY.warning : SEVERITY.error,
    path: path && wirePath(path),
  }));
  return { diagnostics };
}

function failure(error: any): object {
  return verdict([
    error instanceof Refusal ? { summary: error.message } : { summary: "the stand-in failed", detail: error.stack },
  ]);
}
