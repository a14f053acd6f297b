// Medplum's FHIR router as a server on loopback, with OAuth2 and faults to order.
// Usage: node server.js [KEY_AND_CERTIFICATE.pem]. It prints its port, and ends when its stdin closes.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import * as core from '@medplum/core';
import { readJson } from '@medplum/definitions';
import { FhirRouter, MemoryRepository } from '@medplum/fhir-router';

core.indexStructureDefinitionBundle(readJson('fhir/r4/profiles-types.json'));
core.indexStructureDefinitionBundle(readJson('fhir/r4/profiles-resources.json'));
core.indexSearchParameterBundle(readJson('fhir/r4/search-parameters.json'));

class Repository extends MemoryRepository {
  stored = [];
  // An index by identifier. Without it each conditional create reads every resource.
  byValue = new Map();

  async search(request) {
    const value = request.filters[0].value.split('|').at(-1);
    return (this.byValue.get(value) ?? new MemoryRepository()).search(request);
  }

  async createResource(resource) {
    core.validateResource(resource);
    const { value } = resource.identifier[0];
    if (state.refusals[value]) throw new core.OperationOutcomeError(core.badRequest(state.refusals[value]));
    if (!this.byValue.has(value)) this.byValue.set(value, new MemoryRepository());
    const created = await this.byValue.get(value).createResource(resource);
    this.stored.push(created);
    return created;
  }
}

const router = new FhirRouter();
let state;

function reset() {
  state = {
    repository: new Repository(),
    transactions: true, // false: a transaction is run as a batch, as on a Medplum without that feature
    faults: [], // for each coming Bundle: null, a word known to `transact`, or {status, headers, body}
    refusals: {}, // the reason, by identifier
    crashOn: null, // text that makes a Bundle fail with 500
    client: null, // [id, secret]
    token: null,
    requests: [],
  };
}

function signIn(request, body) {
  const basic = Buffer.from(request.headers.authorization?.replace('Basic ', '') ?? '', 'base64').toString();
  const [id, secret] = basic.split(':').map((part) => decodeURIComponent(part.replaceAll('+', ' ')));
  const grant = new URLSearchParams(body).get('grant_type');
  if (grant !== 'client_credentials' || id !== state.client[0] || secret !== state.client[1]) {
    return { status: 401, body: { error: 'invalid_client' } };
  }
  state.token = randomUUID();
  return { body: { access_token: state.token, token_type: 'Bearer', expires_in: 300 } };
}

async function transact(request, body) {
  const fault = state.faults.shift();
  if (fault === 'drop') return void request.socket.resetAndDestroy();
  if (fault?.status) return fault;
  if (fault === 'expire') state.token = randomUUID();
  if ((state.token || state.client) && request.headers.authorization !== `Bearer ${state.token}`) {
    return { status: 401, body: core.unauthorized };
  }
  if (state.crashOn && body.includes(state.crashOn)) return { status: 500 };
  const config = { transactions: state.transactions };
  const call = { method: 'POST', url: '/', pathname: '', params: {}, query: {}, body: JSON.parse(body), config };
  const [outcome, result] = await router.handleRequest(call, state.repository);
  if (fault === 'lose') return void request.socket.destroy();
  if (fault === 'hang' || fault === 'signal') console.log('stored');
  if (fault === 'hang') return undefined;
  return { status: core.getStatus(outcome), body: result ?? outcome };
}

async function answer(request, body) {
  if (request.url === '/reset') return reset() ?? {};
  if (request.url === '/set') return Object.assign(state, JSON.parse(body)) && {};
  if (request.url === '/stored') return { body: state.repository.stored };
  if (request.url === '/requests') return { body: state.requests };
  state.requests.push({ path: request.url, authorization: request.headers.authorization, body });
  if (request.url === '/token') return signIn(request, body);
  return request.url === '/fhir' ? transact(request, body) : { status: 404 };
}

// One request at a time, as a database's serializable transactions would have it.
let queue = Promise.resolve();

async function serve(request, response) {
  const body = await text(request).catch(() => null);
  if (body === null) return; // the client was killed as it sent
  const reply = await (queue = queue.then(() => answer(request, body)));
  if (reply) response.writeHead(reply.status ?? 200, reply.headers).end(JSON.stringify(reply.body ?? {}));
}

reset();
const pem = process.argv[2] && readFileSync(process.argv[2]);
const server = pem ? https.createServer({ key: pem, cert: pem }, serve) : http.createServer(serve);
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
process.stdin.on('end', () => process.exit()).resume();
